package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Misfit.Quantity;
import symq.model.resource.Resources;
import symq.model.rule.Limit;
import symq.model.site.Catalog;
import symq.model.site.Host;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.state.DemandKey;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.preemption.Need;
import symq.planner.rules.Gates;
import symq.planner.rules.WaitReason;

/**
 * The {@link SharedPool}s of one plan, each made when a job first needs it.
 *
 * <p>A job needs its site-wide resources, then room under its queue's cap, then a place in the fields. A waiting job books
 * only the first of these that it lacks, so it holds up nobody who needs none of that. What comes before is kept for it
 * outright: if short jobs could borrow that, it might never have all three at once.
 */
final class SharedPools {
    private enum Source {
        SITE,
        RESERVATION,
        CAP
    }

    /** @param queue empty for the site's */
    private record Name(Source source, String queue, String resource) {}

    /** @param amount less what the job's stranded attempt holds, which its rerun takes over */
    record Draw(Name name, SharedPool pool, long amount) {
        private boolean isCap() {
            return name.source() == Source.CAP;
        }
    }

    /** @param job as it would hold its slices */
    record Shortage(Job job, Draw draw, WaitReason why) {
        boolean isOfCap() {
            return draw.isCap();
        }
    }

    private final State state;
    private final double now;
    private final Map<String, RunLimits> caps = new HashMap<>();
    private final Map<Name, SharedPool> pools = new HashMap<>();

    SharedPools(State state, Instant now) {
        this.state = state;
        this.now = Predictor.seconds(now);
        for (QueueSpec queue : state.site().queues()) {
            if (!queue.total().equals(RunLimits.NONE)) {
                caps.put(queue.name(), queue.total());
            }
        }
    }

    /** The site-wide ones first. */
    List<Draw> drawsOf(Job job) {
        Amounts siteWide = job.spec().resources().siteWide();
        RunLimits cap = caps.isEmpty() ? null : caps.get(job.queue());
        if (siteWide.none() && cap == null) {
            return List.of();
        }
        var names = new ArrayList<Name>();
        for (String resource : siteWide.declared().keySet()) {
            names.add(
                    reserved(job.queue(), resource) > 0
                            ? new Name(Source.RESERVATION, job.queue(), resource)
                            : ofSite(resource));
        }
        if (cap != null) {
            cap.amounts().byName().keySet().forEach(resource -> names.add(new Name(Source.CAP, job.queue(), resource)));
            if (cap.jobs() != null) {
                names.add(new Name(Source.CAP, job.queue(), Limit.JOBS));
            }
        }
        return names.stream()
                .filter(name -> amountOf(job, name) > 0)
                .map(name -> draw(job, name))
                .toList();
    }

    /** The first pool that cannot serve the job now, if any. */
    @Nullable
    Shortage shortage(Job job, DemandKey key) {
        List<Draw> draws = drawsOf(job);
        for (int i = 0; i < draws.size(); i++) {
            WaitReason why = objection(job, key, draws.get(i));
            if (why != null) {
                return new Shortage(job, draws.get(i), why);
            }
        }
        return null;
    }

    private @Nullable WaitReason objection(Job job, DemandKey key, Draw draw) {
        SharedPool pool = draw.pool();
        Name name = draw.name();
        if (name.source() == Source.RESERVATION) {
            // Jobs that outstay their walltimes, or a smaller site, may leave less than was reserved.
            Draw ofSite = draw(job, ofSite(name.resource()));
            if (ofSite.amount() > ofSite.pool().free()) {
                return busy(job, ofSite);
            }
        }
        if (draw.amount() > pool.free()) {
            return busy(job, draw);
        }
        long reserved = pool.reservedFrom(latestEnd(job));
        if (draw.amount() > pool.free() - reserved) {
            return new WaitReason.FreeIsReserved();
        }
        JobId ahead = draw.amount() == 0 ? null : pool.keptFrom(job, key, draw.amount(), reserved);
        if (ahead == null) {
            return null;
        }
        String id = ahead.on(state.site().name());
        return draw.isCap()
                ? new WaitReason.CapKept(limitOf(draw), id)
                : new WaitReason.SiteWideKept(name.resource(), id);
    }

