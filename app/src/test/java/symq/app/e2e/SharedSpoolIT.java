package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real Unix accounts, made for the test and removed after it. */
class SharedSpoolIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private final String prefix = "symqtest" + ProcessHandle.current().pid();
    private final String service = prefix + "s";
    private final String ann = prefix + "a";
    private final String bob = prefix + "b";

    @BeforeEach
    void makeSite() {
        lab.need("[ $(id -u) = 0 ] && command -v useradd setpriv", "needs root, to make accounts");
        for (String user : List.of(service, ann, bob)) {
            lab.ok("useradd -l -m -s /bin/sh -K UMASK=077 -d %s/%s %2$s".formatted(lab.root(), user));
            lab.finallyRun("userdel -f " + user);
        }
        // The checkout may be in a private home.
        lab.ok("cp -a '%s' ../symq; chmod -R a+rX ../symq".formatted(Lab.CHECKOUT.resolve("app/target/symq")));
        lab.environment.put("PATH", lab.root() + "/symq/bin:/usr/sbin:/usr/bin:/sbin:/bin");
        lab.write("site.toml", "[[field]]\nhost = 'alpha'\nprocessors = 2\n");
        lab.ok("symq init --shared --owner %s; symq apply site.toml; symq start".formatted(service));
    }

    private Lab.Result as(String user, String script) {
        return lab.sh("cd ~%s && HOME=$PWD setpriv --reuid %1$s --regid %1$s --init-groups bash <<'END'\n%s\nEND"
                .formatted(user, script));
    }

    @Test
    void eachJobRunsAsWhoeverSubmittedItThroughTheInbox() {
        for (String user : List.of(ann, bob)) {
            Lab.Result result = as(
                    user,
                    "echo 'id -un; id -Gn; pwd; touch $TMPDIR/x' | qsub -N who -o who --follow && stat -c %U who");

            assertThat(result.err()).isEmpty();
            assertThat(result.out().lines()).containsExactly(user, user, lab.root() + "/" + user, user);
        }
        assertThat(lab.ok("grep -l '\"Answered\"' \"$SYMQ_SPOOL\"/entries/* | wc -l"))
                .isEqualTo("2");
        assertThat(lab.ok("find \"$SYMQ_SPOOL\" -printf '%u\\n' | sort -u")).isEqualTo(service);
        assertThat(as(bob, "symq verify").out()).endsWith("2 jobs, 2 attempts\n");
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

        Lab.Result refused = as(bob, "qmgr -c 'create queue bobs; set node alpha state = offline'");
        assertThat(refused.err().lines()).hasSize(2).allMatch(line -> line.contains("Unauthorized Request"));
        assertThat(as(ann, "qmgr -c 'create queue anns'").status()).isZero();
        assertThat(as(bob, "qmgr -c 'list queue; ledger'").out())
                .contains("Queue anns", "qmgr by " + ann + ": create queue anns")
                .doesNotContain("bobs", "off line");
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

        String barred = as(ann, "qsub -- /bin/true").out().strip();
        assertThat(lab.awaitExit(as(bob, "qsub -- /bin/true").out().strip())).isZero();
        assertThat(lab.job(barred).path("job_state").asString()).isEqualTo("Q");

        lab.ok("symq mode default --for 1h");
        assertThat(lab.awaitExit(barred)).isZero();
    }

    @Test
    void tasksRunAsTheJobsOwnerAndNobodyElseStartsOne() {
        lab.write("site.toml", "[[field]]\nhost = 'alpha'\nprocessors = 2\n[[field]]\nhost = 'beta'\nprocessors = 1\n");
        lab.ok("symq apply site.toml; SYMQ_HOST=beta symq start");
        String script = "pbsdsh -s id -un >who; echo in | pbs_tmrsh beta cat >>who; echo >started; sleep 600";

        assertThat(as(ann, "qsub -l select=1:host=alpha+1:host=beta -- sh -c '" + script + "'")
                        .err())
                .isEmpty();
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));

        assertThat(lab.ok("cat ~%s/who".formatted(ann)).lines()).containsExactly(ann, ann, "in");
        assertThat(as(bob, "PBS_JOBID=1 pbsdsh true").err()).isEqualTo("pbsdsh: job 1 belongs to " + ann + "\n");
    }

    @Test
    void doctorNamesALocalDirectoryThatUsersCannotReach() {
        assertThat(lab.sh("symq doctor").out()).doesNotContain("cannot enter");

        Lab.Result doctor = lab.sh("mkdir -m 700 closed; export SYMQ_LOCAL_DIR=$PWD/closed; symq doctor; symq stop");

        assertThat(doctor.out()).containsPattern("fail +local files +other users' jobs cannot enter .*/closed;");
    }

    @Test
    void usersSeeEachOthersJobsAndCannotTouchOrReadThem() {
        assertThat(as(ann, "qsub -v TOKEN=hunter2 -- sh -c 'echo >started; sleep 600'")
                        .status())
                .isZero();
        Lab.await(() -> Files.exists(lab.root().resolve(ann + "/started")));

        assertThat(as(bob, "qstat -f 1").out()).contains("Job_Owner = " + ann).doesNotContain("hunter2");
        assertThat(as(bob, "grep -rs hunter2 \"$SYMQ_SPOOL\" \"$SYMQ_LOCAL_DIR\"")
                        .out())
                .isEmpty();
        for (String command : List.of("qdel 1", "qsig 1", "qhold 1", "pbsnodes -o alpha")) {
            assertThat(as(bob, command).status()).as(command).isEqualTo(159);
        }
        assertThat(as(bob, "symq stop").err()).contains("only root");
        assertThat(lab.sh("qsub -- true").err()).contains("runs no jobs as root");

        assertThat(as(ann, "qdel 1").status()).isZero();
        assertThat(lab.awaitExit("1.symq")).isEqualTo(271);
    }
}
