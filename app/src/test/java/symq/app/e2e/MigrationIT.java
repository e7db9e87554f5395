package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The real binary of the last release of format 1 writes each spool. {@code .ci/build-release} builds it. */
class MigrationIT {
    private static final String RELEASE = System.getenv().getOrDefault("SYMQ_FORMAT1_HOME", "");

    /** The dialect has left the variables, and a comment may now say more. */
    private static final Set<String> CHANGED = Set.of("SYMQ_DIALECT", "comment");

    /** Besides those, what follows the clock while a job runs or waits. */
    private static final Set<String> MOVING = Set.of("SYMQ_DIALECT", "comment", "resources_used", "estimated");

    private static final String SITE = """
            name = "lab"
            timezone = "Europe/Berlin"
            login_shell = false
            kill_delay = 0
            manager_timeout = "2m"
            operators = ["ops"]
            epilogue = "HOME/epilogue"
            field = [
              { host = "alpha", processors = 8, memory = "1gb", gpus = 2, gpu_model = "A100", gpu_slots = 2, class = "smp" },
              { host = "beta", processors = 8, memory = "1gb", links = "ring", speed = 2 },
            ]
            groups = { students = ["ivan", "olga"] }
            queue.short = { default = true, default_walltime = "1h", max_user_processors = 16, max_user_gpus = 2 }
            queue.long = { priority = -1, max_running = 2, max_processors = 8, default_memory = "256mb" }
            mode.day = { max_walltime = "20h" }
            calendar = [{ mode = "day", days = "mon-sun", hours = "09:00-18:00" }]
            budget = [
              { project = "ocean", processor_hours = 200, gpu_hours = 10, per = "month" },
              { project = "live", processor_hours = 200, per = "day" },
              { group = "students", processor_hours = 5, per = "week" },
            ]
            """;

    /** Each has a walltime, its own or its queue's: with none, it would wait for the evening whenever it is day in Berlin. */
    private static final String FINISHED_JOBS = """
            qsub -A grant -N sums -l ncpus=4,mem=64mb,ngpus=1 -v 'WORD=a b' -j oe -- sleep 1
            qsub -q long -l walltime=5:00 -p 5 -r n -- sh -c 'exit 3'
            qsub -J 1-4%2 -- sh -c 'exit $((PBS_ARRAY_INDEX % 2))'
            qsub -l walltime=1 -- sleep 100
            qsub -l select=2:ncpus=2:mpiprocs=2,place=scatter -- pbsdsh true
            qsub ranks.run
            qsub application.xml
            qsub -W depend=afternotok:2 -W "stagein=copy@localhost:$HOME/site.toml" -- test -s copy
            qsub -W depend=afterok:2 -- true
            qdel "$(qsub -h -- true)"
            mkdir gone; qsub -h -o gone/out -- true; rmdir gone; qrls 11
            until [ -z "$(qstat)" ]; do sleep 0.1; done
            """;

    private static final String WAITING_JOBS = """
            qsub -h -N held -l select=1:ncpus=2:mem=32mb:host=beta -- sh -c 'exit 12'
            qsub -a 209901010000 -m ae -M ann@example.org -- true
            qsub -h -J 1-100:3%5 -- true
            qsub --cron '30 2 29 2 *' -N leap -- true
            qsub -W depend=afterany:13 -- true
            qsub -h slurm.sh
            qsub -h engine.sh
            pbs_rsub -R 209901010000 -D 2:00:00 -l select=1:ncpus=4:mem=1gb -N class -U "$(id -un),bob"
            pbs_rsub -R 209902010000 -D 4h --hosts alpha beta
            qsub -q R1 -l walltime=10:00 -- true
            qmgr -c 'set queue long max_user_run = 3'
            symq mode day --for 20h
            for _ in {1..500}; do qhold 13; qrls 13; done
            qalter -N renamed -l walltime=5:00 17
            qmove long 18
            """;

    /** Each ends with the status that names it, once there is a file for that. */
    private static final String RUNNING_JOBS = """
            qsub -l select=1:host=alpha -W "stageout=\\$TMPDIR/result@localhost:$HOME/staged" -F 20 job.sh
            qsub -l select=1:host=alpha+1:host=beta -F '21 pbsdsh printenv SYMQ_HOST' -o spread job.sh
            qsub -l select=1:host=beta -F 22 job.sh
            qsub -l select=1:host=beta -r n -F 23 job.sh
            qsub -l select=1:host=alpha -F '24 srun echo stepped' -o stepped slurm-job.sh
            """;

