package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Reason;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.planner.placement.Footprint;
import symq.planner.placement.Room;

/** Decides an operator's request for a reservation or a maintenance window. */
final class ReservationRequests {
    private static final int IDS_SHOWN = 5;
    private static final Instant LATEST_END = Instant.parse("+10000-01-02T00:00:00Z");

    private final State state;
    private final User sender;
    private final Request.Reserve request;
    private final Instant start;

    private ReservationRequests(State state, User sender, Request.Reserve request) {
        this.state = state;
        this.sender = sender;
        this.request = request;
        start = request.start().isAfter(state.time()) ? request.start() : state.time();
    }

    static Decision decide(State state, User sender, Request.Reserve request) {
        return new ReservationRequests(state, sender, request).decide();
    }

    private Decision decide() {
        var objections = new ArrayList<Reason>();
        if (!request.end().isAfter(start) || request.end().isAfter(LATEST_END)) {
            objections.add(Reason.of(Rule.BAD_PERIOD));
        }
        List<String> users = request.purpose() instanceof Request.Reserve.ForJobs jobs ? jobs.users() : List.of();
        if (users.size() > Limits.USERS_PER_RESERVATION) {
            objections.add(Reason.of(Rule.TOO_MANY_USERS));
        }
        if (Stream.concat(users.stream(), Stream.ofNullable(request.name()))
                .anyMatch(label -> label.isEmpty() || label.length() > Limits.LABEL_CHARS)) {
            objections.add(Reason.of(Rule.BAD_NAME));
        }
        if (state.agenda().reservations().size() >= Limits.RESERVATIONS) {
            objections.add(Reason.of(Rule.TOO_MANY_RESERVATIONS));
        }
        if (!objections.isEmpty()) {
            return Reasons.refuse(objections);
        }
        return switch (request.purpose()) {
            case Request.Reserve.ForMaintenance(var hosts) ->
                maintain(hosts.stream().distinct().toList());
            case Request.Reserve.ForJobs jobs -> reserve(users, jobs.resources());
        };
    }

    private Decision maintain(List<String> hosts) {
        if (hosts.isEmpty()) {
            return Reasons.refuse(Rule.NO_HOSTS_NAMED);
        }
        List<Reason> unknown = hosts.stream()
                .filter(host -> !state.machine().hosts().contains(host))
                .limit(IDS_SHOWN)
                .map(host -> Reasons.unknownHost(state, host))
                .toList();
        return unknown.isEmpty() ? confirm(new Reservation.ForMaintenance(hosts)) : Reasons.refuse(unknown);
    }

    private Decision reserve(List<String> users, Resources asked) {
        List<Reason> unsound =
                asked.hasGpuShare() ? List.of(Reason.of(Rule.GPU_SHARE_NOT_RESERVED)) : SpecCheck.of(asked);
        if (!unsound.isEmpty()) {
            return Reasons.refuse(unsound);
        }
        var words = new Vocabulary(state);
        Resources resources = words.resources(asked);
        if (!words.objections().isEmpty()) {
            return Reasons.refuse(words.objections());
        }
        Resources inFields = resources.withSiteWide(Amounts.NONE);
        Room room = Room.idle(state);
        Amounts left = state.site().catalog().siteWide();
        if (!room.fits(inFields, _ -> true) || !resources.siteWide().fitsIn(left)) {
            return Reasons.refuse(QueueCheck.misfit(state, QueueSpec.BUILT_IN, resources)
                    .<Reason>map(Reason.Unbookable::new)
                    .orElse(Reason.of(Rule.TOO_FEW_HOSTS_UP)));
        }
        List<Reservation> others = state.agenda().during(start, request.end());
        room.take(Resources.DEFAULT, Footprint.of(state.machine(), others, List.of()));
        left = left.minus(Reservation.mostHeldBy(others));
        if (!room.fits(inFields, _ -> true) || !resources.siteWide().fitsIn(left)) {
            return Reasons.refuse(
                    new Reason.Overbooked(others.stream().map(Reservation::id).toList()));
        }
        List<Job> lasting = state.jobsUnderWay().stream().filter(this::mayLast).toList();
        for (Job job : lasting) {
            if (homeOf(job).isEmpty()) {
                room.take(job.spec().resources(), requireNonNull(job.attempt()).slices());
            }
            left = left.minus(fromCommonPool(job));
        }
        Optional<List<Slice>> slices = room.place(inFields, _ -> true);
        if (slices.isPresent() && resources.siteWide().fitsIn(left)) {
            return confirm(new Reservation.ForJobs(users, resources, slices.get()));
        }
        List<String> scarce = resources.siteWide().beyond(left);
        List<JobId> inTheWay = lasting.stream()
                .filter(job -> (slices.isEmpty() && homeOf(job).isEmpty())
                        || scarce.stream().anyMatch(name -> fromCommonPool(job).get(name) > 0))
                .map(Job::id)
                .toList();
        return Reasons.refuse(new Reason.JobsMayLast(
                inTheWay.stream().limit(IDS_SHOWN).toList(),
                Math.max(0, inTheWay.size() - IDS_SHOWN),
                state.site().name()));
    }

    /** A reservation's job ends with it. Nobody knows when one that is suspended to make way will go on. */
    private boolean mayLast(Job job) {
        Duration walltime = job.spec().resources().walltime();
        Attempt attempt = requireNonNull(job.attempt());
        return homeOf(job).map(home -> home.end().isAfter(start)).orElse(true)
                && (walltime == null
                        || attempt.lendsProcessors()
                        || attempt.countedStart().plus(walltime).isAfter(start));
    }

    /** What its own reservation holds is counted with that. */
    private Amounts fromCommonPool(Job job) {
        Amounts held = job.spec().resources().siteWide();
        return homeOf(job).map(home -> home.unreserved(held)).orElse(held);
    }

    private Optional<Reservation> homeOf(Job job) {
        return state.agenda().behind(job.queue());
    }

    private Decision confirm(Reservation.Purpose purpose) {
        long number = state.agenda().lastReservation() + 1;
        while (state.site().queue("R" + number).isPresent()) {
            number++;
        }
        var reservation = new Reservation(number, request.name(), sender, start, request.end(), purpose);
        return new Decision(List.of(new Event.Booked(reservation)), new Answer(null, List.of(), reservation.id()));
    }
}
