package symq.model.job;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The batch system that a job was written for. It reaches the job's hosts as one of the payload's variables. */
public enum Dialect {
    /** OpenPBS and TORQUE. */
    PBS("#PBS"),
    GRID_ENGINE("#$"),
    SLURM("#SBATCH");

    /** Unset for {@link #PBS}. */
    public static final String VARIABLE = "SYMQ_DIALECT";

    private final String prefix;

    Dialect(String prefix) {
        this.prefix = prefix;
    }

    public static Dialect of(Map<String, String> variables) {
        return Stream.of(values())
                .filter(dialect -> dialect.word().equals(variables.get(VARIABLE)))
                .findFirst()
                .orElse(PBS);
    }

    /** What opens a directive. */
    public String prefix() {
        return prefix;
    }

    /** The value of {@link #VARIABLE}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
