package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Ending;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Setback;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/** The day is 2027-03-02, and it is 09:05 until a test lets time pass. */
class SacctTest extends CommandFixture {
    private static final User BOB = new User(61_001, "bob");

    @Test
    void theUsualColumnsHaveTheJobItsScriptAndItsSteps() {
        sbatch("-J a-rather-long-name -c 2 -A proj");
        AttemptId attempt = cluster.start(1, "n1");
        cluster.steps.put(attempt, List.of(step(0, new Ending.Exited(0)), step(1, new Ending.Signalled(9))));
        cluster.finish(1, 200, "");

        assertThat(type("sacct").out()).isEqualTo("""
                JobID           JobName  Partition    Account  AllocCPUS      State ExitCode\s
                ------------ ---------- ---------- ---------- ---------- ---------- --------\s
                1            a-rather-+      workq       proj          2     FAILED    200:0\s
                1.batch           batch                  proj          2     FAILED    200:0\s
                1.0               train                  proj          2  COMPLETED      0:0\s
                1.1               train                  proj          2  CANCELLED      0:9\s
                """);
        assertThat(rows("-j 1.0,1.batch -o jobid")).containsExactly("1.batch", "1.0");
        assertThat(rows("-X -j 1.0 -o jobid,derivedexitcode,totalcpu")).containsExactly("1|0:9|00:00:00");
    }

    @Test
    void useIsOnStepsAndTheirCpuTimesAddUpToTheJobs() {
        sbatch("--mem=3000 --gres=gpu:1");
        cluster.steps.put(cluster.start(1, "n1"), List.of(step(0, new Ending.Exited(0))));
        assertThat(rows("-o jobid,maxrss,totalcpu"))
                .containsExactly("1||00:20.500", "1.batch||00:00:00", "1.0|1500K|00:20.500");
        cluster.finish(1, 0, "");

        assertThat(rows("-o jobid,reqmem,maxrss,maxrsstask,averss,avecpu,mincpu,totalcpu"))
                .containsExactly(
                        "1|3000M||||||00:02:30",
                        "1.batch||3M|0|3M|00:02:09|00:02:09|02:09.500",
                        "1.0||1500K|1|1M|00:00:10||00:20.500");
        assertThat(rows("-j 1 --units=G -o reqmem,reqtres").getFirst())
                .isEqualTo("2.93G|billing=1,cpu=1,gres/gpu=1,mem=2.93G,node=1");
        assertThat(rows("-j 1.0 --noconvert -o maxrss")).containsExactly("1536000");
        assertThat(rows("-j 1.0 --units=m -o maxrss")).containsExactly("1.46M");
    }

    @ParameterizedTest
    @CsvSource({
        "0, COMPLETED|0:0, COMPLETED|0:0",
        "265, FAILED|0:9, CANCELLED|0:9",
        "-29, TIMEOUT|0:0, CANCELLED|0:15",
        "-27, OUT_OF_MEMORY|0:125, OUT_OF_MEMORY|0:125"
    })
    void eachEndingHasItsStateAndCode(int status, String job, String script) {
        sbatch("-t 5");
        cluster.start(1, "n1");
        cluster.finish(1, status, "");

        assertThat(rows("-o state,exitcode")).containsExactly(job, script);
    }

    @Test
    void aCancelledJobSaysByWhomAndItsScriptHasTheSignal() {
        sbatch("-t 5");
        sbatch("-t 5");
        AttemptId attempt = cluster.start(1, "n1");
        type("qdel 1 2");
        assertThat(rows("-X -j 1 -o state")).containsExactly("RUNNING");
        var outcome = new Outcome(new Ending.Signalled(15), Usage.NONE, List.of(new Cause.Deleted("ann")));
        cluster.apply(killed(attempt), new Event.Finished(JobId.of(1), outcome));

        assertThat(rows("-o jobid,state,exitcode,start,nodelist"))
                .containsExactly(
                        "1|CANCELLED by 1000|0:0|2027-03-02T09:05:00|n1",
                        "1.batch|CANCELLED|0:15|2027-03-02T09:05:00|n1",
                        "2|CANCELLED by 1000|0:0|None|None assigned");
    }

