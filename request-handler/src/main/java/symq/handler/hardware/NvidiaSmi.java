package symq.handler.hardware;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.site.Hardware;
import symq.model.text.OsText;

/**
 * Asks {@code nvidia-smi} for the devices that a job can be given.
 *
 * @param warn told why, when the program is installed and yet lists no device
 */
record NvidiaSmi(String program, Duration timeout, Consumer<String> warn) {
    private static final int MOST_QUOTED_CHARS = 200;

    /** A value that the driver cannot tell is a remark in brackets. Any other line is a complaint. */
    private static final Pattern ROW = Pattern.compile("\\s*(GPU-[\\w-]+|\\[[^]]*])\\s*,\\s*(.*?)\\s*");

    private static final Pattern INSTANCE =
            Pattern.compile("\\s+(MIG \\S+)\\s+Device\\s+\\d+: \\(UUID: (MIG-[\\w/-]+)\\)\\s*");

    private record Row(@Nullable String uuid, @Nullable String value) {}

    static NvidiaSmi installed(Consumer<String> warn) {
        return new NvidiaSmi("nvidia-smi", Duration.ofSeconds(20), warn);
    }

    /** None if the program is absent or hangs, or the driver is broken. One lost device does not hide the rest. */
    List<Hardware.Gpu> gpus() {
        List<String> answer = query("name");
        List<Row> devices = rows(answer);
        if (devices.isEmpty()) {
            answer.stream().filter(line -> !line.isBlank()).findFirst().ifPresent(this::complain);
            return List.of();
        }
        // A query of its own, because older drivers refuse one that names this field.
        List<Row> modes = rows(query("mig.mode.current"));
        List<Row> split =
                modes.stream().filter(mode -> "Enabled".equals(mode.value())).toList();
        List<String> listing = split.isEmpty() ? List.of() : run("-L");
        return devices.stream()
                .flatMap(device -> device.uuid() != null && split.contains(new Row(device.uuid(), "Enabled"))
                        ? instances(device, listing)
                        : Stream.of(new Hardware.Gpu(device.uuid(), device.value())))
                .limit(Limits.GPUS_PER_HOST)
                .toList();
    }

    /** CUDA cannot use a GPU in MIG mode, only its instances, which the listing has indented below it. */
    private static Stream<Hardware.Gpu> instances(Row device, List<String> listing) {
        String model = device.value() == null ? "" : device.value() + " ";
        return listing.stream()
                .dropWhile(line -> !line.contains("(UUID: " + device.uuid() + ")"))
                .skip(1)
                .map(INSTANCE::matcher)
                .takeWhile(Matcher::matches)
                .map(instance -> new Hardware.Gpu(instance.group(2), model + instance.group(1)));
    }

    private void complain(String line) {
        warn.accept("nvidia-smi lists no GPU: "
                + OsText.printable(line.substring(0, Math.min(line.length(), MOST_QUOTED_CHARS))));
    }

    private List<String> query(String field) {
        return run("--query-gpu=uuid," + field, "--format=csv,noheader");
    }

    private static List<Row> rows(List<String> answer) {
        return answer.stream()
                .map(ROW::matcher)
                .filter(Matcher::matches)
                .filter(row -> !row.group(2).equals("[GPU is lost]"))
                .map(row -> new Row(known(row.group(1)), known(row.group(2))))
                .toList();
    }

    private static @Nullable String known(String value) {
        return value.isEmpty() || value.startsWith("[") ? null : value;
    }

    /** The status is no guide: with one device lost it is not 0, though the others are listed. */
    private List<String> run(String... arguments) {
        try {
            Process process = new ProcessBuilder(Stream.concat(Stream.of(program), Stream.of(arguments))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            try {
                return process.waitFor(timeout)
                        ? new String(process.getInputStream().readAllBytes(), UTF_8)
                                .lines()
                                .toList()
                        : List.of("it gave no answer in " + timeout.toSeconds() + " s");
            } finally {
                process.destroyForcibly();
            }
        } catch (IOException notInstalled) {
            return List.of();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }
}
