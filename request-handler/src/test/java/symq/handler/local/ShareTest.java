package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.handler.HandlerFixtures;
import symq.handler.Workplace;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.GpuLook;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.JobCgroups;
import symq.handler.hardware.JobCgroups.Controller;
import symq.handler.launch.Installation;
import symq.handler.shepherd.ForkServer;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.job.Output;
import symq.model.orders.Orders;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.PartEnd;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.spool.disk.Libc;
import symq.spool.store.Ticker;

/** Limits on memory, processes, CPUs and devices: on this host's own cgroups, on a fake tree, and by polling. */
class ShareTest extends RealJobs {
    private static final AttemptId NEIGHBOUR = HandlerFixtures.attempt(2);
    private static final String AWAIT_GATE = "until [ -e gate ]; do sleep 0.02; done";
    /** With no line end to find, tail keeps all 200 MB. */
    private static final String HOG = "{ head -c 200M /dev/zero; sleep 600; } | tail";

    private JobCgroups cgroups = JobCgroups.NONE;
    private long memory = 64 << 20;
    private List<Hardware.Gpu> gpus = List.of();
    private List<Slice.GpuSlot> held = List.of();

    @Override
    Installation installation() {
        return new Installation(
                shepherd,
                Path.of("/opt/symq"),
                home,
                HandlerFixtures.HOST,
                false,
                Map.of(),
                () -> cgroups,
                () -> GpuOrder.UNKNOWN);
    }

    @Override
    Orders orders() {
        Site.Settings usual = super.orders().settings();
        var settings = new Site.Settings(
                usual.managerTimeout(),
                usual.hostTimeout(),
                Duration.ofMinutes(10),
                false,
                null,
                4,
                5,
                Hooks.NONE,
                new Safeguards(null, 20, null, null, null, null, null, null));
        return new Orders(Position.NONE, "any", "lab", settings, 1, gpus, false, List.of(), false, 0);
    }

    @Override
    Orders.Order order(AttemptId attempt) {
        var slice = new Slice(
                0, HandlerFixtures.HOST, HandlerFixtures.HOST, List.of(0), Amounts.of(0, memory, 0), held, false);
        return HandlerFixtures.run(attempt, owner, HandlerFixtures.spec(resources, output), List.of(slice));
    }

    private void useRealCgroups(Controller... needed) {
        cgroups = JobCgroups.here();
        for (Controller controller : needed) {
            JobCgroups.Home place = cgroups.homes().get(controller);
            need(place != null && Files.isWritable(place.directory()), "no cgroup for " + controller);
        }
        reopen();
    }

    private Path group(Controller controller) {
        return cgroups.homes()
                .get(controller)
                .directory()
                .resolve("symq-job." + read("shepherd").strip());
    }

