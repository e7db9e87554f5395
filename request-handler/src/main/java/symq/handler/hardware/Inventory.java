package symq.handler.hardware;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import symq.model.site.Hardware;

/**
 * Decides, look by look, what a host offers. A change counts once it has lasted, so a passing failure changes nothing.
 * One that takes away or renumbers what a job may hold also waits until the host is idle.
 */
public final class Inventory {
    static final int LOOKS = 3;

    private final Deque<Survey> recent = new ArrayDeque<>();
    private Survey inForce;

    public Inventory(Survey first) {
        inForce = first;
    }

    /** For a handler that follows another: the devices that jobs were given outlast a failure at its start. */
    public static Inventory resuming(Survey first, List<Hardware.Gpu> before, boolean idle) {
        Hardware found = first.hardware();
        boolean real = before.stream().allMatch(gpu -> gpu.uuid() != null);
        boolean keep = real
                && !startsWith(found.gpus(), before)
                && (!idle || found.gpus().isEmpty());
        return new Inventory(
                keep
                        ? new Survey(
                                new Hardware(found.processors(), found.memoryBytes(), before, found.cpus()),
                                first.allowedCpus())
                        : first);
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
        if (recent.size() < LOOKS || recent.getLast().equals(inForce)) {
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
        boolean gpus = lasted(look -> look.hardware().gpus()) && (idle || startsWith(found.gpus(), old.gpus()));
        Survey before = inForce;
        inForce = new Survey(
                new Hardware(
                        (cpus ? found : old).processors(),
                        (memory ? found : old).memoryBytes(),
                        (gpus ? found : old).gpus(),
                        (cpus ? found : old).cpus()),
                (cpus ? recent.getLast() : before).allowedCpus());
        return !inForce.equals(before);
    }

    private boolean lasted(Function<Survey, Object> part) {
        return recent.stream().map(part).distinct().count() == 1;
    }

    private static <T> boolean startsWith(List<T> list, List<T> start) {
        return list.size() >= start.size() && list.subList(0, start.size()).equals(start);
    }
}