    @Test
    void waitingTasksFoldAndCancelledOnesKeepARow() {
        sbatch("-a 0-9%2");
        JobId array = JobId.of(1).array();
        start(array.task(0));
        cluster.apply(new Event.Finished(array.task(0), new Outcome(new Ending.Exited(0), Usage.NONE, List.of())));
        start(array.task(1));
        cluster.apply(new Event.TasksDropped(array, Indices.of(4), "ann"));
        cluster.apply(new Event.TasksDropped(array, Indices.parse("0-5"), "root"));

        List<String> all = List.of(
                "1_0|2|COMPLETED",
                "1_1|3|RUNNING",
                "1_4|6|CANCELLED by 1000",
                "1_[2-3,5%2]|7|CANCELLED by 0",
                "1_[6-9%2]|1|PENDING");
        assertThat(rows("-X -o jobid,jobidraw,state")).isEqualTo(all);
        assertThat(rows("-X -o jobid,jobidraw,state -j 1")).isEqualTo(all);
        assertThat(rows("-o jobid,state -j 2,1_3,1_9,1_77"))
                .containsExactly("1_0|COMPLETED", "1_0.batch|COMPLETED", "1_3|CANCELLED by 0", "1_9|PENDING");
        assertThat(rows("-X -o jobid -j 1_[1,7-8],1_6,1_7")).containsExactly("1_1", "1_[7-8%2]", "1_6");
        assertThat(rows("-X --array -s PD -o jobid,jobidraw")).containsExactly("1_6|8", "1_7|9", "1_8|10", "1_9|1");
    }

    @Test
    void aMillionWaitingTasksAreOneRow() {
        sbatch("-a 0-1000000");

        assertThat(rows("-o jobid")).containsExactly("1_[0-1000000]");
        assertThat(type("sacct --array").err()).contains("--array lists 1000000 waiting tasks of a job at most");
    }

    @Test
    void aRequeuedJobShowsItsLastRunOrAllOfThem() {
        sbatch("-t 5");
        AttemptId first = cluster.start(1, "n1");
        pass(10);
        cluster.apply(killed(first), new Event.Requeued(first, new Setback(new Cause.Rerun("ann"), false)));
        pass(5);
        AttemptId second = cluster.start(1, "n2");
        pass(3);
        cluster.apply(new Event.Requeued(second, new Setback(new Cause.HostDown("n2"), true)));
        caller.environment.put("SLURM_TIME_FORMAT", "%M:%S");

        assertThat(rows("-o jobid,state,submit,restarts")).containsExactly("1|PENDING|05:18|2");
        assertThat(rows("-D -o jobid,state,submit,elapsedraw,nodelist"))
                .containsExactly(
                        "1|REQUEUED|05:00|10|n1",
                        "1.batch|CANCELLED|05:00|10|n1",
                        "1|NODE_FAIL|05:10|3|n2",
                        "1.batch|CANCELLED|05:15|3|n2",
                        "1|PENDING|05:18|0|None assigned");
        assertThat(rows("-X -j 1 -s RQ -o state,restarts")).containsExactly("REQUEUED|0");
    }

    @Test
    void timeHeldIsNotAWaitAndTimeSuspendedIsNotElapsed() {
        sbatch("-H");
        assertThat(rows("-o jobid")).isEmpty();
        assertThat(rows("-j 1 -o eligible,reason,timelimit")).containsExactly("Unknown|JobHeldUser|Partition_Limit");
        pass(60);
        type("qrls 1");
        pass(7);
        AttemptId attempt = cluster.start(1, "n1");
        pass(20);
        cluster.apply(new Event.SuspensionChanged(attempt, true, "ann"));
        pass(100);
        assertThat(rows("-X -o state,elapsed")).containsExactly("SUSPENDED|00:00:20");
        cluster.apply(new Event.SuspensionChanged(attempt, false, "ann"));
        pass(1);

        assertThat(rows("-X -o elapsed")).containsExactly("00:00:21");
        assertThat(rows("-X -o eligible,reserved,suspended")).containsExactly("2027-03-02T09:06:00|00:00:07|00:01:40");
    }

