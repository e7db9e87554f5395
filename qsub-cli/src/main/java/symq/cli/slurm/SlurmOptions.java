package symq.cli.slurm;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import symq.cli.command.Arguments;
import symq.cli.command.Setting;
import symq.cli.option.Advice;
import symq.cli.option.FeatureExpression;
import symq.cli.option.HostList;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.PathPattern;
import symq.cli.option.VariableList;
import symq.cli.slurm.command.Clusters;
import symq.model.Indices;
import symq.model.Limits;
import symq.model.User;
import symq.model.job.Hold;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.text.Names;

/** Reads the options that describe a job. The last of each wins, except that mail types add up. */
public final class SlurmOptions {
    /** The options that only label a job. */
    private static final Map<String, Label> LABELS = Map.of(
            "--account", Label.ACCOUNT,
            "--qos", Label.QOS,
            "--wckey", Label.WCKEY,
            "--comment", Label.COMMENT,
            "--mail-user", Label.MAIL_TO);

    /** These are for the command, and say nothing of the job. */
    private static final Set<String> OF_THE_COMMAND =
            Set.of("--parsable", "--quiet", "--verbose", "--test-only", "--ignore-pbs", "--wrap");

    /** Templates write these with nothing in them, and Slurm then goes without. */
    private static final Set<String> MAY_BE_LEFT_EMPTY = Set.of(
            "--job-name",
            "--account",
            "--qos",
            "--wckey",
            "--comment",
            "--mail-user",
            "--partition",
            "--reservation",
            "--constraint",
            "--exclude",
            "--nodelist",
            "--gres",
            "--licenses");

    /** Of each group, a stronger source's replaces a weaker one's. */
    private static final List<Set<String>> RIVALS =
            List.of(Set.of("--mem", "--mem-per-cpu", "--mem-per-gpu"), Set.of("--cpus-per-task", "--cpus-per-gpu"));

    private static final Pattern OPEN_ASSIGNMENT = Pattern.compile("(--[\\w-]+)?=");
    private static final Pattern DISTRIBUTION = Pattern.compile(
            "(?i)(block|cyclic|arbitrary|\\*|plane=\\d+|(no)?pack)([:,](block|f?cyclic|\\*|(no)?pack)){0,3}");

    /** Slurm sets a variable for these only in a job that gave the option, and programs such as Lightning go by that. */
    private static final Set<String> ECHOED = Set.of(
            "--ntasks",
            "--ntasks-per-node",
            "--ntasks-per-gpu",
            "--cpus-per-task",
            "--cpus-per-gpu",
            "--gpus",
            "--gpus-per-node",
            "--gpus-per-task",
            "--distribution");

    private static final String RESERVATION = "SLURM_JOB_RESERVATION";

    private final JobOptions job;
    private final OptionContext context;
    private final SlurmAllocation allocation;

    private SlurmOptions(JobOptions job, OptionContext context) {
        this.job = job;
        this.context = context;
        allocation = new SlurmAllocation(job, context);
    }

    /** The words of one directive. Blanks round an equals sign or after a comma do not count. */
    public static Arguments parseDirective(List<String> words) {
        List<StringBuilder> joined = new ArrayList<>();
        boolean open = false;
        for (String word : words) {
            if (!joined.isEmpty() && !word.startsWith("-") && (open || word.startsWith("="))) {
                joined.getLast().append(word);
            } else {
                joined.add(new StringBuilder(word));
            }
            open = word.endsWith(",") || OPEN_ASSIGNMENT.matcher(word).matches();
        }
        return SlurmJobSyntax.SBATCH.parse(
                joined.stream().map(word -> withTwoDashes(word.toString())).toList());
    }

    /** An editor makes one long dash of two, and {@code -output=x} is not meant as {@code -o utput=x}. */
    private static String withTwoDashes(String word) {
        return word.matches("(?s)-[a-z][a-z].*") && SlurmJobSyntax.SBATCH.has("-" + word.split("=", 2)[0])
                ? "-" + word
                : word;
    }

    public static String advice(Advice topic) {
        return switch (topic) {
            case STDOUT_OPTION -> "--output";
            case STDERR_OPTION -> "--error";
            case NO_OWN_STREAMS -> "a batch job has no streams of its own; name a file, or use srun";
            case COUNT_GPUS -> "give their number too, as in --gres=gpu:MODEL:1";
            case RESTATE_CHUNKS -> "give NumNodes, NumTasks and CPUsPerTask together";
        };
    }

