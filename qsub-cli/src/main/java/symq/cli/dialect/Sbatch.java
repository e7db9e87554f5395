package symq.cli.dialect;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.cli.command.Arguments;
import symq.cli.command.Setting;
import symq.model.text.Times;

/** The options of {@code #SBATCH} lines. The last of each wins. */
public final class Sbatch {
    private static final SlurmSyntax SYNTAX = new SlurmSyntax("""
            J:job-name= o:output= e:error= open-mode= D:chdir= export= t:time= b:begin= p:partition= A:account=
            N:nodes= n:ntasks= ntasks-per-node= c:cpus-per-task= w:nodelist= exclusive mem= mem-per-cpu=
            gres= G:gpus= gpus-per-node= gpus-per-task= a:array= d:dependency= H:hold nice= requeue no-requeue
            mail-type= mail-user= W:wait parsable Q:quiet
            """);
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

    private final Translation context;
    private final List<Setting> result = new ArrayList<>();

    private Sbatch(Translation context) {
        this.context = context;
    }

    /** The words of one directive. Blanks round an equals sign or after a comma do not count. */
    public static Arguments parse(List<String> words) {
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

    /** The variables that repeat what the directives asked for. */
    static Map<String, String> variables(List<Setting> asWritten) {
        Map<String, String> variables = new LinkedHashMap<>();
        for (Setting setting : asWritten) {
            String name = ECHOED.get(setting.name());
            if (name != null && setting.source().isDirective()) {
                variables.put(name, setting.value());
            }
        }
        if (asWritten.stream().anyMatch(setting -> setting.name().equals("--open-mode"))) {
            variables.put("SLURM_OPEN_MODE", "t");
        }
        return variables;
    }

    static List<Setting> translate(List<Setting> settings, Translation context) {
        Map<String, Setting> options = new LinkedHashMap<>();
        Map<String, Setting> typed = new HashMap<>();
        for (Setting setting : settings) {
            if (setting.source().isDirective()) {
                options.remove(setting.name());
                options.put(setting.name(), setting);
            } else {
                typed.put(setting.name(), setting);
            }
        }
        var reader = new Sbatch(context);
        reader.addDefaults(options.keySet(), typed.keySet());
        Setting named = typed.getOrDefault("-N", options.get("--job-name"));
        String name = named == null ? context.defaultName() : named.value();
        boolean array = isArray(options.keySet(), typed.keySet());
        options.values().forEach(option -> reader.read(option, name, array));
        reader.result.addAll(new SlurmAllocation(options, context.mostProcessorsOnAHost()).settings());
        settings.stream().filter(setting -> !setting.source().isDirective()).forEach(reader.result::add);
        return reader.result;
    }

    private static boolean isArray(Set<String> given, Set<String> typed) {
        return given.contains("--array") || typed.contains("-J") || typed.contains("-t");
    }

    private void addDefaults(Set<String> given, Set<String> typed) {
        result.add(Translation.byDefault("-d", "."));
        result.add(Translation.byDefault("-W", "umask=%03o".formatted(context.umask())));
        result.add(Translation.byDefault("-m", "n"));
        result.add(Translation.byDefault(
                "-o", isArray(given, typed) ? "slurm-${JOB_ID}_${TASK_ID}.out" : "slurm-${JOB_ID}.out"));
        if (!given.contains("--error") && !typed.contains("-e")) {
            result.add(Translation.byDefault("-j", "oe"));
        }
        if (!given.contains("--export")) {
            result.add(Translation.byDefault("-V", ""));
        }
    }

    private void read(Setting option, String jobName, boolean array) {
        String value = option.value();
        switch (option.name()) {
            case "--job-name" -> add(option, "-N", value);
            case "--output" -> add(option, "-o", SlurmValues.path(option, array));
            case "--error" -> add(option, "-e", SlurmValues.path(option, array));
            case "--chdir" -> add(option, "-d", value);
            case "--partition" -> add(option, "-q", option.oneItem());
            case "--account" -> add(option, "-A", value);
            case "--array" -> add(option, "-J", value);
            case "--mail-user" -> add(option, "-M", value);
            case "--mail-type" -> add(option, "-m", SlurmValues.mailPoints(option));
            case "--hold" -> add(option, "-h", "");
            case "--requeue" -> add(option, "-r", "y");
            case "--no-requeue" -> add(option, "-r", "n");
            case "--wait" -> add(option, "-W", "block=true");
            case "--nice" -> add(option, "-p", SlurmValues.priority(option));
            case "--begin" ->
                add(option, "-a", SlurmValues.begin(option, context.now().apply(option)));
            case "--time" ->
                SlurmValues.time(option).ifPresent(time -> add(option, "-l", "walltime=" + Times.format(time)));
            case "--export" -> export(option);
            case "--dependency" -> option.parts(',').forEach(clause -> depend(option, clause, jobName));
            case "--open-mode" -> {
                if (!value.equalsIgnoreCase("truncate")) {
                    throw option.illegal("only truncate is supported");
                }
            }
            case "--parsable", "--quiet" -> {}
            default -> {
                if (!SlurmAllocation.OPTIONS.contains(option.name())) {
                    throw new IllegalStateException("nothing reads " + option.name());
                }
            }
        }
    }

    private void export(Setting option) {
        String[] parts = option.value().split(",", 2);
        String first = parts[0].toUpperCase(Locale.ROOT);
        boolean keyword = Set.of("ALL", "NONE", "NIL").contains(first);
        if (first.equals("ALL")) {
            add(option, "-V", "");
        } else if (!first.equals("NIL")) {
            // As in Slurm, the user's profiles stand in for the environment that is left behind.
            add(option, "-v", "SLURM_GET_USER_ENV=1");
        }
        if (!keyword || parts.length > 1) {
            add(option, "-v", keyword ? parts[1] : option.value());
        }
    }

    private void depend(Setting option, String clause, String jobName) {
        if (clause.equalsIgnoreCase("singleton")) {
            result.addAll(context.afterJobsNamed(jobName::equals, option));
            return;
        }
        Matcher parts = DEPENDENCY.matcher(clause);
        if (!parts.matches() || clause.contains("=")) {
            throw option.illegal("expected singleton, or after, afterany, afterok or afternotok with job ids, as in"
                    + " afterok:12:13; '?' and '+MINUTES' are not supported");
        }
        String type = requireNonNullElse(parts.group(1), "afterany").toLowerCase(Locale.ROOT);
        // Unlike PBS's, these two are also met by a job that is cancelled before it starts.
        boolean differs = type.equals("after") || type.equals("afternotok");
        add(option, "-W", "depend=" + (differs ? "slurm_" : "") + type + ":" + parts.group(2));
    }

    private void add(Setting from, String option, String value) {
        result.add(from.as(option, value));
    }
}
