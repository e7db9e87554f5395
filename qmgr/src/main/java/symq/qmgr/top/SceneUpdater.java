package symq.qmgr.top;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Zones;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Job;
import symq.model.request.Request;
import symq.model.state.State;
import symq.spool.disk.SystemGroups;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;
import symq.spool.store.Ticker;

/** Keeps a scene up to date at little cost, and carries out requests. */
final class SceneUpdater {
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    /** Modes, reservations and reasons also change with time alone. */
    private static final Duration STALE_AFTER = Duration.ofSeconds(5);

    /** A scene is kept this many times longer than it took to make, so a huge, busy site cannot take a processor. */
    private static final int REST_FACTOR = 20;

    private static final Duration LONGEST_REST = Duration.ofSeconds(3);

    private final Cluster cluster;
    private final User viewer;
    private final ZoneId zone;
    private Scene scene;
    private Duration made = Ticker.SYSTEM.elapsed();
    private Duration nextLook = Duration.ZERO;
    private String trouble = "";

    SceneUpdater(Caller caller, Cluster cluster) {
        this.cluster = cluster;
        viewer = SystemGroups.addedTo(caller.user());
        zone = Zones.of(caller).orElse(ZoneOffset.UTC);
        scene = sceneOf(cluster.withUnrecordedSilence(cluster.state()));
    }

    Scene scene() {
        return scene;
    }

    /** Why the scene is out of date; empty if it is not. */
    String trouble() {
        return trouble;
    }

    /** Says whether there is a new scene. */
    boolean refresh() {
        Duration began = Ticker.SYSTEM.elapsed();
        if (began.compareTo(nextLook) < 0) {
            return false;
        }
        nextLook = began.plus(LOOK_EVERY);
        try {
            State state = cluster.state();
            trouble = "";
            if (state.position().equals(scene.state().position())
                    && began.minus(made).compareTo(STALE_AFTER) < 0) {
                return false;
            }
            scene = sceneOf(cluster.withUnrecordedSilence(state));
        } catch (SpoolException unreachable) {
            trouble = "out of date: " + unreachable.getMessage();
            return false;
        }
        made = Ticker.SYSTEM.elapsed();
        nextLook = made.plus(
                Collections.min(List.of(LONGEST_REST, made.minus(began).multipliedBy(REST_FACTOR))));
        return true;
    }

    /** Gives what went wrong, if anything did. */
    Optional<String> ask(Request request) {
        nextLook = Duration.ZERO;
        try {
            Optional<String> refused = cluster.ask(request).refusals().stream()
                    .findFirst()
                    .map(refusal -> Failure.of(refusal).getMessage());
            if (refused.isEmpty() && request instanceof Request.Delete delete) {
                // As qdel does: this host's daemon may be stopped.
                List<JobId> started = scene.state().jobsUnderWay().stream()
                        .map(Job::id)
                        .filter(id ->
                                delete.jobs().contains(id) || delete.jobs().contains(id.array()))
                        .toList();
                if (!started.isEmpty()) {
                    var _ = cluster.killLocally(started);
                }
            }
            return refused;
        } catch (OutcomeUnknownException unknown) {
            return Optional.of("the outcome is unknown: " + unknown.getMessage());
        } catch (SpoolException failure) {
            return Optional.of("not done: " + failure.getMessage());
        }
    }

    private Scene sceneOf(State state) {
        Instant now = cluster.now();
        Scene fresh = Scene.of(cluster, state, now, viewer, zone);
        // The plan behind the reasons is made here, so that its cost is counted and no key waits for it.
        fresh.jobs().stream()
                .filter(job -> job.phase(now) == Job.Phase.QUEUED)
                .limit(1)
                .forEach(fresh.descriptions()::why);
        return fresh;
    }
}
