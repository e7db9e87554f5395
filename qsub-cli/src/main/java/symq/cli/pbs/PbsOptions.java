package symq.cli.pbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import symq.cli.command.Failure;
import symq.cli.command.HoldLetters;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.command.ShellWords;
import symq.cli.command.SignalNames;
import symq.cli.command.Syntax;
import symq.cli.option.Advice;
import symq.cli.option.JobOptions;
import symq.cli.option.LaunchKeys;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.PathPattern;
import symq.cli.option.Slot;
import symq.cli.option.VariableList;
import symq.cli.option.WarningSignals;
import symq.cli.wording.Letters;
import symq.cli.wording.PbsError;
import symq.model.job.Dialect;
import symq.model.job.Hold;
import symq.model.job.Label;
import symq.model.job.Output;
import symq.model.job.Recipients;
import symq.model.job.WarningSignal;
import symq.model.site.Site;
import symq.model.text.Names;
import symq.model.text.Times;

/** Reads PBS's options, one at a time and in the order that they were written. */
public final class PbsOptions {
    private record LabelOption(String name, String value, String help, Label label) {}

    /** The options that only label a job. Each can be given to {@code qsub} and to {@code qalter}. */
    private static final List<LabelOption> LABELS = List.of(
            new LabelOption("-A", "ACCOUNT", "an account label", Label.ACCOUNT),
            new LabelOption("-M", "ADDRESSES", "who gets the mail; the job's owner by default", Label.MAIL_TO));

    /** The same, as items of {@code -W}. */
    static final Map<String, Label> LABEL_ATTRIBUTES = Map.of("group_list", Label.GROUP);

    /** The same, as items of {@code -l}. */
    static final Map<String, Label> LABEL_RESOURCES = Map.of("qos", Label.QOS);

    private static final Pattern SIGNED = Pattern.compile("[+-]?\\d{1,9}");

    private final JobOptions job;
    private final OptionContext context;
    private final boolean altering;
    private final PbsResources resources;
    private final PbsAttributes attributes;
    private final Slot<Boolean> ownerIsCaller;

    public PbsOptions(JobOptions job, OptionContext context, Purpose purpose) {
        this.job = job;
        this.context = context;
        altering = purpose == Purpose.ALTERATION;
        resources = new PbsResources(job, context, purpose);
        attributes = new PbsAttributes(job, altering);
        ownerIsCaller = job.newSlot();
    }

    public static Syntax.Builder withLabels(Syntax.Builder builder) {
        LABELS.forEach(option -> builder.option(option.name(), option.value(), option.help()));
        return builder;
    }

    public static String advice(Advice topic) {
        return switch (topic) {
            case STDOUT_OPTION -> "-o";
            case STDERR_OPTION -> "-e";
            case NO_OWN_STREAMS ->
                "a job does not have qsub's streams; name a file, see the output with --follow, or join the two streams with -j oe";
            case COUNT_GPUS -> "say how many with ngpus, or ask for part of one with gpu_share";
            case RESTATE_CHUNKS -> "give them all again, as in select=2:ncpus=4:mem=8gb";
        };
    }