    /** @param settings under their long names, the weakest first. What they do not name stays unsaid, as an alteration needs */
    public static void read(List<Setting> settings, JobOptions job, OptionContext context) {
        Map<String, Setting> last = new LinkedHashMap<>();
        for (Setting setting : settings) {
            Setting earlier = last.remove(setting.name());
            RIVALS.stream()
                    .filter(group ->
                            group.contains(setting.name()) && !setting.source().isDirective())
                    .forEach(group -> last.values()
                            .removeIf(weaker -> group.contains(weaker.name())
                                    && weaker.source().isDirective()));
            last.put(
                    setting.name(),
                    earlier != null && setting.name().equals("--mail-type")
                            ? setting.withValue(earlier.value() + "," + setting.value())
                            : setting);
        }
        var reader = new SlurmOptions(job, context);
        last.values().forEach(option -> context.problems().check(() -> reader.read(option)));
        reader.allocation.finish();
        context.problems().check(new SlurmChunks(reader.allocation, job, context)::add);
    }

    /** For a new job, once all options have been read. */
    public static void addDefaults(JobOptions job, OptionContext context) {
        job.startDirectory.byDefault(PathPattern.HERE);
        job.umask.byDefault(context.caller().umask());
        job.mailOn.byDefault(List.of(Labels.MailOccasion.NEVER));
        job.stdout.byDefault(SlurmValues.USUAL_OUTPUT);
        if (!job.stderr.isGiven()) {
            job.join.byDefault(Output.Join.INTO_STDOUT);
        }
        job.wholeEnvironment.byDefault(true);
        job.makesDirectories.byDefault(true);
        job.lingers.byDefault(true);
        job.array.sound().ifPresent(array -> {
            Setting option = job.array.from().orElseThrow();
            if (array.indices().size() > Limits.NUMBERED_TASKS_PER_ARRAY) {
                job.array.spoil(option.illegal("an array's limit is " + Limits.NUMBERED_TASKS_PER_ARRAY + " tasks"));
                return;
            }
            job.array.amend(option, array.withNumbers());
            List<Indices.Run> runs = array.indices().runs();
            job.dialectVariables.put(
                    "SLURM_ARRAY_TASK_MIN", Integer.toString(runs.getFirst().first()));
            job.dialectVariables.put(
                    "SLURM_ARRAY_TASK_MAX", Integer.toString(runs.getLast().last()));
            job.dialectVariables.put(
                    "SLURM_ARRAY_TASK_STEP",
                    Integer.toString(runs.size() == 1 ? runs.getFirst().step() : 1));
            job.dialectVariables.put(
                    "SLURM_ARRAY_TASK_COUNT", Long.toString(array.indices().size()));
        });
    }

