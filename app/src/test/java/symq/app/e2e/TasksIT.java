package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** pbsdsh and pbs_tmrsh, in jobs whose script runs on alpha and which have two processors of beta. */
class TasksIT {
    private static final String ESCAPE = """
            pbsdsh -- sh -c 'setsid -f sh -c "trap \\"\\" TERM; echo \\$\\$ >>pids; exec sleep 600"'
            until (($(wc -l <pids) == 3)); do sleep 0.01; done
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("kill_delay = '1s'\n");
        lab.ok("symq start --processors 2; SYMQ_HOST=beta symq start --processors 2");
    }

    @Test
    void pbsdshRunsATaskForEachLineWithItsOwnHostsVariables() {
        String id = submit("", """
                mkdir sub; cd sub; export WORD=$'a b\\xff'; umask 027
                pbsdsh -- bash -c '[[ $WORD == "$1" && -d $TMPDIR && $TMPDIR == */$SYMQ_HOST.* && -s $PBS_NODEFILE ]] &&
                  echo $SYMQ_HOST $PBS_NODENUM $PBS_VNODENUM $PBS_TASKNUM ${PWD##*/} $(umask)' - "$WORD" | sort
                pbsdsh -n 2 printenv SYMQ_HOST PBS_VNODENUM | xargs
                pbsdsh -s -c 4 sh -c 'mkdir turn && echo $PBS_TASKNUM $SYMQ_HOST && sleep 0.1 && rmdir turn' | xargs
                pbsdsh sh -c 'exit $((PBS_VNODENUM * 3))' 2> >(sort >failures); echo $?
                pbsdsh -n 1 no-such-program; echo $?
                pbsdsh -v -n 1 sh -c 'kill -9 $$'; echo $?
                pbsdsh -o -n 1 sh -c 'until [ -e go ]; do sleep 0.01; done; echo late' | { touch go; cat; }
                cd $TMPDIR; pbsdsh -n 1 sh -c '[ . -ef $TMPDIR ] && echo own'
                """);

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out"))
                .containsExactly(
                        "alpha 0 0 2 sub 0027",
                        "beta 1 1 3 sub 0027",
                        "beta 1 2 4 sub 0027",
                        "beta 2",
                        "2 alpha 3 beta 4 beta 5 alpha",
                        "3",
                        "symq: cannot run no-such-program on host beta: No such file or directory",
                        "pbsdsh: task 1 on beta exit status 127",
                        "127",
                        "pbsdsh: task 1 on beta exit status 137",
                        "137",
                        "late",
                        "own");
        assertThat(lab.lines("sub/failures"))
                .containsExactly("pbsdsh: task 1 on beta exit status 3", "pbsdsh: task 2 on beta exit status 6");
        assertThat(lab.ok("cd $SYMQ_SPOOL; find streams tasks/* -mindepth 1")).isEmpty();
    }

    @Test
    void tmrshCarriesEveryByteBothWays() {
        String id = submit("", """
                head -c 24M /dev/urandom >data
                pbs_tmrsh beta cat <data | cmp - data && echo same
                pbs_tmrsh beta -n 'wc -c;' echo '"a  b"' '>&2;' exit 9 <data 2>errors; echo $? "$(<errors)"
                pbs_tmrsh -l $(id -un) localhost head -c 3 <data | wc -c
                pbs_tmrsh beta -n 'echo $$ >pid; exec yes' | head -n 1
                while kill -0 $(<pid) 2>/dev/null; do sleep 0.01; done
                pbs_tmrsh beta -n 'trap "" TERM; echo $$ >stubborn; exec sleep 600' &
                until [[ -s stubborn ]]; do sleep 0.01; done
                kill $!; wait $!; echo $?
                while kill -0 $(<stubborn) 2>/dev/null; do sleep 0.01; done
                """);

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("same", "0", "9 a  b", "3", "y", "143");
    }

    @Test
    void aTasksCpuTimeIsTheJobsWhileItRunsAndAfterwards() {
        String id = submit("", """
                pbs_tmrsh beta 'ulimit -t 2; while :; do :; done'
                until [[ -e go ]]; do sleep 0.5; done
                pbs_tmrsh beta true
                """);

        Lab.await(() -> cpuTime(id).compareTo("00:00:01") >= 0);
        lab.ok("touch go");
        assertThat(lab.awaitExit(id)).isZero();
        assertThat(cpuTime(id)).isGreaterThanOrEqualTo("00:00:01");
    }

    @Test
    void tasksDieWithTheScriptAtQdelAndAtTheWalltime() {
        assertNothingLeft(submit("", ESCAPE + "exit 7"), 7);

        // A pbsdsh that is only starting would refuse, and the script would end with its status before the signal came.
        String deleted = submit("", ESCAPE + "pbsdsh -- sh -c 'echo $$ >>asleep; exec sleep 600'");
        lab.awaitLines("asleep", 3);
        lab.ok("qdel " + deleted);
        assertNothingLeft(deleted, 271);

        // The script outlasts beta's part, which must not look like a lost host.
        String late = submit("-l walltime=4", "trap '' TERM; pbsdsh true; echo ran >>runs; sleep 600");
        assertThat(lab.awaitExit(late)).isEqualTo(-29);
        assertThat(lab.lines("runs")).hasSize(1);
    }

    @Test
    void aDeletedJobThatIsOnlyPbsdshHasTheStatusOfAnyDeletedJob() {
        String id = submit("", "exec pbsdsh sh -c 'trap \"\" TERM; echo $$ >>pids; exec sleep 600'");
        lab.awaitLines("pids", 3);

        lab.ok("qdel " + id);

        assertNothingLeft(id, 271);
    }

    @Test
    void aTaskOutlivesBothDaemonsAndHearsOfQsig() {
        String id = submit("", """
                trap : USR1
                pbs_tmrsh beta 'trap "echo signalled" USR1; echo up; until [ -e go ]; do sleep 0.02; done; echo on' 2>/dev/null
                until [[ -e again ]]; do sleep 0.02; done
                pbs_tmrsh beta echo again
                """);
        lab.awaitLines("out", 1);
        lab.ok("qsig -s USR1 " + id);
        lab.awaitLines("out", 2);

        List.of(lab.daemonPid("alpha", "handler"), lab.daemonPid("beta", "handler"))
                .forEach(lab::kill);
        lab.ok("touch go");
        lab.awaitLines("out", 3);
        lab.ok("symq start --processors 2; SYMQ_HOST=beta symq start --processors 2; touch again");

        assertThat(lab.awaitExit(id)).isZero();
        assertThat(lab.lines("out")).containsExactly("up", "signalled", "on", "again");
    }

    @Test
    void whatIsNotTheJobsIsRefused() {
        lab.ok("SYMQ_HOST=gamma symq start --processors 1");
        String id = submit("", """
                pbs_tmrsh gamma true; echo $?
                pbs_tmrsh beta -l somebody true 2>&1 | grep -c 'not as somebody'
                pbsdsh -n 3 true
                pbsdsh -c 0 true; echo $?
                pbsdsh -c 10001 true
                PBS_JOBID=99 pbsdsh true
                SYMQ_ATTEMPT=2 pbsdsh true
                env -u PBS_JOBID pbsdsh true
                """);

        assertThat(lab.awaitExit(id)).isOne();
        assertThat(lab.lines("out"))
                .containsExactly(
                        "pbs_tmrsh: gamma is not a host of this job, which has alpha, beta",
                        "1",
                        "1",
                        "pbsdsh: $PBS_NODEFILE has 3 lines, counted from 0, so there is no line 3",
                        "pbsdsh: illegal -c value '0': give a whole number from 1",
                        "2",
                        "pbsdsh: one command may start 10000 tasks, not 10001; give fewer with -c",
                        "pbsdsh: job 99 is not running",
                        "pbsdsh: this run of job " + id + " is being ended, so no task can start",
                        "pbsdsh: PBS_JOBID is not set; this command works only inside a job");
    }

    private String submit(String options, String script) {
        lab.write("job.sh", "#!/bin/bash\n" + script + "\n");
        return lab.ok("qsub -j oe -o out -l select=1:host=alpha+1:host=beta:ncpus=2:mpiprocs=2 " + options + " job.sh");
    }

    private String cpuTime(String id) {
        return lab.job(id).path("resources_used").path("cput").asString("");
    }

    private void assertNothingLeft(String id, int status) {
        assertThat(lab.awaitExit(id)).isEqualTo(status);
        assertThat(lab.lines("pids")).hasSize(3).noneMatch(pid -> Lab.isRunning(Long.parseLong(pid)));
        lab.ok("rm pids");
    }
}
