package symq.cli;

import java.util.List;
import symq.model.text.OsText;
import symq.planner.scheduling.PolicyPlanner;

/** For {@code bench/fuzz}: each line is a command, with tabs between its words, on a site that has a job in each state. */
public final class CommandsFuzzer {
    private CommandsFuzzer() {}

    public static void fuzzerTestOneInput(byte[] lines) {
        var caller = new FakeCaller();
        var cluster = new FakeCluster();
        caller.create("job.sh", "#!/bin/sh\ntrue\n");
        for (String options : List.of("-N failed", "-l select=2:ncpus=2", "-J 1-5", "-h")) {
            var _ = caller.run(cluster, ("qsub " + options + " job.sh").split(" ", -1));
        }
        cluster.start(1, "n1");
        cluster.finish(1, 3, "");
        cluster.start(2, "n1", "n2");
        // No argument of a process can hold a NUL.
        OsText.decode(lines).replace('\0', '\t').lines().limit(3).forEach(line -> {
            DirectivesFuzzer.run(caller, cluster, line.split("\t", -1));
        });
        var _ = new PolicyPlanner().plan(cluster.state(), FakeCluster.NOW);
    }
}
