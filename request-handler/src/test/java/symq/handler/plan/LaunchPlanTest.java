package symq.handler.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.handler.HandlerFixtures.HOST;
import static symq.handler.HandlerFixtures.slice;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.handler.HandlerFixtures;
import symq.handler.environment.GpuVariables;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.Shells;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.GpuSight;
import symq.handler.hardware.JobCgroups;
import symq.handler.launch.Installation;
import symq.handler.launch.Launch;
import symq.model.Position;
import symq.model.job.JobSpec;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.spool.disk.Account;

class LaunchPlanTest {
    private final Resources resources = Resources.of(
                    List.of(new Chunk(2, Amounts.of(2, 0, 1), Chunk.Needs.NONE, 2, 1), Chunk.of(1, 1)),
                    Resources.Arrangement.FREE)
            .withWalltime(Duration.ofMinutes(1));
    private List<Slice> slices = List.of(
            slice(0, HOST, List.of(1), new Slice.GpuSlot(1, 0)),
            slice(0, HOST, List.of(2)),
            slice(1, "beta", List.of(0, 1), new Slice.GpuSlot(0, 0)),
            slice(2, HOST, List.of(0)));
    private List<Hardware.Gpu> gpus = List.of();
    private List<Integer> allowed = List.of(4, 5, 8, 9);
    private GpuSight sight = new GpuSight(GpuSight.Scope.ALL, List.of(), GpuOrder.UNKNOWN);
    private Path files = Path.of("/files");
    private Map<String, String> passed = Map.of();

    @Test
    void listsEachChunksHostOnceForEachMpiProcess() {
        assertThat(LaunchPlan.nodeFile(launch(resources))).isEqualTo("alpha\nalpha\nbeta\nbeta\nalpha\n");
    }

    @Test
    void bindsOnlySizedJobsOnAHostThatHasTheCpus() {
        assertThat(LaunchPlan.cpus(launch(resources))).containsExactly(5, 8, 4);
        assertThat(LaunchPlan.cpus(launch(Resources.DEFAULT))).isEmpty();
        allowed = List.of(4, 5, 8);
        assertThat(LaunchPlan.cpus(launch(resources))).isEmpty();
    }

    @Test
    void namesThisHostsGpusByUuidWhereKnown() {
        assertThat(JobEnvironment.of(launch(resources))).containsEntry("CUDA_VISIBLE_DEVICES", "1");
        gpus = List.of(new Hardware.Gpu("GPU-a", null), new Hardware.Gpu("GPU-b", null));
        assertThat(JobEnvironment.of(launch(resources))).containsEntry("CUDA_VISIBLE_DEVICES", "GPU-b");
    }

