package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** From the stand-in for {@code nvidia-smi} to what people see. */
class WatchingGpusIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void anIdleHolderShowsWhileItRunsAndAfterwards() {
        var gpus = new FakeGpus(lab)
                .cards(
                        FakeGpus.card("GPU-a", "NVIDIA GeForce RTX 3090", 24576),
                        FakeGpus.card("GPU-b", "NVIDIA GeForce RTX 3090", 24576));
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 2\n");
        lab.ok("symq start");
        String idler = lab.ok("qsub -N notebook -l ngpus=1 -- " + gpus.use(512, 0));
        String worker = lab.ok("qsub -N train -l gpu_share=6gb -- " + gpus.use(5120, 90));

        Lab.await(() -> lab.ok("symq gpus").matches("(?s)(?=.*idle \\d)(?=.*5G of 6G).*"));
        assertThat(lab.ok("symq gpus"))
                .containsPattern("held +0.5G/24G +0% +1 \\S+, idle \\d+s .notebook.")
                .containsPattern("shared +5G/24G +90% +2 \\S+, 5G of 6G .train.")
                .endsWith("1 held idle");
        assertThat(lab.ok("symq gpus --json")).contains('"' + idler + '"', '"' + worker + '"');
        assertThat(lab.ok("symq top --once"))
                .contains("GPUs 2/2 (1 idle)", " A~")
                .containsPattern("notebook .* GPU idle \\d+s, on alpha")
                .containsPattern("train .* 0.25 +90% \\S+ on alpha");
        assertThat(lab.ok("qacct --jobs")).containsPattern("running +1 +0% +100% +0.5G notebook");
        assertThat(lab.ok("symq metrics | tee busy.prom"))
                .contains("symq_gpu_cards_idle 1", "symq_gpu_utilization_ratio{host=\"alpha\"");

        lab.ok("qdel " + idler + " " + worker);
        lab.awaitState(idler, "F");
        lab.awaitState(worker, "F");

        assertThat(lab.ok("qacct --jobs"))
                .containsPattern(" 1 +0% +100% +0.5G notebook")
                .containsPattern(" 0.25 +[1-9]\\d% +\\d+% +5G train");
        assertThat(lab.ok("qacct")).contains("Held GPUs idle most of the time: ");
        assertThat(lab.ok("symq stop >&2; symq gpus"))
                .contains("its host was stopped")
                .doesNotContain("%");

        lab.need("command -v promtool", "promtool is not installed");
        assertThat(lab.ok("promtool check metrics <busy.prom 2>&1")).isEmpty();
    }
}
