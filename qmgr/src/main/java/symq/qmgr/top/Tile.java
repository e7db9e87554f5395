package symq.qmgr.top;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.accounting.gpus.GpuStatus;
import symq.cli.wording.ResourceWords;
import symq.model.JobId;
import symq.model.agenda.Reservation;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.Field;
import symq.model.site.Host;
import symq.model.state.State;
import symq.model.state.Tenant;

/**
 * One field, and what each of its processors and GPUs is doing.
 *
 * @param condition a word or two if the host is away or the field is reserved; else empty
 * @param equipment how much of each of its declared resources is in use, then its features; empty if it has neither
 */
record Tile(
        String label,
        Field field,
        List<Cell> processors,
        List<Cell> gpus,
        Use idle,
        String condition,
        String equipment) {
    /** In rising order of how much an operator wants to hear of it. */
    enum Use {
        FREE,
        BUSY,
        /** Idle, in a field that a job has taken whole. */
        KEPT,
        /** A GPU on which none of its holders computes. */
        IDLE,
        /** A GPU that a process outside the queue computes on. */
        FOREIGN,
        RESERVED,
        OFFLINE,
        DOWN
    }

    /**
     * @param job who has it, if anyone does; the first, for a GPU that is shared
     * @param more whether other jobs have it too
     */
    record Cell(Use use, @Nullable JobId job, boolean more) {
        Cell(Use use, @Nullable JobId job) {
            this(use, job, false);
        }
    }

    /** In the site's order. */
    static List<Tile> of(State state, GpuScene gpus, Instant now) {
        var closed = new HashMap<String, Reservation>();
        var booked = new HashMap<String, List<Map.Entry<Slice, Reservation>>>();
        for (Reservation reservation : state.agenda().reservations()) {
            if (reservation.covers(now)) {
                reservation.hosts().forEach(host -> closed.put(host, reservation));
                reservation
                        .slices()
                        .forEach(slice -> booked.computeIfAbsent(slice.host(), _ -> new ArrayList<>())
                                .add(Map.entry(slice, reservation)));
            }
        }
        return state.machine().fields().stream()
                .map(field -> of(
                        state,
                        field,
                        gpus.in(field),
                        closed.get(field.host()),
                        booked.getOrDefault(field.host(), List.of())))
                .toList();
    }

    private static Tile of(
            State state,
            Field field,
            List<GpuStatus> cards,
            @Nullable Reservation window,
            List<Map.Entry<Slice, Reservation>> booked) {
        Host host = state.host(field.host()).orElse(null);
        Use idle = Use.FREE;
        String condition = "";
        if (host == null || host.contact() != Host.Contact.UP) {
            idle = Use.DOWN;
            condition = "down";
        } else if (host.offline() != null) {
            idle = Use.OFFLINE;
            condition = host.offline().isEmpty() ? "offline" : "offline: " + host.offline();
        } else if (window != null) {
            idle = Use.RESERVED;
            condition = window.id() + " maintenance";
        }
        var processors = new ArrayList<>(Collections.nCopies(field.processors(), new Cell(idle, null)));
        var gpus = new ArrayList<>(Collections.nCopies(field.gpus().size(), new Cell(idle, null)));
        for (Map.Entry<Slice, Reservation> booking : booked) {
            var reserved = new Cell(Use.RESERVED, null);
            if (idle == Use.FREE && paint(field, booking.getKey(), reserved, reserved, processors, gpus)) {
                condition = booking.getValue().id() + " reserved";
            }
        }
        // Backwards, so that the first job on a shared GPU is painted last.
        for (Tenant tenant : state.tenantsOn(field.host()).reversed()) {
            JobId id = tenant.job().id();
            if (tenant.job().phase(Instant.EPOCH) == Job.Phase.RUNNING
                    || tenant.job().phase(Instant.EPOCH) == Job.Phase.EXITING) {
                for (Slice slice : tenant.slices()) {
                    var _ = paint(field, slice, new Cell(Use.BUSY, id), new Cell(Use.KEPT, id), processors, gpus);
                }
            }
        }
        for (int i = 0; i < gpus.size(); i++) {
            gpus.set(i, refined(gpus.get(i), cards.get(i)));
        }
        String label = field.name().equals(field.host()) ? field.name() : field.host() + "/" + field.name();
        return new Tile(label, field, processors, gpus, idle, condition, equipment(state, field));
    }

    /** Adds what only a GPU can be to what a processor in its place would be. */
    private static Cell refined(Cell cell, GpuStatus card) {
        if (cell.use() == Use.BUSY) {
            return new Cell(
                    card.idleFor().isPresent() ? Use.IDLE : Use.BUSY,
                    cell.job(),
                    card.holders().size() > 1);
        }
        if (cell.job() != null || cell.use() == Use.DOWN) {
            return cell;
        }
        if (card.gpu().fault() != null) {
            return new Cell(Use.DOWN, null);
        }
        if (card.drainedBy() != null) {
            return new Cell(Use.OFFLINE, null);
        }
        return card.condition() == GpuStatus.Condition.FOREIGN ? new Cell(Use.FOREIGN, null) : cell;
    }

    private static String equipment(State state, Field field) {
        Map<String, Long> declared = field.spec().resources().declared();
        if (declared.isEmpty() && field.features().isEmpty()) {
            return "";
        }
        Amounts held = state.pooledInUse(field);
        return Stream.concat(
                        declared.entrySet().stream()
                                .map(each -> use(
                                        each.getKey(),
                                        held,
                                        each.getValue(),
                                        state.site().catalog())),
                        Stream.of(String.join(",", field.features())))
                .collect(Collectors.joining("  "))
                .strip();
    }

    /** As in {@code matlab 3/5}. */
    static String use(String resource, Amounts held, long all, Catalog catalog) {
        long used = held.get(resource);
        return resource + " " + (used == 0 ? "0" : ResourceWords.value(resource, used, catalog)) + "/"
                + ResourceWords.value(resource, all, catalog);
    }

    /** Goes by the host's numbers, since fields may have been redrawn under a job. Says whether it touched this field. */
    private static boolean paint(
            Field field, Slice slice, Cell used, Cell kept, List<Cell> processors, List<Cell> gpus) {
        boolean touched = false;
        for (int processor : slice.processors()) {
            if (field.hasProcessor(processor)) {
                processors.set(processor - field.firstProcessor(), used);
                touched = true;
            }
        }
        for (Slice.GpuSlot slot : slice.gpus()) {
            if (field.hasGpu(slot.device())) {
                gpus.set(slot.device() - field.firstGpu(), used);
                touched = true;
            }
        }
        if (touched && slice.whole()) {
            processors.replaceAll(cell -> cell.job() == null ? kept : cell);
            gpus.replaceAll(cell -> cell.job() == null ? kept : cell);
        }
        return touched;
    }

    static int taken(List<Cell> cells) {
        int count = 0;
        for (Cell cell : cells) {
            count += cell.job() == null ? 0 : 1;
        }
        return count;
    }
}
