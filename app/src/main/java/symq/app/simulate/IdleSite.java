package symq.app.simulate;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;
import symq.planner.scheduling.PolicyPlanner;

/** A cluster that exists only as its site file, with every host up and nothing running. */
public final class IdleSite {
    private static final User OWNER = new User(0, "simulation");
    private static final long MEMORY_BYTES = 1L << 40;

    private IdleSite() {}

    /** Every field of the site must state its processors. */
    public static State of(Site site, Instant now) {
        var events = new ArrayList<Event>(List.of(new Event.Founded(OWNER, true, PolicyPlanner.LEARNING)));
        site.fields().stream()
                .map(FieldSpec::host)
                .distinct()
                .forEach(host -> events.add(
                        new Event.HostEnrolled(host, host, Hardware.withoutLayout(0, MEMORY_BYTES, List.of()), null)));
        // Last, so that the fields are resolved once and not for each host.
        events.add(Event.SiteApplied.fromFile(site, OWNER.name()));
        return Replay.replay(State.EMPTY.entering(new Position(1, 1), now), events);
    }
}
