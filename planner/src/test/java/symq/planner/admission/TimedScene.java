package symq.planner.admission;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.Replay;
import symq.model.state.State;

/** A {@link Scene} whose clock moves. */
final class TimedScene {
    final Scene scene;
    Instant now = Instant.EPOCH;

    TimedScene(String... hosts) {
        scene = new Scene(hosts);
    }

    State state() {
        return scene.state.entering(scene.state.position().next(), now);
    }

    Answer ask(User user, Request request) {
        Decision decision = Admission.decide(state(), user, request);
        commit(decision.events());
        return decision.answer();
    }

    Answer submit(User user, @Nullable String queue, Resources resources, @Nullable String cron) {
        Request.Submit plain = Scene.submission(true, resources);
        JobSpec spec =
                queue == null ? plain.spec() : plain.spec().inQueue(queue).withResources(resources);
        return ask(
                user,
                new Request.Submit(
                        cron == null ? spec : spec.withKind(new JobKind.Recurring(cron)),
                        false,
                        plain.payload(),
                        List.of()));
    }

    /** Does what a manager whose clock shows this time would, before it plans. */
    List<Event> tick(Instant at) {
        now = at;
        var draft = new Draft(state());
        Timekeeper.addEventsTo(draft);
        commit(draft.events());
        return draft.events();
    }

    void commit(List<Event> events) {
        scene.state = Replay.replay(state(), events);
        for (Event event : events) {
            if (event instanceof Event.Finished end) {
                scene.finished.put(end.job(), end.outcome());
            }
        }
    }
}
