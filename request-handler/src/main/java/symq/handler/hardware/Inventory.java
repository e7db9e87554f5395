package symq.handler.hardware;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import symq.model.site.Hardware;

/**
 * Decides, look by look, what a host offers. A GPU goes out of service, or comes into it, at once. Any other change counts
 * once it has lasted, and one that takes away or renumbers what a job may hold also waits until the host is idle.
 */
public final class Inventory {
    static final int LOOKS = 3;

    private final Deque<Survey> recent = new ArrayDeque<>();
    private Survey inForce;

    public Inventory(Survey first) {
        inForce = first;
    }

    /** For a handler that follows another: the devices that jobs were given keep their numbers. */
    public static Inventory resuming(Survey first, List<Hardware.Gpu> before, boolean idle) {
        Hardware found = first.hardware();
        List<Hardware.Gpu> real = before.stream()
                .takeWhile(gpu -> gpu.uuid() != null && !GpuChoice.isNumber(gpu.uuid()))
                .map(gpu -> gpu.withOutsider(null))
                .toList();
        return new Inventory(
                idle && !first.gpusPartial()
                        ? first
                        : new Survey(
                                new Hardware(
                                        found.processors(),
                                        found.memoryBytes(),
                                        inPlace(real, found),
                                        found.cpus(),
                                        found.whyNoMoreGpus()),
                                first.allowedCpus(),
                                first.gpusPartial()));
    }

    public Survey inForce() {
        return inForce;
    }

    public void saw(Survey look) {
        recent.addLast(look);
        if (recent.size() > LOOKS) {
            recent.removeFirst();
        }
    }

    /** Puts in force what can be, and says whether that changed anything. */
    public boolean settle(BooleanSupplier isIdle) {
        if (recent.isEmpty() || recent.getLast().equals(inForce)) {
            return false;
        }
        boolean idle = isIdle.getAsBoolean();
        Hardware old = inForce.hardware();
        Hardware found = recent.getLast().hardware();
        boolean cpus = lasted(Survey::allowedCpus)
                && lasted(look -> look.hardware().processors())
                && lasted(look -> look.hardware().cpus())
                && (idle
                        || (found.processors() >= old.processors()
                                && startsWith(recent.getLast().allowedCpus(), inForce.allowedCpus())));
        boolean memory =
                lasted(look -> look.hardware().memoryBytes()) && (idle || found.memoryBytes() > old.memoryBytes());
        boolean partial = recent.getLast().gpusPartial();
        boolean renumber =
                idle && !partial && lasted(look -> uuids(look.hardware().gpus()));
        Survey before = inForce;
        inForce = new Survey(
                new Hardware(
                        (cpus ? found : old).processors(),
                        (memory ? found : old).memoryBytes(),
                        renumber ? found.gpus() : inPlace(old.gpus(), found),
                        (cpus ? found : old).cpus(),
                        found.whyNoMoreGpus()),
                (cpus ? recent.getLast() : before).allowedCpus(),
                partial);
        return !inForce.hardware().equals(old) || !inForce.allowedCpus().equals(before.allowedCpus());
    }

    /** The known devices by their present numbers, each as it is now, and any that were found after the last of them. */
    private static List<Hardware.Gpu> inPlace(List<Hardware.Gpu> known, Hardware found) {
        if (startsWith(uuids(found.gpus()), uuids(known))) {
            return IntStream.range(0, found.gpus().size())
                    .mapToObj(device -> {
                        Hardware.Gpu now = found.gpu(device);
                        // One that has failed may not tell its name any more.
                        return device < known.size() && now.fault() != null
                                ? known.get(device).withFault(now.fault())
                                : now;
                    })
                    .toList();
        }
        String missing = found.whyNoMoreGpus();
        return known.stream()
                .map(gpu -> found.gpus().stream()
                        .filter(now -> now.uuid() != null && now.uuid().equals(gpu.uuid()))
                        .findFirst()
                        .map(now -> now.fault() == null ? now : gpu.withFault(now.fault()))
                        .orElse(missing == null ? gpu : gpu.withFault(missing)))
                .toList();
    }

    private static List<String> uuids(List<Hardware.Gpu> gpus) {
        return gpus.stream().map(gpu -> requireNonNullElse(gpu.uuid(), "")).toList();
    }

    private boolean lasted(Function<Survey, Object> part) {
        return recent.size() == LOOKS && recent.stream().map(part).distinct().count() == 1;
    }

    private static <T> boolean startsWith(List<T> list, List<T> start) {
        return list.size() >= start.size() && list.subList(0, start.size()).equals(start);
    }
}
