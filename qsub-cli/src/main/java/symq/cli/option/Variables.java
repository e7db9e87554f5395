package symq.cli.option;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Settings;
import symq.cli.dialect.Translation;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Sizes;

/** The variables that {@code qsub} passes to a job. */
public final class Variables {
    private static final List<String> COPIED = List.of("LANG", "MAIL", "PATH", "SHELL", "TZ");
    /** Set for each job, but the user's own anywhere else. */
    private static final Set<String> PER_JOB =
            Set.of("TMPDIR", "NCPUS", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "SGE_TASK_ID", "NSLOTS", "PE");

    /** Linux's limit on one argument or variable. */
    private static final int LONGEST_STRING_BYTES = 128 << 10;

    private Variables() {}

    /** The {@code PBS_O_*} variables, which describe where {@code qsub} ran. */
    public static Map<String, String> ofOrigin(Caller caller, JobSpec.Origin origin) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("PBS_O_HOME", caller.variable("HOME").orElseGet(caller::home));
        variables.put(
                "PBS_O_LOGNAME",
                caller.variable("LOGNAME").orElseGet(() -> caller.user().name()));
        COPIED.forEach(name -> caller.variable(name).ifPresent(value -> variables.put("PBS_O_" + name, value)));
        variables.put("PBS_O_SYSTEM", "Linux");
        variables.put("PBS_O_HOST", origin.host());
        variables.put("PBS_O_WORKDIR", origin.directory());
        return variables;
    }

    /** The caller's environment, less the identity of any job that it is itself part of. */
    public static Map<String, String> inherited(Caller caller) {
        boolean insideJob = caller.variable("PBS_JOBID")
                .or(() -> caller.variable("SYMQ_ATTEMPT"))
                .isPresent();
        Map<String, String> variables = new LinkedHashMap<>(caller.environment());
        if (variables.containsKey(Dialect.VARIABLE)) {
            variables.keySet().removeIf(Translation::describesJob);
        }
        variables
                .keySet()
                .removeIf(name -> name.startsWith("PBS_")
                        || name.equals("SYMQ_ATTEMPT")
                        || (insideJob && PER_JOB.contains(name)));
        return variables;
    }

    /** Those of {@code -v}: every list on the command line, or else the last directive's. Other dialects' add up. */
    public static Map<String, String> named(Settings settings, Map<String, String> environment, Consumer<String> warn) {
        List<Setting> options = settings.all("-v");
        Map<String, String> variables = new LinkedHashMap<>();
        for (int i = 0; i < options.size(); i++) {
            Setting option = options.get(i);
            if (settings.dialect() != Dialect.PBS || !option.source().isDirective() || i == options.size() - 1) {
                readList(option, environment, variables);
            } else {
                warn.accept("the -v on line " + option.source().line() + " is ignored: a later -v replaces it");
            }
        }
        return variables;
    }

    /** @param words the program's arguments, which share the kernel's limit */
    public static void checkSize(Map<String, String> variables, List<String> words) {
        long bytes = words.stream().mapToLong(word -> size("an argument", word)).sum();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            bytes += size(variable.getKey(), variable.getKey() + "=" + variable.getValue());
        }
        if (bytes > Limits.ENVIRONMENT_BYTES) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot send environment with the job: its variables and arguments take " + bytes
                            + " bytes; the limit is " + Sizes.format(Limits.ENVIRONMENT_BYTES));
        }
    }

    private static int size(String what, String text) {
        int bytes = OsText.encode(text).length + 1;
        if (bytes > LONGEST_STRING_BYTES) {
            throw new Failure(
                    Failure.GENERAL,
                    "cannot send environment with the job: " + Names.brief(what) + " takes " + bytes
                            + " bytes; the limit for one is " + Sizes.format(LONGEST_STRING_BYTES));
        }
        return bytes;
    }

    private static void readList(Setting option, Map<String, String> environment, Map<String, String> variables) {
        String list = option.value();
        int at = 0;
        while (at < list.length()) {
            int end = at;
            while (end < list.length() && list.charAt(end) != '=' && list.charAt(end) != ',') {
                end++;
            }
            String name = list.substring(at, end).strip();
            if (list.startsWith("=", end)) {
                if (name.isEmpty() || name.chars().anyMatch(Character::isWhitespace)) {
                    throw option.illegal("'" + Names.brief(name) + "' is not a variable's name");
                }
                var value = new StringBuilder();
                end = readValue(list, end + 1, value);
                variables.put(name, value.toString());
            } else if (!name.isEmpty()) {
                variables.put(name, copied(option, name, environment));
            }
            at = end + 1;
        }
    }

    /** Returns where the value ends. Quotes count only round a whole value, and a backslash only before a comma. */
    private static int readValue(String list, int start, StringBuilder value) {
        if (list.startsWith("'", start) || list.startsWith("\"", start)) {
            int close = list.indexOf(list.charAt(start), start + 1);
            if (close > 0 && (close + 1 == list.length() || list.charAt(close + 1) == ',')) {
                value.append(list, start + 1, close);
                return close + 1;
            }
        }
        int at = start;
        while (at < list.length() && list.charAt(at) != ',') {
            at += list.startsWith("\\,", at) ? 1 : 0;
            value.append(list.charAt(at++));
        }
        return at;
    }

    private static String copied(Setting option, String name, Map<String, String> environment) {
        String value = environment.get(name);
        if (value == null) {
            throw option.refuse(
                    Failure.GENERAL,
                    "cannot send environment with the job: " + Names.brief(name)
                            + " is not set; to put a comma in a value, write \\,");
        }
        return value;
    }
}
