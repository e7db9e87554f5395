package symq.app.sim;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import symq.model.agenda.Reservation;
import symq.model.host.Report;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.TaskHosts;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.placement.Feasibility;
import symq.spool.Spool;

/** Once the storm is over, does what only a person can, and no more: all else must finish by itself. */
final class Operator {
    private final World world;
    private final Site founding;
    private final Site roomy;

    Operator(World world, Site founding) {
        this.world = world;
        this.founding = founding;
        roomy = world.sites.roomy();
    }

    void putRight() {
        State state = world.referee.state();
        boolean mayHaveStranded = !state.site().equals(founding)
                || world.hasReached(Feature.SITE_CHANGE)
                || !world.nodes.stream().allMatch(Node::exists)
                || state.jobs().stream().anyMatch(job -> wasAdmittedBlind(state, job));
        if (mayHaveStranded && !state.site().equals(roomy)) {
            run(command -> command.ask(new Request.ApplySite(roomy, null, null)));
        }
        state.jobs().forEach(this::putRight);
        world.nodes.forEach(this::putRight);
        for (Host host : state.hosts()) {
            host.drainedGpus()
                    .forEach(drain ->
                            run(command -> command.ask(new Request.DrainGpu(host.name(), drain.device(), false))));
            if (host.offline() != null) {
                run(command -> command.ask(new Request.SetOffline(host.name(), null, false)));
            }
        }
        // A clock that was wrong may have put these an hour ahead.
        if (state.forcedMode().isPresent() && world.struck.containsKey(Trouble.CLOCK_SKEW)) {
            run(command -> command.ask(new Request.ForceMode(null, Duration.ZERO)));
        }
        for (Reservation reservation : state.agenda().reservations()) {
            if (world.struck.containsKey(Trouble.CLOCK_SKEW)) {
                run(command -> command.ask(new Request.CancelReservation(reservation.id())));
            }
        }
    }

    /** Before its hosts had told how much memory they have. */
    private static boolean wasAdmittedBlind(State state, Job job) {
        return state.queue(job.queue())
                .flatMap(queue -> Feasibility.misfit(state, queue, job.spec().resources()))
                .isPresent();
    }

    private void putRight(Node node) {
        node.switchOffPredecessors();
        if (node.refused) {
            node.reboot();
            run(command -> command.declareDead(node));
            world.scheduler.after(Scheduler.SECOND, node::revive);
        }
    }

    private void putRight(Job job) {
        if (job.spec().isRecurring()) {
            run(command -> command.delete(job.id(), false));
        } else if (!job.holds().isEmpty() || !job.progress().held().none() || isBarredFromWhatIsLeft(job)) {
            run(command -> command.release(job.id().isTask() ? job.id().array() : job.id()));
        }
        if (job.suspended() && job.attempt().suspendedBy() != null) {
            run(command -> command.change(job.id(), new Request.Suspend(List.of(job.id()), false)));
        }
        for (Node node : world.nodes) {
            if (!node.exists() && mayHaveRunOn(node, job.attempt())) {
                run(command -> giveUp(command, node, job));
            }
        }
    }

    /** The hosts on which its tasks ran well may be dead, or no longer in its queue. */
    private boolean isBarredFromWhatIsLeft(Job job) {
        State state = world.referee.state();
        Set<String> barred =
                state.hostsBarredTo(job).stream().map(TaskHosts.Streak::host).collect(Collectors.toSet());
        return !barred.isEmpty() && !Feasibility.fitsWithout(state, job, barred);
    }

    private void giveUp(Command command, Node dead, Job job) {
        switch (world.random.nextInt(4)) {
            case 0 -> command.delete(job.id(), true);
            case 1 -> command.rerun(job.id(), true);
            default -> command.declareDead(dead);
        }
    }

    /** As far as anyone can tell from the spool. Otherwise the job must move on with no help. */
    private boolean mayHaveRunOn(Node node, Attempt attempt) {
        if (attempt == null || !attempt.launched() || attempt.partOn(node.name).isEmpty()) {
            return false;
        }
        Spool spool = world.referee.spool();
        Report last = spool.hostFiles().report(node.name).orElse(null);
        return last == null
                || !attempt.primary().host().equals(node.name)
                || !attempt.primary().incarnation().equals(last.incarnation())
                || last.progressOf(attempt.id())
                        .filter(progress -> !(progress instanceof Report.Holding))
                        .isPresent()
                || spool.permits()
                        .find(node.name, last.incarnation())
                        .filter(permit -> permit.name().equals(last.permit()))
                        .isEmpty();
    }

    private void run(Consumer<Command> body) {
        Command.run(world, world.nodes.getFirst(), World.SERVICE, body);
    }
}
