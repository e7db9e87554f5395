package symq.planner.scheduling;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import symq.model.Indices;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.JobKind;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.planner.rules.WaitReason;

/** Sites and requests with licences, caps and several queues. */
final class Shared {
    static final String MATLAB = "matlab";
    static final String ANSYS = "ansys";

    private Shared() {}

    /** One host, with so many licences for matlab and two for ansys. */
    static Shop shop(Policy policy, int processors, long matlab, QueueSpec... queues) {
        var shop = new Shop(policy, Bench.host("a", processors));
        declare(shop, matlab, queues);
        return shop;
    }

    static void declare(Shop shop, long matlab, QueueSpec... queues) {
        shop.bench.changeSite(site -> {
            site.queues = List.of(queues);
            site.catalog = new Catalog(
                    List.of(
                            new ResourceSpec(MATLAB, ResourceSpec.Unit.PIECES, matlab),
                            new ResourceSpec(ANSYS, ResourceSpec.Unit.PIECES, 2L),
                            new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
                    List.of(),
                    List.of());
        });
    }

    static QueueSpec queue(String name, int priority, String... fields) {
        return QueueSpec.unlimited(name).with(queue -> {
            queue.priority = priority;
            queue.fields = List.of(fields);
        });
    }

    static QueueSpec capped(QueueSpec queue, Integer jobs, Integer processors) {
        return queue.with(it -> it.total = new RunLimits(
                jobs, processors == null ? Caps.NONE : new Caps(Map.of(Amounts.PROCESSORS, (long) processors))));
    }

    /** A walltime of 0 is none. */
    static Resources ask(int processors, long matlab, long walltime) {
        return Bench.ask(Chunk.of(processors, 1))
                .withSiteWide(Amounts.NONE.with(MATLAB, matlab))
                .withWalltime(walltime == 0 ? null : Duration.ofSeconds(walltime));
    }

    static JobKind array(int tasks, Integer most) {
        return new ArraySpec(Indices.parse("1-" + tasks), most, false);
    }

    /** Of the last processor of host a, and these licences. */
    static Reservation reserve(Shop shop, long from, long until, long matlab) {
        var slice = new Slice(
                0, "a", "a", List.of(shop.bench.state.machine().processorsOn("a") - 1), Amounts.NONE, List.of(), false);
        var reservation = new Reservation(
                shop.bench.state.agenda().lastReservation() + 1,
                null,
                new User(1, "u1"),
                Bench.NOW.plusSeconds(from),
                Bench.NOW.plusSeconds(until),
                new Reservation.ForJobs(List.of(), ask(1, matlab, 0), List.of(slice)));
        shop.bench.apply(new Event.Booked(reservation));
        return reservation;
    }

    static WaitReason busy(long needed, long free, long total) {
        return new WaitReason.SiteWideBusy(new Quantity(MATLAB, needed, false), free, total);
    }
}
