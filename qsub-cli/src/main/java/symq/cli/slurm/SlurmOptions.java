package symq.cli.slurm;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Arguments;
import symq.cli.command.Setting;
import symq.cli.option.Condition;
import symq.cli.option.FeatureExpression;
import symq.cli.option.HostList;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.PathPattern;
import symq.cli.option.VariableList;
import symq.model.dependency.Dependency;
import symq.model.job.Hold;
import symq.model.job.Indices;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;

/** Reads the options that describe a job. The last of each wins. */
public final class SlurmOptions {
    /** The options that only label a job, as {@link SlurmSyntax} declares them. */
    private static final Map<String, Label> LABELS = Map.of(
            "A:account=", Label.ACCOUNT,
            "q:qos=", Label.QOS,
            "mail-user=", Label.MAIL_TO);

    private static final SlurmSyntax SYNTAX = new SlurmSyntax("""
            J:job-name= o:output= e:error= open-mode= D:chdir= export= t:time= b:begin= p:partition=
            N:nodes= n:ntasks= ntasks-per-node= c:cpus-per-task= exclusive mem= mem-per-cpu=
            w:nodelist= x:exclude= C:constraint= L:licenses= gres= G:gpus= gpus-per-node= gpus-per-task=
            a:array= d:dependency= H:hold nice= requeue no-requeue mail-type= W:wait parsable Q:quiet
            """ + String.join(" ", LABELS.keySet()));

    private static final Pattern OPEN_ASSIGNMENT = Pattern.compile("(--[\\w-]+)?=");
    private static final Pattern DEPENDENCY =
            Pattern.compile("(?:(after(?:any|ok|notok)?):)?(\\d[^\\s?+]*)", Pattern.CASE_INSENSITIVE);
    /** Slurm sets these only for a job that gave the option, and programs such as Lightning go by that. */
    private static final Map<String, String> ECHOED = Map.of(
            "--ntasks", "SLURM_NTASKS",
            "--ntasks-per-node", "SLURM_NTASKS_PER_NODE",
            "--cpus-per-task", "SLURM_CPUS_PER_TASK",
            "--gpus", "SLURM_GPUS",
            "--gpus-per-node", "SLURM_GPUS_PER_NODE",
            "--gpus-per-task", "SLURM_GPUS_PER_TASK",
            "--dependency", "SLURM_JOB_DEPENDENCY",
            "--export", "SLURM_EXPORT_ENV");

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
        return SYNTAX.parse(joined.stream().map(StringBuilder::toString).toList());
    }

    /** @param settings under their long names, the weakest first. What they do not name stays unsaid, as an alteration needs */
    public static void read(List<Setting> settings, JobOptions job, OptionContext context) {
        Map<String, Setting> last = new LinkedHashMap<>();
        for (Setting setting : settings) {
            last.remove(setting.name());
            last.put(setting.name(), setting);
        }
        var reader = new SlurmOptions(job, context);
        last.values().forEach(option -> context.problems().check(() -> reader.read(option)));
        reader.allocation.finish();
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
        job.array.sound().ifPresent(array -> {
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
        String echoed = ECHOED.get(option.name());
        if (echoed != null) {
            job.dialectVariables.put(echoed, option.value());
        }
        switch (option.name()) {
            case "--job-name" -> job.name.read(option, OptionValues::name);
            case "--output" -> job.stdout.read(option, SlurmValues::path);
            case "--error" -> job.stderr.read(option, SlurmValues::path);
            case "--chdir" -> job.startDirectory.read(option, PathPattern::read);
            case "--partition" -> job.queues.read(option, given -> OptionValues.queues(given, given.parts(',')));
            case "--array" -> job.array.read(option, given -> OptionValues.array(given, false));
            case "--mail-type" -> job.mailOn.read(option, SlurmValues::mailOccasions);
            case "--hold" -> job.holds.set(option, List.of(Hold.USER));
            case "--requeue" -> job.rerunnable.set(option, true);
            case "--no-requeue" -> job.rerunnable.set(option, false);
            case "--wait" -> job.waits.set(option, true);
            case "--nice" -> job.priority.read(option, SlurmValues::priority);
            case "--begin" -> job.notBefore.read(option, given -> SlurmValues.begin(given, context.nowFor(given)));
            case "--time" -> SlurmValues.time(option).ifPresent(time -> job.resources.walltime.set(option, time));
            case "--constraint" ->
                job.resources.features.read(
                        option, given -> FeatureExpression.read(given.value(), ',', given::illegal));
            case "--exclude" ->
                job.resources.excludedHosts.read(option, given -> HostList.read(given.value(), given::illegal));
            case "--export" -> export(option);
            case "--dependency" ->
                job.addConditions(
                        option,
                        given -> given.parts(',').stream()
                                .flatMap(clause -> conditions(given, clause))
                                .toList());
            case "--open-mode" -> {
                if (!option.value().equalsIgnoreCase("truncate")) {
                    throw option.illegal("only truncate is supported");
                }
                job.dialectVariables.put("SLURM_OPEN_MODE", "t");
            }
            case "--parsable", "--quiet" -> {}
            default -> {
                if (!allocation.read(option)) {
                    Label label = labelOf(option.name());
                    job.label(label).read(option, given -> OptionValues.label(given, label));
                }
            }
        }
    }

    private static Label labelOf(String option) {
        return LABELS.entrySet().stream()
                .filter(each -> each.getKey().replaceFirst("^(.:)?", "--").equals(option + "="))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("nothing reads " + option))
                .getValue();
    }

    private void export(Setting option) {
        String[] parts = option.value().split(",", 2);
        String first = parts[0].toUpperCase(Locale.ROOT);
        boolean keyword = Set.of("ALL", "NONE", "NIL").contains(first);
        job.wholeEnvironment.set(option, first.equals("ALL"));
        if (!first.equals("ALL") && !first.equals("NIL")) {
            // As in Slurm, the user's profiles stand in for the environment that is left behind.
            job.dialectVariables.put("SLURM_GET_USER_ENV", "1");
        }
        if (!keyword || parts.length > 1) {
            job.variables.read(
                    option,
                    _ -> VariableList.read(
                            option,
                            keyword ? parts[1] : option.value(),
                            context.caller().environment()));
        }
    }

    private static Stream<Condition> conditions(Setting option, String clause) {
        if (clause.equalsIgnoreCase("singleton")) {
            return Stream.of(new Condition.OnNamesakes());
        }
        Matcher parts = DEPENDENCY.matcher(clause);
        if (!parts.matches() || clause.contains("=")) {
            throw option.illegal("expected singleton, or after, afterany, afterok or afternotok with job ids, as in"
                    + " afterok:12:13; '?' and '+MINUTES' are not supported");
        }
        Dependency.Kind kind = switch (requireNonNullElse(parts.group(1), "").toLowerCase(Locale.ROOT)) {
            case "after" -> Dependency.Kind.AFTER_PENDING;
            case "afterok" -> Dependency.Kind.AFTEROK;
            case "afternotok" -> Dependency.Kind.AFTER_UNSUCCESSFUL;
            default -> Dependency.Kind.AFTERANY;
        };
        return Condition.ids(option, parts.group(2)).stream()
                .map(id -> new Condition.OnJob(kind, id, 0, option.name()));
    }
}
