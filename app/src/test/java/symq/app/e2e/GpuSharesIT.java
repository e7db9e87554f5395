package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static symq.app.e2e.FakeGpus.card;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.job.Job;
import symq.model.outcome.GpuUse;

/** A lab's afternoon on three cards, through the stand-in for {@code nvidia-smi}. */
class GpuSharesIT {
    private static final String MODEL = "NVIDIA GeForce RTX 3090";

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void sharesPackOnOneCardABusyCardIsAvoidedAndAJobOverItsShareEndsAlone() {
        var gpus = new FakeGpus(lab)
                .cards(card("GPU-a", MODEL, 24576), card("GPU-b", MODEL, 24576), card("GPU-c", MODEL, 24576));
        long outsider = gpus.outsider("GPU-a", "/opt/conda/bin/python", 9000, 95);
        var _ = gpus.start("GPU-b", "G", "/usr/lib/xorg/Xorg", 1100, 0);
        var _ = gpus.start("GPU-b", "C+G", "/opt/google/chrome/chrome --type=gpu-process", 160, 0);
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 8\n");
        lab.ok("symq start");

        String busy = lab.ok("qsub -l gpu_share=7gb -o busy -- " + gpus.use(6900, 60));
        String idle = lab.ok("qsub -l gpu_share=7gb -o idle -- " + gpus.use(500, 0));
        lab.write("greedy.sh", """
                #!/bin/sh
                echo $SYMQ_GPU_SHARE
                (setsid %s &)
                sleep 600
                """.formatted(gpus.use(9000, 20)));
        String greedy = lab.ok("qsub -l gpu_share=7gb -o greedy -e greedy.err greedy.sh");
        String whole = lab.ok("qsub -l ngpus=1 -o whole -- " + gpus.use(20000, 90));
        String waiting = lab.ok("qsub -l ngpus=1 -o waiting -- " + gpus.use(1, 0) + " true");

        Stream.of("busy", "idle", "whole").forEach(output -> lab.awaitLines(output, 1));
        lab.awaitLines("greedy", 2);
        String shared = lab.lines("busy").getFirst();
        assertThat(lab.lines("idle")).containsExactly(shared);
        assertThat(lab.lines("greedy")).containsExactly(Long.toString(7L << 30), shared);
        assertThat(List.of(shared, lab.lines("whole").getFirst())).containsExactlyInAnyOrder("GPU-b", "GPU-c");
        assertThat(lab.ok("qstat --why " + waiting)).contains(lab.ok("id -un"), "python");
        lab.kill(outsider);

        assertThat(lab.awaitExit(greedy)).isEqualTo(-42);
        assertThat(lab.lines("greedy.err"))
                .containsExactly("=>> PBS: job killed: gpu_share 9000mb exceeded limit 7168mb");
        assertThat(lab.awaitExit(waiting)).isZero();
        assertThat(lab.lines("waiting")).containsExactly("GPU-a");
        assertThat(Stream.of(busy, idle, whole))
                .allMatch(id -> lab.job(id).path("job_state").asString().equals("R"));

        lab.ok("symq stop; symq start; qdel %s %s %s".formatted(busy, idle, whole));
        lab.awaitEmptyQueue();
        Map<String, Job> finished = lab.finishedJobs();
        assertThat(useOf(finished.get(whole)).peakBytes()).isEqualTo(20000L << 20);
        assertThat(useOf(finished.get(whole)).meanUtilization().orElseThrow()).isBetween(1, 90);
        assertThat(useOf(finished.get(busy)).meanUtilization().orElseThrow()).isBetween(1, 60);
        assertThat(useOf(finished.get(idle)).idle())
                .isGreaterThan(useOf(finished.get(idle)).watched().dividedBy(2));
        assertThat(useOf(finished.get(greedy)).peakBytes()).isEqualTo(9000L << 20);
    }

    private static GpuUse useOf(Job job) {
        return job.outcome().usage().gpus();
    }

    @Test
    void aStepThatRepeatsItsJobsShardsGetsTheCardAndSharesLeaveTheDriverItsPart() {
        var gpus = new FakeGpus(lab).cards(card("GPU-a", MODEL, 24576));
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 2\n");
        lab.ok("symq start");

        assertThat(lab.ok("PATH=$(symq slurm-path):$PATH; salloc -Q --gres=shard:4 srun --gres=shard:4 "
                        + gpus.use(1, 0) + " true"))
                .isEqualTo("GPU-a");
        assertThat(lab.sh("qsub -l gpu_share=24gb -- true").err()).contains("the largest has 24256mb");
    }
}
