package symq.app.sim;

import static symq.app.sim.Referee.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.orders.Orders;
import symq.model.resource.Slice;

/** Every process that has really run, whatever the ledger says. Checks promises 2 and 3 as each starts. */
final class Processes {
    /** An attempt's script, or its task on another host. A null status with {@code over} means that its host lost power. */
    static final class Run {
        final AttemptId attempt;
        final String host;
        final boolean script;
        final List<Slice> slices;
        boolean over;
        /** On a machine whose name another has taken. */
        boolean cutOff;
        /** It stands still so that another may have its processors, or stood so until it was told to end. */
        boolean lending;

        Integer status;

        private Run(String host, Orders.Order order) {
            attempt = order.attempt();
            this.host = host;
            script = order.slices().getFirst().host().equals(host);
            slices = order.slices().stream()
                    .filter(slice -> slice.host().equals(host))
                    .toList();
        }

        private List<Integer> processors() {
            return slices.stream().flatMap(slice -> slice.processors().stream()).toList();
        }

        private List<Slice.GpuSlot> gpus() {
            return slices.stream().flatMap(slice -> slice.gpus().stream()).toList();
        }

        private long memory() {
            return slices.stream().mapToLong(Slice::memoryBytes).sum();
        }
    }

    private final World world;
    private final List<Run> alive = new ArrayList<>();
    private final Map<JobId, List<Run>> byJob = new HashMap<>();

    Processes(World world) {
        this.world = world;
    }

    void started(String host, Orders.Order order) {
        var run = new Run(host, order);
        of(run.attempt.job()).forEach(earlier -> checkAgainstItsOwn(run, earlier));
        checkRoom(run);
        alive.add(run);
        byJob.computeIfAbsent(run.attempt.job(), _ -> new ArrayList<>()).add(run);
        world.reached(run.script ? Feature.LAUNCH : Feature.TASK_ON_ANOTHER_HOST);
    }

    void ended(String host, AttemptId attempt, Integer status) {
        Run run = aliveOn(host, attempt);
        run.over = true;
        run.status = status;
        alive.remove(run);
    }

    void lent(String host, AttemptId attempt) {
        aliveOn(host, attempt).lending = true;
    }

    void tookBack(String host, AttemptId attempt) {
        Run run = aliveOn(host, attempt);
        run.lending = false;
        alive.stream()
                .filter(other -> other != run && other.host.equals(host) && other.cutOff == run.cutOff)
                .forEach(other -> checkProcessors(run, other));
    }

    private Run aliveOn(String host, AttemptId attempt) {
        return alive.stream()
                .filter(each -> each.host.equals(host) && each.attempt.equals(attempt))
                .findFirst()
                .orElseThrow();
    }

    void cutOff(String host) {
        alive.stream().filter(run -> run.host.equals(host)).forEach(run -> run.cutOff = true);
    }

    boolean noneAlive() {
        return alive.isEmpty();
    }

    List<Run> of(JobId job) {
        return byJob.getOrDefault(job, List.of());
    }

    List<AttemptId> attempts() {
        return byJob.values().stream()
                .flatMap(List::stream)
                .map(run -> run.attempt)
                .toList();
    }

    Optional<Run> scriptOf(AttemptId attempt) {
        return of(attempt.job()).stream()
                .filter(run -> run.script && run.attempt.equals(attempt))
                .findFirst();
    }

    boolean hasLaunched(JobId job) {
        return byJob.containsKey(job);
    }

    boolean hasSucceeded(JobId job) {
        return of(job).stream().anyMatch(run -> run.script && Objects.equals(run.status, 0));
    }

    private void checkAgainstItsOwn(Run run, Run earlier) {
        JobId job = run.attempt.job();
        if (earlier.attempt.equals(run.attempt)) {
            require(!earlier.host.equals(run.host), "promise 3: attempt %s started twice", run.attempt);
            return;
        }
        require(world.wishes.behind(job).spec().rerunnable(), "promise 3: job %s has -r n and ran twice", job);
        require(
                earlier.over || world.referee.bearsTwoCopies(job),
                "promise 3: %s and %s are both alive",
                earlier.attempt,
                run.attempt);
        world.reached(earlier.over ? Feature.RERUN : Feature.SECOND_COPY_BY_CONSENT);
    }

    private void checkRoom(Run run) {
        long memory = run.memory();
        for (Run other : alive) {
            if (other.host.equals(run.host) && !other.cutOff) {
                checkProcessors(run, other);
                require(
                        run.gpus().stream()
                                .noneMatch(gpu -> other.gpus().stream().anyMatch(gpu::excludes)),
                        "promise 2: %s and %s share a GPU slot",
                        other.attempt,
                        run.attempt);
                memory += other.memory();
                noteNeighbours(run, other);
            }
        }
        require(memory <= Sites.MEMORY, "%s runs in memory that another job still has", run.attempt);
        for (Slice.GpuSlot gpu : run.gpus()) {
            long shared = gpu.shareBytes()
                    + alive.stream()
                            .filter(other -> other.host.equals(run.host) && !other.cutOff)
                            .flatMap(other -> other.gpus().stream())
                            .filter(its -> its.device() == gpu.device())
                            .mapToLong(Slice.GpuSlot::shareBytes)
                            .sum();
            require(shared <= Sites.GPU_MEMORY, "%s runs in GPU memory that another job still has", run.attempt);
            world.reachedIf(shared == Sites.GPU_MEMORY, Feature.GPU_FULL_OF_SHARES);
        }
        world.reachedIf(!run.gpus().isEmpty(), Feature.GPU);
        world.reachedIf(run.memory() > 0, Feature.MEMORY);
        world.reachedIf(memory == Sites.MEMORY && run.memory() > 0 && run.memory() < memory, Feature.MEMORY_FULL);
    }

    private static void checkProcessors(Run run, Run other) {
        require(
                other.lending || Collections.disjoint(run.processors(), other.processors()),
                "promise 2: %s and %s share a processor",
                other.attempt,
                run.attempt);
    }

    private void noteNeighbours(Run one, Run other) {
        world.reachedIf(
                !world.wishes
                        .behind(one.attempt.job())
                        .owner()
                        .equals(world.wishes.behind(other.attempt.job()).owner()),
                Feature.USERS_SHARE_A_HOST);
        world.reachedIf(
                one.gpus().stream()
                        .anyMatch(gpu -> other.gpus().stream().anyMatch(its -> its.device() == gpu.device())),
                Feature.SHARED_GPU);
    }
}
