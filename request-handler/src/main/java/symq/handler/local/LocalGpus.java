package symq.handler.local;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.handler.Workplace;
import symq.handler.gpus.GpuHolder;
import symq.handler.gpus.GpuWatch;
import symq.handler.hardware.GpuLook;
import symq.handler.shepherd.AttemptFiles;
import symq.handler.shepherd.Follower;
import symq.model.AttemptId;
import symq.model.host.GpuReading;
import symq.model.outcome.GpuUse;
import symq.model.outcome.PartEnd;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.spool.store.Ticker;

/** Joins a workplace's attempts to a {@link GpuWatch}: it keeps their tallies on disk, and ends those that stay over a share. */
public final class LocalGpus {
    private static final Logger LOG = LoggerFactory.getLogger(LocalGpus.class);
    private static final Pattern TALLY = Pattern.compile("\\d{1,18}( \\d{1,18}){3}( \\d{1,4} \\d{1,18})*\n");

    private record Held(GpuHolder holder, Follower follower, AttemptFiles files) {}

    private final GpuWatch watch = new GpuWatch();
    private final Map<AttemptId, Held> held = new HashMap<>();

    LocalGpus() {}

    /** @param offered the host's devices, by their numbers */
    public GpuWatch.Wishes see(GpuLook look, List<Hardware.Gpu> offered) {
        held.values().forEach(each -> each.holder().setSuspended(each.follower().isPaused()));
        watch.see(look, offered, Ticker.SYSTEM.elapsed());
        for (Held each : held.values()) {
            each.holder()
                    .excess()
                    .ifPresent(excess -> each.follower().endOverGpuShare(excess.usedBytes(), excess.shareBytes()));
            try {
                each.files().keepGpuTally(format(each.holder().tally()));
            } catch (IOException failure) {
                LOG.debug("cannot keep the GPU use of {}: {}", each.files().attempt(), failure.getMessage());
            }
        }
        return watch.wishes();
    }

    /** These devices, each with its outsider. */
    List<Hardware.Gpu> withOutsiders(List<Hardware.Gpu> gpus) {
        return watch.withOutsiders(gpus);
    }

    List<GpuReading> readings() {
        return watch.readings(Ticker.SYSTEM.elapsed());
    }

    void follow(AttemptFiles files, Follower follower) {
        List<Slice.GpuSlot> slots = follower.note().claim().gpus();
        if (!slots.isEmpty()) {
            var holder = new GpuHolder(
                    files.attempt(), slots, follower::rootPid, parse(files.gpuTally()), Ticker.SYSTEM.elapsed());
            held.put(files.attempt(), new Held(holder, follower, files));
            watch.add(holder);
        }
    }

    /** What its shepherd says, with what it has used of its GPUs. */
    Workplace.Status complete(AttemptId attempt, Workplace.Status status) {
        Held known = held.get(attempt);
        if (known == null) {
            return status;
        }
        GpuUse use = known.holder().tally().use();
        return switch (status) {
            case Workplace.Live live ->
                new Workplace.Live(
                        // Until it is gone, it may be anywhere in its cards' memory.
                        known.holder().excess().isPresent() ? live.claim().withWholeCards() : live.claim(),
                        live.sessionId(),
                        live.usage().withGpus(use),
                        live.lending());
            case Workplace.Over(PartEnd end) -> {
                remove(known);
                yield new Workplace.Over(withUse(end, use));
            }
        };
    }

    /** While its files are still there, since a look that is under way may have its processes. */
    void drop(AttemptId attempt) {
        Held known = held.remove(attempt);
        if (known != null) {
            var _ = known.follower().rootPid();
            remove(known);
        }
    }

    private void remove(Held known) {
        watch.remove(
                known.holder(),
                Ticker.SYSTEM.elapsed(),
                pid -> ProcessHandle.of(pid).isPresent());
    }

    private static PartEnd withUse(PartEnd end, GpuUse use) {
        return switch (end) {
            case PartEnd.Exited(int status, var usage, int session, var remark, boolean warned) ->
                new PartEnd.Exited(status, usage.withGpus(use), session, remark, warned);
            case PartEnd.Released(var usage, boolean warned) -> new PartEnd.Released(usage.withGpus(use), warned);
            case PartEnd.LaunchFailed _, PartEnd.Lost _ -> end;
        };
    }

    private static String format(GpuHolder.Tally tally) {
        GpuUse use = tally.use();
        var text = new StringBuilder(use.watched().toMillis() + " " + use.busy().toMillis() + " "
                + use.idle().toMillis() + " " + use.peakBytes());
        tally.idleFor().forEach((device, idle) -> text.append(" " + device + " " + idle.toMillis()));
        return text + "\n";
    }

    private static GpuHolder.Tally parse(String text) {
        if (!TALLY.matcher(text).matches()) {
            return GpuHolder.Tally.NONE;
        }
        long[] numbers = Stream.of(text.strip().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        var idleFor = new HashMap<Integer, Duration>();
        for (int i = 4; i < numbers.length; i += 2) {
            idleFor.put((int) numbers[i], Duration.ofMillis(numbers[i + 1]));
        }
        var use = new GpuUse(
                Duration.ofMillis(numbers[0]),
                Duration.ofMillis(numbers[1]),
                Duration.ofMillis(numbers[2]),
                numbers[3]);
        return new GpuHolder.Tally(use, idleFor);
    }
}
