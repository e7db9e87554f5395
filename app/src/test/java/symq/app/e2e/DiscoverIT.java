package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Discovery as a user meets it. What {@code nvidia-smi} prints here is synthetic. */
class DiscoverIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aHostOffersTheGpusThatItFindsAndSaysWhyItFindsNone() {
        lab.environment.compute("PATH", (_, path) -> lab.home() + ":" + path);
        lab.write("nvidia-smi", "#!/bin/sh\ncat \"$HOME/answer\"\n");
        lab.write("answer", "GPU-1a, Tesla T4\nGPU-2b, NVIDIA A100-SXM4-40GB\n");
        lab.init("");

        assertThat(lab.ok("chmod +x nvidia-smi; symq discover")).contains("# GPU 0: Tesla T4 (GPU-1a)", "gpus = 2");
        assertThat(
                        lab.ok(
                                "symq start >/dev/null; qsub --follow -l select=1:ngpus=1:gpu_model=a100 -- printenv SYMQ_GPUS"))
                .isEqualTo("GPU-2b");

        lab.write("answer", "Failed to initialize NVML: Driver/library version mismatch\n");
        Lab.Result broken = lab.sh("symq discover");
        assertThat(broken.out()).contains("[[field]]").doesNotContain("gpus");
        assertThat(broken.err()).contains("warning: nvidia-smi lists no GPU: Failed to initialize NVML");
    }
}
