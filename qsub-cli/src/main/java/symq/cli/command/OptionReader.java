package symq.cli.command;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import symq.model.text.Names;
import symq.model.text.Spelling;

/**
 * Reads one command line as getopt does. picocli does not: it drops the '=' of {@code -o=x} and refuses a value that
 * looks like an option. Its classes are also too old for the AOT cache, and take a new JVM longer to load than the rest
 * of a command.
 */
final class OptionReader {
    private final Map<String, Declared> declared;
    private final UnaryOperator<String> adviceOnUnknown;
    private final Iterator<String> rest;
    private final List<Arguments.Option> options = new ArrayList<>();

    private OptionReader(Map<String, Declared> declared, UnaryOperator<String> adviceOnUnknown, List<String> words) {
        this.adviceOnUnknown = adviceOnUnknown;
        this.declared = declared;
        this.rest = words.iterator();
    }

    static Arguments read(
            Map<String, Declared> declared,
            UnaryOperator<String> adviceOnUnknown,
            boolean optionsFirst,
            List<String> words) {
        return new OptionReader(declared, adviceOnUnknown, words).readAll(optionsFirst);
    }

    private Arguments readAll(boolean optionsFirst) {
        var operands = new ArrayList<String>();
        boolean dashes = false;
        while (rest.hasNext() && !dashes && !(optionsFirst && !operands.isEmpty())) {
            String word = rest.next();
            if (word.equals("--")) {
                dashes = true;
            } else if (word.length() > 1 && word.startsWith("-")) {
                readOptions(word);
            } else {
                operands.add(word);
            }
        }
        rest.forEachRemaining(operands::add);
        return new Arguments(List.copyOf(options), List.copyOf(operands), optionsFirst && dashes);
    }

    /** A whole name comes first, so that {@code -cwd} is not {@code -c wd}. */
    private void readOptions(String word) {
        Declared whole = declared.get(word);
        if (whole != null) {
            take(whole, null);
        } else if (word.startsWith("--")) {
            int equals = word.indexOf('=');
            take(named(equals < 0 ? word : word.substring(0, equals), word), word.substring(equals + 1));
        } else {
            readCluster(word);
        }
    }

    private void readCluster(String word) {
        for (int at = 1; at < word.length(); at++) {
            Declared option = named("-" + word.charAt(at), "-" + word.substring(at));
            if (option.words() > 0 && at + 1 < word.length()) {
                take(option, word.substring(at + 1));
                return;
            }
            take(option, null);
        }
    }

    private Declared named(String name, String typed) {
        Declared option = declared.get(name);
        if (option == null) {
            String advice = adviceOnUnknown.apply(name);
            if (advice.isEmpty() && name.startsWith("--")) {
                advice = Spelling.nearest(name, declared.keySet())
                        .map(near -> " (did you mean " + near + "?)")
                        .orElse("");
            }
            throw Failure.usage("invalid option " + Names.brief(typed) + advice);
        }
        return option;
    }

    private void take(Declared option, @Nullable String attached) {
        if (!option.supported()) {
            throw new Failure(Failure.USAGE, option.name() + " (" + option.description() + ") is not supported");
        }
        if (option.words() == 0 && attached != null) {
            throw Failure.usage("option " + option.name() + " takes no value");
        }
        var words = new ArrayList<String>();
        if (attached != null) {
            words.add(attached);
        }
        while (words.size() < option.words()) {
            if (!rest.hasNext()) {
                throw Failure.usage(
                        "option " + option.name() + " needs " + (words.isEmpty() ? "a value" : option.label()));
            }
            words.add(rest.next());
        }
        options.add(new Arguments.Option(option.name(), String.join(" ", words)));
    }
}
