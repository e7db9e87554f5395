package symq.planner.admission;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.User;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.QueueSpec;
import symq.model.state.Decision;
import symq.model.state.State;
import symq.model.text.Names;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Footprint;
import symq.planner.placement.Room;

/** Decides an operator's request for a reservation or a maintenance window. */
final class Bookings {
    private static final int IDS_SHOWN = 5;
    private static final Instant LATEST_END = Instant.parse("+10000-01-02T00:00:00Z");

    private final State state;
    private final User sender;
    private final Request.Reserve request;
    private final Instant start;

    private Bookings(State state, User sender, Request.Reserve request) {
        this.state = state;
        this.sender = sender;
        this.request = request;
        start = request.start().isAfter(state.time()) ? request.start() : state.time();
    }

    static Decision decide(State state, User sender, Request.Reserve request) {
        return new Bookings(state, sender, request).decide();
    }

    private Decision decide() {
        Optional<String> illegal = problem();
        if (illegal.isPresent()) {
            return Decision.refused(Refusal.Code.ILLEGAL_VALUE, illegal.get());
        }
        if (state.agenda().reservations().size() >= Limits.RESERVATIONS) {
            return Decision.refused(
                    Refusal.Code.RESERVATION_REFUSED,
                    "a site holds " + Limits.RESERVATIONS + " at most; delete one with pbs_rdel");
        }
        Resources resources = request.resources();
        return resources == null ? maintain() : reserve(resources);
    }

    private Optional<String> problem() {
        if (!request.end().isAfter(start) || request.end().isAfter(LATEST_END)) {
            return Optional.of("the end must be after the start, in the future, and before the year 10000");
        }
        if (request.users().size() > Limits.USERS_PER_RESERVATION) {
            return Optional.of("a reservation lists " + Limits.USERS_PER_RESERVATION + " users at most");
        }
        if (Stream.concat(request.users().stream(), Stream.ofNullable(request.name()))
                .anyMatch(label -> label.isEmpty() || label.length() > Limits.LABEL_CHARS)) {
            return Optional.of("a name has 1 to " + Limits.LABEL_CHARS + " characters");
        }
        return (request.resources() == null) == request.hosts().isEmpty()
                ? Optional.of("give either resources, or hosts for maintenance")
                : Optional.empty();
    }

    private Decision maintain() {
        return request.hosts().stream()
                .filter(host -> !state.machine().hosts().contains(host))
                .findFirst()
                .map(unknown -> HostRequests.unknownHost(state, unknown))
                .orElseGet(() -> confirm(List.of()));
    }

    private Decision reserve(Resources resources) {
        Optional<Refusal> unsound = SpecCheck.problemWith(resources);
        if (unsound.isPresent()) {
            return Decision.refused(unsound.get());
        }
        List<Reservation> others = state.agenda().reservations().stream()
                .filter(other -> other.overlaps(start, request.end()))
                .toList();
        Room room = Room.idle(state);
        if (!room.fits(resources, _ -> true)) {
            return refuse(Feasibility.whyNever(state, QueueSpec.BUILT_IN, resources)
                    .orElse("too few hosts are up and on line; see pbsnodes -l"));
        }
        room.take(Resources.DEFAULT, Footprint.of(state.machine(), others, List.of()));
        if (!room.fits(resources, _ -> true)) {
            return refuse("too little is left at that time beside %s; see pbs_rstat"
                    .formatted(Names.some(others.stream().map(Reservation::id).toList(), IDS_SHOWN)));
        }
        List<Job> lasting = state.jobsUnderWay().stream().filter(this::mayLast).toList();
        lasting.forEach(job ->
                room.take(job.spec().resources(), requireNonNull(job.attempt()).slices()));
        return room.place(resources, _ -> true)
                .map(this::confirm)
                .orElseGet(() -> refuse(
                        "running jobs may last into it, by their walltime or for lack of one: %s; start later, or end them"
                                .formatted(Names.some(
                                        lasting.stream()
                                                .map(job ->
                                                        job.id().on(state.site().name()))
                                                .toList(),
                                        IDS_SHOWN))));
    }

    /** A reservation's job ends with it, and until then is counted with it. */
    private boolean mayLast(Job job) {
        Duration walltime = job.spec().resources().walltime();
        return state.agenda().behind(job.queue()).isEmpty()
                && (walltime == null
                        || requireNonNull(job.attempt())
                                .started()
                                .plus(walltime)
                                .isAfter(start));
    }

    private Decision confirm(List<Slice> slices) {
        long number = state.agenda().lastReservation() + 1;
        while (state.site().queue("R" + number).isPresent()) {
            number++;
        }
        var reservation = new Reservation(
                number,
                request.name(),
                sender,
                start,
                request.end(),
                request.resources() == null
                        ? new Reservation.ForMaintenance(
                                request.hosts().stream().distinct().toList())
                        : new Reservation.ForJobs(request.users(), request.resources(), slices));
        return new Decision(List.of(new Event.Booked(reservation)), new Answer(null, List.of(), reservation.id()));
    }

    private static Decision refuse(String why) {
        return Decision.refused(Refusal.Code.RESERVATION_REFUSED, why);
    }
}
