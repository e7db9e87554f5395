package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs that make way, on two hosts with declared GPUs. A grace is too long to wait for: {@code bench/preemption} times it. */
class PreemptionIT {
    private static final String SITE = """
            max_reruns = 0
            [[field]]
            host = "alpha"
            processors = 2
            gpus = 2
            [[field]]
            host = "beta"
            processors = 2
            gpus = 2
            [queue.urgent]
            default = true
            priority = 10
            [queue.sweep]
            preempt = "requeue"
            grace = "1h"
            [queue.patient]
            preempt = "suspend"
            """;

    /** It prints numbered steps until the file {@code enough} is there, and saves their count only when it is warned. */
    private static final String COUNTER = """
            #!/bin/bash
            name=$1${PBS_ARRAY_INDEX-}
            trap 'warned=yes; echo $name >>warned' USR1
            [[ ! $SYMQ_CARRIES_ON ]] || step=$(<$name.saved)
            echo $name $SYMQ_HOST >>runs
            while echo $((++step)); [[ ! $warned && ! -e enough ]]; do sleep 0.1; done
            [[ $warned ]] || { echo done; exit; }
            while [[ -e slow ]]; do sleep 0.05; done
            echo $step >$name.saved
            """;

    private static final String UNTIL_GO =
            " -- sh -c 'echo $SYMQ_HOST $CUDA_VISIBLE_DEVICES >urgent; until [ -e go ]; do sleep 0.05; done'";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init(SITE);
        lab.write("counter", COUNTER);
        lab.ok("chmod +x counter");
        startDaemons();
    }

    @Test
    void twoTasksMakeWayForTwoGpusAndLoseNoStepEvenIfDaemonsAreKilled() {
        String sweep = startSweep("calm");
        String urgent = lab.ok("qsub -l select=1:ngpus=2" + UNTIL_GO);
        lab.awaitLines("urgent", 1);
        finishSweep("calm", sweep, urgent);

        lab.ok("rm runs warned urgent go enough; touch slow");
        sweep = startSweep("rough");
        urgent = lab.ok("qsub -l select=1:ngpus=2" + UNTIL_GO);
        lab.awaitLines("warned", 2);
        killDaemons();
        startDaemons();
        killDaemons();
        lab.ok("rm slow");
        Lab.await(() -> lab.sh("ls rough*.saved").out().lines().count() == 2);
        startDaemons();
        lab.awaitLines("urgent", 1);
        lab.kill(lab.daemonPid(urgentHost(), "handler"));
        startDaemons();
        finishSweep("rough", sweep, urgent);
        lab.ok("symq verify");
    }

    @Test
    void aSuspendedJobLendsItsProcessorsOnBothHostsAndGoesOnInTheSameRun() {
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -p patient -N 2 -n 2 -c 2
                srun sh -c 'echo $$ >>pids; until [ -e enough ]; do sleep 0.05; done'
                """);
        String patient = lab.ok("$(symq slurm-path)/sbatch --parsable job.sh") + ".symq";
        lab.awaitLines("pids", 2);

        // A shell that is stopped within vfork waits in the kernel.
        String urgent = lab.ok("""
                qsub -l select=2:ncpus=2 -- sh -c '
                    for pid in $(cat pids); do cut -d " " -f 3 /proc/$pid/stat; done >states
                    until [ -e go ]; do sleep 0.05; done'""");
        lab.awaitLines("states", 2);
        assertThat(lab.lines("states")).allMatch(state -> state.matches("[TD]"));
        lab.awaitState(patient, "S");
        killDaemons();
        startDaemons();
        lab.ok("touch go enough");

        assertThat(lab.awaitExit(urgent)).isZero();
        assertThat(lab.awaitExit(patient)).isZero();
        assertThat(lab.lines("pids")).hasSize(2);
    }

    @Test
    void aJobOnTwoHostsCarriesOnEvenIfItsScriptEndsBeforeItsOwnHostHasHeard() {
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -p sweep -N 2 -n 2 -c 2 --signal=USR1 -o script.out
                echo $$ $SYMQ_HOST >>scripts
                echo "restart ${SLURM_RESTART_COUNT:-0}"
                srun -N 1 -n 1 -r 1 -o task.out -e /dev/null ./counter task
                """);
        String wide = lab.ok("$(symq slurm-path)/sbatch --parsable job.sh") + ".symq";
        lab.awaitLines("task.out", 1);
        String[] script = lab.lines("scripts").getFirst().split(" ", -1);
        String other = script[1].equals("alpha") ? "beta" : "alpha";

        lab.kill(lab.daemonPid(script[1], "handler"));
        String urgent = lab.on(other, "qsub -l select=1:host=" + other + " -- true");
        Lab.await(() -> !Lab.isRunning(Long.parseLong(script[0])));
        startDaemons();

        assertThat(lab.awaitExit(urgent)).isZero();
        lab.awaitLines("runs", 2);
        lab.ok("touch enough");
        assertThat(lab.awaitExit(wide)).isZero();
        assertThat(lab.lines("script.out")).containsExactly("restart 0", "restart 1");
        assertEveryStepOnce("task.out");
    }

    @Test
    void aJobCarriesOnAfterItsWalltimeAndAfterItsHostIsVacated() {
        lab.ok("touch slow");
        String job = lab.ok(
                "qsub -q sweep -l walltime=2:00:00 --signal USR1@600 --continue 1 -j oe -o out -- ./counter long");
        lab.awaitLines("out", 1);

        lab.ok("qalter -l walltime=601 " + job);
        lab.awaitLines("warned", 1);
        assertThat(lab.sh("qalter -l walltime=2:00:00 " + job).err()).contains("it has had its warning");
        lab.ok("qhold " + job + "; rm slow");
        lab.awaitState(job, "H");
        lab.ok("qalter -l walltime=2:00:00 %1$s; qrls %1$s".formatted(job));
        lab.awaitLines("runs", 2);

        String desktop = lab.lines("runs").getLast().split(" ", -1)[1];
        lab.ok("symq drain --vacate " + desktop);
        lab.awaitLines("runs", 3);
        lab.ok("touch enough");

        assertThat(lab.awaitExit(job)).isZero();
        assertThat(lab.lines("runs")).hasSize(3).last().asString().doesNotEndWith(desktop);
        assertEveryStepOnce("out");
    }

    private String startSweep(String name) {
        String id =
                lab.ok("qsub -q sweep -J 1-4 -l ngpus=1 --signal USR1 -j oe -o %s^array_index^.out -- ./counter %1$s"
                        .formatted(name));
        lab.awaitLines("runs", 4);
        return id;
    }

    private void finishSweep(String name, String sweep, String urgent) {
        assertThat(lab.lines("urgent").getFirst()).endsWith(" 0,1");
        List<String> inTheWay = lab.lines("runs").stream()
                .filter(run -> run.endsWith(urgentHost()))
                .map(run -> run.split(" ", -1)[0])
                .toList();
        lab.ok("touch go");
        assertThat(lab.awaitExit(urgent)).isZero();
        lab.awaitLines("runs", 6);
        lab.ok("touch enough; qwait '" + sweep + "'");

        assertThat(lab.lines("warned")).hasSize(2).containsExactlyInAnyOrderElementsOf(inTheWay);
        assertThat(lab.lines("runs")).hasSize(6);
        IntStream.rangeClosed(1, 4).forEach(task -> assertEveryStepOnce(name + task + ".out"));
        assertThat(lab.ok("ls")).doesNotContain(".attempt");
    }

    private void assertEveryStepOnce(String file) {
        List<String> lines = lab.lines(file);
        assertThat(lines).endsWith("done");
        assertThat(lines.subList(0, lines.size() - 1))
                .isEqualTo(IntStream.range(1, lines.size())
                        .mapToObj(Integer::toString)
                        .toList());
    }

    private String urgentHost() {
        return lab.lines("urgent").getFirst().split(" ", -1)[0];
    }

    private void startDaemons() {
        lab.ok("symq start; SYMQ_HOST=beta symq start");
    }

    private void killDaemons() {
        List.of(lab.daemonPid("alpha", "handler"), lab.daemonPid("beta", "handler"))
                .forEach(lab::kill);
    }
}
