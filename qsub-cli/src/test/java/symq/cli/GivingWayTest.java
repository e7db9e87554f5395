package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.job.KeptRoom;
import symq.model.job.Preemption.Manner;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Setback;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.QueueSpec;

/** The options for giving way, and what the listings say of it. */
class GivingWayTest extends SlurmFixture {
    private static final MadeWayFor SECOND = new MadeWayFor.Job(JobId.of(2), 2);
    private static final Duration GRACE = Duration.ofMinutes(2);

    @BeforeEach
    void site() {
        var urgent = QueueSpec.unlimited("urgent").with(it -> {
            it.priority = 10;
            it.aliases = List.of("high");
        });
        var sweep =
                QueueSpec.unlimited("sweep").with(it -> it.givingWay = new QueueSpec.GivingWay(Manner.REQUEUE, GRACE));
        var desk = QueueSpec.unlimited("desk").with(it -> {
            it.fields = List.of("n2");
            it.givingWay = new QueueSpec.GivingWay(Manner.SUSPEND, null);
        });
        cluster.apply(Event.SiteApplied.fromFile(
                cluster.state().site().with(it -> {
                    it.fields = List.of(FieldSpec.wholeHost("n1", "n1"), FieldSpec.wholeHost("n2", "n2"));
                    it.queues = List.of(urgent, sweep, desk);
                    it.catalog = new Catalog(List.of(), List.of(), List.of("plain"));
                }),
                "ann"));
    }

    @ParameterizedTest
    @CsvSource({
        "#PBS --preemptible --continue 3",
        "#SBATCH --preemptible --continue=3",
        "#$ -cwd --preemptible --continue 3"
    })
    void eachDialectTakesTheOptions(String line) {
        assertThat(submit(line + "\ntrue\n", "-l", "walltime=60").status()).isZero();

        assertShows("Preemptible=True; Continue=3; continued=0; Rerunable=True");
        assertThat(attributes()).doesNotContainKey("Submit_warnings");
        assertThat(type("qalter --no-preemptible --continue 0 1")).isEqualTo(SILENT);
        assertThat(attributes()).doesNotContainKeys("Preemptible", "Continue");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            qsub --preemptible -r n -- true                | must be rerunnable
            qsub --continue 1 -r n -- true                 | --continue queues the job again
            qsub --continue 1001 -- true                   | from 0 to 1000
            qsub --continue -1 -- true                     | from 0 to 1000
            sbatch --preemptible --no-requeue --wrap=true  | must be rerunnable
            sbatch --qos=nonesuch --wrap=true              | Invalid qos specification
            sbatch --qos=urgent -p nonesuch --wrap=true    | nonesuch
            sbatch --qos=urgent -p desk -w n1 --wrap=true  | n1
            """)
    void whatCannotWorkIsRefused(String line, String words) {
        var result = type(line);

        assertThat(result.status()).isNotZero();
        assertThat(result.err()).contains(words);
        assertThat(cluster.state().jobs()).isEmpty();
    }

    @Test
    void aJobThatGivesWayStaysRerunnableAndOutOfReservations() {
        type("qsub --preemptible -- true");
        type("pbs_rsub -R 2300 -D 600 -l ncpus=1");

        assertThat(type("qalter -r n 1").err()).contains("must be rerunnable");
        assertThat(type("qmove R1 1").err()).contains("reservation never give way");
        assertThat(type("qsub -q R1 --preemptible -- true").err()).contains("reservation never give way");
        assertThat(type("qsub -q sweep -r n -- true").status()).isZero();
    }

    @Test
    void continuingWithNoWalltimeIsWarnedOf() {
        type("qsub --continue 2 -- true");

        assertThat(attributes().get("Submit_warnings")).contains("no walltime");
    }

    @Test
    void slurmsAbbreviationsKeepTheirMeaning() {
        sbatch("--conti --pre=ib");
        assertThat(attributes().get("Submit_warnings")).contains("--contiguous", "--prefer");

        sbatch("--pree --contin=2");
        assertShows("Preemptible=True; Continue=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --qos=urgent          |                  | urgent,urgent,
            --qos=high            |                  | urgent,high,
            --qos=high -p sweep   |                  | urgent,high,
            --qos=high -p desk    |                  | urgent,high,n2
            --qos=workq -p desk   |                  | desk,workq,
            --qos=plain -p desk   |                  | desk,plain,
            --qos=sweep           | QOS=high         | urgent,high,
            --qos=desk            | QOS=high         | urgent,high,
            -p desk               | QOS=high         | urgent,high,n2
            -p desk               | QOS=plain        | desk,plain,
            --qos=high            | QOS=plain        | workq,plain,
            --qos=high            | Partition=sweep  | sweep,normal,
            """)
    void aQosThatNamesAQueuePutsTheJobThere(String options, String update, String shown) {
        sbatch(options);
        if (update != null) {
            assertThat(type("scontrol update JobId=1 " + update)).isEqualTo(SILENT);
        }

        assertThat(type("squeue -h -o %P,%q,%n -q " + shown.split(",", -1)[1]).out())
                .isEqualTo(shown + "\n");
    }

