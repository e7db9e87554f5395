package symq.cli.control;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Request;

/** {@code qalter} and {@code qmove}. */
public final class Qalter {
    /** Each new try has learnt of one more job that has finished. */
    private static final int TRIES = 20;

    public static final Syntax QMOVE = Syntax.of(
                    "qmove", "qmove QUEUE ID...", "Moves jobs that are not running to another queue.")
            .examples("qmove long 12 13", "qmove R4 12")
            .build();

    private Qalter() {}

    public static int run(Caller caller, Cluster cluster) {
        return AlterOptions.SYNTAX.run(caller, arguments -> {
            AlterOptions options = AlterOptions.of(caller, cluster, arguments);
            return alter(cluster, new Targets(caller, cluster, arguments.operands()), options);
        });
    }

    public static int move(Caller caller, Cluster cluster) {
        return QMOVE.run(caller, arguments -> {
            List<String> operands = arguments.operands();
            if (operands.size() < 2) {
                throw Failure.usage("give a queue and at least one job id");
            }
            var queue = new Arguments(List.of(new Arguments.Option("-q", operands.getFirst())), List.of(), false);
            AlterOptions options = AlterOptions.of(caller, cluster, queue);
            return alter(cluster, new Targets(caller, cluster, operands.subList(1, operands.size())), options);
        });
    }

    private static int alter(Cluster cluster, Targets targets, AlterOptions options) {
        targets.askOfRanges(range -> {
            throw range.badState("change the whole array, " + range.array() + ", or a task that has started");
        });
        // Options may mean different things for different jobs, but seldom do.
        var alike = new LinkedHashMap<Alteration, List<Job>>();
        targets.forEachLive(job -> alike.computeIfAbsent(options.alterationOf(job), _ -> new ArrayList<>())
                .add(job));
        alike.forEach((change, jobs) -> targets.trying(() -> {
            List<JobId> ids = jobs.stream().map(Job::id).toList();
            Answer answer = cluster.ask(new Request.Alter(ids, change));
            for (int tries = 1; tries < TRIES && isOutdated(answer); tries++) {
                answer = cluster.ask(new Request.Alter(ids, options.afresh().alterationOf(jobs.getFirst())));
            }
            targets.report(answer);
        }));
        return targets.status();
    }

    private static boolean isOutdated(Answer answer) {
        return answer.refusals().stream().anyMatch(refusal -> Refusals.error(refusal) == PbsError.TARGET_FINISHED);
    }
}
