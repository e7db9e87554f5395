package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Dependency;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.TaskHosts;
import symq.model.job.Tasks;
import symq.model.outcome.Ending;
import symq.model.outcome.Outcome;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.payload.ProcessLimits;
import symq.model.request.Request;
import symq.model.resource.Resources;

/** {@code qsub --again}, as far as the spool, which finds the old payload. */
class AgainTest extends SlurmFixture {
    private static final long GB = 1L << 30;
    private static final String APPLICATION = """
            <application name="demo">
              <component name="read" work="20s" command="/bin/solve"/>
              <component name="filter" work="40s" command="/bin/solve"/>
              <connect from="read" to="filter" data="1mb"/>
            </application>
            """;

    /** In place of the cluster's own, by method. */
    private final Map<String, Function<Object[], Object>> answers = new HashMap<>();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '#PBS -l mem=1gb'                         | 8
            '#PBS -l select=1:ncpus=2:mem=1gb'        | 8
            '#PBS -l select=2:ncpus=2:mem=1gb'        | 4
            '#PBS -l select=1:mem=3gb+1:mem=1gb'      | 6
            '#PBS -l nodes=1:ppn=2,pmem=1gb,pvmem=1gb' | 8
            '#SBATCH --mem=1G'                        | 8
            '#SBATCH -c 2 --mem-per-cpu=1G'           | 8
            '#SBATCH --gpus=1 --mem-per-gpu=1G'       | 8
            '#$ -l h_vmem=1G,s_vmem=1G'               | 8
            """)
    void moreMemoryIsMoreHoweverTheJobFirstAsked(String directive, long firstChunk) {
        assertThat(submit("#!/bin/sh\n" + directive + "\nwork\n").status()).isZero();
        Job old = live("1");
        runToEnd("1", 1);
        caller.create("job.sh", "changed");

        assertThat(again("1 -l mem=8gb")).isEqualTo(new Result(0, "2.lab\n", ""));

        Resources asked = live("2").spec().resources();
        assertThat(asked.memoryBytes()).isEqualTo(8 * GB);
        assertThat(asked.chunks().getFirst().memoryBytes()).isEqualTo(firstChunk * GB);
        assertThat(asked.size().processMemoryBytes()).isZero();
        assertThat(asked.processors()).isEqualTo(old.spec().resources().processors());
        assertThat(live("2").spec().dialect()).isEqualTo(old.spec().dialect());
        assertThat(scriptToRun()).contains("work");
        assertThat(cluster.lastPayload.variables()).doesNotContainKey("SLURM_MEM_PER_GPU");
        assertThat(Stream.ofNullable(cluster.lastPayload.limits()).flatMap(limits -> limits.asked().stream()))
                .isEmpty();
    }

    @Test
    void optionsGoOnTopAndAllElseStays() {
        submit(
                "work\n",
                "-N",
                "fit",
                "-v",
                "A=1,B=2",
                "-F",
                "x y",
                "-l",
                "ncpus=2,walltime=600,file=1mb",
                "-p",
                "5",
                "-W",
                "stagein=in@/data/in",
                "-h");
        Payload old = cluster.lastPayload;
        type("qdel 1");

        assertThat(again("1 -v B=3,C=4 -N refit -l walltime=900,pcput=5 -d /work/proj")
                        .err())
                .isEmpty();

        assertShows("job_state=Q; Job_Name=refit; ncpus=2; walltime=00:15:00; Priority=5");
        assertThat(attributes().get("Output_Path")).endsWith("/refit.o2");
        Payload made = cluster.lastPayload;
        assertThat(made.variables())
                .containsEntry("A", "1")
                .containsEntry("B", "3")
                .containsEntry("C", "4");
        assertThat(made.program()).isEqualTo(old.program());
        assertThat(made.staging()).isEqualTo(old.staging());
        assertThat(made.directory()).isEqualTo("/work/proj");
        assertThat(made.limits().asked()).extracting(ProcessLimits.Limit::name).containsExactly("fsize", "cpu");

        type("qdel 2");
        again("2 -h -F z -o /work/proj/log");
        assertShows("job_state=H; Job_Name=refit");
        assertThat(attributes().get("Output_Path")).endsWith("/work/proj/log");
        assertThat(((Payload.Script) cluster.lastPayload.program()).arguments()).containsExactly("z");
    }

    @Test
    void ofAnArrayOnlyTheTasksThatDidNotSucceedRunAgain() {
        sbatch("--array=1-9%3");
        runToEnd("1[1]", 0);
        runToEnd("1[2]", 1);
        runToEnd("1[4]", 0);
        runToEnd("1[5]", 2);
        start("1[6]");
        type("qdel 1[3]");

        assertThat(again("1").err()).contains("1[].lab has not finished", "--again '1[1-9]'");
        assertThat(again("1[6]").err()).contains("1[6].lab has not finished");
        assertThat(again("1[1]").err()).contains("1[1].lab succeeded");
        assertThat(again("1[6-9]").err()).contains("none of 1[6-9].lab has failed");
        assertThat(tasksOf(again("1_5"))).isEqualTo("5");
        assertThat(tasksOf(again("1[1-9]"))).isEqualTo("2-3,5");

        cluster.apply(new Event.Finished(live("1[6]").id(), new Outcome(new Ending.Exited(0), Usage.NONE, List.of())));
        type("qdel 1[]");
        Result whole = again("1");
        assertThat(tasksOf(whole)).isEqualTo("2-3,5,7-9");
        String id = whole.out().strip().replace("[].lab", "");
        assertThat((ArraySpec) live(id + "[]").kind())
                .extracting(ArraySpec::most, ArraySpec::numbered)
                .containsExactly(3, true);
        assertThat(cluster.lastPayload.variables()).containsEntry("SLURM_ARRAY_TASK_COUNT", "9");

        runToEnd(id + "[7]", 0);
        type("qdel " + id + "[]");
        assertThat(tasksOf(again(id))).isEqualTo("2-3,5,8-9");
    }

    @Test
    void failuresTooScatteredForOneArrayMakeSeveral() {
        type("qsub -J 0-999999 -- true");
        Job array = live("1[]");
        type("qdel 1[]");
        var random = new Random(1);
        int[] failed = IntStream.range(0, 1_000_000)
                .filter(_ -> random.nextInt(40) == 0)
                .toArray();
        var ok = new Outcome(new Ending.Exited(0), Usage.NONE, List.of());
        Job ended = cluster.finished(array.id())
                .orElseThrow()
                .with(job -> job.progress = new Tasks(
                        Indices.NONE,
                        1_000_000,
                        0,
                        1_000_000 - failed.length,
                        failed.length,
                        0,
                        0,
                        List.of(),
                        Indices.NONE,
                        Indices.NONE,
                        TaskHosts.NONE));
        Job task = array.task(0).finished(ok, FakeCluster.NOW);
        answers.put("finished", _ -> Optional.of(ended));
        answers.put("searchFinished", arguments -> {
            @SuppressWarnings("unchecked")
            var action = (Consumer<Job>) arguments[1];
            IntStream.range(0, 1_000_000)
                    .filter(index -> Arrays.binarySearch(failed, index) < 0)
                    .forEach(index ->
                            action.accept(task.with(job -> job.id = array.id().task(index))));
            return null;
        });

        List<String> ids = again("1").out().lines().toList();

        assertThat(ids).hasSizeGreaterThan(1);
        assertThat(ids.stream()
                        .flatMapToInt(id -> live(id.replace(".lab", "")).indices().stream())
                        .toArray())
                .isEqualTo(failed);
    }

    @Test
    void itWaitsOnlyForWhatIsStillToCome() {
        type("qsub -- first");
        type("qsub -- second");
        type("qsub -W depend=afterok:1:2 -a 202703020906 -- third");
        runToEnd("1", 0);
        type("qdel 3");

        again("3");
        assertThat(live("4").spec().depend().on()).extracting(Dependency::job).containsExactly(JobId.of(2));
        assertThat(live("4").demand().notBefore()).isNotNull();

        cluster.now = cluster.now.plusSeconds(3600);
        runToEnd("2", 1);
        assertThat(again("4").err()).contains("2.lab", "-W depend=afterok:ID, or none with -W depend=");
        assertThat(again("2").out()).isEqualTo("5.lab\n");
        again("4 -W depend=afterok:5");
        assertThat(live("6").waits().open()).extracting(Dependency::job).containsExactly(JobId.of(5));
        again("4 -W depend=");
        assertShows("job_state=Q");
        assertThat(live("7").demand().notBefore()).isNull();
    }

    @Test
    void aReservationThatIsOverIsLeftAndAQueuesOwnWalltimeStaysBehind() {
        assertThat(type("pbs_rsub -R 202703021000 -D 600 -l ncpus=1").out()).startsWith("R1");
        type("qsub -q R1 -l walltime=60 -- work");
        type("qdel 1");
        again("1");
        assertShows("queue=R1");
        type("pbs_rdel R1");
        again("2");
        assertShows("queue=workq");

        type("qsub -q short -- work");
        runToEnd("4", 1);
        again("4 -q workq");
        assertThat(live("5").spec().resources().walltime()).isNull();
    }

    @Test
    void runFilesAndApplicationsRunAsAWhole() {
        caller.create("/bin/solve", "x");
        caller.executables.add("/bin/solve");
        assertThat(submitFile("two.run", "2:/bin/solve\n").err()).isEmpty();
        Payload.Program processes = cluster.lastPayload.program();
        type("qdel 1");
        assertThat(again("1 -l ncpus=4").err()).contains("a run file says what its processes need");
        assertThat(again("1 -l mem=2gb").out()).isEqualTo("2.lab\n");
        assertThat(cluster.lastPayload.program()).isEqualTo(processes);
        assertThat(live("2").spec().resources().ranks()).isNotNull();

        assertThat(submitFile("app.xml", APPLICATION).err()).isEmpty();
        JobKind application = live("3[]").kind();
        runToEnd("3[0]", 1);
        assertThat(again("3[0]").err()).contains("runs only as a whole; use --again 3");
        assertThat(again("3 -l mem=2gb").err()).contains("give pmem");
        assertThat(again("3 -l pmem=2gb").out()).isEqualTo("4[].lab\n");
        assertThat(live("4[]").kind()).isEqualTo(application);
        assertThat(live("4[0]").spec().resources().memoryBytes()).isEqualTo(2 * GB);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1                      | 1.lab succeeded, so its script was not kept
            3                      | 3.lab has not finished
            4                      | 4.lab is a recurring job
            5                      | 5.lab is interactive
            6                      | 6.lab belongs to bob, and only its owner
            99                     | Unknown Job Id 99.lab
            x                      | illegally formed job identifier
            2 job.sh               | takes one id, and no script
            2 --again 2            | takes one id
            2 -J 1-3               | name the tasks in the id
            2 -I                   | -I cannot go with --again
            2 -tc 2                | -tc is for arrays
            2 -W stagein=a@/b      | keeps the job's transfers
            2 -l mem=3gb           | whose 2 chunks had 4gb together
            2 -l mem=1tb           | memory
            2 -l mem=much          | mem=much
            2 -q short -l walltime=9:00:00 | short
            2 -d /nowhere          | /nowhere does not exist
            """)
    void whatCannotBeIsRefused(String words, String message) {
        type("qsub -- ok");
        runToEnd("1", 0);
        type("qsub -l select=2:mem=2gb -- fails");
        type("qsub -- waits");
        run("qsub", "--cron", "0 * * * *", "--", "recurs");
        Job plain = live("3");
        cluster.apply(
                new Event.Submitted(
                        JobId.of(5),
                        FakeCaller.ANN,
                        plain.spec().withKind(JobKind.INTERACTIVE),
                        plain.payload(),
                        false),
                new Event.Submitted(JobId.of(6), new User(1001, "bob"), plain.spec(), plain.payload(), false));
        type("qdel 2 4 5 6");

        Result result = again(words);

        assertThat(result.err()).contains(message);
        assertThat(result.status()).isNotZero();
        assertThat(cluster.state().nextJobNumber()).isEqualTo(7);
    }

    @Test
    void aJobThatIsTooOldIsRefusedAndOtherWaysOfAskingPointHere() {
        sbatch("");
        runToEnd("1", 1);
        assertThat(type("scontrol requeue 1").err()).contains("Job has already finished for job 1", "qsub --again 1 ");
        assertThat(submit("#PBS --again 1\n").err()).contains("--again is only for the command line");

        cluster.now = cluster.now.plus(Duration.ofDays(7));

        assertThat(again("1").err()).contains("no longer kept, as keep_failed is 168:00:00");
    }

    private String tasksOf(Result result) {
        assertThat(result.err()).isEmpty();
        return live(result.out().strip().replace(".lab", "")).indices().toString();
    }

    /** Each test submits again what it has submitted last, or does not look at the payload. */
    @Test
    void qwaitPassesOverAFailureOnceAllOfItHasRunAgain() {
        submit("work\n", "-J", "1-2");
        runToEnd("1[1]", 1);
        runToEnd("1[2]", 1);

        assertThat(again("1_1").status()).isZero();
        runToEnd("2[1]", 0);
        assertThat(type("qwait").status()).isEqualTo(1);

        assertThat(again("1_2").status()).isZero();
        runToEnd("3[2]", 0);
        assertThat(type("qwait").status()).isZero();
    }

    private Result again(String words) {
        var spool = (Cluster) Proxy.newProxyInstance(
                Cluster.class.getClassLoader(), new Class<?>[] {Cluster.class}, (_, method, arguments) -> {
                    if (arguments != null && arguments[0] instanceof Request.SubmitAgain again) {
                        return cluster.submit(
                                again.spec(), again.held(), again.changes().applyTo(cluster.lastPayload));
                    }
                    Function<Object[], Object> answer = answers.get(method.getName());
                    return answer == null ? method.invoke(cluster, arguments) : answer.apply(arguments);
                });
        return caller.run(spool, ("qsub --again " + words).split(" ", -1));
    }
}
