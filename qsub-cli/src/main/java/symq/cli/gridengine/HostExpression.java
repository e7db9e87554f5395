package symq.cli.gridengine;

import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.ResourceOptions;
import symq.model.Limits;
import symq.model.state.State;
import symq.model.text.Wildcards;

/**
 * The value of {@code -l h=}: {@code a}, {@code a|b}, {@code gpu*}, {@code !a}, {@code !(a|b)}, or several such with {@code &}
 * between. A pattern stands for the hosts that the site has now.
 *
 * @param only none for any
 */
record HostExpression(List<String> only, List<String> never) {
    static final HostExpression ANY = new HostExpression(List.of(), List.of());

    private static final int LONGEST_CHARS = 4096;
    private static final Pattern TERM = Pattern.compile("(!?)(?:\\(([^()]++)\\)|([^()]++))");

    static HostExpression read(String text, State state, Function<String, Failure> refusal) {
        if (text.length() > LONGEST_CHARS) {
            throw refusal.apply("the limit is " + LONGEST_CHARS + " characters");
        }
        HostExpression all = ANY;
        String[] terms = text.replace(" ", "").split("&", -1);
        for (String written : terms) {
            Matcher term = TERM.matcher(written);
            if (!term.matches()) {
                throw malformed(refusal);
            }
            boolean negated = !term.group(1).isEmpty();
            List<String> names =
                    List.of(requireNonNullElse(term.group(2), term.group(3)).split("\\|", -1));
            // Without parentheses, ! and & would bind tighter.
            if (term.group(2) == null && names.size() > 1 && (negated || terms.length > 1)) {
                throw malformed(refusal);
            }
            all = all.and(
                    negated
                            ? new HostExpression(List.of(), hosts(names, state, refusal))
                            : anyOf(names, state, refusal),
                    refusal);
        }
        return all;
    }

    static HostExpression anyOf(List<String> names, State state, Function<String, Failure> refusal) {
        return new HostExpression(some(hosts(names, state, refusal), refusal), List.of());
    }

    HostExpression and(HostExpression other, Function<String, Failure> refusal) {
        List<String> both = only.isEmpty() || other.only.isEmpty()
                ? Stream.concat(only.stream(), other.only.stream()).toList()
                : some(only.stream().filter(new HashSet<>(other.only)::contains).toList(), refusal);
        return new HostExpression(
                both,
                Stream.concat(never.stream(), other.never.stream()).distinct().toList());
    }

    void addTo(ResourceOptions options, Setting option) {
        if (only.size() == 1 && !options.layout.isGiven()) {
            options.jobWide.host.set(option, only.getFirst());
        } else if (!only.isEmpty()) {
            options.onlyHosts.set(option, only);
        }
        if (!never.isEmpty()) {
            options.excludedHosts.set(option, never);
        }
    }

    private static List<String> hosts(List<String> names, State state, Function<String, Failure> refusal) {
        if (!names.stream()
                .allMatch(name -> Limits.isName(name.replace('*', 'x').replace('?', 'x')))) {
            throw malformed(refusal);
        }
        return names.stream()
                .flatMap(name -> Wildcards.areIn(name)
                        ? state.machine().hosts().stream().filter(host -> Wildcards.matches(name, host))
                        : Stream.of(name))
                .distinct()
                .toList();
    }

    private static List<String> some(List<String> hosts, Function<String, Failure> refusal) {
        if (hosts.isEmpty()) {
            throw refusal.apply("no host of this site matches it");
        }
        return hosts;
    }

    private static Failure malformed(Function<String, Failure> refusal) {
        return refusal.apply("expected hosts such as a, a|b, gpu*, !a or !(a|b), or several of these joined by &");
    }
}
