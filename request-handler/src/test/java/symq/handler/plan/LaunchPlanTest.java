package symq.handler.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.handler.HandlerFixtures.HOST;
import static symq.handler.HandlerFixtures.slice;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.handler.HandlerFixtures;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.Shells;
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
    private final List<Slice> slices = List.of(
            slice(0, HOST, List.of(1), new Slice.GpuSlot(1, 0)),
            slice(0, HOST, List.of(2)),
            slice(1, "beta", List.of(0, 1), new Slice.GpuSlot(0, 0)),
            slice(2, HOST, List.of(0)));
    private List<Hardware.Gpu> gpus = List.of();
    private List<Integer> allowed = List.of(4, 5, 8, 9);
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
                        JobCgroups::here),
                new Orders(Position.NONE, "any", "lab", Site.Settings.DEFAULT, 4, gpus, false, List.of(), false, 0),
                HandlerFixtures.run(HandlerFixtures.attempt(12), HandlerFixtures.OWNER, spec, slices),
                new Payload(new Payload.Command(List.of("true")), null, passed, List.of(), null),
                new Account(1000, 1000, "owner", "/home/owner", "/bin/bash"),
                files,
                files.resolve("tmp"),
                "COOKIE",
                allowed,
                false,
                Instant.EPOCH);
    }
}
