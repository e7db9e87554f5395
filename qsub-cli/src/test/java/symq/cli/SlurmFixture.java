package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/** A user of Slurm's commands on the small site. */
abstract class SlurmFixture extends CommandFixture {
    /** Gives the job's number. */
    long sbatch(String options) {
        Result result = type(("sbatch --parsable --wrap=true " + options).strip());
        assertThat(result.err()).isEmpty();
        return Long.parseLong(result.out().strip());
    }

    /** A live job or a waiting task, as in {@code 3}, {@code 3[]} or {@code 3[1]}. */
    Job live(String id) {
        return cluster.state().jobOrTask(JobId.parse(id).orElseThrow()).orElseThrow();
    }

    List<Integer> dueTasks(String array) {
        return cluster.state().startable(live(array), 100).stream()
                .map(task -> task.id().index())
                .toList();
    }

    void start(String id) {
        Job job = live(id);
        cluster.apply(new Event.Started(
                new AttemptId(job.id(), job.attempts() + 1),
                List.of(new Slice(0, "n1", "n1", List.of(0), Amounts.NONE, List.of(), false)),
                "n1"));
    }

    void runToEnd(String id, int status) {
        start(id);
        cluster.apply(new Event.Finished(live(id).id(), new Outcome(new Ending.Exited(status), Usage.NONE, List.of())));
    }
}
