package symq.model.job;

import java.util.Locale;

/** The family of batch systems that a job was written for. It decides the job's variables and how its script starts. */
public enum Dialect {
    PBS,
    GRID_ENGINE,
    SLURM;

    /** Tells a running job its {@link #word}. Unset for {@link #PBS}. */
    public static final String VARIABLE = "SYMQ_DIALECT";

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
