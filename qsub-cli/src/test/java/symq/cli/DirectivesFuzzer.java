package symq.cli;

import symq.model.text.OsText;
import symq.planner.scheduling.PolicyPlanner;

/** For {@code bench/fuzz}: a job script in any dialect, through {@code qsub} and admission to {@code qstat}. */
public final class DirectivesFuzzer {
    private DirectivesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] script) {
        var caller = new FakeCaller();
        caller.create("job.sh", OsText.decode(script));
        submit(caller, "qsub", "job.sh");
    }

    /** An accepted job must be fit to plan and to show. */
    static void submit(FakeCaller caller, String... commandLine) {
        var cluster = new FakeCluster();
        run(caller, cluster, commandLine);
        if (!cluster.state().jobs().isEmpty()) {
            var _ = new PolicyPlanner().plan(cluster.state(), FakeCluster.NOW);
            var _ = caller.run(cluster, "qstat", "-f");
        }
    }

    /** A refusal must say why. */
    static void run(FakeCaller caller, FakeCluster cluster, String... commandLine) {
        // A command that waits for a job finds its user gone.
        cluster.whileWaiting.add(() -> {
            throw new Caller.Gone();
        });
        try {
            FakeCaller.Result result = caller.run(cluster, commandLine);
            if (result.status() != 0 && result.err().isBlank()) {
                throw new AssertionError("exit status " + result.status() + " with no message");
            }
        } catch (Caller.Gone waited) {
            // What it asked for is done, which is all that matters here.
        }
    }
}
