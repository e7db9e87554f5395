package symq.planner.placement;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import symq.model.agenda.Reservation;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.state.State;

/**
 * What a reservation holds that a later site file has taken away. Those that draw on one pool at one time lack it alike.
 *
 * @param beside the ids of those others
 */
public record Shortfall(Amounts amounts, List<String> beside) {
    public static Shortfall of(State state, Reservation reservation) {
        List<Reservation> atOnce = state.agenda().during(reservation.start(), reservation.end());
        Shortfall all = ofPool(state.site().catalog().siteWide(), Reservation::siteWide, reservation, atOnce);
        for (String host :
                reservation.slices().stream().map(Slice::host).distinct().toList()) {
            List<Slice> held = slicesOn(host, reservation);
            // If the host's fields have been redrawn, its jobs can reach only the pools of those that it lies in.
            List<Field> fields = state.machine().fieldsOn(host).stream()
                    .filter(field -> held.stream().anyMatch(slice -> Footprint.liesIn(slice, field)))
                    .toList();
            Amounts pool = fields.stream().map(Field::pooled).reduce(Amounts.NONE, Amounts::plus);
            Function<Reservation, Amounts> share = each -> Slice.pooledIn(slicesOn(host, each).stream()
                    .filter(slice -> each.number() == reservation.number()
                            || fields.stream().anyMatch(field -> Footprint.liesIn(slice, field))));
            all = all.plus(ofPool(pool, share, reservation, atOnce)).plus(ofNumbered(fields, held));
        }
        return all;
    }

    private static Shortfall ofPool(
            Amounts pool, Function<Reservation, Amounts> share, Reservation reservation, List<Reservation> atOnce) {
        List<Footprint.Claim> claims = atOnce.stream()
                .map(each -> new Footprint.Claim(each, share.apply(each)))
                .filter(claim -> !claim.amounts().none())
                .toList();
        Amounts lacking = Reservation.peak(claims, Footprint.Claim::reservation, Footprint.Claim::amounts)
                .less(pool)
                .min(share.apply(reservation));
        return new Shortfall(
                lacking,
                claims.stream()
                        .filter(other -> other.reservation().number() != reservation.number()
                                && !lacking.named(other.amounts()).none())
                        .map(other -> other.reservation().id())
                        .toList());
    }

    private static Shortfall ofNumbered(List<Field> fields, List<Slice> held) {
        long processors = held.stream()
                .flatMap(slice -> slice.processors().stream())
                .filter(processor -> fields.stream().noneMatch(field -> field.hasProcessor(processor)))
                .count();
        Set<Slice.GpuSlot> slots = fields.stream().flatMap(Footprint::slotsOf).collect(Collectors.toSet());
        long gpus = held.stream()
                .flatMap(slice -> slice.gpus().stream())
                .filter(slot -> !slots.contains(slot))
                .count();
        return new Shortfall(Amounts.of(processors, 0, gpus), List.of());
    }

    private static List<Slice> slicesOn(String host, Reservation reservation) {
        return reservation.slices().stream()
                .filter(slice -> slice.host().equals(host))
                .toList();
    }

    private Shortfall plus(Shortfall other) {
        var others = new LinkedHashSet<>(beside);
        others.addAll(other.beside);
        return new Shortfall(amounts.plus(other.amounts), List.copyOf(others));
    }
}