    @Test
    void slurmsListingsOfTheSiteSayHowJobsGiveWay() {
        assertThat(type("sinfo -h -o %R,%M").out().lines()).contains("urgent,OFF", "sweep,REQUEUE", "desk,SUSPEND");
        assertThat(type("scontrol show partition sweep").out()).contains("GraceTime=120 ", "PreemptMode=REQUEUE");
        assertThat(type("sacctmgr -nP show qos format=name,priority,gracetime,preemptmode")
                        .out()
                        .lines())
                .contains("plain|0|00:00:00|cluster", "high|10|00:00:00|cluster", "sweep|0|00:02:00|requeue");
    }

    @Test
    void aRequeueIsToldOnBothSidesAndIsNoFailure() {
        AttemptId run = makeWay("sweep", Manner.REQUEUE, GRACE);
        assertThat(type("qstat --why 1").out())
                .contains("state R", "making way for job 2.lab, with a grace of 00:02:00", "queued again");
        assertThat(attributes(1)).containsEntry("preemption.grace_ends", "Tue Mar  2 09:17:00 2027");
        assertThat(attributes(2)).containsEntry("preemption.displaced", "1.lab");
        assertThat(type("scontrol show job 1").out())
                .contains("PreemptEligibleTime=2027-03-02T09:05:00 PreemptTime=2027-03-02T09:15:00");

        cluster.apply(new Event.Requeued(
                run, new Setback(new Cause.Preempted(SECOND, Duration.ofMinutes(10), false), false)));
        cluster.start(2, "n2");

        String story = "made way for job 2.lab after a run of 00:10:00, with no warning signal";
        assertThat(type("qstat --why 1").out()).contains("state Q", story);
        assertThat(type("tracejob 1 2").out()).contains(story, "job 1.lab made way for it");
        assertThat(attributes(1))
                .containsEntry("preemption.lost_walltime", "00:10:00")
                .containsEntry("preemption.warned_walltime", "00:00:00");
        assertThat(attributes(2).get("comment")).endsWith("job 1.lab made way for it");
        assertThat(type("qstat -f -F json 1").out().replaceAll("\\s+", ""))
                .contains("\"preemption\":{\"made_way_for\":\"job2.lab\",\"count\":1,");
        assertThat(type("scontrol show job 1").out())
                .contains("JobState=PENDING", "Restarts=1", "SystemComment=it made way for job 2 ");
        assertThat(type("sacct -nPX -o jobid,state,systemcomment -j 2").out())
                .isEqualTo("2|RUNNING|job 1 made way for it\n");
        assertThat(type("sacct -nPX -o state,elapsed -j 1 -D").out().lines())
                .containsExactly("PREEMPTED|00:10:00", "PENDING|00:00:00");
        assertThat(type("sacct -nP -o state -j 1").out()).isEqualTo("PENDING\n");
        assertThat(type("sacct -nPX -o state -j 1 -E 09:10").out()).isEqualTo("REQUEUED\n");
        assertThat(type("sacct -nPX -o jobid -s PR -S 09:00 -E now").out()).isEqualTo("1\n");
    }

    @Test
    void aJobThatWaitsBesideLowerOnesIsToldWhyNoneGivesWay() {
        sbatch("-p desk");
        cluster.start(1, "n2");
        sbatch("-p high");
        cluster.start(2, "n1");
        sbatch("-p high -w n1 --exclusive");

        assertThat(type("qstat --why 3").out().replaceAll("\\s+", " "))
                .contains("others: of the running jobs below it, 1 could be suspended, which frees only processors;");
    }

    @Test
    void aLentProcessorIsCountedOnceAndASuspensionIsNotElapsedTime() {
        AttemptId run = makeWay("desk", Manner.SUSPEND, Duration.ZERO);
        cluster.start(2, "n2");
        cluster.now = cluster.now.plusSeconds(300);

        assertThat(type("qstat --why 1").out())
                .contains("state S", "suspended to make way for job 2.lab", "keeps its memory");
        assertThat(attributes(1)).containsEntry("preemption.suspended_time", "00:05:00");
        assertThat(attributes(1).get("comment")).endsWith("); suspended to make way for job 2.lab");
        assertThat(type("pbsnodes n2").out())
                .contains("jobs = 2.lab/0\n", "suspended_jobs = 1.lab", "resources_assigned.ncpus = 1\n");
        assertThat(type("qstat -Bf").out()).contains("resources_assigned.ncpus = 1\n");
        assertThat(type("scontrol show node n2").out()).contains("CPUAlloc=1 ");
        assertThat(type("squeue -h -j 1 -o %T").out()).isEqualTo("SUSPENDED\n");

        cluster.finish(2, 0, "");
        cluster.apply(new Event.Resumed(run));
        cluster.now = cluster.now.plusSeconds(60);

        assertThat(type("sacct -nPX -o state,elapsed,suspended -j 1").out()).isEqualTo("RUNNING|00:11:00|00:05:00\n");
        assertThat(type("squeue -h -j 1 -o %M").out()).isEqualTo("11:00\n");
    }

    /** Job 1 has run for ten minutes when it is told to make way for job 2. */
    private AttemptId makeWay(String queue, Manner manner, Duration grace) {
        sbatch("-p " + queue);
        AttemptId run = cluster.start(1, "n2");
        cluster.now = cluster.now.plusSeconds(600);
        sbatch("--qos=urgent");
        cluster.apply(
                new Event.Preempted(run, SECOND, manner, grace),
                new Event.RoomKept(new KeptRoom(
                        JobId.of(2),
                        "urgent",
                        cluster.job(1).attempt().slices(),
                        List.of(JobId.of(1)),
                        Instant.EPOCH)));
        return run;
    }
}
