package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.event.Event;
import symq.model.site.Hardware;

/** Asking for cards by memory or model, and for shares of one. */
class GpuOptionsTest extends SlurmFixture {
    @BeforeEach
    void cards() {
        var cards = List.of(
                new Hardware.Gpu("GPU-0", "NVIDIA GeForce RTX 3090").withMemory(24L << 30),
                new Hardware.Gpu("GPU-1", "NVIDIA RTX A6000").withMemory(48L << 30));
        cluster.apply(new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(8, 16L << 30, cards), null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            qsub -l ngpus=2,gpu_mem=20gb -- true                 ; 1:ncpus=1:ngpus=2:gpu_mem=20gb
            qsub -l ngpus=1,gpu_model=3090|a6000 -- true         ; 1:ncpus=1:ngpus=1:gpu_model=3090|a6000
            qsub -l gpu_share=8gb -- true                        ; 1:ncpus=1:ngpus=1:gpu_share=8gb
            qsub -l ngpus=1,gpu_share=500MB -- true              ; 1:ncpus=1:ngpus=1:gpu_share=500mb
            qsub -l select=5:gpu_share=9gb:gpu_mem=40gb -- true  ; 5:ncpus=1:ngpus=1:gpu_mem=40gb:gpu_share=9gb
            qsub -l nodes=1:ppn=1,gpu_share=2gb -- true          ; 1:ncpus=1:ngpus=1:gpu_share=2gb
            qsub -l ngpus=1,gpumem=30gb -- true                  ; 1:ncpus=1:ngpus=1:gpu_mem=30gb
            sbatch --gres=shard:8 --wrap=true                    ; 1:ncpus=1:ngpus=1:gpu_share=8gb
            sbatch --gres=shard:a6000:30 --wrap=true             ; 1:ncpus=1:ngpus=1:gpu_model=a6000:gpu_share=30gb
            sbatch --gres=gpumem:7G --wrap=true                  ; 1:ncpus=1:ngpus=1:gpu_share=7gb
            sbatch --gpus=2 --gres=gpumem:20g --wrap=true        ; 1:ncpus=1:ngpus=2:gpu_mem=20gb
            sbatch --gres=gpumem:20000,gpu:1 --wrap=true         ; 1:ncpus=1:ngpus=1:gpu_mem=20000mb
            sbatch --gres=gpu:3090|a6000:2 --wrap=true           ; 1:ncpus=1:ngpus=2:gpu_model=3090|a6000
            """)
    void whatIsAskedIsShownAndCanBeAskedAgain(String line, String select) {
        assertThat(type(line).err()).isEmpty();
        assertShows("select=" + select);

        assertThat(type("qsub -l select=" + select + " -- true").err()).isEmpty();
        assertThat(cluster.job(2).spec().resources().chunks())
                .isEqualTo(cluster.job(1).spec().resources().chunks());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            qsub -l gpu_mem=20gb -- true                     ; say how many with ngpus
            qsub -l gpu_share=8 -- true                      ; give a unit
            qsub -l gpu_share=1mb -- true                    ; a share is at least 128mb
            qsub -l gpu_share=49gb -- true                   ; 1 share of 49gb on any GPU, but the largest has 48gb
            qsub -l ngpus=2,gpu_share=8gb -- true            ; a share is part of one card, but ngpus=2 is given too
            qsub -l ngpus=1,gpu_mem=80gb -- true             ; 1 GPU of at least 80gb, but the largest has 48gb
            qsub -l ngpus=2,gpu_mem=30gb -- true             ; 2 GPUs of at least 30gb on one host
            qsub -l ngpus=1,gpu_model=a100,gpu_mem=1gb -- true ; can state it with gpu_memory
            qsub -l ngpus=1,gpu_model=t4|v100 -- true        ; GPU model t4|v100, but the models are
            qsub -l ngpus=1,gpu_model=3090| -- true          ; or several as in 3090|a6000
            qsub -l select=1:gpu_share=8gb,place=excl -- true ; an exclusive job gets whole cards
            pbs_rsub -R 203001010000 -D 60 -l gpu_share=8gb  ; a reservation holds whole cards
            sbatch --gres=gpu:1,shard:2 --wrap=true          ; ask for them or for GPUs, not both
            sbatch --gres=gpumem --wrap=true                 ; expected a size
            sbatch --gres=shard:8G --wrap=true               ; a shard is 1 GB of a card
            sbatch --gres=gpu:1,gpumem:20 --wrap=true        ; give a unit, as in gpumem:20G
            qsub -l gpu_share=50% -- true                    ; an amount of the card's memory
            qsub -l ngpus=0.5 -- true                        ; as in gpu_share=12gb
            qsub -l ngpus=1,gpu_model=3090,a6000 -- true     ; bars go between GPU models
            qsub --agian 1                                   ; did you mean --again?
            sbatch --gres=shard:49 --wrap=true               ; the largest has 48gb
            """)
    void whatCannotWorkIsRefused(String line, String words) {
        var result = type(line);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(words);
        assertThat(cluster.state().jobs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        '#PBS -l ngpus=1'               ; sbatch --gres=gpu:2            ; ngpus=2
        '#PBS -l ngpus=1'               ; sbatch --gpus=2                ; ngpus=2
        '#PBS -l ngpus=1,gpu_model=3090'; sbatch --gres=gpu:a6000:1      ; ngpus=1:gpu_model=a6000
        '#PBS -l ngpus=2'               ; sbatch --gres=shard:8          ; ngpus=1:gpu_share=8gb
        '#PBS -l ngpus=2'               ; qsub -l gpu_share=7gb          ; ngpus=1:gpu_share=7gb
        '#PBS -l gpu_share=7gb'         ; qsub -l ngpus=1                ; ngpus=1
        '#PBS -l gpu_share=7gb'         ; sbatch --gres=gpu:2            ; ngpus=2
        '#SBATCH --gres=shard:7'        ; qsub -l ngpus=1                ; ngpus=1
        '#SBATCH --gres=gpu:2'          ; qsub -l ngpus=1                ; ngpus=1
        """)
    void theCommandLineWinsOverTheScript(String directive, String command, String gpus) {
        caller.create("train.sh", "#!/bin/sh\n" + directive + "\nwork\n");

        assertThat(type(command + " train.sh").err()).isEmpty();
        assertShows("select=1:ncpus=1:" + gpus);
    }

    @ParameterizedTest
    @CsvSource({
        "24564, 24",
        "24576, 24",
        "23034, 24",
        "46068, 48",
        "15360, 16",
        "11264, 11",
        "12288, 12",
        "20475, 20",
        "81559, 80",
        "143771, 141"
    })
    void aCardCountsAsTheSizeThatItIsSoldAs(long mebibytes, int gigabytes) {
        var card = new Hardware.Gpu("GPU-0", "card").withMemory(mebibytes << 20).withReserved(320 << 20);
        cluster.apply(new Event.HostEnrolled("n1", "next", Hardware.withoutLayout(8, 16L << 30, List.of(card)), null));

        assertThat(type("qsub -l ngpus=1,gpu_mem=%dgb -- true".formatted(gigabytes))
                        .status())
                .isZero();
        assertThat(type("qsub -l ngpus=1,gpu_mem=%dgb -- true".formatted(gigabytes + 1))
                        .status())
                .isNotZero();
        assertThat(type("qsub -l gpu_share=%dmb -- true".formatted(mebibytes - 320))
                        .status())
                .isZero();
        assertThat(type("qsub -l gpu_share=%dmb -- true".formatted(mebibytes - 319))
                        .status())
                .isNotZero();
    }

    @Test
    void aWaitingJobChangesBetweenAShareAndACard() {
        type("qsub -l gpu_share=8gb,gpu_model=3090 -- true");

        assertThat(type("qalter -l gpu_share=12gb 1")).isEqualTo(SILENT);
        assertThat(type("qalter -l ncpus=2 1")).isEqualTo(SILENT);
        assertThat(type("scontrol update job=1 MinMemoryNode=100")).isEqualTo(SILENT);
        assertShows("gpu_share=12gb; ngpus=1; ncpus=2");
        assertThat(type("scontrol show job 1").out()).contains("TresPerNode=gres:shard:3090:12");
        assertThat(type("qalter -l ngpus=1 1")).isEqualTo(SILENT);
        assertThat(attributes().get("select"))
                .contains("ngpus=1:gpu_model=3090")
                .doesNotContain("gpu_share");
    }

    @Test
    void whySaysWhoseProcessIsOnTheCard() {
        cluster.apply(
                new Event.GpuOutsiderChanged("n1", 1, new Hardware.Outsider("bob", "python"), 1),
                new Event.GpuDrainChanged("n1", 0, true, "olga"));
        type("qsub -l ngpus=1,gpu_mem=20gb -- true");

        assertThat(type("qstat --why 1").out().replaceAll("\\s+", " "))
                .contains("GPU 0 of n1 is drained by olga, GPU 1 of n1 is in use outside the queue by bob (python)");
    }
}
