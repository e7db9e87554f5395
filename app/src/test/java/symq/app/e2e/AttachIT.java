package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code symq attach}. {@link SharedAttachIT} has other users. */
class AttachIT {
    private static final String UNTIL_GO = "touch began; until [ -e go ]; do sleep 0.05; done";

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void aCommandRunsInTheJobOnAnyOfItsHostsAndEndsWithItsClientOrTheJob() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start; SYMQ_HOST=beta symq start; mkdir work");
        lab.write(
                "job.sh", "cat /proc/self/cgroup >cgroup; grep Cpus_allowed: /proc/self/status >>cgroup\n" + UNTIL_GO);
        lab.ok("cd work; qsub -l select=2:ncpus=2 -l place=scatter -d . -v WORD=given -W umask=027 ../job.sh");
        lab.write("try.sh", """
                export SYMQ_HOST=login WORD=callers
                for host in '' beta; do
                  symq attach 1 $host -- sh -c 'echo $SYMQ_HOST $PBS_NODENUM $WORD ${PWD##*/} $(umask) $(wc -l <$PBS_NODEFILE)'
                done
                until [[ -e work/began ]]; do sleep 0.01; done
                symq attach 1 -- sh -c 'cat /proc/self/cgroup; grep Cpus_allowed: /proc/self/status' | cmp - work/cgroup && echo within
                head -c 3M /dev/urandom >data
                symq attach 1 beta -- cat <data | cmp - data && echo same
                symq attach 1 -- sh -c 'echo "$@" >&2; exit 9' - -- 'a  b' --help 2>errors; echo $? "$(<errors)"
                echo 'echo piped $PBS_JOBID' | symq attach 1
                symq attach 1 -- no-such-program 2>&1; echo $?
                symq attach 1 -- yes | head -n 1
                symq attach 1 -- sh -c 'sleep 600 >/dev/null 2>&1 & echo $! >../left'

                set -m
                env --default-signal=INT symq attach 1 -- sh -c 'trap "echo interrupted; exit 5" INT; touch ../trapped; while :; do sleep 0.05; done' &
                until [[ -e trapped ]]; do sleep 0.01; done
                kill -INT $!; wait $!; echo $?
                symq attach 1 beta -- sh -c 'setsid sleep 600 & echo $! >../orphan; wait' &
                until [[ -s orphan ]]; do sleep 0.01; done
                kill -KILL $!
                while kill -0 $(<orphan) 2>/dev/null; do sleep 0.01; done
                kill -0 $(<left) && qselect -s R

                symq attach 1 beta -- sh -c 'touch ../last; exec sleep 600' 2>errors &
                until [[ -e last ]]; do sleep 0.01; done
                touch work/go; wait $!; (($? > 128)) && grep -c 'job 1.* \\(is ending\\|has ended\\)' errors
                qwait 1; echo $?; kill -0 $(<left) 2>/dev/null || echo gone
                """);

        String id = lab.ok("qselect");
        assertThat(lab.ok("bash try.sh").lines())
                .containsExactly(
                        "alpha 0 given work 0027 2",
                        "beta 1 given work 0027 2",
                        "within",
                        "same",
                        "9 -- a  b --help",
                        "piped " + id,
                        "symq: cannot run no-such-program on host alpha: No such file or directory",
                        "127",
                        "y",
                        "interrupted",
                        "5",
                        id,
                        "1",
                        "0",
                        "gone");
        assertThat(lab.ok("cd $SYMQ_SPOOL; find streams tasks/* -mindepth 1")).isEmpty();
        assertThat(lab.sh("symq attach 1 alpha ls").status()).isEqualTo(2);