    /**
     * The machine has cards a to e, of which the host offers b, d and e, and the job holds d and b. A card in upper case has
     * failed, one with a star is in MIG mode, and a dash is one that is lost. Minor numbers run against the bus.
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b c d e  | false | 3,1         | 3
            a b c d e  | true  | 1,0         | 1
            a b c d -  | false | 3,1         | 3
            a b c d E  | false | 3,1         | 3
            a b - d e  | false | GPU-d,GPU-b | GPU-d
            A b c d e  | false | GPU-d,GPU-b | GPU-d
            a b c d e* | false | GPU-d,GPU-b | GPU-d
            - b C d e* | true  | 1,0         | 1
            a B c d e  | true  | GPU-d,GPU-b | GPU-d
            a - c d e  | true  | GPU-d,GPU-b | GPU-d
            """)
    void numbersTheCardsThatTheJobCanOpenOrElseNamesThem(String machine, boolean cgroup, String both, String first) {
        var cards = new ArrayList<GpuOrder.Card>();
        var minors = new HashMap<String, Integer>();
        String[] letters = machine.split(" ", -1);
        for (int number = 0; number < letters.length; number++) {
            String uuid = "GPU-" + (char) ('a' + number);
            char letter = letters[number].charAt(0);
            minors.put(uuid, 9 - number);
            if (letter != '-') {
                cards.add(new GpuOrder.Card(
                        uuid, number, "0" + number, Character.isLowerCase(letter), letters[number].endsWith("*")));
            }
        }
        gpus = Stream.of(1, 3, 4)
                .map(number -> new Hardware.Gpu("GPU-" + (char) ('a' + number), null)
                        .withWiring(new Hardware.Wiring(number, List.of())))
                .toList();
        var d = new Slice.GpuSlot(1, 0);
        slices = List.of(
                slice(0, HOST, List.of(1), d, new Slice.GpuSlot(0, 0)),
                slice(1, "beta", List.of(0)),
                slice(2, HOST, List.of(0)));
        sight = GpuSight.atStart(
                new JobCgroups(Map.of(), cgroup ? minors : Map.of()),
                new GpuOrder(cards),
                List.of("GPU-b", "GPU-d", "GPU-e"),
                List.of("GPU-d", "GPU-b"));
        passed = Map.of("CUDA_DEVICE_ORDER", "FASTEST_FIRST", "SYMQ_GPU_SHARE", "5", "SYMQ_GPUS", "GPU-z");

        assertThat(sight.closedMinors()).isEqualTo(cgroup ? List.of(5, 7, 9) : List.of());
        assertThat(List.of(JobEnvironment.overProfiles(launch(resources)), JobEnvironment.ofTask(launch(resources))))
                .allSatisfy(variables -> assertThat(variables)
                        .containsAllEntriesOf(Map.of(
                                "CUDA_VISIBLE_DEVICES",
                                both,
                                "CUDA_DEVICE_ORDER",
                                "PCI_BUS_ID",
                                "SYMQ_GPUS",
                                "GPU-d,GPU-b"))
                        .doesNotContainKeys("SYMQ_GPU_SHARE", "TF_FORCE_GPU_ALLOW_GROWTH"));
        assertThat(new GpuVariables(launch(resources), List.of(d)).fixed())
                .containsEntry("CUDA_VISIBLE_DEVICES", first)
                .containsEntry("SYMQ_GPUS", "GPU-d");
    }

    @Test
    void aDriverThatDoesNotNumberByTheBusLeavesTheUuids() {
        var order = new GpuOrder(List.of(
                new GpuOrder.Card("GPU-a", 0, "0B", true, false), new GpuOrder.Card("GPU-b", 1, "0A", true, false)));

        assertThat(order.numberOf("GPU-a", null)).isEmpty();
        assertThat(order.numberOf("GPU-a", List.of("GPU-a"))).hasValue(0);
    }

    @Test
    void aShareIsToldItsSizeAndFrameworksToTakeOnlyWhatTheyNeed() {
        slices = List.of(
                slice(0, HOST, List.of(1), new Slice.GpuSlot(0, 2, 7L << 30, 24L << 30)),
                slice(1, "beta", List.of(0)),
                slice(2, HOST, List.of(0)));
        passed = Map.of("TF_FORCE_GPU_ALLOW_GROWTH", "false");

        assertThat(JobEnvironment.of(launch(resources)))
                .containsEntry("SYMQ_GPU_SHARE", "7516192768")
                .containsEntry("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
                .containsEntry("TF_FORCE_GPU_ALLOW_GROWTH", "false");
        assertThat(JobEnvironment.overProfiles(launch(resources))).doesNotContainKey("XLA_PYTHON_CLIENT_PREALLOCATE");
    }

    @Test
    void theJobsOwnVariablesWinOverThoseOfTheJobThatSubmittedIt() {
        passed = Map.of(
                "PBS_JOBID", "3.old", "PBS_ARRAY_INDEX", "4", "OMP_NUM_THREADS", "7", "PATH", "/x", "PBS_O_LANG", "C");
        assertThat(JobEnvironment.of(launch(resources)))
                .containsAllEntriesOf(Map.of(
                        "PBS_JOBID", "12.lab",
                        "OMP_NUM_THREADS", "7",
                        "NCPUS", "1",
                        "PATH", "/opt/bin:/x",
                        "LANG", "C",
                        "PBS_NP", "5",
                        "PBS_NUM_NODES", "2",
                        "PBS_WALLTIME", "60",
                        "PBS_NODEFILE", "/files/12.lab"))
                .doesNotContainKey("PBS_ARRAY_INDEX");
    }

    @Test
    void mpiSettingsAreTheUsersOrThisJobsButNeverAnEarlierJobs() {
        var earlier = new HashMap<>(JobEnvironment.of(launch(resources)));
        earlier.put("HYDRA_LAUNCHER", "ssh");
        passed = earlier;
        files = Path.of("/later");

        assertThat(JobEnvironment.of(launch(resources)))
                .containsEntry("HYDRA_LAUNCHER", "ssh")
                .containsEntry("HYDRA_LAUNCHER_EXEC", "/opt/bin/pbs_tmrsh")
                .containsEntry("OMPI_MCA_orte_default_hostfile", "/later/12.lab");
    }

    @Test
    void aJobOrTaskIsNoMemberOfTheMpiWorldThatItWasStartedFrom() {
        passed = Map.of(
                "SYMQ_PMI_VARIABLES", "PMI_PORT,PMI_ID", "PMI_PORT", "127.0.0.1:9", "PMI_ID", "1", "PMI_DEBUG", "1");

        assertThat(List.of(JobEnvironment.of(launch(resources)), JobEnvironment.ofTask(launch(resources))))
                .allSatisfy(variables -> assertThat(variables)
                        .containsKey("PMI_DEBUG")
                        .doesNotContainKeys("SYMQ_PMI_VARIABLES", "PMI_PORT", "PMI_ID"));
    }

    @Test
    void readsTheShebangAsTheKernelDoes() {
        assertThat(Shells.interpreter("#! /usr/bin/env  -S a b \t\nx", "/bin/zsh"))
                .containsExactly("/usr/bin/env", "-S a b");
        assertThat(Shells.interpreter("\n \n#!/bin/bash", "/bin/zsh")).containsExactly("/bin/bash");
        assertThat(Shells.interpreter("#!\necho", "/bin/zsh")).containsExactly("/bin/zsh");
        assertThat(Shells.interpreter("# no\n#!/bin/bash", "/sbin/nologin")).containsExactly("/bin/sh");
    }

    private Launch launch(Resources asked) {
        JobSpec spec = HandlerFixtures.spec(asked, HandlerFixtures.DISCARD);
        return new Launch(
                new Installation(
                        Path.of("/shepherd"),
                        Path.of("/opt/bin"),
                        Path.of("/spool"),
                        HOST,
                        false,
                        Map.of(),
                        JobCgroups::here,
                        () -> GpuOrder.UNKNOWN),
                new Orders(Position.NONE, "any", "lab", Site.Settings.DEFAULT, 4, gpus, false, List.of(), false, 0),
                HandlerFixtures.run(HandlerFixtures.attempt(12), HandlerFixtures.OWNER, spec, slices),
                new Payload(new Payload.Command(List.of("true")), null, passed, List.of(), null),
                new Account(1000, 1000, "owner", "/home/owner", "/bin/bash"),
                files,
                files.resolve("tmp"),
                "COOKIE",
                allowed,
                false,
                sight,
                Instant.EPOCH);
    }
}