    private WaitReason busy(Job job, Draw draw) {
        Quantity size = draw.pool().size();
        long free = draw.pool().free();
        long asked = amountOf(job, draw.name());
        return switch (draw.name().source()) {
            case SITE ->
                new WaitReason.SiteWideBusy(
                        new Quantity(size.resource(), asked, size.inBytes()), Math.max(0, free), size.amount());
            case RESERVATION ->
                new WaitReason.ReservationBusy(
                        state.agenda().behind(job.queue()).orElseThrow());
            case CAP -> new WaitReason.LimitReached(limitOf(draw), size.amount() - free, asked);
        };
    }

    private static Limit limitOf(Draw cap) {
        return new Limit(
                Limit.Scope.ALL_IN_QUEUE, cap.name().queue(), cap.pool().size());
    }

    /** What the job will still lack of each pool once these tenants have gone. Not for a reservation's job. */
    List<Need.Shared> lackingWithout(Job job, DemandKey key, Predicate<Tenant> gone) {
        var lacking = new ArrayList<Need.Shared>();
        for (Draw draw : drawsOf(job)) {
            long more = draw.amount() == 0 ? 0 : draw.pool().lacking(job, key, draw.amount(), latestEnd(job), gone);
            if (more > 0) {
                lacking.add(new Need.Shared(
                        more,
                        draw.pool().holders().stream()
                                .filter(holder -> !gone.test(holder.tenant()))
                                .map(holder -> new Need.Holding(holder.tenant(), holder.amount()))
                                .toList()));
            }
        }
        return lacking;
    }

    /** False if the job waits for more than running jobs will give back, and so may keep nothing from anyone. */
    boolean couldServe(Job job) {
        return drawsOf(job).stream().allMatch(draw -> draw.pool().couldGive(draw.amount()));
    }

    /** @param first the new attempt's first tenant */
    void take(Job job, DemandKey key, Tenant first) {
        for (Draw draw : drawsOf(job)) {
            draw.pool().take(first, key, draw.amount());
            if (draw.name().source() == Source.RESERVATION) {
                Draw ofSite = draw(job, ofSite(draw.name().resource()));
                ofSite.pool().add(new SharedPool.Holder(first, ofSite.amount(), false));
            }
        }
    }

    /** Whether no job ahead has booked any of the pools that this one would. */
    boolean isBookable(Shortage shortage) {
        return lacking(shortage).stream().noneMatch(draw -> draw.pool().isBooked());
    }

    /** @param backfill whether later jobs may use the pools until the job's time comes */
    void book(Shortage shortage, DemandKey key, RunTimes times, boolean backfill) {
        Job job = shortage.job();
        List<Draw> lacking = lacking(shortage);
        double at = backfill ? now : Double.POSITIVE_INFINITY;
        for (Draw draw : lacking) {
            at = Math.max(at, draw.pool().whenFree(draw.amount() + draw.pool().reservedFrom(latestEnd(job)), times));
        }
        for (Draw draw : lacking) {
            draw.pool().book(job.id(), draw.amount() + draw.pool().reservedFrom(latestEnd(job)), times, at);
        }
        if (shortage.isOfCap()) {
            keepSiteWide(job, key, 1);
        }
    }

    private List<Draw> lacking(Shortage shortage) {
        return drawsOf(shortage.job()).stream()
                .filter(draw -> draw.isCap() == shortage.isOfCap() && draw.amount() > 0)
                .toList();
    }

    /** For a job that lacks only a place in the fields. */
    void keep(Job job, DemandKey key) {
        drawsOf(job).forEach(draw -> draw.pool().keep(job.id(), key, draw.amount()));
    }

