package symq.app.sim;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import symq.model.JobId;
import symq.model.User;
import symq.model.host.Report;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.planner.admission.Admission;
import symq.planner.attempts.ReportedEnds;
import symq.spool.Spool;
import symq.spool.requests.Letter;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * A process that opens the spool, asks, and tells the referee what it asked and was told. The service commits for itself,
 * and everyone else goes through the inbox.
 */
record Command(World world, Spool spool, User user) {
    static void run(World world, Node node, User user, Consumer<Command> body) {
        world.commands.add(
                node.spawn(() -> new Command(world, world.open(node.name, user, node), user).carryOut(body)));
    }

    void carryOut(Consumer<Command> body) {
        try {
            body.accept(this);
        } catch (SpoolException failure) {
            world.referee.tolerate(failure);
        }
    }

    Optional<JobId> submit(Letter.Submission submission) {
        String name = submission.spec().name();
        world.wishes.submitting(user, submission);
        try {
            JobId id = send(submission).job();
            if (id == null) {
                world.referee.refused(name);
            } else {
                world.referee.accepted(name, id);
                // Its own replica has no entry after the one that it committed.
                world.reachedIf(
                        user.equals(World.SERVICE)
                                && spool.ledger()
                                        .known()
                                        .job(id)
                                        .map(Job::attempt)
                                        .isPresent(),
                        Feature.STARTED_AS_SUBMITTED);
            }
            return Optional.ofNullable(id);
        } catch (OutcomeUnknownException unknown) {
            world.referee.tolerate(unknown);
        } catch (SpoolException failure) {
            world.referee.tolerate(failure);
            world.referee.refused(name);
        }
        return Optional.empty();
    }

    void delete(JobId job, boolean force) {
        world.wishes.deleting(user, job, force);
        if (change(job, new Request.Delete(List.of(job), force))) {
            world.referee.deleted(job);
        }
    }

    void rerun(JobId job, boolean force) {
        if (force) {
            world.wishes.forcingRerun(user, job);
        }
        change(job, new Request.Rerun(List.of(job), force));
    }

    void hold(JobId job) {
        if (change(job, new Request.AddHolds(List.of(job), List.of(Hold.USER)))) {
            world.referee.held(job);
        }
    }

    void release(JobId job) {
        world.wishes.releasing(user, job);
        change(job, new Request.ReleaseHolds(List.of(job), List.of(Hold.USER)));
    }

    /** As {@code symq dead} does, and only if it is true when the operator looks. */
    void declareDead(Node node) {
        Optional<Host> known = spool.ledger().refresh().host(node.name);
        Optional<Report> last = spool.hostFiles().report(node.name);
        long beat = last.map(report -> report.pulse().beat()).orElse(0L);
        if (known.isPresent() && node.isOff()) {
            // Any process may stand still at any point, but this one seldom would by chance.
            world.scheduler.sleep(world.enabled.isEmpty() ? 0 : world.upTo(20 * Scheduler.SECOND));
            ask(new Request.DeclareDead(
                    node.name,
                    known.get().incarnation(),
                    Math.max(beat, known.get().beat()),
                    last.map(report -> ReportedEnds.of(known.get(), report).ends())
                            .orElse(List.of())));
        }
    }

    /** Whether it was done. */
    boolean change(JobId job, Request request) {
        boolean done = ask(request).refusals().isEmpty();
        world.referee.answered(user, job, done);
        return done;
    }

    Answer ask(Request request) {
        return send(new Letter.Change(request));
    }

    private Answer send(Letter letter) {
        return spool.requester(user, Admission::decide).send(letter);
    }
}
