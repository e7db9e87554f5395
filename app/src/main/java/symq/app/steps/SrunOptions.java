package symq.app.steps;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.option.HostList;
import symq.cli.option.OptionValues;
import symq.cli.slurm.command.SlurmIds;
import symq.model.Limits;

/**
 * The options of one {@code srun}. A job's variables say how large the job is, and so count for less than what was typed.
 *
 * @param all from variables, and then those that were typed
 */
record SrunOptions(Arguments all, Arguments typed) {
    private static final Pattern REPEATED = Pattern.compile("(.*)\\*(\\d{1,4})");

    SrunOptions without(String... names) {
        return new SrunOptions(without(all, List.of(names)), without(typed, List.of(names)));
    }

    /** As if no variable stood for these. */
    SrunOptions typedOnly(String... names) {
        List<String> named = List.of(names);
        List<Arguments.Option> options = Stream.concat(
                        without(all, named).options().stream(),
                        typed.options().stream().filter(option -> named.contains(option.name())))
                .toList();
        return new SrunOptions(new Arguments(options, all.operands(), false), typed);
    }

    /** As if it had been typed last. */
    SrunOptions with(String name, Object value) {
        var option = new Arguments.Option(name, value.toString());
        return new SrunOptions(with(all, option), with(typed, option));
    }

    /** As if a variable stood for it. */
    SrunOptions inheriting(String name, Object value) {
        return new SrunOptions(with(all, new Arguments.Option(name, value.toString())), typed);
    }

    Distribution distribution() {
        return setting("--distribution").map(Distribution::read).orElse(Distribution.BLOCK);
    }

    boolean has(String name) {
        return all.has(name);
    }

    Optional<Setting> setting(String name) {
        return all.setting(name);
    }

    Optional<Integer> count(String name) {
        return setting(name).map(option -> number(option, 1));
    }

    static int number(Setting option, int least) {
        return Digits.between(option.value(), least, Limits.PROCESSORS_PER_JOB)
                .orElseThrow(() ->
                        option.illegal("expected a number from %d to %d".formatted(least, Limits.PROCESSORS_PER_JOB)));
    }

    /** With repeats, as in {@code n1*2}. A value with a slash names a file. */
    static List<String> hosts(Setting option, Caller caller) {
        String text = option.name().equals("--nodefile") || option.value().contains("/")
                ? OptionValues.file(caller, option.value(), option::illegal).replaceAll("#.*|\\s", " ")
                : option.value();
        var hosts = new ArrayList<String>();
        for (String item : SlurmIds.split(text)) {
            Matcher repeated = REPEATED.matcher(item);
            int times = repeated.matches() ? Integer.parseInt(repeated.group(2)) : 1;
            for (String host : HostList.read(repeated.matches() ? repeated.group(1) : item, option::illegal)) {
                hosts.addAll(Collections.nCopies(times, host));
                if (hosts.size() > Limits.HOSTS_PER_LIST) {
                    throw option.illegal("the limit is " + Limits.HOSTS_PER_LIST + " hosts");
                }
            }
        }
        return hosts;
    }

    private static Arguments with(Arguments arguments, Arguments.Option option) {
        return new Arguments(
                Stream.concat(arguments.options().stream(), Stream.of(option)).toList(), arguments.operands(), false);
    }

    private static Arguments without(Arguments arguments, List<String> names) {
        return new Arguments(
                arguments.options().stream()
                        .filter(option -> !names.contains(option.name()))
                        .toList(),
                arguments.operands(),
                false);
    }
}
