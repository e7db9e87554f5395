package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the scenarios cannot hold against a Slurm of one node: several hosts, terminals, and commands that are killed. */
class StepsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void stepsSpanHostsAndLeaveNothingBehindTheirCommands() {
        lab.environment.compute("PATH", (_, path) -> Lab.INSTALLATION.resolve("slurm-bin") + ":" + path);
        lab.init("kill_delay = 1\n" + Lab.TWO_HOSTS);
        lab.ok("symq start; SYMQ_HOST=beta symq start");

        acrossHosts();
        aKilledSrunGivesBackItsRoomAndItsJob();
        tasksThatOutlastTheirJobAreNotWaitedFor();
        onATerminal();
        assertThat(lab.ok("qsub --follow -l select=2 -- srun printenv SLURM_NTASKS"))
                .isEqualTo("2\n2");
    }

    private void acrossHosts() {
        lab.write("drive", """
                srun -l -m cyclic printenv SLURMD_NODENAME | sort | xargs
                seq 100000 | srun -n 2 wc -l | xargs
                echo a >in0; echo b >in1; srun -n 2 -l -i in%t cat | sort | xargs; srun -n 2 -i in1 cat | xargs
                srun -o on-%N echo old; srun -l -o on-%N echo new; sort on-beta | xargs
                srun -N1 -n1 sh -c 'until [ -e second ]; do sleep 0.05; done' &
                srun -N1 -n1 touch second; wait
                srun -n1 sh -c 'sleep 600 & echo $! >left'
                """);

        assertThat(lab.ok("salloc -Q -N2 --ntasks-per-node=2 sh drive").lines())
                .containsExactly(
                        "0: alpha 1: beta 2: alpha 3: beta", "100000 100000", "0: a 1: b", "b b", "2: new 3: new");
        awaitGone("left");
    }

    private void aKilledSrunGivesBackItsRoomAndItsJob() {
        String killed = """
                rm -f task; srun -w beta -n1 sh -c 'echo $$ >task; exec sleep 600' &
                until [ -s task ]; do sleep 0.05; done; kill -KILL $!
                """;
        lab.write("drive", killed + "srun -Q -w beta -n1 echo next; sacct -nP -j $SLURM_JOB_ID -o State,ExitCode");

        assertThat(lab.ok("salloc -Q -N2 sh drive")).matches("next\nRUNNING.0:0\nCANCELLED by \\d+.0:9\nCOMPLETED.0:0");
        awaitGone("task");
        lab.ok(killed);
        awaitGone("task");
        lab.awaitEmptyQueue();
    }

    private void tasksThatOutlastTheirJobAreNotWaitedFor() {
        Lab.Result result = lab.sh("srun sh -c 'trap \"\" TERM; scancel $SLURM_JOB_ID; sleep 600'");

        assertThat(result.status()).isEqualTo(137);
        assertThat(result.err()).contains("Job step aborted", "task 0: Killed");
    }

    private void onATerminal() {
        var terminal = ShellWindow.open(lab);
        terminal.enter("stty -g >before; SHELL=sh PS1='held>' salloc -w beta; echo status $?; stty -g >after");
        terminal.await("Granted job allocation.*held>");
        terminal.enter("PS1='task>' srun --pty sh; echo step $?");
        terminal.await("\ntask>");
        terminal.enter("echo $SLURMD_NODENAME $(stty size); sh -c 'echo un\"\"der way; exec cat'");
        terminal.await("beta 40 100\nunder way");
        terminal.tmux().keys("C-c");
        terminal.await("task>$");
        terminal.tmux().resize(120, 50);
        terminal.enter("until [ \"$(stty size)\" = '50 120' ]; do sleep 0.1; done; exit 3");
        terminal.await("step 3\nheld>");
        terminal.enter("exit 4");
        terminal.await("Relinquishing job allocation \\d+\nstatus 4\nhere>");
        lab.ok("cmp before after");
    }

    private void awaitGone(String pidFile) {
        long pid = Long.parseLong(lab.ok("cat " + pidFile));
        Lab.await(() -> !Lab.isRunning(pid));
    }
}
