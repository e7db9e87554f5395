package symq.handler.environment;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.spool.disk.Account;

/** What we need to know of shells and {@code #!} lines. */
public final class Shells {
    private static final Set<String> LOGIN_SHELLS =
            Set.of("sh", "ash", "dash", "bash", "ksh", "ksh93", "mksh", "zsh", "csh", "bsd-csh", "tcsh", "fish");
    private static final Set<String> NOT_SHELLS = Set.of("nologin", "false", "true");
    /** As the kernel reads it, with all after the interpreter as one argument; but blank lines may come first. */
    private static final Pattern SHEBANG =
            Pattern.compile("[ \\t\\r\\n]*+#![ \\t]*+([^ \\t\\n\\x00]++)([^\\n\\x00]*+)");

    /** Single quotes do not protect {@code !} in csh, nor a backslash in fish. */
    private static final Pattern UNQUOTABLE = Pattern.compile("['\\\\!]");

    private static final Pattern BLANKS = Pattern.compile("[ \\t]+");
    private static final Pattern LOGIN_FLAG = Pattern.compile("--login|-[a-zA-Z]*[il][a-zA-Z]*");
    private static final Pattern FAST_FLAG = Pattern.compile("-[a-zA-Z]*f[a-zA-Z]*");
    private static final Pattern BEFORE_PROGRAM = Pattern.compile("(.*/)?env|-S");

    /** What an interpreter reads before its script, by the language that it is in. */
    public enum Profiles {
        NONE,
        OF_SH,
        OF_CSH
    }

    private Shells() {}

    public static String name(String shell) {
        return shell.substring(shell.lastIndexOf('/') + 1);
    }

    /** Whether it understands the line that we give a login shell. */
    public static boolean canLogIn(String shell) {
        return LOGIN_SHELLS.contains(name(shell));
    }

    /** The shell itself, unless it is one that only turns logins away. */
    public static String usable(String shell) {
        return NOT_SHELLS.contains(name(shell)) ? Account.DEFAULT_SHELL : shell;
    }

    /** The words that go before the script's path. */
    public static List<String> interpreter(String script, String shell) {
        Matcher shebang = SHEBANG.matcher(script);
        if (!shebang.lookingAt()) {
            return List.of(usable(shell));
        }
        String argument = shebang.group(2).trim();
        return argument.isEmpty() ? List.of(shebang.group(1)) : List.of(shebang.group(1), argument);
    }

    /**
     * Grid Engine's {@code -S} beats a {@code #!} line that names another shell. A line with the same shell keeps its
     * flags, and a program in another language is not given to a shell.
     */
    public static List<String> interpreterInPlaceOfShebang(String script, String shell) {
        List<String> written = interpreter(script, shell);
        String program = command(written).getFirst();
        if (name(program).equals(name(shell))) {
            return Stream.concat(Stream.of(shell), command(written).stream().skip(1))
                    .toList();
        }
        return canLogIn(shell) && !canLogIn(program) ? written : List.of(shell);
    }

    public static Profiles profilesReadBy(List<String> interpreter) {
        List<String> command = command(interpreter);
        List<String> flags = command.subList(1, command.size());
        boolean fast = flags.stream().anyMatch(FAST_FLAG.asMatchPredicate());
        return switch (name(command.getFirst())) {
            case "csh", "bsd-csh", "tcsh" -> fast ? Profiles.NONE : Profiles.OF_CSH;
            case "zsh" -> Profiles.OF_SH;
            case "sh", "ash", "dash", "bash", "ksh", "ksh93", "mksh" ->
                flags.stream().anyMatch(LOGIN_FLAG.asMatchPredicate()) ? Profiles.OF_SH : Profiles.NONE;
            default -> Profiles.NONE;
        };
    }

    /** A command line for a shell that is to read no profile, as some do even for one line. */
    public static List<String> forLine(String shell, String line) {
        String usable = usable(shell);
        return switch (name(usable)) {
            case "csh", "bsd-csh", "tcsh", "zsh" -> List.of(usable, "-f", "-c", line);
            case "bash" -> List.of(usable, "--norc", "-c", line);
            default -> List.of(usable, "-c", line);
        };
    }

    /** The program and its flags, without any {@code env} that is to find it. */
    private static List<String> command(List<String> interpreter) {
        List<String> words = Stream.concat(
                        interpreter.stream().limit(1),
                        interpreter.stream().skip(1).flatMap(BLANKS::splitAsStream))
                .dropWhile(BEFORE_PROGRAM.asMatchPredicate())
                .toList();
        return words.isEmpty() ? interpreter : words;
    }

    /** One word in all of them. */
    public static String quote(Path word) {
        return "'" + UNQUOTABLE.matcher(word.toString()).replaceAll("'\\\\$0'") + "'";
    }
}
