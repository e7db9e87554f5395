package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real Unix accounts, made for the test and removed after it. */
class SharedSpoolIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private final UnixAccounts accounts = new UnixAccounts(lab);
    private final String prefix = "symqtest" + ProcessHandle.current().pid();
    private final String service = prefix + "s";
    private final String ann = prefix + "a";
    private final String bob = prefix + "b";

    @BeforeEach
    void makeSite() {
        accounts.make("/bin/sh", service, ann, bob);
        lab.write("site.toml", "[[field]]\nhost = 'alpha'\nprocessors = 2\n");
        lab.ok("symq init --shared --owner %s; symq apply site.toml; ROOTS_OWN=1 symq start".formatted(service));
    }

    @Test
    void eachJobRunsAsWhoeverSubmittedItThroughTheInbox() {
        for (String user : List.of(ann, bob)) {
            Lab.Result result = accounts.as(
                    user,
                    "echo 'id -un; id -Gn; pwd; touch $TMPDIR/x' | qsub -N who -o who --follow && stat -c %U who");

            assertThat(result.err()).isEmpty();
            assertThat(result.out().lines()).containsExactly(user, user, lab.root() + "/" + user, user);
        }
        assertThat(lab.ok("grep -l '\"Answered\"' \"$SYMQ_SPOOL\"/entries/* | wc -l"))
                .isEqualTo("2");
        assertThat(lab.ok("find \"$SYMQ_SPOOL\" -printf '%u\\n' | sort -u")).isEqualTo(service);
        assertThat(accounts.as(bob, "symq verify").out()).endsWith("2 jobs, 2 attempts\n");
    }

    @Test
    void stepsAreTheirJobsOwnersAndOthersSeeOnlyTheirRecords() {
        String slurm = "PATH=$(symq slurm-path):$PATH; ";

        Lab.Result own =
                accounts.as(ann, slurm + "salloc -Q --no-shell -n2 && srun --jobid=1 -n2 -o o%t id -un && cat o0 o1");
        Lab.Result other = accounts.as(bob, slurm + "sacct -anP -o JobID,JobName,State; srun --jobid=1 true");

        assertThat(own.out().lines()).as(own.err()).containsExactly(ann, ann);
        assertThat(other.out().lines()).containsExactly("1|no-shell|RUNNING", "1.0|id|COMPLETED");
        assertThat(other.err()).contains("Access/permission denied");
        assertThat(accounts.as(ann, slurm + "scontrol write batch_script 1 -").err())
                .contains("a shared spool gives a script only");
        assertThat(accounts.as(ann, slurm + "scancel 1; srun -Q id -un").out()).isEqualTo(ann + "\n");
    }

    @Test
    void aUsersMessagesAreChecked() {
        Mpi.MPICH.activate(lab);
        lab.ok("mpicc.mpich -o '%s/messages' '%s/app/src/test/resources/symq/app/e2e/messages.c'"
                .formatted(lab.root(), Lab.CHECKOUT));
        String qsub =
                "qsub --follow --check-messages -l select=2 -- mpiexec.mpich '%s/messages' recv ".formatted(lab.root());

        Lab.Result right = accounts.as(ann, qsub + 96);
        Lab.Result wrong = accounts.as(ann, qsub + 120);

        assertThat(right.status()).as(right.err()).isZero();
        assertThat(wrong.status()).isEqualTo(213);
        assertThat(wrong.err()).contains("Proc 1 write 120 bytes to proc 0 instead of 96");
    }

    @Test
    void aJobLowersItsOwnLimitsAndCannotRaiseTheDaemons() {
        lab.ok("symq stop; prlimit --stack=16777216 symq start");

        Lab.Result result = accounts.as(
                ann, "qsub --follow -l pvmem=64gb,file=1mb,h_stack=1G -- bash -c 'ulimit -Hv; ulimit -Hf; ulimit -Hs'");

        assertThat(result.out().lines()).as(result.err()).containsExactly("67108864", "1024", "16384");
    }

    @Test
    void jobsOfAUserWithNoAccountOnTheHostAreHeldAndLeaveItInService() {
        String job = accounts.as(bob, "qsub -h -- true").out().strip();
        String array = accounts.as(bob, "qsub -h -J 1-5 -- true").out().strip();
        String release = "qrls %s '%s'".formatted(job, array);
        String uid = lab.ok("id -u " + bob);
        lab.ok("userdel -f %s; %s".formatted(bob, release));

        assertThat(lab.awaitState(job, "H").path("comment").asString())
                .contains("until qrls", "host alpha: this host has no account with uid " + uid)
                .doesNotContain("held by user");
        assertThat(lab.sh("qwait --timeout 1 " + job).err()).contains("have an account made for " + bob + " on alpha");
        assertThat(lab.sh("symq doctor").out()).contains(bob + " has jobs, and cannot run them here");
        Lab.await(() -> lab.job(array).path("Hold_Types").asString().equals("u"));
        assertThat(lab.awaitExit(accounts.as(ann, "qsub -- true").out().strip()))
                .isZero();
        assertThat(lab.ok("pbsnodes -l")).isEmpty();

        // A new daemon has not been told that the account is missing.
        lab.ok("symq stop; useradd -l -N -M -u %s -s /bin/sh -d %s/%s %3$s; symq start"
                .formatted(uid, lab.root(), bob));
        lab.ok(release);
        assertThat(lab.awaitExit(job)).isZero();
        assertThat(lab.awaitExit(array)).isZero();
    }

    @Test
    void anInteractiveJobIsItsOwnersUntilItsWalltime() {
        var terminal = ShellWindow.open(lab);
        terminal.enter("cd ~%s; HOME=$PWD setpriv --reuid %1$s --regid %1$s --init-groups bash --norc".formatted(ann));
        terminal.enter("qsub -I; qsub -I -l walltime=1 -- cat");
        terminal.await("ready");
        terminal.enter("clear; id -un; stat -c %U $(tty); exit");
        terminal.await(ann + "\n" + ann + "\n.*completed.*killed at its walltime");
    }

    @Test
    void onlyOperatorsChangeTheSiteInTheConsole() {
        lab.ok("qmgr -c 'set server operators += %s'".formatted(ann));

        Lab.Result refused = accounts.as(bob, "qmgr -c 'create queue bobs; set node alpha state = offline'");
        assertThat(refused.err().lines()).hasSize(2).allMatch(line -> line.contains("Unauthorized Request"));
        assertThat(accounts.as(ann, "qmgr -c 'create queue anns'").status()).isZero();
        lab.ok(
                "symq mode default --for 1h; symq mode --clear; pbs_rsub -R 209901010000 -D 60 --hosts alpha; pbs_rdel M1");
        assertThat(accounts.as(bob, "qmgr -c 'list queue; ledger'").out())
                .contains("Queue anns", "qmgr by " + ann + ": create queue anns")
                .contains("no longer forced, by root\n", "M1 confirmed for root\n", "M1 ended by root\n")
                .doesNotContain("bobs", "off line");
    }

    @Test
    void anOwnerTakesTheirHostBackAndTheJobThatLeavesIsMailed() {
        lab.write("../mock", "#!/bin/sh\ncat >> %s/mail\n".formatted(lab.root()));
        lab.ok(
                "chmod 755 ../mock; install -m 666 /dev/null ../mail; qmgr -c 'set field alpha owners = %s; set server sendmail = %s/mock'"
                        .formatted(ann, lab.root()));
        String job = accounts.as(bob, "qsub -N leaves -m a --preemptible -- sh -c 'touch up; sleep 600'")
                .out()
                .strip();
        lab.awaitState(accounts.as(bob, "qsub -N stays -- sleep 600").out().strip(), "R");
        Lab.await(() -> lab.sh("test -e ~%s/up".formatted(bob)).status() == 0);

        assertThat(accounts.as(bob, "symq drain alpha --vacate").err()).contains("only the owners of alpha");
        assertThat(accounts.as(ann, "symq drain alpha --vacate").out())
                .contains("(stays, of %s) stays: it is not preemptible".formatted(bob), "alpha takes no new jobs")
                .containsPattern("\\(leaves, .* and is queued again");
        assertThat(lab.awaitState(job, "Q").path("comment").asString()).contains("the drain of host alpha by " + ann);
        Lab.await(() -> lab.sh("grep 'made way for the drain' ../mail").status() == 0);
        assertThat(accounts.as(ann, "symq undrain alpha").out()).isEqualTo("alpha takes jobs\n");
        lab.awaitState(job, "R");
    }

    @Test
    void theCalendarTellsSendersApartByTheirSystemGroups() {
        String today = lab.ok("date -u -d yesterday +%F") + ".." + lab.ok("date -u -d tomorrow +%F");
        lab.write("site.toml", """
                [[field]]
                host = "alpha"
                processors = 2
                [mode.away]
                closed = true
                [[calendar]]
                mode = "away"
                groups = ["%s"]
                dates = ["%s"]
                """.formatted(ann, today));
        lab.ok("symq apply site.toml; SYMQ_HOST=beta symq start --role manager");

        String barred = accounts.as(ann, "qsub -- /bin/true").out().strip();
        assertThat(lab.awaitExit(accounts.as(bob, "qsub -- /bin/true").out().strip()))
                .isZero();
        assertThat(lab.job(barred).path("job_state").asString()).isEqualTo("Q");

        lab.ok("symq mode default --for 1h");
        assertThat(lab.awaitExit(barred)).isZero();
    }

    @Test
    void theDaemonGivesUpRootAndStillAdoptsAndEndsJobs() {
        long first = lab.daemonPid("alpha", "handler");
        String ids = lab.ok("id -u " + service).concat("\t").repeat(4).strip();
        assertThat(lab.ok("grep -h ^Uid: /proc/%d/task/*/status 2>/dev/null | sort -u || :".formatted(first)))
                .isEqualTo("Uid:\t" + ids);
        assertThat(Lab.procText(first, "status")).contains("CapPrm:\t0000000000000000");

        accounts.as(ann, "qsub -r n -- sh -c 'setsid sleep 600 & echo $! $PPID >pids; mv pids started; wait'");
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));
        List<Long> strayAndShepherd = Stream.of(
                        lab.ok("cat ~%s/started".formatted(ann)).split(" ", -1))
                .map(Long::valueOf)
                .toList();

        // It cannot start another fork server, so it has itself replaced.
        lab.kill(Long.parseLong(lab.ok("pgrep -P %d -x symq-shepherd".formatted(first))));
        Lab.await(() -> !Lab.isRunning(first));
        Lab.await(() -> lab.sh("grep -c 'host alpha started' \"$SYMQ_LOCAL_DIR\"/*/*/daemon.log")
                .out()
                .equals("2\n"));
        assertThat(Lab.isRunning(strayAndShepherd.getFirst())).isTrue();

        lab.kill(strayAndShepherd.getLast());
        assertThat(lab.awaitExit("1.symq")).isEqualTo(-4);
        assertThat(Lab.isRunning(strayAndShepherd.getFirst())).isFalse();

        lab.ok("qmgr -c 'set server allow_root = true'");
        assertThat(lab.ok("qsub -o /dev/null -j oe -- touch ran")).isEqualTo("2.symq");
        Lab.await(() -> lab.ok("pbsnodes -l").contains("cannot become the user root"));
        assertThat(lab.home().resolve("ran")).doesNotExist();
        lab.ok("symq stop; symq start; pbsnodes -r alpha");
        assertThat(lab.awaitExit("2.symq")).isZero();

        accounts.as(ann, "rm started; qsub -- sh -c 'echo >started; exec sleep 600'");
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));
        lab.ok("symq stop --kill");
        assertThat(lab.awaitExit("3.symq")).isEqualTo(271);
    }

    @Test
    void aDaemonWhoseLocalFilesAreRemovedMakesWayAndItsJobRunsOn() {
        long first = lab.daemonPid("alpha", "handler");
        accounts.as(ann, "qsub -- sh -c 'echo >>starts; until [ -e go ]; do sleep 0.05; done; exit 7'");
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/starts")));

        lab.ok("mkdir removed; mv \"$SYMQ_LOCAL_DIR\"/* removed; rm -r removed");

        Lab.await(() -> !Lab.isRunning(first));
        Lab.await(() -> lab.sh("grep 'host alpha started' \"$SYMQ_LOCAL_DIR\"/*/*/daemon.log")
                        .status()
                == 0);
        accounts.as(ann, "touch go");
        assertThat(lab.awaitExit("1.symq")).isEqualTo(7);
        assertThat(lab.root().resolve(ann + "/starts")).hasContent("\n");
        assertThat(lab.ok("stat -c '%U %a' \"$SYMQ_LOCAL_DIR\"/symq-shared")).isEqualTo("root 755");
    }

    @Test
    void aJobHasItsOwnersGroupsAndLimitsAndWritesOnlyWhereTheyCan() {
        String limits = "/etc/security/limits.d/%s.conf".formatted(prefix);
        String team = prefix + "t";
        lab.finallyRun("rm -f %s; groupdel %s".formatted(limits, team));
        lab.ok("""
                groupadd %s; usermod -aG %1$s %s
                mkdir -p /etc/security/limits.d
                printf '%%s\\n' '@%1$s hard nofile 777' '%2$s soft nofile 555' >%s
                echo kept | install -m 600 -o %s /dev/stdin "$SYMQ_SPOOL/services"
                echo kept | install -m 600 /dev/stdin ../roots
                """.formatted(team, ann, limits, service));

        String seen = accounts.as(ann, "echo 'id -Gn; ulimit -Sn; ulimit -Hn; env' | qsub -o seen --follow")
                .out();
        assertThat(seen)
                .startsWith("%s %s\n555\n777\n".formatted(ann, team))
                .contains("USER=" + ann)
                .doesNotContain("ROOTS_OWN");

        // The links change once qsub has looked at them.
        Lab.Result sent = accounts.as(ann, """
                set -e
                echo mine >mine
                for target in ../roots "$SYMQ_SPOOL/services"; do
                  link=link.${target##*/}
                  id=$(qsub -h -j oe -o $link -- echo mine)
                  ln -s "$target" $link
                  qrls $id
                done
                qsub -W stageout=mine@../roots,mine@$SYMQ_SPOOL/services -- true
                qsub -W stagein=copy@../roots -- true""");
        assertThat(sent.status()).as(sent.err()).isZero();
        lab.awaitEmptyQueue();

        for (String id : List.of("2.symq", "3.symq", "4.symq", "5.symq")) {
            assertThat(lab.job(id).path("comment").asString()).as(id).containsIgnoringCase("permission denied");
        }
        assertThat(lab.ok("cat ../roots \"$SYMQ_SPOOL/services\"")).isEqualTo("kept\nkept");
        assertThat(lab.root().resolve(ann + "/copy")).doesNotExist();
    }

    @Test
    void tasksRunAsTheJobsOwnerAndNobodyElseStartsOne() {
        lab.write("site.toml", "[[field]]\nhost = 'alpha'\nprocessors = 2\n[[field]]\nhost = 'beta'\nprocessors = 1\n");
        lab.ok("symq apply site.toml; SYMQ_HOST=beta symq start");
        String script =
                "pbsdsh -s id -un >who; echo in | pbs_tmrsh beta cat >>who; pbs_tmrsh beta \"echo >$PWD/started; sleep 600\"";

        assertThat(accounts.as(ann, "qsub -l select=1:host=alpha+1:host=beta -- sh -c '" + script + "'")
                        .err())
                .isEmpty();
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));

        assertThat(lab.ok("cat ~%s/who".formatted(ann)).lines()).containsExactly(ann, ann, "in");
        assertThat(accounts.as(bob, "PBS_JOBID=1 pbsdsh true").err())
                .isEqualTo("pbsdsh: job 1 belongs to " + ann + "\n");

        String stream = lab.ok("ls \"$SYMQ_SPOOL/streams\" | grep -v over");
        assertThat(stream).matches("1-1\\.\\p{XDigit}{16}");
        assertThat(accounts.as(bob, "ps -eww -o args").out())
                .contains("--attach")
                .doesNotContain(stream);
        for (String command :
                List.of("ls streams", "ls streams/%s", "touch streams/%s/kill", "mv streams/%s streams/x")) {
            assertThat(accounts.as(bob, "cd $SYMQ_SPOOL; " + command.replace("%s", stream))
                            .err())
                    .as(command)
                    .containsPattern("Permission denied|not permitted");
        }
    }

    @Test
    void doctorNamesALocalDirectoryThatUsersCannotReach() {
        // Its daemon's choice of cgroups counts, and not the caller's.
        assertThat(accounts.as(ann, "SYMQ_CGROUP=/nowhere symq doctor").out())
                .containsPattern("(?m)^\\w+ +memory ")
                .doesNotContain("cannot enter", "/nowhere", "no handler here");

        Lab.Result doctor = lab.sh("mkdir -m 700 closed; export SYMQ_LOCAL_DIR=$PWD/closed; symq doctor; symq stop");

        assertThat(doctor.out()).containsPattern("fail +local files +other users' jobs cannot enter .*/closed;");
    }

    @Test
    void usersSeeEachOthersJobsAndCannotTouchOrReadThem() {
        assertThat(accounts.as(
                                ann,
                                "echo 'echo $TOKEN hunter2; echo >started; sleep 600' | qsub -o out -v TOKEN=hunter2")
                        .status())
                .isZero();
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));

        String search = "grep -rls 'hunter[2]' \"$SYMQ_SPOOL\" \"$SYMQ_LOCAL_DIR\" /proc/[0-9]*/{environ,cmdline}";
        assertThat(accounts.as(bob, "qstat -f 1").out())
                .contains("Job_Owner = " + ann)
                .doesNotContain("hunter2");
        assertThat(accounts.as(bob, search).out()).isEmpty();
        assertThat(lab.sh(search).out()).contains("/payloads/", "/job/1.symq.SC", "/environ");
        assertThat(accounts.as(bob, "find \"$SYMQ_SPOOL\" \"$SYMQ_LOCAL_DIR/symq-shared\" -writable -printf '%f\\n'")
                        .out()
                        .lines())
                .as("the drop directories")
                .containsExactlyInAnyOrder("inbox", "streams", "alpha");
        assertThat(accounts.as(bob, "cat " + lab.ok("ls \"$SYMQ_LOCAL_DIR\"/symq-shared/*/1-1/job/1.symq.SC"))
                        .err())
                .contains("Permission denied");
        Lab.Result peek = accounts.as(bob, "qpeek 1");
        assertThat(peek.status()).isNotZero();
        assertThat(peek.out()).isEmpty();
        assertThat(accounts.as(ann, "qpeek 1").out()).contains("hunter2 hunter2");
        for (String command :
                List.of("qdel 1", "qsig 1", "qhold 1", "qalter -N bobs 1", "qrerun 1", "pbsnodes -o alpha")) {
            assertThat(accounts.as(bob, command).status()).as(command).isEqualTo(159);
        }
        assertThat(accounts.as(bob, "symq stop").err()).contains("only root");
        assertThat(lab.sh("qsub -- true").err()).contains("runs no jobs as root");

        assertThat(accounts.as(ann, "qdel 1").status()).isZero();
        assertThat(lab.awaitExit("1.symq")).isEqualTo(271);
    }
}