    private void assertKilledBesideNeighbour(String script, int status, String reason) {
        Output own = output;
        output = HandlerFixtures.DISCARD;
        start(NEIGHBOUR, bash("echo >up; " + AWAIT_GATE));
        awaitLines("up", 1);
        output = own;

        PartEnd end = run(bash("echo $PPID >shepherd; trap '' TERM; " + script + "; sleep 600"));

        assertThat(status(end)).isEqualTo(status);
        String remark = ((PartEnd.Exited) end).remark();
        assertThat(remark).matches("job killed: " + reason);
        assertThat(read("err")).endsWith("=>> PBS: " + remark + "\n");
        cgroups.homes()
                .keySet()
                .forEach(controller -> assertThat(group(controller)).doesNotExist());
        assertThat(home.resolve("gate").toFile().mkdir()).isTrue();
        assertThat(status(awaitEnd(NEIGHBOUR))).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobThatOutgrowsItsMemoryIsKilledAlone(boolean byCgroup) {
        if (byCgroup) {
            useRealCgroups(Controller.MEMORY);
        }
        assertKilledBesideNeighbour(
                HOG, ExitStatus.OVER_MEMORY, "mem " + (byCgroup ? "655\\d\\d" : "\\d+") + "kb exceeded limit 65536kb");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobThatForksPastItsLimitIsKilledAlone(boolean byCgroup) {
        if (byCgroup) {
            useRealCgroups(Controller.PIDS);
        }
        memory = 0;
        assertKilledBesideNeighbour(
                "for _ in {1..40}; do sleep 600 & echo $! >>pids; done",
                ExitStatus.OVER_PROCESSES,
                "processes \\d+ exceeded limit 20");
        assertThat(survivors("pids")).isEmpty();
        assertThat(read("pids").lines().count()).isLessThanOrEqualTo(byCgroup ? 19 : 40);
    }

    @Test
    void aKillCountsThoughTheScriptEndsWellAtOnce() {
        useRealCgroups(Controller.MEMORY);
        assertThat(status(run(bash("head -c 200M /dev/zero | tail >/dev/null; exit 0"))))
                .isEqualTo(ExitStatus.OVER_MEMORY);
    }

    @Test
    void pollingCountsSharedPagesOnce() {
        start(FIRST, bash("mkfifo fifo; printf -v big %12000000s; for _ in {1..12}; do (read -r <fifo) & done; wait"));
        // Time enough for the two looks that a kill would take.
        await(() -> workplace.attempts().get(FIRST) instanceof Workplace.Live live
                && live.usage().peakMemoryBytes() > 2 * memory);
        Duration then =
                ((Workplace.Live) workplace.attempts().get(FIRST)).usage().walltime();
        await(() -> !(workplace.attempts().get(FIRST) instanceof Workplace.Live live)
                || live.usage().walltime().minus(then).toMillis() > 600);
        assertThat(workplace.attempts().get(FIRST)).isInstanceOf(Workplace.Live.class);
    }

    @Test
    void onlyAJobThatAskedForMemoryIsLimited() {
        useRealCgroups(Controller.MEMORY);
        memory = 0;
        assertThat(status(run(bash("head -c 100M /dev/zero | tail >/dev/null"))))
                .isZero();
    }

    @Test
    void aJobCannotWidenItsCpus() {
        useRealCgroups(Controller.CPUSET);
        resources =
                Resources.of(new Size(resources.chunks(), resources.arrangement(), resources.sharing(), true, 0, 0));
        run(bash("taskset -pc 0-1023 $$ >/dev/null && env -u OMP_NUM_THREADS nproc"));
        assertThat(read("out")).isEqualTo("1\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aJobCannotReachAnothersGpu(int version) {
        JobCgroups.Home place = version == 1 ? JobCgroups.here().homes().get(Controller.DEVICES) : ownUnifiedGroup();
        need(
                place != null
                        && place.version() == version
                        && Libc.effectiveUid() == 0
                        && Files.isWritable(place.directory()),
                "no such cgroup can be made");
        // No real GPU has such a number. The right to make a device goes with the right to open it.
        cgroups = new JobCgroups(Map.of(Controller.DEVICES, place), Map.of("a", 200, "b", 201, "c", 202));
        reopen();
        gpus = Stream.of("a", "b", "c")
                .map(uuid -> new Hardware.Gpu(uuid, null))
                .toList();
        held = List.of(new Slice.GpuSlot(1, 0));

        run(bash("""
                echo $PPID >shepherd
                for device in 'c 195 200' 'c 195 201' 'c 195 202' 'b 195 200' 'c 240 200'; do
                  mknod "$device" $device && echo -n open, || echo -n closed,
                done"""));

        need(read("out").contains("open"), "devices cannot be made here");
        assertThat(read("out")).isEqualTo("closed,open,closed,open,open,");
        assertThat(group(Controller.DEVICES)).doesNotExist();
        try (ForkServer server = ForkServer.of(shepherd)) {
            assertThat(server.canCloseDevices(place.directory(), place.version()))
                    .isTrue();
        }
    }

    @Test
    void aJobWhoseNumbersCountOnClosedCardsDoesNotStartWithThemOpen() throws IOException {
        var place = new JobCgroups.Home(home.resolve("no cgroup"), 2);
        cgroups = new JobCgroups(Map.of(Controller.DEVICES, place), Map.of("a", 200, "b", 201));
        reopen();
        gpus = List.of(new Hardware.Gpu("a", null), new Hardware.Gpu("b", null));
        held = List.of(new Slice.GpuSlot(1, 0));

        assertThat(run(bash("true"))).isInstanceOfSatisfying(PartEnd.LaunchFailed.class, failed -> {
            assertThat(failed.reason()).startsWith("cannot close the other GPUs");
            assertThat(failed.fault()).isEqualTo(PartEnd.Fault.HOST);
        });
        try (ForkServer server = ForkServer.of(shepherd)) {
            assertThat(server.canCloseDevices(Files.createDirectory(place.directory()), 2))
                    .isFalse();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDaemonizedChildOverItsGpuShareEndsTheJobUnderALaterHandler(boolean hasScript) {
        gpus = List.of(new Hardware.Gpu("GPU-a", null));
        held = List.of(new Slice.GpuSlot(0, 3, 7L << 30, 24L << 30));
        int shepherdPid;
        if (hasScript) {
            start(FIRST, bash("(setsid sleep 600 & echo $! >child); echo >up; sleep 600"));
            awaitLines("up", 1);
            shepherdPid = Integer.parseInt(
                    read("/proc/" + read("child").strip() + "/stat").split(" ", -1)[3]);
        } else {
            workplace.standBy(orders(), order(FIRST), null);
            await(() -> !read(local + "/1-1/pid").isEmpty());
            shepherdPid = Integer.parseInt(read(local + "/1-1/pid").strip());
        }
        seeOnGpu(shepherdPid, 6, Duration.ofSeconds(2));
        Duration watched = ((Workplace.Live) workplace.attempts().get(FIRST))
                .usage()
                .gpus()
                .watched();

        reopen();

        assertThat(workplace.attempts().get(FIRST)).isInstanceOfSatisfying(Workplace.Live.class, live -> {
            assertThat(live.claim().gpus()).isEqualTo(held);
            assertThat(live.usage().gpus().peakBytes()).isEqualTo(6L << 30);
        });
        Stream.of(1, 3, 5).forEach(ahead -> seeOnGpu(shepherdPid, 9, Duration.ofSeconds(ahead)));
        PartEnd.Exited end = (PartEnd.Exited) awaitEnd(FIRST);
        assertThat(end.status()).isEqualTo(ExitStatus.OVER_GPU_MEMORY);
        assertThat(end.remark())
                .isEqualTo("job killed: gpu_share 9216mb exceeded limit 7168mb" + (hasScript ? "" : " on host alpha"));
        assertThat(end.usage().gpus().watched()).isGreaterThanOrEqualTo(watched.plusSeconds(4));
        assertThat(end.usage().gpus().meanUtilization()).hasValue(50);
        reopen();
        assertThat(awaitEnd(FIRST)).isEqualTo(end);
    }

    private void seeOnGpu(int parent, long gigabytes, Duration ahead) {
        var client = new GpuLook.Client(
                7, gigabytes << 30, null, false, new Hardware.Outsider(null, null), List.of(7, parent), false);
        var card = new GpuLook.Device(50, gigabytes << 30, List.of(client));
        var _ = workplace.gpus().see(new GpuLook(Ticker.SYSTEM.elapsed().plus(ahead), Map.of("GPU-a", card)), gpus);
    }

    /** On a host that mounts both versions, this one is not otherwise used. */
    private JobCgroups.Home ownUnifiedGroup() {
        String own =
                read("/proc/self/cgroup").replaceFirst("(?s)(.*\n)?0::", "").strip();
        return Stream.of("/sys/fs/cgroup", "/sys/fs/cgroup/unified")
                .map(top -> Path.of(top + own))
                .filter(group -> Files.exists(group.resolve("cgroup.subtree_control")))
                .map(group -> new JobCgroups.Home(group, 2))
                .findFirst()
                .orElse(null);
    }

    @Test
    void aKilledShepherdsGroupsAreRemoved() {
        useRealCgroups(Controller.MEMORY, Controller.PIDS);
        start(FIRST, bash("echo $PPID >shepherd; sleep 600"));
        awaitLines("shepherd", 1);
        assertThat(group(Controller.MEMORY)).exists();
        ProcessHandle.of(Long.parseLong(read("shepherd").strip())).orElseThrow().destroyForcibly();
        assertThat(awaitEnd(FIRST)).isInstanceOf(PartEnd.Lost.class);
        await(() -> !Files.exists(Path.of("/proc", read("shepherd").strip())));

        workplace.forget(FIRST);

        assertThat(group(Controller.MEMORY)).doesNotExist();
        assertThat(group(Controller.PIDS)).doesNotExist();
    }

    private Path useFakeVersionTwo() throws IOException {
        Path tree = Files.createDirectory(home.resolve("tree"));
        var place = new JobCgroups.Home(tree, 2);
        cgroups = new JobCgroups(
                Map.of(Controller.MEMORY, place, Controller.PIDS, place, Controller.CPUSET, place), Map.of());
        reopen();
        return tree;
    }

    @Test
    void versionTwosFilesAreWrittenAndRead() throws IOException {
        Path tree = useFakeVersionTwo();
        Path stale = Files.createDirectory(tree.resolve("symq-job.99999999"));
        Path live = Files.createDirectory(
                tree.resolve("symq-job." + ProcessHandle.current().pid()));
        Path strangers = Files.createDirectory(tree.resolve("symq-job.99999999.scope"));
        resources =
                Resources.of(new Size(resources.chunks(), resources.arrangement(), resources.sharing(), true, 0, 0));

        PartEnd end = run(bash("""
                cd tree/symq-job.$PPID; grep '' *
                printf 'max 7\\noom 1\\noom_kill 1\\noom_group_kill 1\\n' >memory.events"""));

        assertThat(read("out").lines())
                .containsExactlyInAnyOrder(
                        "cgroup.procs:0",
                        "cpuset.cpus:" + Discovery.allowedCpus().getFirst(),
                        "memory.max:67108864",
                        "memory.oom.group:1",
                        "memory.swap.max:0",
                        "pids.max:20");
        assertThat(status(end)).isEqualTo(ExitStatus.OVER_MEMORY);
        assertThat(stale).doesNotExist();
        assertThat(List.of(live, strangers)).allMatch(Files::exists);
    }

    @Test
    void aShortageFurtherUpIsNotTheJobsFault() throws IOException {
        useFakeVersionTwo();
        assertThat(status(run(bash("""
                cd tree/symq-job.$PPID; printf 'oom 0\\noom_kill 1\\n' >memory.events
                echo max 1 >pids.events; echo 5 >pids.peak""")))).isZero();
    }

    @Test
    void aGroupThatCannotBeMadeLeavesTheLimitToPolling() throws IOException {
        Files.delete(useFakeVersionTwo());
        assertThat(status(run(bash(HOG)))).isEqualTo(ExitStatus.OVER_MEMORY);
    }
}