    /** Any option but {@code -l}. */
    public void read(Setting option) {
        switch (option.name()) {
            case "-N" -> job.name.read(option, OptionValues::name);
            case "-q" -> job.queues.read(option, this::queues);
            case "-P" -> job.project.read(option, OptionValues::text);
            case "-p" -> job.priority.read(option, PbsOptions::priority);
            case "-a" -> job.notBefore.read(option, given -> StartTime.of(given, context.nowFor(given)));
            case "-r" ->
                job.rerunnable.read(
                        option, given -> truth(given.value()).orElseThrow(() -> given.illegal("expected y or n")));
            case "-h" -> job.holds.read(option, given -> altering ? holds(given) : List.of(Hold.USER));
            case "-m" -> job.mailOn.read(option, given -> Letters.mail(OptionValues.letters(given, "abejfp")));
            case "-k" -> job.keep.read(option, given -> Letters.kept(OptionValues.letters(given, "oed")));
            case "-o" -> job.stdout.read(option, PathPattern::readWithHost);
            case "-e" -> job.stderr.read(option, PathPattern::readWithHost);
            case "-j" -> job.join.read(option, PbsOptions::join);
            case "-J" -> job.array.read(option, given -> OptionValues.array(given, false));
            case "-t" -> torqueArray(option);
            case "-W" -> attributes.read(option, context.problems());
            case "-d" -> job.startDirectory.read(option, PathPattern::read);
            case "-w" -> job.submitDirectory.read(option, PathPattern::read);
            case "-S" -> job.shell.read(option, OptionValues::shell);
            case "-F" -> job.scriptArguments.read(option, PbsOptions::words);
            case "-V" -> job.wholeEnvironment.set(option, true);
            case "-v" -> variables(option);
            case "-u" -> ownerIsCaller.read(option, this::isCaller);
            case "-I" -> job.interactive.set(option, true);
            case "-z" -> job.quiet.set(option, true);
            case "--exclude" ->
                job.resources.excludedHosts.read(option, given -> resources.hosts(given, given::illegal));
            case "--signal" -> job.warningSignal.read(option, PbsOptions::warning);
            case "--preemptible" -> job.preemptible.set(option, true);
            case "--no-preemptible" -> job.preemptible.set(option, false);
            case "--continue" -> job.continuations.read(option, OptionValues::continuations);
            case "--retries" -> job.retries.read(option, OptionValues::retries);
            case "--follow" -> job.follows.set(option, true);
            case "--cron" -> job.cron.set(option, option.value().strip());
            case "--launch" ->
                job.launchKey.read(
                        option, given -> LaunchKeys.read(given, context.state().site()));
            case "--runfile" -> job.runFile.set(option, true);
            case "--check-messages" -> job.checksMessages.set(option, true);
            case "--mpi" -> job.mpi.set(option, true);
            case "--pragmas" -> job.pragmaFiles.read(option, Setting::value);
            case "-C", "-c", "-f" -> {}
            default -> {
                Label label = LABELS.stream()
                        .filter(known -> known.name().equals(option.name()))
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("nothing reads " + option.name()))
                        .label();
                job.label(label).read(option, given -> OptionValues.label(given, label));
            }
        }
    }

    /** One item of {@code -l}. */
    public void readResource(Setting item) {
        resources.read(item);
    }

    /** Once every dialect has had its say. */
    public void finish() {
        resources.finish();
    }

    /** Each is {@code queue}, {@code queue@server} or {@code @server}. */
    private List<String> queues(Setting option) {
        Site site = context.state().site();
        List<String> names = new ArrayList<>();
        for (String destination : option.parts(',')) {
            String[] parts = destination.split("@", 2);
            String server = parts.length == 1 ? "" : parts[1];
            boolean elsewhere = !server.isEmpty()
                    && !JobLookup.isServer(server, context.state())
                    && !server.equals(context.caller().machine());
            // A script brings its own site's words along, but whoever types another server means it.
            if (elsewhere && option.source().isDirective() && !site.declaresQueues()) {
                names.add(destination);
                continue;
            }
            if (elsewhere) {
                throw option.refuse(
                        PbsError.UNKNOWN_QUEUE,
                        Names.brief(destination)
                                + (altering
                                        ? "; jobs cannot leave site " + site.name()
                                        : "; this site is " + site.name() + ", not " + Names.brief(server)));
            }
            names.add(parts[0].isEmpty() ? site.defaultQueue().name() : parts[0]);
        }
        return OptionValues.queues(option, names);
    }

    private void torqueArray(Setting option) {
        if (!altering) {
            job.array.read(option, given -> OptionValues.array(given, true));
        } else if (option.value().startsWith("%")) {
            job.mostRunning.read(
                    option,
                    given -> OptionValues.mostRunning(given, given.value().substring(1)));
        } else {
            throw option.illegal("an array's indices cannot be altered, only its limit, as in -t %10");
        }
    }

    /** In a PBS job a list replaces those of earlier directives. Other dialects' add up. */
    private void variables(Setting option) {
        if (job.dialect == Dialect.PBS) {
            job.variables
                    .dropDirectives()
                    .forEach(lost -> context.warn()
                            .accept("the -v on line " + lost.source().line() + " is ignored: a later -v replaces it"));
        }
        job.variables.read(
                option,
                given ->
                        VariableList.read(given, given.value(), context.caller().environment()));
    }

    private boolean isCaller(Setting option) {
        if (!option.parts(',').stream()
                .allMatch(part ->
                        part.split("@", 2)[0].equals(context.caller().user().name()))) {
            throw option.refuse(
                    Failure.USAGE, "-u " + Names.brief(option.value()) + " (running as another user) is not supported");
        }
        return true;
    }

    private static Output.Join join(Setting option) {
        return switch (option.value().toLowerCase(Locale.ROOT)) {
            case "oe", "y" -> Output.Join.INTO_STDOUT;
            case "eo" -> Output.Join.INTO_STDERR;
            case "n" -> Output.Join.NONE;
            default -> throw option.illegal("expected oe, eo or n");
        };
    }

    private static WarningSignal warning(Setting option) {
        return WarningSignals.parse(option.value(), Times::parse, Recipients.SCRIPT)
                .orElseThrow(() ->
                        option.illegal("expected SIGNAL@SECONDS, as in USR1@120; the signal is " + SignalNames.RULE));
    }

    private static int priority(Setting option) {
        if (SIGNED.matcher(option.value()).matches()) {
            int priority = Integer.parseInt(option.value());
            if (priority >= OptionValues.LOWEST_PRIORITY && priority <= OptionValues.HIGHEST_PRIORITY) {
                return priority;
            }
        }
        throw option.illegal(
                "expected a number from " + OptionValues.LOWEST_PRIORITY + " to " + OptionValues.HIGHEST_PRIORITY);
    }

    private static List<Hold> holds(Setting option) {
        return HoldLetters.parse(option.value())
                .orElseThrow(() -> option.illegal("use the letters u, o and s, or n for no hold"));
    }

    private static List<String> words(Setting option) {
        try {
            return ShellWords.split(option.value());
        } catch (Failure unbalanced) {
            throw option.illegal(unbalanced.getMessage());
        }
    }

    static Optional<Boolean> truth(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "y", "yes", "t", "true", "1" -> Optional.of(true);
            case "n", "no", "f", "false", "0" -> Optional.of(false);
            default -> Optional.empty();
        };
    }
}