    private void read(Setting option) {
        if (option.value().isEmpty() && MAY_BE_LEFT_EMPTY.contains(option.name())) {
            return;
        }
        if (ECHOED.contains(option.name())) {
            job.dialectVariables.put(SlurmHints.variableOf(option), option.value());
        }
        switch (option.name()) {
            case "--job-name" -> job.name.read(option, OptionValues::text);
            case "--output" -> job.stdout.read(option, SlurmValues::path);
            case "--error" -> job.stderr.read(option, SlurmValues::path);
            case "--signal" -> job.warningSignal.read(option, SignalOption::read);
            case "--input" -> job.stdin.read(option, SlurmValues::path);
            case "--chdir" -> job.startDirectory.read(option, PathPattern::read);
            case "--partition" -> {
                if (!job.dialectVariables.containsKey(RESERVATION)) {
                    job.queues.read(option, given -> OptionValues.queues(given, given.parts(',')));
                }
            }
            case "--array" ->
                job.array.read(
                        option,
                        given -> OptionValues.array(
                                given.withValue(given.value()
                                        .replaceFirst("^\\[(.*)](%\\d+)?$", "$1$2")
                                        .replaceFirst("%0+$", "")
                                        .replaceFirst("(?<=\\d),(%\\d+)?$", "$1")),
                                false));
            case "--mail-type" -> job.mailOn.read(option, SlurmValues::mailOccasions);
            case "--hold" -> job.holds.set(option, List.of(Hold.USER));
            case "--requeue" -> job.rerunnable.set(option, true);
            case "--no-requeue" -> job.rerunnable.set(option, false);
            case "--preemptible" -> job.preemptible.set(option, true);
            case "--check-messages" -> job.checksMessages.set(option, true);
            case "--continue" -> job.continuations.read(option, OptionValues::continuations);
            case "--retries" -> job.retries.read(option, OptionValues::retries);
            case "--wait" -> job.waits.set(option, true);
            case "--nice" -> job.priority.read(option, SlurmValues::priority);
            case "--priority" -> job.priority.read(option, SlurmValues::rank);
            case "--kill-on-invalid-dep" -> job.lingers.read(option, given -> !SlurmValues.yesOrNo(given));
            case "--get-user-env" -> job.dialectVariables.put("SLURM_GET_USER_ENV", "1");
            case "--reservation" -> reserve(option);
            case "--clusters" -> checkCluster(option);
            case "--uid" -> checkOwner(option);
            case "--distribution" -> {
                if (!DISTRIBUTION.matcher(option.value()).matches()) {
                    throw option.illegal("expected block or cyclic");
                }
            }
            case "--begin" -> job.notBefore.read(option, given -> SlurmValues.begin(given, context.nowFor(given)));
            case "--time" -> SlurmValues.time(option).ifPresent(time -> job.resources.walltime.set(option, time));
            case "--constraint" ->
                job.resources.features.read(
                        option, given -> FeatureExpression.read(given.value(), ',', given::illegal));
            case "--exclude" ->
                job.resources.excludedHosts.read(option, given -> HostList.read(given.value(), given::illegal));
            case "--export" -> export(option);
            case "--dependency" -> {
                job.addConditions(option, SlurmDependencies::read);
                job.dialectVariables.put("SLURM_JOB_DEPENDENCY", option.value());
            }
            case "--open-mode" -> {
                job.appends.read(option, SlurmValues::appends);
                job.appends
                        .sound()
                        .ifPresent(appends -> job.dialectVariables.put("SLURM_OPEN_MODE", appends ? "a" : "t"));
            }
            default -> readOther(option);
        }
    }

    private void readOther(Setting option) {
        Label label = LABELS.get(option.name());
        if (label != null) {
            job.label(label).read(option, given -> OptionValues.label(given, label));
        } else if (!OF_THE_COMMAND.contains(option.name())
                && !allocation.read(option)
                && !SlurmHints.read(option, job, context)) {
            throw new IllegalStateException("nothing reads " + option.name());
        }
    }

    /** A reservation has a queue of its own, which stands in for any partition. */
    private void reserve(Setting option) {
        String id = context.state().agenda().reservations().stream()
                .filter(each ->
                        each.id().equals(option.value()) || option.value().equals(each.name()))
                .findFirst()
                .orElseThrow(() -> option.illegal("there is no such reservation; scontrol show reservation lists them"))
                .id();
        job.queues.amend(option, List.of(id));
        job.dialectVariables.put(RESERVATION, option.value());
    }

    /** A script from another site may name that site, which is no reason to refuse it. */
    private void checkCluster(Setting option) {
        String site = context.state().site().name();
        if (!option.source().isDirective()) {
            Clusters.require(option.value(), site);
        } else if (!Clusters.include(option.value(), site)) {
            SlurmHints.note(option, context);
        }
    }

    private void checkOwner(Setting option) {
        User user = context.caller().user();
        if (!option.value().equals(user.name()) && !option.value().equals(Integer.toUnsignedString(user.uid()))) {
            throw option.illegal("a job runs as whoever submits it");
        }
    }

    private void export(Setting option) {
        job.dialectVariables.put("SLURM_EXPORT_ENV", option.value());
        Set<String> keywords = new HashSet<>();
        Map<String, String> variables = VariableList.read(option, option.value(), name -> {
            if (name.matches("(?i)ALL|NONE|NIL")) {
                keywords.add(name.toUpperCase(Locale.ROOT));
                return Optional.empty();
            }
            Optional<String> value = context.caller().variable(name);
            if (value.isEmpty()) {
                context.warn()
                        .accept("--export names " + Names.brief(name)
                                + ", which is not set; to put a comma in a value, write \\,");
            }
            return value;
        });
        job.wholeEnvironment.set(option, keywords.contains("ALL"));
        if (!keywords.contains("ALL") && !keywords.contains("NIL")) {
            // As in Slurm, the user's profiles stand in for the environment that is left behind.
            job.dialectVariables.put("SLURM_GET_USER_ENV", "1");
        }
        if (!variables.isEmpty()) {
            job.variables.read(option, _ -> variables);
        }
    }
}
