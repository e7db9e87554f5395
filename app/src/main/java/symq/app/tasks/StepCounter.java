package symq.app.tasks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import symq.cli.Caller;

/** Numbers a job's steps. The count is the length of a file among the job's own on this host. */
final class StepCounter {
    /** A task on another host may call {@code srun} too, so each host has a range of its own. */
    private static final long STEPS_PER_HOST = 100_000_000;

    private StepCounter() {}

    /**
     * Synchronized, because a file lock keeps out only other processes.
     *
     * @param host its place among the job's
     */
    static synchronized long next(Caller caller, int host) {
        String path = caller.variable("SYMQ_STEP_COUNTER")
                // Jobs run on through an upgrade, and so may be older than the variable.
                .or(() -> caller.variable("PBS_NODEFILE").map(nodeFile -> nodeFile + ".steps"))
                .orElseThrow(() -> RunningJob.refusal(
                        "SYMQ_STEP_COUNTER is not set; this command works only inside a job with #SBATCH lines"));
        try (FileChannel file = FileChannel.open(Path.of(path), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            file.lock();
            long earlier = file.size();
            file.write(ByteBuffer.wrap(new byte[] {'.'}));
            return host * STEPS_PER_HOST + earlier;
        } catch (IOException failure) {
            throw RunningJob.refusal("cannot number the step in " + path + ": " + failure.getMessage());
        }
    }
}
