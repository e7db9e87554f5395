package symq.cli.status.gpus;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import symq.accounting.gpus.GpuStatus;
import symq.cli.wording.GpuUseWords;
import symq.model.host.GpuReading;
import symq.model.job.Job;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.text.OsText;

/** A line for each GPU, and a further one for each further thing that there is to say of it. */
public final class GpuTable {
    private static final String UNKNOWN = "--";
    private static final List<String> TITLES = List.of("HOST", "GPU", "MODEL", "STATE", "MEMORY", "UTIL");
    private static final Set<String> FIGURES = Set.of("GPU", "MEMORY", "UTIL");

    /** @param alarming whether it tells of waste or of trouble */
    public record Row(String text, boolean alarming) {}

    private GpuTable() {}

    /** The heading first. The text is printable. */
    public static List<Row> rows(List<GpuStatus> cards) {
        List<List<String>> cells = cards.stream().map(GpuTable::cells).toList();
        int[] widths = TITLES.stream().mapToInt(String::length).toArray();
        cells.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        var rows = new ArrayList<>(List.of(new Row(aligned(TITLES, widths) + "WHO, OR WHY NOT", false)));
        for (int at = 0; at < cards.size(); at++) {
            String start = aligned(cells.get(at), widths);
            List<Row> notes = notes(cards.get(at));
            for (Row note : notes.isEmpty() ? List.of(new Row("", false)) : notes) {
                rows.add(new Row((start + OsText.printable(note.text())).stripTrailing(), note.alarming()));
                start = " ".repeat(start.length());
            }
        }
        return rows;
    }

    /** As in {@code 4 GPUs: 1 free, 2 held, 1 foreign; 1 held idle}. */
    public static String summary(List<GpuStatus> cards) {
        var counts = new EnumMap<GpuStatus.Condition, Integer>(Map.of(GpuStatus.Condition.FREE, 0));
        cards.forEach(card -> counts.merge(card.condition(), 1, Integer::sum));
        var text = new StringJoiner(", ", cards.size() + (cards.size() == 1 ? " GPU: " : " GPUs: "), "");
        counts.forEach((condition, count) -> text.add(count + " " + condition.word()));
        long idle = cards.stream().filter(card -> card.idleFor().isPresent()).count();
        return text + (idle == 0 ? "" : "; " + idle + " held idle");
    }

    private static List<String> cells(GpuStatus card) {
        long memory = card.gpu().memoryBytes();
        Long used = card.usedBytes();
        return List.of(
                card.field().host(),
                Integer.toString(card.index()),
                OsText.printable(
                        requireNonNullElse(card.gpu().model(), UNKNOWN).replaceFirst("^NVIDIA (GeForce )?", "")),
                card.condition().word(),
                (used == null ? UNKNOWN : GpuUseWords.gigabytes(used))
                        + (memory == 0 ? "" : "/" + GpuUseWords.gigabytes(memory)),
                card.utilization() == null ? UNKNOWN : card.utilization() + "%");
    }

    private static String aligned(List<String> cells, int[] widths) {
        var line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String gap = " ".repeat(widths[column] - cell.length());
            line.append(FIGURES.contains(TITLES.get(column)) ? gap + cell : cell + gap)
                    .append("  ");
        }
        return line.toString();
    }

    private static List<Row> notes(GpuStatus card) {
        var notes = new ArrayList<Row>();
        obstacles(card).forEach(text -> notes.add(new Row(text, true)));
        card.holders()
                .forEach(holder ->
                        notes.add(new Row(holder(holder), holder.idleFor().isPresent())));
        return notes;
    }

    /** All that keeps new jobs off it, apart from its holders. */
    static List<String> obstacles(GpuStatus card) {
        var all = new ArrayList<String>();
        if (card.gpu().fault() != null) {
            all.add(card.gpu().fault());
        }
        if (card.drainedBy() != null) {
            all.add("drained by " + card.drainedBy());
        }
        Host host = card.host();
        if (host != null && host.offline() != null) {
            all.add("its host is offline" + (host.offline().isEmpty() ? "" : ": " + host.offline()));
        }
        if (host == null) {
            all.add("its host was never started");
        } else if (host.contact() != Host.Contact.UP) {
            all.add(host.contact() == Host.Contact.STOPPED ? "its host was stopped" : "its host is not answering");
        } else {
            outsiders(card).forEach(who -> all.add("outside the queue: " + who));
        }
        return all;
    }

    /** The ledger has one of them, and a live reading has more to say. */
    private static List<String> outsiders(GpuStatus card) {
        GpuReading reading = card.reading();
        if (reading == null || reading.outsiders().isEmpty()) {
            Hardware.Outsider recorded = card.gpu().outsider();
            return recorded == null ? List.of() : List.of(GpuUseWords.outsider(recorded));
        }
        return reading.outsiders().stream()
                .map(process -> GpuUseWords.outsider(process.whose()) + ", pid " + process.pid()
                        + (process.usedBytes() == 0 ? "" : ", " + GpuUseWords.gigabytes(process.usedBytes())))
                .toList();
    }

    /** The job's name comes last, since a narrow screen may cut it. */
    private static String holder(GpuStatus.Holder holder) {
        Job job = holder.job();
        var text = new StringJoiner(", ").add(job.id() + " " + job.owner().name());
        holder.idleFor().ifPresent(length -> text.add("idle " + GpuUseWords.length(length)));
        if (holder.shareBytes() > 0) {
            text.add((holder.live() == null
                            ? "share"
                            : GpuUseWords.gigabytes(holder.live().usedBytes())) + " of "
                    + GpuUseWords.gigabytes(holder.shareBytes()));
        }
        return text + " (" + job.spec().name() + ")";
    }
}
