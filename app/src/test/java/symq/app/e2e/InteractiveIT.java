package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code qsub -I} in a real terminal. */
class InteractiveIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aShellOnAnotherHostHasATerminal() {
        var terminal = ShellWindow.open(lab);
        lab.write("site.toml", "name = 'lab'\n");
        lab.ok("symq init --config site.toml");
        lab.on("beta", "symq start --processors 1");
        lab.write(".bash_profile", "PS1='job>'; PATH=/usr/bin:/bin");
        lab.write("job.sh", "#PBS -I -N desk -o log -l select=1:host=beta\ntouch ~/ran\n");

        terminal.enter("stty -g >before; qsub -S /bin/bash job.sh; echo status $?; stty -g >after");
        terminal.await("qsub: waiting for job 1.lab to start\nqsub: job 1.lab ready\n\njob>");
        terminal.enter(
                "echo $PBS_ENVIRONMENT $PBS_JOBNAME $SYMQ_HOST $TERM $(stty size) $(pbsdsh printenv PBS_JOBID) é");
        terminal.await("PBS_INTERACTIVE desk beta screen-256color 40 100 1.lab é");
        assertThat(lab.ok("qstat -f 1")).contains("interactive = True", "Rerunable = False");

        terminal.tmux().resize(120, 50);
        terminal.enter("until [[ $(stty size) = '50 120' ]]; do sleep 0.1; done; echo re''sized");
        terminal.await("resized\njob>");

        terminal.enter("sh -c 'echo un\"\"der way; exec cat'");
        terminal.await("under way");
        terminal.tmux().keys("C-z");
        terminal.await("Stopped.*job>$");
        terminal.enter("kill %1; yes flood");
        terminal.await("flood\nflood\n");
        terminal.tmux().keys("C-c");
        terminal.await("job>$");

        // The session needs neither the daemon nor this host's resident.
        lab.processes().stream()
                .filter(process -> Lab.procText(process.pid(), "cmdline").contains("-Dsymq.home="))
                .filter(process -> Lab.procText(process.pid(), "environ").contains("SYMQ_HOST=alpha"))
                .forEach(ProcessHandle::destroyForcibly);
        terminal.enter("seq 30000; exit 7");
        terminal.await("30000\nlogout\n\nqsub: job 1.lab completed\nstatus 7\n");
        lab.awaitLines("after", 1);
        assertThat(lab.lines("after")).isEqualTo(lab.lines("before"));
        assertThat(lab.awaitExit("1.lab")).isEqualTo(7);
        assertThat(lab.home()).isDirectoryNotContaining("regex:.*/(ran|log|desk.*)");
        assertThat(lab.spool().resolve("streams")).isEmptyDirectory();
    }

    @Test
    void theJobAndItsUserLeaveTogether() {
        var terminal = ShellWindow.open(lab);
        lab.init("name = 'lab'\n");
        assertThat(lab.sh("qsub -I").err()).contains("must be a terminal");
        assertThat(lab.sh("qsub -I -J 1-2").err()).contains("-J cannot be used with an interactive job");

        terminal.enter("qsub -I -h");
        terminal.await("waiting for job 1.lab");
        assertThat(lab.sh("qalter -A other 1; qalter -r y 1").err())
                .contains("an interactive job cannot be rerunnable");
        terminal.tmux().keys("C-c");
        assertThat(lab.awaitState("1.lab", "F").has("Exit_status")).isFalse();

        terminal.enter(
                "clear; qsub -I -W stageout=absent@x -- sh -c 'read x; echo \"<$x|$0>\"; exit 3' '$SHELL'; echo status $?");
        terminal.await("2.lab ready");
        terminal.enter("~~a");
        terminal.await("<~a\\|\\$SHELL>\n\nqsub: waiting for job 2.lab to stage out\n"
                + ".*stage-out failed: absent.*\nqsub: job 2.lab completed\nstatus 3");

        terminal.enter("clear; qsub -I -S /bin/bash; echo status $?");
        terminal.await("3.lab ready\n\n.");
        lab.ok("qdel 3");
        terminal.await("qsub: job 3.lab completed\nstatus 143");

        terminal.enter("clear; qsub -I -- cat");
        terminal.await("4.lab ready");
        terminal.enter("~.");
        terminal.await("4.lab completed.*here>");
        lab.awaitState("4.lab", "F");

        terminal.enter("clear; sh -c 'echo $$ >pid; exec qsub -I -- cat'");
        terminal.await("5.lab ready");
        lab.kill(Long.parseLong(lab.lines("pid").getFirst()));
        lab.awaitState("5.lab", "F");
        Lab.await(() -> lab.processes().stream()
                .noneMatch(process -> Lab.procText(process.pid(), "cmdline").contains("--keyboard")));

        terminal.enter("qsub -I -S /bin/bash");
        terminal.await("6.lab ready");
        terminal.tmux().run("kill-server");
        assertThat(lab.awaitState("6.lab", "F").path("run_count").asInt()).isEqualTo(1);
    }
}
