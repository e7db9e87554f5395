package symq.accounting.gpus;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.host.GpuReading;
import symq.model.host.Report;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.Host;
import symq.model.state.State;
import symq.model.state.Tenant;

/** Joins the state with the hosts' reports. */
public final class GpuSurvey {
    private GpuSurvey() {}

    /**
     * In the site's order.
     *
     * @param reports asked once for each host that has GPUs and is up
     */
    public static List<GpuStatus> of(State state, Function<String, Optional<Report>> reports) {
        var readings = new HashMap<String, List<GpuReading>>();
        var all = new ArrayList<GpuStatus>();
        for (Field field : state.machine().fields()) {
            Host host = state.host(field.host()).orElse(null);
            for (int device : field.devices().toArray()) {
                GpuReading reading = readings.computeIfAbsent(field.host(), _ -> live(host, reports)).stream()
                        .filter(each -> each.device() == device)
                        .findFirst()
                        .orElse(null);
                all.add(new GpuStatus(field, device, host, holders(state, field, device, reading), reading));
            }
        }
        return all;
    }

    /** A report stays in the spool when its writer has gone. */
    private static List<GpuReading> live(@Nullable Host host, Function<String, Optional<Report>> reports) {
        if (host == null || host.contact() != Host.Contact.UP) {
            return List.of();
        }
        return reports.apply(host.name())
                .filter(report ->
                        !report.pulse().stopped() && report.incarnation().equals(host.incarnation()))
                .map(Report::gpus)
                .orElse(List.of());
    }

    private static List<GpuStatus.Holder> holders(State state, Field field, int device, @Nullable GpuReading reading) {
        List<GpuReading.Holder> liveHolders = reading == null ? List.of() : reading.holders();
        var holders = new ArrayList<GpuStatus.Holder>();
        for (Tenant tenant : state.tenantsOn(field.host())) {
            List<Slice.GpuSlot> slots = tenant.slices().stream()
                    .flatMap(slice -> slice.gpus().stream())
                    .filter(slot -> slot.device() == device)
                    .distinct()
                    .toList();
            boolean keepsField = tenant.slices().stream()
                    .anyMatch(slice -> slice.whole() && slice.field().equals(field.name()));
            if (!slots.isEmpty() || keepsField) {
                AttemptId attempt = requireNonNull(tenant.job().attempt()).id();
                holders.add(new GpuStatus.Holder(
                        tenant.job(),
                        slots.stream().mapToLong(Slice.GpuSlot::shareBytes).sum(),
                        liveHolders.stream()
                                .filter(live -> live.attempt().equals(attempt))
                                .findFirst()
                                .orElse(null)));
            }
        }
        holders.sort(Comparator.comparing(holder -> holder.job().id()));
        return List.copyOf(holders);
    }
}