    private static final String JOB = """
            echo $1 >>"$HOME/starts"
            until [ -e "$HOME/go$1" ]; do sleep 0.1; done
            echo result >"$TMPDIR/result"
            status=$1
            shift
            "$@" && exit $status
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void installTheRelease() {
        lab.need(
                "[ -x '%s/bin/symq' ]".formatted(RELEASE),
                "needs the last release: export SYMQ_FORMAT1_HOME=$(.ci/build-release)");
        lab.write("job.sh", "#!/bin/sh\n" + JOB);
        install(RELEASE, "alpha");
        use("alpha");
    }

    @Test
    void everythingThatTheReleaseWroteIsTheSameAndItsJobsGoOn() {
        install(RELEASE, "beta");
        writeEveryFeature();
        long oldBeta = lab.daemonPid("beta", "handler");
        long oldAlpha = lab.daemonPid("alpha", "handler");
        // Beta sleeps through the migration, with an order that it has not seen.
        lab.ok("kill -STOP %d; qsub -P live -l select=1:host=beta -F 25 job.sh".formatted(oldBeta));
        lab.awaitState("25.lab", "R");
        assertThat(lab.json("symq status --json").path("head").asInt()).isGreaterThan(1000);
        lab.ok("symq backup old.zip");
        Listings before = listings();

        install(Lab.INSTALLATION.toString(), "alpha");
        // Alpha's daemon starts its successor, and these two race with that.
        lab.ok("SYMQ_HOST=login SYMQ_RESIDENT=no qstat & qstat; wait $!");
        lab.ok("kill -CONT " + oldBeta);
        Lab.await(() -> !Lab.isRunning(oldAlpha) && !Lab.isRunning(oldBeta));

        assertThat(lab.ok("cat $SYMQ_SPOOL/format")).contains("\"format\":2");
        before.assertKeptIn(listings());
        Lab.await(() -> lab.ok("symq status").matches("(?s).*\nalpha [^\n]* alive\n.*"));
        assertThat(lab.ok("symq status"))
                .containsPattern("beta .* stopped \\(old symq\\)")
                .contains("beta last ran the old symq");
        assertThat(lab.sh("../beta/bin/qstat").err()).contains("install a newer symq");

        lab.ok("touch go20 go22 go24");
        assertThat(lab.awaitExit("20.lab")).isEqualTo(20);
        assertThat(lab.awaitExit("24.lab")).isEqualTo(24);
        assertThat(lab.lines("staged")).containsExactly("result");
        assertThat(lab.lines("stepped")).containsExactly("stepped");
        Lab.await(() -> lab.lines("epilogues").containsAll(List.of("20.lab", "22.lab", "24.lab")));
        assertThat(lab.job("22.lab").path("job_state").asString()).isEqualTo("R");

        install(Lab.INSTALLATION.toString(), "beta");
        lab.on("beta", "../beta/bin/symq start --role handler");
        lab.ok("touch go21 go23 go25; qrls 12 17 18");
        for (int number : List.of(21, 22, 23, 25, 12)) {
            assertThat(lab.awaitExit(number + ".lab")).isEqualTo(number);
        }
        assertThat(lab.lines("spread")).containsExactlyInAnyOrder("alpha", "beta");
        assertThat(lab.lines("starts")).containsExactlyInAnyOrder("20", "21", "22", "23", "24", "25");
        assertThat(List.of(lab.awaitExit("17.lab"), lab.awaitExit("18.lab"))).containsOnly(0);
        assertThat(lab.lines("dialects")).containsExactlyInAnyOrder("slurm 17", "engine 18");
        assertThat(lab.ok("symq status")).doesNotContain("old symq");
        assertThat(lab.ok("symq upgrade")).contains("nothing to do");
        assertThat(lab.ok("symq verify")).startsWith("ok");

        lab.environment.put("SYMQ_SPOOL", lab.root() + "/restored");
        assertThat(lab.ok("symq restore old.zip")).contains("job 13.lab is held");
        assertThat(lab.ok("symq verify")).startsWith("ok");
        Listings restored = listings();
        assertThat(restored.jobs()).containsOnlyKeys(before.jobs().keySet());
        before.assertFinishedJobsKeptIn(restored);
    }

    @Test
    void aCommandFromAnotherInstallationReplacesTheOldDaemon() {
        lab.init("");
        lab.ok("symq start --processors 1; qsub -F 1 job.sh; qsub -F 2 job.sh");
        lab.awaitLines("starts", 1);
        long old = lab.daemonPid("alpha", "handler");
        install(Lab.INSTALLATION.toString(), "new");
        use("new");

        assertThat(lab.sh("qstat").err())
                .contains("upgrading the spool", "upgraded the spool")
                .hasLineCount(2);

        assertThat(Lab.isRunning(old)).isFalse();
        assertThat(lab.ok("symq start")).contains("already running", "1 processor(s)");
        lab.ok("touch go1 go2");
        assertThat(List.of(lab.awaitExit("1.symq"), lab.awaitExit("2.symq"))).containsExactly(1, 2);
        assertThat(lab.lines("starts")).containsExactly("1", "2");
    }

    @Test
    void theTasksOfAnOlderSlurmArrayKeepTheirIdsAndTheirSize() {
        lab.init("");
        lab.write("array.sh", """
                #!/bin/sh
                #SBATCH --ntasks=2 --array=1-2
                echo $SLURM_JOB_ID >>starts
                until [ -e go ]; do sleep 0.1; done
                srun printenv SLURM_JOB_ID >>ids
                """);
        lab.ok("symq start --processors 2; qsub array.sh");
        lab.awaitLines("starts", 1);
        install(Lab.INSTALLATION.toString(), "alpha");

        lab.ok("symq start; touch go");
        lab.awaitEmptyQueue();

        assertThat(lab.lines("ids")).containsExactly("1_1", "1_1", "1_2", "1_2");
    }

    @Test
    void anInteractiveJobOfAnotherInstallationIsNotHungUpUnasked() {
        lab.init("");
        lab.ok("""
                symq start --processors 1
                { echo 'echo began >~/began'; until [ -e leave ]; do sleep 0.05; done; echo 'exit 5'; } |
                  script -qec 'qsub -I' /dev/null >/dev/null 2>&1 &
                """);
        lab.awaitLines("began", 1);
        String oldWait = lab.ok("command -v qwait");
        install(Lab.INSTALLATION.toString(), "new");
        use("new");

        assertThat(lab.sh("qstat").err()).contains("would hang up interactive job 1", "symq upgrade --yes");

        assertThat(lab.sh("touch leave; " + oldWait + " 1").status()).isEqualTo(5);
        assertThat(lab.sh("qstat").err()).contains("upgraded the spool");
    }

    @Test
    void aSharedSpoolWaitsForItsOwner() {
        lab.need("[ $(id -u) = 0 ] && command -v useradd setpriv", "needs root, to make accounts");
        String service = "symqtest" + ProcessHandle.current().pid() + "ms";
        String ann = "symqtest" + ProcessHandle.current().pid() + "ma";
        for (String user : List.of(service, ann)) {
            lab.ok("useradd -l -m -s /bin/sh -d %s/%s %2$s".formatted(lab.root(), user));
            lab.finallyRun("userdel -f " + user);
        }
        lab.write("site.toml", "login_shell = false\nfield = [{ host = 'alpha', processors = 1 }]\n");
        lab.ok("cp job.sh ~%s; symq init --shared --owner %s --config site.toml; symq start".formatted(ann, service));
        assertThat(as(ann, "qsub -F 1 job.sh && qsub -F 2 job.sh").status()).isZero();
        lab.awaitLines("../" + ann + "/starts", 1);
        install(Lab.INSTALLATION.toString(), "new");
        use("new");

        for (Lab.Result early : List.of(
                as(ann, "qsub job.sh"),
                lab.sh("symq start"),
                lab.sh("chmod 750 \"$SYMQ_SPOOL\"; qstat; status=$?; chmod 755 \"$SYMQ_SPOOL\"; exit $status"))) {
            assertThat(early.status()).isNotZero();
            assertThat(early.err()).contains("has format 1", "run symq upgrade");
        }
        assertThat(as(ann, "symq upgrade").err()).contains("only %s and root".formatted(service));
        assertThat(lab.ok("symq upgrade")).contains("to format 2", "alpha last ran the old symq");
        lab.ok("symq start");

        assertThat(as(ann, "touch go1 go2 go3; qsub -F 3 job.sh").out()).isEqualTo("3.symq\n");
        assertThat(Stream.of(1, 2, 3).map(number -> lab.awaitExit(number + ".symq")))
                .containsExactly(1, 2, 3);
        assertThat(lab.ok("find \"$SYMQ_SPOOL\" -printf '%u\\n' | sort -u")).isEqualTo(service);
        assertThat(lab.ok("stat -c %a \"$SYMQ_SPOOL\"/{payloads,aside}")).isEqualTo("700\n700");
        assertThat(as(ann, "symq verify").out()).startsWith("ok");
    }

    private void writeEveryFeature() {
        lab.write("site.toml", SITE.replace("HOME", lab.home().toString()));
        lab.write("epilogue", "#!/bin/sh\necho $1 >>" + lab.home() + "/epilogues\n");
        lab.write("ranks.run", "true | 9\n2:true +1\n");
        lab.write("application.xml", """
                <application name="demo">
                  <component name="read" work="1s" command="true"/>
                  <component name="filter" run="ps" paradigm="C+OpenMP" processors="2" work="4s" command="true"/>
                  <connect from="read" to="filter" data="1mb"/>
                </application>
                """);
        lab.write(
                "slurm.sh", "#!/bin/sh\n#SBATCH --time=10 --ntasks=2\necho slurm $SLURM_JOB_ID >>\"$HOME/dialects\"\n");
        lab.write("engine.sh", "#!/bin/sh\n#$ -cwd -l h_rt=600\necho engine $JOB_ID >>\"$HOME/dialects\"\n");
        lab.write("slurm-job.sh", "#!/bin/sh\n#SBATCH --job-name=steps\n" + JOB);
        lab.ok("chmod +x epilogue; symq init --config site.toml");
        lab.ok("symq start & SYMQ_HOST=beta ../beta/bin/symq start --role handler; wait $!");
        lab.ok("qsub() { command qsub -P ocean \"$@\"; }\n" + FINISHED_JOBS + WAITING_JOBS);
        lab.ok("qsub() { command qsub -P live \"$@\"; }\n" + RUNNING_JOBS);
        lab.awaitLines("starts", 5);
    }

    /** Replaces an installation whole, as a package does. The checkout may be in a private home. */
    private void install(String installation, String name) {
        lab.ok("cd ..; cp -a '%s' next; chmod -R a+rX next; [ ! -e %s ] || mv %2$s %2$s.old; mv next %2$s"
                .formatted(installation, name));
    }

    private void use(String name) {
        lab.environment.compute(
                "PATH", (_, path) -> lab.root() + "/" + name + "/bin" + path.substring(path.indexOf(':')));
    }

    private Lab.Result as(String user, String script) {
        return lab.sh("cd ~%s && HOME=$PWD setpriv --reuid %1$s --regid %1$s --init-groups bash -c '%s'"
                .formatted(user, script));
    }

    private Listings listings() {
        return new Listings(
                lab.json("qstat -xft -F json").required("Jobs").properties().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
                lab.json("qacct --jobs --json"),
                // The running jobs go on spending theirs.
                lab.ok("qacct --budgets --csv | grep -v live"),
                lab.ok("pbs_rstat -f; symq config; qacct --pbs-log; tracejob 2 | grep -v '^$'")
                        .lines()
                        .toList());
    }

    /** What users can see. A later symq may show more. */
    private record Listings(Map<String, JsonNode> jobs, JsonNode accounting, String budgets, List<String> text) {
        void assertKeptIn(Listings after) {
            var changes = new ArrayList<String>();
            jobs.forEach(
                    (id, job) -> compare(id, job, after.jobs.get(id), isFinished(job) ? CHANGED : MOVING, changes));
            compare("qacct", accounting, after.accounting, Set.of(), changes);
            assertThat(after.budgets).isEqualTo(budgets).contains("ocean");
            assertThat(changes).isEmpty();
            assertThat(after.jobs.keySet()).hasSameSizeAs(jobs.keySet());
            assertThat(after.text).containsAll(text);
        }

        void assertFinishedJobsKeptIn(Listings after) {
            var changes = new ArrayList<String>();
            jobs.forEach((id, job) -> {
                if (isFinished(job)) {
                    compare(id, job, after.jobs.get(id), CHANGED, changes);
                }
            });
            assertThat(changes).isEmpty();
        }

        private static boolean isFinished(JsonNode job) {
            return Set.of("F", "X").contains(job.path("job_state").asString());
        }

        private static void compare(
                String where, JsonNode before, JsonNode after, Set<String> ignored, List<String> changes) {
            if (after != null && before.isObject()) {
                before.properties().stream()
                        .filter(field -> !ignored.contains(field.getKey()))
                        .forEach(field -> compare(
                                where + "." + field.getKey(),
                                field.getValue(),
                                after.get(field.getKey()),
                                ignored,
                                changes));
            } else if (after != null && before.isArray() && before.size() == after.size()) {
                IntStream.range(0, before.size())
                        .forEach(at -> compare(where + "." + at, before.get(at), after.get(at), ignored, changes));
            } else if (!before.equals(after)) {
                changes.add("%s was %s, and is %s".formatted(where, before, after));
            }
        }
    }
}
