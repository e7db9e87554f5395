package symq.cli.request;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.job.Dialect;
import symq.model.job.JobSpec;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Sizes;

/** The variables that a submission passes to a job. */
final class JobVariables {
    static final String SUBMIT_DIRECTORY = "PBS_O_WORKDIR";

    private static final List<String> COPIED = List.of("LANG", "MAIL", "PATH", "SHELL", "TZ");
    /** Set for each job, but the user's own anywhere else. */
    private static final Set<String> PER_JOB =
            Set.of("TMPDIR", "NCPUS", "OMP_NUM_THREADS", "CUDA_VISIBLE_DEVICES", "SGE_TASK_ID", "NSLOTS", "PE");

    /** They describe a job of Slurm's or Grid Engine's, so a job that is submitted from it must not inherit them. */
    private static final Pattern OF_A_DIALECT =
            Pattern.compile("SYMQ_DIALECT|SLURMD?_.*|SGE_(O|TASK|STD(IN|OUT|ERR)|CWD)_.*"
                    + "|SRUN_DEBUG|SGE_(ACCOUNT|ROOT|CELL|ARCH|BINARY_PATH|JOB_SPOOL_DIR)|ARC|REQNAME|JOB_SCRIPT"
                    + "|JOB_(ID|NAME)|REQUEST|QUEUE|N(SLOTS|HOSTS|QUEUES)|RESTARTED|PE|PE_HOSTFILE|TMP|HOSTNAME");

    /** Linux's limit on one argument or variable. */
    private static final int LONGEST_STRING_BYTES = 128 << 10;

    private JobVariables() {}

    /** The {@code PBS_O_*} variables, which describe where the job was submitted. */
    static Map<String, String> ofOrigin(Caller caller, JobSpec.Origin origin) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("PBS_O_HOME", caller.variable("HOME").orElseGet(caller::home));
        variables.put(
                "PBS_O_LOGNAME",
                caller.variable("LOGNAME").orElseGet(() -> caller.user().name()));
        COPIED.forEach(name -> caller.variable(name).ifPresent(value -> variables.put("PBS_O_" + name, value)));
        variables.put("PBS_O_SYSTEM", "Linux");
        variables.put("PBS_O_HOST", origin.host());
        variables.put(SUBMIT_DIRECTORY, origin.directory());
        return variables;
    }

    /** The caller's environment, less the identity of any job that it is itself part of. */
    static Map<String, String> inherited(Caller caller) {
        boolean insideJob = caller.variable("PBS_JOBID")
                .or(() -> caller.variable("SYMQ_ATTEMPT"))
                .isPresent();
        Map<String, String> variables = new LinkedHashMap<>(caller.environment());
        if (variables.containsKey(Dialect.VARIABLE)) {
            variables.keySet().removeIf(OF_A_DIALECT.asMatchPredicate());
        }
        variables
                .keySet()
                .removeIf(name -> name.startsWith("PBS_")
                        || name.equals("SYMQ_ATTEMPT")
                        || (insideJob && PER_JOB.contains(name)));
        return variables;
    }

    /** @param words the program's arguments, which share the kernel's limit */
    static void checkSize(Map<String, String> variables, List<String> words) {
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
}