    /** Whether {@link #keepSiteWide} could change anything. */
    boolean hasSiteWideToKeep(Job job) {
        return drawsOf(job).stream()
                .anyMatch(draw -> !draw.isCap() && !draw.pool().isAllKept());
    }

    /** For so many jobs like this one. */
    void keepSiteWide(Job job, DemandKey key, long jobs) {
        for (Draw draw : drawsOf(job)) {
            if (!draw.isCap() && draw.amount() > 0) {
                draw.pool()
                        .keep(
                                job.id(),
                                key,
                                draw.amount()
                                        * Math.min(
                                                jobs,
                                                Math.ceilDiv(draw.pool().size().amount(), draw.amount())));
            }
        }
    }

    /** Lets the jobs of a lower queue make their own. */
    void dropBookings() {
        pools.values().forEach(SharedPool::dropBooking);
    }

    private Draw draw(Job job, Name name) {
        SharedPool pool = pools.computeIfAbsent(name, this::open);
        boolean rerun =
                job.attempts() > 0 && state.job(job.id()).map(Job::attempt).isPresent();
        return new Draw(name, pool, Math.max(0, amountOf(job, name) - (rerun ? pool.heldBy(job.id()) : 0)));
    }

    /** If it starts now. A reservation's job ends with it. */
    private double latestEnd(Job job) {
        double byWalltime = now + RunTimes.walltimeOf(job);
        return state.agenda()
                .behind(job.queue())
                .map(home -> Math.min(byWalltime, Predictor.seconds(home.end())))
                .orElse(byWalltime);
    }

    private static Name ofSite(String resource) {
        return new Name(Source.SITE, "", resource);
    }

    private static long amountOf(Job job, Name name) {
        Resources request = job.spec().resources();
        if (name.source() != Source.CAP) {
            return request.siteWide().get(name.resource());
        }
        return name.resource().equals(Limit.JOBS) ? 1 : request.total().get(name.resource());
    }

    private SharedPool open(Name name) {
        String resource = name.resource();
        Catalog catalog = state.site().catalog();
        long size = switch (name.source()) {
            case SITE -> catalog.siteWide().get(resource);
            case RESERVATION -> reserved(name.queue(), resource);
            case CAP -> {
                RunLimits cap = requireNonNull(caps.get(name.queue()));
                yield resource.equals(Limit.JOBS)
                        ? requireNonNull(cap.jobs())
                        : cap.amounts().on(resource).orElseThrow();
            }
        };
        var pool = new SharedPool(
                catalog.quantity(resource, size), name.source() == Source.SITE ? sharesOf(resource) : List.of(), now);
        state.forEachTenant(tenant -> {
            Job job = tenant.job();
            Attempt attempt = requireNonNull(job.attempt());
            if (attempt.primary().host().equals(tenant.host())
                    && (name.source() == Source.SITE || attempt.queue().equals(name.queue()))) {
                long amount = amountOf(Gates.holding(job, attempt.slices()), name);
                if (amount > 0) {
                    pool.add(new SharedPool.Holder(tenant, amount, isLost(attempt)));
                }
            }
        });
        return pool;
    }

    private boolean isLost(Attempt attempt) {
        return attempt.stranded()
                || attempt.parts().stream()
                        .anyMatch(part -> part.end() == null
                                && state.host(part.host()).orElseThrow().contact() != Host.Contact.UP);
    }

    private List<SharedPool.Share> sharesOf(String resource) {
        return state.agenda().reservations().stream()
                .map(each -> new SharedPool.Share(
                        each.id(),
                        Predictor.seconds(each.start()),
                        Predictor.seconds(each.end()),
                        each.siteWide().get(resource)))
                .filter(share -> share.amount() > 0 && share.until() > now)
                .toList();
    }

    /** What the reservation behind the queue holds, if there is one. */
    private long reserved(String queue, String resource) {
        return state.agenda()
                .behind(queue)
                .map(reservation -> reservation.siteWide().get(resource))
                .orElse(0L);
    }
}
