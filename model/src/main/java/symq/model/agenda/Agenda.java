package symq.model.agenda;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;

/**
 * The live reservations and recurring jobs. {@link symq.model.Limits} keeps both lists short.
 *
 * @param lastReservation the highest number given out; reservations are counted apart from jobs
 * @param reservations by start
 */
public record Agenda(long lastReservation, List<Reservation> reservations, List<Series> series) {
    public static final Agenda EMPTY = new Agenda(0, List.of(), List.of());

    /** By {@link Reservation#id}. */
    public Optional<Reservation> reservation(String id) {
        return reservations.stream().filter(each -> each.id().equals(id)).findFirst();
    }

    /** The reservation whose queue this is. */
    public Optional<Reservation> behind(String queue) {
        return queue.startsWith("R") ? reservation(queue) : Optional.empty();
    }

    /** Those that hold something at any time in this period. */
    public List<Reservation> during(Instant from, Instant until) {
        return reservations.stream().filter(each -> each.overlaps(from, until)).toList();
    }

    public Optional<Series> seriesOf(JobId template) {
        return series.stream().filter(each -> each.template().equals(template)).findFirst();
    }

    public Agenda booked(Reservation added) {
        if (added.number() <= lastReservation) {
            throw new IllegalStateException("a second use of reservation id " + added.id());
        }
        List<Reservation> all = Stream.concat(reservations.stream(), Stream.of(added))
                .sorted(Comparator.comparing(Reservation::start))
                .toList();
        return new Agenda(added.number(), all, series);
    }

    public Agenda unbooked(String id) {
        Reservation gone = reservation(id).orElseThrow(() -> new IllegalStateException("no reservation " + id));
        return new Agenda(
                lastReservation,
                reservations.stream()
                        .filter(each -> each.number() != gone.number())
                        .toList(),
                series);
    }

    public Agenda planned(JobId template, Instant next, @Nullable String timezone) {
        return with(seriesOf(template)
                .map(old -> new Series(template, next, timezone, old.fired(), old.latest(), old.skipped()))
                .orElseGet(() -> new Series(template, next, timezone, null, null, null)));
    }

    /** Refuses a firing that is not the one due, or that has been dealt with. */
    public Agenda fired(JobId template, Instant planned, Firing firing) {
        Series old = seriesOf(template)
                .filter(due -> due.next().equals(planned) && (due.fired() == null || planned.isAfter(due.fired())))
                .orElseThrow(() -> new IllegalStateException("a firing out of turn: " + template + " at " + planned));
        return with(
                switch (firing) {
                    case Firing.Made(JobId job) -> new Series(template, planned, old.timezone(), planned, job, null);
                    case Firing.Skipped why ->
                        new Series(template, planned, old.timezone(), planned, old.latest(), why);
                });
    }

    /** For any job that finishes, recurring or not. */
    public Agenda without(JobId job) {
        return series.isEmpty() || seriesOf(job).isEmpty()
                ? this
                : new Agenda(lastReservation, reservations, others(job).toList());
    }

    private Agenda with(Series changed) {
        return new Agenda(
                lastReservation,
                reservations,
                Stream.concat(others(changed.template()), Stream.of(changed)).toList());
    }

    private Stream<Series> others(JobId template) {
        return series.stream().filter(each -> !each.template().equals(template));
    }
}