    /** Job 1 ran yesterday from 09:05 to 09:15 and failed; 2 has run since 09:15 today; 3 waits. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -X                              | 2 3
            -j 1                            | 1
            -j 1 -S today                   |
            -S 03/02                        | 1 2 3
            -S 0302 -E 0302-09:10           | 1
            -S now-2days -E 2027-03-02T9:04 |
            -S 12/31                        | 1 2 3
            -s R                            | 2
            -s pending                      | 3
            -s F                            |
            -s F -S 2027-03-02              |
            -s F -S 2027-03-02 -E now       | 1
            -s R -S 03.02.27-9:10AM         | 1
            -s F -j 1,2,3                   | 1
            -j 1,2,3 --name ONE,three       | 1 3
            -j 1,2,3 -A ann                 | 2 3
            -j 1,2,3 -r short               | 1
            -j 1,2,3 -q normal              | 1 2
            -j 1,2,3 -W key                 | 3
            -j 1,2,3 -N n[2-5]              | 2
            -j 1,2,3 -i 1                   | 1 2
            -j 1,2,3 -I 2-1k                | 2
            -j 1,2,3 -k 30                  | 1
            -j 1,2,3 -k 1 -K 1:00:00        | 1 3
            -j 1,2,3 -M other               |
            -j 1,2,99 -M all                | 1 2
            """)
    void optionsChooseJobsAndTheirDefaultsThePeriod(String options, String ids) {
        sbatch("-J one -A proj -p short -t 30");
        cluster.start(1, "n1");
        pass(600);
        cluster.finish(1, 1, "");
        pass(86_400);
        sbatch("-J two -c 2");
        cluster.start(2, "n2");
        sbatch("-J three -t 60 --wckey=key --qos=low");
        pass(60);

        assertThat(String.join(" ", rows("-X -o jobid " + options))).isEqualTo(ids == null ? "" : ids);
    }

    @Test
    void truncatingShowsAJobAsItWasInThePeriod() {
        sbatch("-t 30");
        cluster.start(1, "n1");
        pass(600);
        cluster.finish(1, 0, "");

        assertThat(rows("-T -S 09:06 -E 09:08 -o start,end,elapsedraw,state"))
                .containsOnly("2027-03-02T09:06:00|2027-03-02T09:08:00|120|RUNNING")
                .hasSize(2);
    }

    @Test
    void anotherUsersJobShowsWhenAskedForButItsScriptNever() {
        sbatch("--export=SECRET=1");
        Job mine = cluster.job(1);
        cluster.apply(new Event.Submitted(JobId.of(2), BOB, mine.spec(), mine.payload(), false));

        assertThat(rows("-o jobid")).containsExactly("1");
        assertThat(rows("-a -o user")).containsExactly("ann", "bob");
        assertThat(rows("-u bob -o uid")).containsExactly("61001");
        assertThat(rows("-j 2 -o jobid,submitline")).containsExactly("2|");
        assertThat(type("sacct -B -j 1").out())
                .startsWith("Batch Script for 1\n---")
                .contains("echo hi");
        assertThat(type("sacct --env-vars -j 1").out()).contains("SECRET=1\n");
        assertThat(type("sacct -B -j 2").out()).endsWith("-\nNONE\n\n");
        assertThat(type("sacct --env-vars -j 2").out()).endsWith("-\nNONE\n\n");
    }

    @Test
    void formatsSetWidthsAndEveryListedFieldCanBeAskedFor() {
        submit("true", "-N", "pbs-job", "-l", "walltime=90");
        cluster.start(1, "n1");
        cluster.finish(1, 0, "");
        String everyField = type("sacct --helpformat").out().replaceAll("\\s+", ",");

        assertThat(type("sacct -X -o jobn%-4,elapsed%3,submit%5,timelimitraw%2").out())
                .isEqualTo("JobN Ela Submi Ti \n---- --- ----- -- \npbs+ 00:00:00 2027-  2 \n");
        assertThat(type("sacct -X -p --delimiter=; -o user -b").out())
                .isEqualTo("User;JobID;State;ExitCode;\nann;1;COMPLETED;0:0;\n");
        assertThat(type("sacct -P -o " + everyField)).isEqualTo(type("sacct -P -o all"));
        assertThat(rows("-o ALL")).hasSize(2).allMatch(row -> row.split("\\|", -1).length == 109);
        caller.environment.put("SACCT_FORMAT", "cluster");
        assertThat(rows("-X")).containsExactly("lab");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -o foo               | sacct: error: Invalid field requested: "foo"
            -o state%99999999999 | sacct: error: a field may be 10000 characters wide at most
            -o reqgres           | sacct: fatal: ReqGRES has been removed, please use ReqTRES
            -j abc               | sacct: fatal: Bad job/step specified: abc
            -j 1.abc             | sacct: fatal: Bad step specified: 1
            -j 7_                | sacct: fatal: Bad job array element specified: 7
            -s all               | sacct: fatal: unrecognized job state value 'all'
            -s CG                | sacct: fatal: job state CG is not supported / accounted
            -S 2027-02-30        | Invalid time specification (pos=0): 2027-02-30
            -S 23:00             | sacct: error: Start time (2027-03-02T23:00:00) requested is after end time
            -u no-such-user      | sacct: error: Invalid user id: no-such-user
            -i x                 | sacct: error: Invalid numeric value "x" for requested node range.
            -k x                 | sacct: fatal: Invalid time limit specification
            --units=x            | sacct: error: Invalid unit type 'x'. Possible options are 'KMGTP'
            -B                   | sacct: fatal: When requesting job scripts you must also request specific jobs
            12                   | sacct: error: Unknown arguments:
            """)
    void badInputIsRefusedInSlurmsWords(String options, String opening) {
        Result result = type("sacct " + options);

        assertThat(result.err()).startsWith(opening);
        assertThat(result).extracting(Result::status, Result::out).containsExactly(1, "");
    }

    @Test
    void anyValueGivesAnAnswerOrAnErrorAndNoControlCharacters() {
        sbatch("-a 1-3");
        var random = new Random(1);
        List<String> options = List.of("-S", "-E", "-j", "-o", "-s", "-i", "-k", "-N", "--units", "-u");
        List<String> pieces = List.of(
                "now",
                "uts",
                "week",
                "1",
                "12",
                "0",
                "999999999",
                "-",
                "+",
                ":",
                ".",
                "/",
                "_",
                "[",
                "]",
                "%",
                ",",
                "T",
                "pm",
                "all",
                "\u001b",
                " ",
                "2027");
        for (int round = 0; round < 3000; round++) {
            var value = new StringBuilder();
            random.ints(random.nextInt(6), 0, pieces.size()).forEach(at -> value.append(pieces.get(at)));
            Result result = run("sacct", options.get(random.nextInt(options.size())), value.toString());

            assertThat(result.status()).as("%s", value).isEqualTo(result.err().isEmpty() ? 0 : 1);
            assertThat(result.out() + result.err()).doesNotContain("\u001b");
        }
    }

    @Test
    void sstatShowsTheFirstRunningStepOrThoseNamed() {
        sbatch("-t 5");
        sbatch("-t 5");
        AttemptId attempt = cluster.start(1, "n1");
        cluster.steps.put(attempt, List.of(step(0, new Ending.Exited(0)), step(1, null), step(2, null)));
        var usage = new Usage(Duration.ofSeconds(99), Duration.ofSeconds(70), 5 << 20, 9 << 20);
        cluster.setReport("n1", new Report.Item(attempt, new Report.Running(42, usage)));

        assertThat(type("sstat -nP -o jobid,maxrss,avecpu -j 1").out()).isEqualTo("1.1|1500K|00:00:10\n");
        assertThat(type("sstat -nP -o jobid,maxrss,avecpu 1.batch").out()).isEqualTo("1.batch|5M|00:00:08\n");
        assertThat(type("sstat -anP -o jobid -j 1").out()).isEqualTo("1.batch\n1.1\n1.2\n");
        Result absent = type("sstat -n -j 1.0,2,3");
        assertThat(absent.status()).isZero();
        assertThat(absent.out()).isEmpty();
        assertThat(absent.err())
                .containsSubsequence(
                        "StepId=1.0 not found running.", "No steps running for job 2", "couldn't get steps for job 3");
    }

    @Test
    void sacctmgrListsTheSiteAndChangesNothing() {
        assertThat(type("sacctmgr show user").out()).isEqualTo("""
                      User   Def Acct     Admin\s
                ---------- ---------- ---------\s
                       ann        ann Administ+\s
                """);
        assertThat(type("sacctmgr -nP show users withassoc format=account,cluster,partition,qos where user=ann")
                        .out())
                .isEqualTo("ann|lab||normal,short\n");
        assertThat(type("sacctmgr -nP list assoc tree format=account,user").out())
                .isEqualTo("root|\n ann|\n  ann|ann\n");
        assertThat(type("sacctmgr -nP show qos format=name,prio").out()).isEqualTo("normal|0\nshort|0\n");
        assertThat(type("sacctmgr -nP show cluster lab format=cluster,nodenames")
                        .out())
                .isEqualTo("lab|n[1-2]\n");
        assertThat(type("sacctmgr -n show user no-such-user")).isEqualTo(SILENT);

        Result change = type("sacctmgr -i add account proj");
        assertThat(change.status()).isEqualTo(1);
        assertThat(change.err()).contains("site file");
        assertThat(cluster.requests).isEmpty();
    }

    @Test
    void askedWhichAccountsAUserMayNameBothCommandsListNone() {
        assertThat(type("sacctmgr -n -s list user ann format=account%256")).isEqualTo(SILENT);
        assertThat(type("sshare -U --format Account%256 --noheader")).isEqualTo(SILENT);
    }

    @Test
    void sshareHasEachUsersRecentUse() {
        sbatch("-c 2");
        Job mine = cluster.job(1);
        cluster.apply(new Event.Submitted(JobId.of(2), BOB, mine.spec(), mine.payload(), false));
        cluster.start(1, "n1");
        cluster.finish(1, 0, "");

        assertThat(type("sshare -a -n -P").out().lines())
                .containsExactly(
                        "root||||200|1.000000|",
                        " ann||1|0.500000|200|1.000000|",
                        "  ann|ann|1|0.500000|200|1.000000|0.250000",
                        " bob||1|0.500000|0|0.000000|",
                        "  bob|bob|1|0.500000|0|0.000000|1.000000");
        assertThat(type("sshare -U -n -P -o account,user").out()).isEqualTo("ann|ann\n");
    }

    private void sbatch(String options) {
        caller.create("job.sh", "#!/bin/sh\necho hi\n");
        Result result = type("sbatch " + options + " job.sh");
        assertThat(result.status()).as(result.err()).isZero();
    }

    private List<String> rows(String options) {
        Result result = type("sacct -n -P " + options);
        assertThat(result.err()).isEmpty();
        return result.out().lines().toList();
    }

    private void pass(long seconds) {
        cluster.now = cluster.now.plusSeconds(seconds);
    }

    private void start(JobId task) {
        var slice = new Slice(0, "n1", "n1", List.of(0), Amounts.NONE, List.of(), false);
        cluster.apply(new Event.Started(new AttemptId(task, 1), List.of(slice), "n1"));
    }

    private static Event killed(AttemptId attempt) {
        return new Event.PartEnded(attempt, "n1", new PartEnd.Exited(ExitStatus.SIGNAL_BASE + 15, Usage.NONE, 1, null));
    }

    private static Step step(int number, Ending ending) {
        Instant at = FakeCluster.NOW;
        var usage = new Usage(Duration.ZERO, Duration.ofMillis(20_500), 2 << 20, 4 << 20);
        var largest = new Step.Peak("n1", 1, 1500 << 10, 2 << 20);
        return new Step(
                number, "train", List.of("n1"), 2, 2, 0, 0, at, ending == null ? null : at, ending, usage, largest);
    }
}
