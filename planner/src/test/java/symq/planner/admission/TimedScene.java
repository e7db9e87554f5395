package symq.planner.admission;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.Draft;
import symq.model.Event;
import symq.model.Replay;
import symq.model.State;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.job.Resources;
import symq.model.request.Answer;
import symq.model.request.Decision;
import symq.model.request.Request;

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
        JobSpec spec = queue == null ? plain.spec() : plain.spec().admitted(queue, resources);
        return ask(user, new Request.Submit(spec.withCron(cron), false, plain.payload(), List.of()));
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
