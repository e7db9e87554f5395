package symq.cli.pbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.Condition;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionValues;
import symq.cli.wording.DependWords;
import symq.model.dependency.Dependency;
import symq.model.job.Label;
import symq.model.staging.Staging;
import symq.model.text.Names;
import symq.model.text.Spelling;

/** Reads the items of {@code -W}. */
record PbsAttributes(JobOptions job, boolean altering) {
    private static final List<String> ALTERABLE = Stream.concat(
                    Stream.of("depend", "max_run_subjobs", "umask"), PbsOptions.LABEL_ATTRIBUTES.keySet().stream())
            .sorted()
            .toList();
    private static final List<String> ALL = Stream.concat(Stream.of("block", "stagein", "stageout"), ALTERABLE.stream())
            .sorted()
            .toList();
    private static final List<String> TYPES = Stream.concat(
                    Stream.of(Dependency.Kind.values()).map(DependWords::of), Stream.of("on"))
            .toList();
    private static final Pattern UMASK = Pattern.compile("0{0,2}[0-7]{1,3}");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+\\s*=");
    /** PBS's manual puts a list of transfers in quotes of its own. */
    private static final Pattern OUTER_QUOTE = Pattern.compile("^[\"']|[\"']$");
    /** TORQUE's {@code 12[][5]}, with the site's name before or after the count. */
    private static final Pattern COUNTED = Pattern.compile("(\\d+\\[][^\\[]*)\\[(\\d{1,9})](.*)");

    void read(Setting typed, Problems problems) {
        // As a refusal may quote it.
        var source =
                new Source(typed.source().line(), Source.upToUrl(typed.source().text()));
        var option = new Setting(typed.name(), Source.upToUrl(typed.value()), source);
        items(typed, source).forEach(item -> problems.check(() -> read(item, option)));
    }

    private void read(Setting item, Setting option) {
        if (altering && !ALTERABLE.contains(item.name())) {
            throw item.refuse(
                    Failure.USAGE,
                    "-W " + Names.brief(item.name()) + " cannot be altered; only " + String.join(", ", ALTERABLE)
                            + " can");
        }
        switch (item.name()) {
            case "block" ->
                job.waits.read(
                        option,
                        _ -> PbsOptions.truth(item.value())
                                .orElseThrow(() -> option.illegal("block is true or false")));
            case "depend" -> job.addConditions(item, this::conditions);
            case "max_run_subjobs" -> job.mostRunning.read(item, _ -> OptionValues.mostRunning(item, item.value()));
            case "stagein" -> job.transfers.read(item, _ -> Staging.Direction.IN);
            case "stageout" -> job.transfers.read(item, _ -> Staging.Direction.OUT);
            case "umask" -> job.umask.read(option, _ -> umask(option, item.value()));
            default -> {
                Label label = PbsOptions.LABEL_ATTRIBUTES.get(item.name());
                if (label == null) {
                    throw option.refuse(
                            Failure.USAGE,
                            "-W " + Names.brief(item.name()) + " is not supported; only " + String.join(", ", ALL)
                                    + " are");
                }
                job.label(label)
                        .read(item, given -> OptionValues.label(label == Label.GROUP ? group(given) : given, label));
            }
        }
    }

    /** The values of some are lists, and an id may hold one too. A dependency or a transfer is an item of its own. */
    private static List<Setting> items(Setting option, Source source) {
        List<Setting> items = new ArrayList<>();
        for (String part : option.parts(',')) {
            Setting item = new Setting(option.name(), part, source).items(',').getFirst();
            Setting last = items.isEmpty() ? new Setting("", "", source) : items.getLast();
            boolean continues = !ASSIGNMENT.matcher(part).lookingAt();
            if (isTransfer(item)) {
                items.add(item.withValue(OUTER_QUOTE.matcher(item.value()).replaceAll("")));
            } else if (continues && isTransfer(last)) {
                items.add(last.withValue(OUTER_QUOTE.matcher(part).replaceAll("")));
            } else if (continues && (last.name().equals("group_list") || isOpenRange(last))) {
                items.set(items.size() - 1, last.withValue(last.value() + "," + part));
            } else {
                items.add(continues && last.name().equals("depend") ? last.withValue(part) : item);
            }
        }
        return items;
    }

    private static boolean isTransfer(Setting item) {
        return item.name().equals("stagein") || item.name().equals("stageout");
    }

    private static boolean isOpenRange(Setting item) {
        return item.name().equals("depend")
                && item.value().lastIndexOf('[') > item.value().lastIndexOf(']');
    }

    /** Of {@code lab@host,staff}, the one for any host, or else the first. */
    private static Setting group(Setting list) {
        List<String> groups = list.parts(',');
        return list.withValue(groups.stream()
                .filter(group -> !group.contains("@"))
                .findFirst()
                .orElseGet(() -> groups.isEmpty() ? "" : groups.getFirst().split("@", 2)[0]));
    }

    /** Of one {@code type:id[:id]...}. */
    private List<Condition> conditions(Setting clause) {
        if (altering && clause.value().isEmpty()) {
            return List.of();
        }
        String[] typeAndRest = clause.value().replace("'", "").replace("\"", "").split(":", 2);
        String type = typeAndRest[0].strip().toLowerCase(Locale.ROOT);
        String rest = typeAndRest.length == 1 ? "" : typeAndRest[1].strip();
        if (!TYPES.contains(type)) {
            throw clause.illegal(Spelling.suggestion(type, TYPES)
                    .orElse("expected TYPE:ID, where the types are " + String.join(", ", TYPES)));
        }
        Optional<Dependency.Kind> kind = DependWords.kind(type);
        if (altering
                && kind.filter(known -> known != Dependency.Kind.RUNONE
                                && known.mirror().isEmpty())
                        .isEmpty()) {
            throw clause.refuse(
                    Failure.USAGE,
                    "-W depend: the types before*, on and runone cannot be altered; give the later job an after type");
        }
        if (kind.isEmpty()) {
            return List.of(new Condition.Awaited(Digits.atLeast(rest, 1)
                    .orElseThrow(
                            () -> clause.illegal("on takes the number of jobs that will name this one, as in on:2"))));
        }
        return Condition.ids(clause, rest).stream()
                .map(id -> condition(clause, kind.get(), id))
                .toList();
    }

    private static Condition condition(Setting clause, Dependency.Kind kind, String id) {
        Matcher counted = COUNTED.matcher(id);
        if (!counted.matches()) {
            return new Condition.OnJob(kind, id, 0, "-W depend");
        }
        int count = Integer.parseInt(counted.group(2));
        if (count == 0 || !kind.countsTasks()) {
            throw clause.illegal("a count is at least 1, and goes with a type such as afterokarray");
        }
        return new Condition.OnJob(kind, counted.group(1) + counted.group(3), count, "-W depend");
    }

    private static int umask(Setting option, String digits) {
        if (!UMASK.matcher(digits).matches()) {
            throw option.illegal("umask is octal, such as 022");
        }
        return Integer.parseInt(digits, 8);
    }
}
