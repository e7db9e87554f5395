package symq.handler.roster;

import java.time.Duration;
import symq.model.outcome.GpuUse;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;

/** An end as one line of the roster. */
public final class EndText {
    private EndText() {}

    static String format(PartEnd end) {
        return switch (end) {
            case PartEnd.Exited exited ->
                (exited.warned() ? "warned " : "exited ") + exited.status() + " " + exited.sessionId() + " "
                        + format(exited.usage()) + (exited.remark() == null ? "" : " " + exited.remark());
            case PartEnd.Released released ->
                (released.warned() ? "tasks-warned " : "released ") + format(released.usage());
            case PartEnd.LaunchFailed failed ->
                switch (failed.fault()) {
                            case JOB -> "failed ";
                            case HOST -> "host-failed ";
                            case NO_ACCOUNT -> "no-account ";
                        }
                        + failed.reason();
            case PartEnd.Lost lost -> (lost.wasCutShort() ? "cut-short " : "lost ") + lost.reason();
        };
    }

    /** @throws IllegalArgumentException for what {@link #format} did not write */
    static PartEnd parse(String text) {
        String[] words = text.split(" ", 8);
        String reason = text.substring(text.indexOf(' ') + 1);
        return switch (words[0]) {
            case "exited", "warned" ->
                new PartEnd.Exited(
                        Integer.parseInt(words[1]),
                        usage(words, 3),
                        Integer.parseInt(words[2]),
                        words.length > 7 ? words[7] : null,
                        words[0].equals("warned"));
            case "released" -> new PartEnd.Released(usage(words, 1));
            case "tasks-warned" -> new PartEnd.Released(usage(words, 1), true);
            case "host-failed" -> new PartEnd.LaunchFailed(reason, PartEnd.Fault.HOST);
            case "failed" -> new PartEnd.LaunchFailed(reason, PartEnd.Fault.JOB);
            case "no-account" -> new PartEnd.LaunchFailed(reason, PartEnd.Fault.NO_ACCOUNT);
            case "cut-short" -> new PartEnd.Lost(reason, true);
            case "lost" -> new PartEnd.Lost(reason);
            default -> throw new IllegalArgumentException("no end: " + text);
        };
    }

    private static String format(Usage usage) {
        return usage.walltime().toMillis() + " " + usage.cpuTime().toMillis() + " " + usage.peakMemoryBytes() + " "
                + usage.peakVirtualBytes() + format(usage.gpus());
    }

    /** Part of the last word, so that what follows keeps its place. */
    private static String format(GpuUse use) {
        return use.equals(GpuUse.NONE)
                ? ""
                : "," + use.watched().toMillis() + "," + use.busy().toMillis() + ","
                        + use.idle().toMillis() + "," + use.peakBytes();
    }

    private static Usage usage(String[] words, int from) {
        String[] last = words[from + 3].split(",", -1);
        return new Usage(
                millis(words[from]),
                millis(words[from + 1]),
                Long.parseLong(words[from + 2]),
                Long.parseLong(last[0]),
                last.length < 5
                        ? GpuUse.NONE
                        : new GpuUse(millis(last[1]), millis(last[2]), millis(last[3]), Long.parseLong(last[4])));
    }

    private static Duration millis(String word) {
        return Duration.ofMillis(Long.parseLong(word));
    }
}
