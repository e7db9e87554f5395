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
        aKilledStepTakesTheStepsThatItStarted();
        aBlockedSrunCanBeEnded();
        noOutputIsLostUnsaid();
        aProgramThatOneHostLacksKeepsNoRankWaiting();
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

    private void aKilledStepTakesTheStepsThatItStarted() {
        lab.write("drive", """
                srun -w alpha -n1 srun --overlap -w beta -n1 sh -c 'echo $$ >nested; exec sleep 600' &
                until [ -s nested ]; do sleep 0.05; done; scancel $SLURM_JOB_ID.0; wait
                timeout 60 tail --pid=$(cat nested) -s 0.05 -f /dev/null
                """);

        lab.ok("salloc -Q -N2 sh drive");
    }

    private void aBlockedSrunCanBeEnded() {
        assertThat(lab.ok("""
                mkfifo unread; exec 3<>unread
                srun yes >unread 3<&- &
                # Its task runs on until the spool holds all the records that it may.
                until compgen -G "$SYMQ_SPOOL/streams/*/out.16" >/dev/null; do sleep 0.05; done
                kill $!; wait $! || echo $?
                """)).isEqualTo("137");
    }

    private void noOutputIsLostUnsaid() {
        lab.write("drive", """
                echo before; srun -o /dev/fd/1 echo after
                ln -s /dev/full full0; srun -l -o full%t echo lost; echo status $?
                """);

        assertThat(lab.ok("salloc -Q -w alpha sh drive >>said 2>&1; cat said").lines())
                .containsExactly(
                        "before",
                        "after",
                        "slurmstepd-alpha: error: cannot write %s/full0: No space left on device".formatted(lab.home()),
                        "srun: error: alpha: task 0: Exited with exit code 1",
                        "status 1");
    }

    private void aProgramThatOneHostLacksKeepsNoRankWaiting() {
        lab.write("rank", """
                exec 3<>/dev/tcp/${PMI_PORT/:/\\/}
                printf 'cmd=init pmi_version=1 pmi_subversion=1\\ncmd=barrier_in\\n' >&3; cat <&3 >/dev/null
                """);
        lab.write("programs", "0 bash rank\n1 ./missing\n");

        assertThat(lab.sh("srun -N2 --multi-prog programs").err())
                .contains("execve(): ./missing: No such file", "task 1 is gone without calling MPI_Init");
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
