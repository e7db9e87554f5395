package symq.cli.submit;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Zones;
import symq.cli.request.Submission;
import symq.cli.status.job.JobFacts;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.job.PayloadRef;
import symq.model.request.Past;
import symq.model.request.Request;
import symq.model.state.Decision;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.admission.Admission;

/** {@code sbatch --test-only}: decides a submission on a copy of the state, and plans with it there. */
final class TrialSubmission {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss");

    private TrialSubmission() {}

    static int report(Submitter submitter, Submitter.Asked asked, Submission job, Cluster cluster) {
        Caller caller = submitter.context().caller();
        var _ = cluster.prepareToSubmit();
        State state = cluster.state();
        List<Past> past = job.spec().depend().on().stream()
                .filter(condition -> state.hasFinished(condition.job()))
                .map(condition -> state.past(condition.job(), cluster::finished))
                .toList();
        var unwritten = new PayloadRef(state.position().number(), "", "");
        Decision decision = Admission.decide(
                state.entering(state.position().next(), cluster.now()),
                caller.user(),
                new Request.Submit(job.spec(), false, unwritten, past));
        JobId id = decision.answer().job();
        if (id == null) {
            throw submitter.refused(asked, decision.answer().refusals());
        }
        State after = Replay.replay(state.entering(state.position().next(), cluster.now()), decision.events());
        Optional<Job> taken = after.job(id);
        Optional<Instant> start = taken.flatMap(new JobFacts(cluster, after, cluster.now())::expectedStart);
        caller.complain("Job %d to start at %s using %d processors in partition %s"
                .formatted(
                        id.number(),
                        start.map(time ->
                                        TIME.format(time.atZone(Zones.of(caller).orElse(ZoneOffset.UTC))))
                                .orElse("Unknown"),
                        job.spec().resources().processors(),
                        taken.map(JobFacts::queue).orElse("(null)")));
        return 0;
    }
}
