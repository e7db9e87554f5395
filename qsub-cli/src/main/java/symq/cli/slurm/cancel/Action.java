package symq.cli.slurm.cancel;

import symq.model.job.Recipients;
import symq.model.job.Signals;

/** What is to be done to each job. With no {@code --signal}, the signal is KILL. */
record Action(int signal, Recipients to) {
    /** Whether it deletes a running job. */
    boolean cancels() {
        return kills() && !to.equals(Recipients.SCRIPT);
    }

    /** Whether it deletes a job that is not running. */
    boolean kills() {
        return signal == Signals.KILL;
    }
}
