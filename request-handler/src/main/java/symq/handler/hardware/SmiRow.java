package symq.handler.hardware;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line of one of {@code nvidia-smi}'s queries whose first field is a card's UUID. A value that the driver cannot tell is a
 * remark in brackets.
 *
 * @param values the other fields, as printed
 */
record SmiRow(String first, List<String> values) {
    private static final Pattern FIRST = Pattern.compile("GPU-[\\w-]+|\\[[^]]*]");
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,9})(?: ?(?:MiB|%))?");
    private static final Pattern FAULT = Pattern.compile("\\[(GPU is lost|GPU requires reset|Unknown Error)]|ERR!");

    /** The arguments that ask for these fields of each card. A driver refuses them all if one is unknown to it. */
    static List<String> ofCards(String fields) {
        return List.of("--query-gpu=uuid," + fields, "--format=csv,noheader");
    }

    /** Likewise for each process that computes. A MIG instance's are listed under its card. */
    static List<String> ofProcesses(String fields) {
        return List.of("--query-compute-apps=gpu_uuid," + fields, "--format=csv,noheader");
    }

    /** Leaves out lost cards and complaints. The last of so many values may hold commas. */
    static List<SmiRow> in(List<String> answer, int count) {
        return answer.stream()
                .map(line ->
                        Stream.of(line.split(",", count + 1)).map(String::strip).toList())
                .filter(fields -> fields.size() == count + 1
                        && FIRST.matcher(fields.getFirst()).matches())
                .filter(fields -> !fields.getFirst().equals("[GPU is lost]"))
                .map(fields -> new SmiRow(fields.getFirst(), fields.subList(1, fields.size())))
                .toList();
    }

    @Nullable
    String uuid() {
        return known(first);
    }

    @Nullable
    String text(int place) {
        return known(values.get(place));
    }

    @Nullable
    Integer number(int place) {
        return numberIn(values.get(place));
    }

    @Nullable
    Long bytes(int place) {
        return bytesIn(values.get(place));
    }

    /** By its UUID and its first value. Sound cards may fail other readings, as utilization does under WSL. */
    @Nullable
    String fault() {
        Matcher fault = FAULT.matcher(first + " " + values.getFirst());
        return fault.find() ? "nvidia-smi says " + fault.group() : null;
    }

    static @Nullable Integer numberIn(String value) {
        Matcher number = NUMBER.matcher(value);
        return number.matches() ? Integer.valueOf(number.group(1)) : null;
    }

    static @Nullable Long bytesIn(String value) {
        Integer mebibytes = numberIn(value);
        return mebibytes == null ? null : Long.valueOf((long) mebibytes << 20);
    }

    private static @Nullable String known(String value) {
        return value.isEmpty() || value.startsWith("[") ? null : value;
    }
}