        lab.ok("cd work; WORD=asked $(symq slurm-path)/salloc -Q --no-shell");
        assertThat(lab.ok("symq attach 2 -- sh -c 'echo $SLURM_JOB_ID $WORD ${PWD##*/} $SYMQ_HOLD_KEY'"))
                .isEqualTo("2 asked work");
        assertThat(lab.sh("mv work moved; symq attach 2 -- pwd").status()).isEqualTo(127);
        assertThat(lab.ok("echo pwd | symq attach 2 2>&1"))
                .contains("cannot enter")
                .endsWith("going to / instead\n/");
    }

    @Test
    void aTerminalIsJoinedToAShellInASlurmTaskAndGivenBack() {
        lab.init("kill_delay = '10m'\n");
        lab.ok("$(symq slurm-path)/sbatch --array=4 --wrap '%s'".formatted(UNTIL_GO));
        Lab.await(() -> Files.exists(lab.home().resolve("began")));
        var terminal = ShellWindow.open(lab);

        terminal.enter("stty -g >before; symq attach 1_4; echo status $?; stty -g | cmp - before && echo restored");
        terminal.enter("PS1='job>'; echo task $SLURM_ARRAY_TASK_ID $TERM $(stty size)");
        terminal.await("task 4 screen-256color 40 100");
        terminal.tmux().resize(90, 30);
        terminal.enter(
                "until [ \"$(stty size)\" = '30 90' ]; do sleep 0.02; done; sh -c 'echo re$0; exec sleep 600' sized");
        terminal.await("resized");
        terminal.tmux().keys("C-z");
        terminal.await("Stopped");
        terminal.enter("kill -9 %1; wait; sh -c 'echo ag$0; exec sleep 600' ain");
        terminal.await("again");
        terminal.tmux().keys("C-c");
        terminal.await("\\^C.*job>");
        terminal.enter("exit 7");
        terminal.await("status 7\nrestored");

        terminal.enter(
                "clear; symq attach 1_4 -- sh -c 'echo in$0; sleep 600' side; stty -g | cmp - before && echo le''ft");
        terminal.await("inside");
        terminal.enter("~.");
        terminal.await("left");
        assertThat(lab.ok("qselect -T -s R")).startsWith("1[4]");

        // The shell must not keep the job for its ten minutes.
        terminal.enter("clear; symq attach 1_4; stty -g | cmp - before && echo ov''er");
        terminal.enter("echo at$SLURM_ARRAY_TASK_ID");
        terminal.await("at4");
        lab.ok("qdel '1[4]'");
        terminal.await("job 1\\[4]\\S* (is ending|has ended)\nover");
        lab.awaitEmptyQueue();
    }

    @Test
    void whatCannotBeAttachedToIsRefusedWithTheReason() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("""
                symq start; SYMQ_HOST=beta symq start
                qwait $(qsub -- true); qsub -h -- true; qsub --cron @yearly -- true; qsub -h -J 1-2 -- true
                qsub -l host=alpha -J 5-6 -- sleep 600; qsub -l host=beta -- sleep 600
                """);
        Lab.await(() -> lab.ok("qselect -T -s R").lines().count() == 3);
        lab.ok("qsig -s suspend '5[6]'; SYMQ_HOST=beta symq stop");

        assertThat(lab.ok("""
                        for words in 1 2 3 4 4_1 5 5_6 '5_5 beta' '5_5 htop' 6 9 x; do
                          symq attach $words 2>&1 || echo $?
                        done | sed 's/\\(\\]\\|[0-9]\\)\\.[^ ,]*/\\1/' | paste -d' ' - -
                        """).lines())
                .containsExactly(
                        "symq: job 1 has finished; qstat --ended 1 says how 1",
                        "symq: job 2 is not running; qstat --why 2 says what it waits for 1",
                        "symq: job 3 recurs, and never runs itself; name one of its firings 1",
                        "symq: 4[] is an array, and none of its tasks is running 1",
                        "symq: job 4[1] is not running; qstat --why '4[1]' says what it waits for 1",
                        "symq: 5[] is an array; name one of its running tasks, such as '5[5]' 1",
                        "symq: job 5[6] is suspended, so nothing can run in it until it goes on 1",
                        "symq: beta is not a host of job 5[5], which runs on alpha 1",
                        "symq: htop is not a host of job 5[5], which runs on alpha; a command goes after -- 1",
                        "symq: the daemon of host beta is stopped; symq start there lets you attach 1",
                        "symq: Unknown Job Id 9 1",
                        "symq: illegally formed job identifier: x 1");
    }
}
