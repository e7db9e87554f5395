package symq.cli.wording;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import symq.model.outcome.GpuUse;
import symq.model.site.Hardware;
import symq.model.text.Times;

/** How what GPUs do is put into words and figures. */
public final class GpuUseWords {
    private GpuUseWords() {}

    /** What follows {@code resources_used.}, and its value. What was not measured is left out. */
    public static Map<String, String> resourcesUsed(GpuUse use) {
        var used = new TreeMap<String, String>();
        use.meanUtilization().ifPresent(percent -> {
            used.put("gpupercent", Integer.toString(percent));
            used.put("gpu_idle", Times.format(use.idle()));
        });
        if (!use.equals(GpuUse.NONE)) {
            used.put("gpu_mem", ChunkWords.kilobytes(use.peakBytes()));
        }
        return used;
    }

    /** To a tenth: {@code 24G}, {@code 6.5G}. A little is not shown as none. */
    public static String gigabytes(long bytes) {
        return plain(bytes == 0 ? 0 : Math.max(0.1, bytes / (double) (1L << 30)), 1) + "G";
    }

    /** A number of GPUs, of which a share is a fraction: {@code 2}, {@code 0.29}. */
    public static String count(double gpus) {
        return plain(gpus == 0 ? 0 : Math.max(0.01, gpus), 2);
    }

    /** In at most two units: {@code 40s}, {@code 12m}, {@code 3h05m}, {@code 2d4h}. */
    public static String length(Duration length) {
        if (length.toDays() > 0) {
            return length.toDays() + "d" + length.toHoursPart() + "h";
        }
        if (length.toHours() > 0) {
            return String.format(Locale.ROOT, "%dh%02dm", length.toHours(), length.toMinutesPart());
        }
        return length.toMinutes() > 0 ? length.toMinutes() + "m" : length.toSeconds() + "s";
    }

    /** As in {@code bob's python}. */
    public static String outsider(Hardware.Outsider who) {
        if (who.user() == null) {
            return requireNonNullElse(who.program(), "an unknown process");
        }
        return who.user() + "'s " + requireNonNullElse(who.program(), "process");
    }

    private static String plain(double value, int decimals) {
        return BigDecimal.valueOf(value)
                .setScale(decimals, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
