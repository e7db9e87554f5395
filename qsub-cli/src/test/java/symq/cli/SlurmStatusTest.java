package symq.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.cli.FakeCaller.Result;
import symq.model.event.Event;
import symq.model.outcome.ExitStatus;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.spool.store.SpoolException;

/** What squeue, sinfo and scontrol show say where the differential scenarios, on one node at one time, cannot look. */
class SlurmStatusTest extends CommandFixture {
    private String out(String... words) {
        Result result = run(words);
        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isZero();
        return result.out();
    }

    private void sbatch(String options) {
        assertThat(type("sbatch --wrap=true " + options).status()).isZero();
    }

    @Test
    void aJobFromQsubIsShownWithItsHostsFolded() {
        submit("true\n", "-N", "ring", "-l", "select=2:ncpus=4:mpiprocs=2:mem=3gb,place=scatter,walltime=1:30:00");
        cluster.start(1, "n1", "n2");
        cluster.now = FakeCluster.NOW.plusSeconds(3725);

        assertThat(out("squeue", "-ho", "%i %j %t %D %C %m %N %B %M %L %e"))
                .isEqualTo("1 ring R 2 8 3G n[1-2] n1 1:02:05 27:55 2027-03-02T10:35:00\n");
        assertThat(out("scontrol", "show", "job", "1"))
                .contains("NumNodes=2 NumCPUs=8 NumTasks=4 CPUs/Task=2", "AllocTRES=cpu=8,mem=6G,node=2,billing=8");
    }

    @Test
    void aFinishedJobIsKnownForFiveMinutes() {
        sbatch("-J brief");
        cluster.start(1, "n1");
        cluster.finish(1, ExitStatus.OVER_WALLTIME, "");

        cluster.now = FakeCluster.NOW.plusSeconds(300);
        assertThat(out("squeue", "-hj1")).isEmpty();
        assertThat(out("squeue", "-htall", "-o%i %T %R")).isEqualTo("1 TIMEOUT (TimeLimit)\n");

        cluster.now = FakeCluster.NOW.plusSeconds(301);
        assertThat(out("squeue", "-htall")).isEmpty();
        var unknown = new Result(1, "", "slurm_load_jobs error: Invalid job id specified\n");
        assertThat(type("squeue -j1")).isEqualTo(unknown);
        assertThat(type("scontrol show job 1")).isEqualTo(unknown);
    }

    @Test
    void onlyTheFirstInAPartitionWaitsForResources() {
        sbatch("-N2 --ntasks-per-node=8");
        cluster.start(1, "n1", "n2");
        sbatch("-J first");
        sbatch("-J second");
        sbatch("-J other -p short -t 5");

        assertThat(out("squeue", "-htpd", "-o%j:%r")).isEqualTo("other:Resources\nfirst:Resources\nsecond:Priority\n");
    }

    @Test
    void eachKindInADeepQueueKeepsItsReason() {
        sbatch("-c8");
        cluster.start(1, "n1");
        for (int pair = 0; pair < 150; pair++) {
            sbatch("-c8");
            sbatch("-b now+1hour");
        }

        assertThat(out("squeue", "-htpd", "-o%r", "-S-i").lines().collect(groupingBy(line -> line, counting())))
                .isEqualTo(Map.of("None", 1L, "Resources", 1L, "Priority", 148L, "BeginTime", 150L));
    }

    @Test
    void aMillionWaitingTasksAreOneRow() {
        sbatch("-H -a 1-1000000%7");

        assertThat(out("squeue", "-ho%i")).isEqualTo("1_[1-1000000%7]\n");
        assertThat(out("squeue", "-hro%i", "-j1_[999998-2000000]")).isEqualTo("1_999998\n1_999999\n1_1000000\n");
    }

    @Test
    void tasksThatWaitForTheirCounterpartsSaySo() {
        sbatch("-H -a 1-3");
        sbatch("-a 1-3 -d aftercorr:1");

        assertThat(out("squeue", "-hj4", "-o%i %r %E")).isEqualTo("4_[1-3] Dependency aftercorr:1_*(unfulfilled)\n");
    }

    @Test
    void aDeletedArrayIsOneCancelledRow() {
        sbatch("-H -a 1-3");
        type("qdel 1");

        assertThat(out("squeue", "-htca", "-o%i %T")).isEqualTo("1_[1-3] CANCELLED\n");
    }

    @Test
    void aJobInTwoPartitionsIsInEach() {
        sbatch("-H -t 5 -p workq,short");

        assertThat(out("squeue", "-ho%P", "-pshort")).isEqualTo("workq,short\n");
        assertThat(out("squeue", "-hPo%P")).isEqualTo("short\nworkq\n");
        assertThat(out("squeue", "-h", "--only-job-state").strip()).isEqualTo("1 PD");
    }

    @Test
    void aFormatsOwnControlCharactersAreKeptAndAValuesAreNot() {
        caller.directory = "/home/ann/\u001b[2J";
        sbatch("-H");

        assertThat(out("squeue", "-hO", "JobID:\u001f,WorkDir:")).isEqualTo("1\u001f/home/ann/\\x1b[2J\n");
        assertThat(out("scontrol", "show", "job")).doesNotContain("\u001b");
    }

    @Test
    void anAbsurdWidthIsRefused() {
        assertThat(run("squeue", "-o", "%99999999999i"))
                .isEqualTo(new Result(1, "", "squeue: error: Invalid field width 99999999999: the limit is 10000\n"));
    }

    @Test
    void iteratingListsAgainUntilTheUserGoes() {
        sbatch("-J one");
        next(() -> {
            cluster.start(1, "n1");
            cluster.now = FakeCluster.NOW.plusSeconds(5);
        });
        next(() -> {
            throw new Caller.Gone();
        });

        assertThatThrownBy(() -> run("squeue", "-i5", "-o%t")).isInstanceOf(Caller.Gone.class);
        assertThat(caller.printed())
                .isEqualTo("Tue Mar 02 09:05:00 2027\nST\nPD\n\nTue Mar 02 09:05:05 2027\nST\nR\n\n");
    }

    @Test
    void anOutageIsWordedAsClientsExpect() {
        cluster.readFailure = new SpoolException("the spool is away");

        assertThat(type("squeue -j1").err()).startsWith("slurm_load_jobs error: Unable to contact slurm controller");
        assertThat(type("scontrol ping").out()).endsWith("is DOWN\n");
        assertThat(out("scontrol", "show", "hostnames", "n[1-2]")).isEqualTo("n1\nn2\n");
    }

    @Test
    void hostsShareARowUnlessWhatIsShownDiffers() {
        var large = Hardware.withoutLayout(16, 32L << 30, List.of(new Hardware.Gpu(null, "NVIDIA H100 80GB HBM3")));
        cluster.apply(new Event.HostEnrolled("n10", "boot3", large, null));

        assertThat(out("sinfo", "-ho", "%P %D %c %m %N"))
                .isEqualTo("short 3 8+ 16384+ n[1-2,10]\nworkq* 3 8+ 16384+ n[1-2,10]\n");
        assertThat(out("sinfo", "-heo", "%c %N", "-S-c")).isEqualTo("16 n10\n8 n[1-2]\n");
        assertThat(out("sinfo", "-ho", "%G")).isEqualTo("gpu:a100:2\ngpu:nvidia_h100_80gb_hbm3:1\n");
        assertThat(out("sinfo", "-hNo", "%N %R", "-nn2,n10")).isEqualTo("n2 short\nn2 workq\nn10 short\nn10 workq\n");
        sbatch("--gres=gpu:nvidia_h100_80gb_hbm3:1");
    }

    @Test
    void drainedAndSilentHostsAreListedWithTheirReasons() {
        sbatch("-c2");
        cluster.start(1, "n1");
        run("pbsnodes", "-o", "-C", "bad fan", "n1");
        cluster.apply(new Event.ContactChanged("n2", Host.Contact.SILENT, 1, Instant.parse("2027-03-02T09:00:00Z")));

        assertThat(out("sinfo", "-hpworkq", "-o%N %t %T %C"))
                .isEqualTo("n2 down* down* 0/0/8/8\nn1 drng draining 2/0/6/8\n");
        assertThat(out("sinfo", "-ho", "%F")).isEqualTo("1/0/1/2\n");
        assertThat(out("sinfo", "-hR")).isEqualTo("""
                its daemon is not an Unknown   2027-03-02T09:00:00 n2
                bad fan              Unknown   Unknown             n1
                """);
        assertThat(out("sinfo", "-hdo%N")).isEqualTo("n2\n");
        assertThat(out("sinfo", "-ho%N", "-tdrain&alloc")).isEqualTo("n1\n");
        assertThat(out("scontrol", "show", "node", "n[1-2]"))
                .contains("State=MIXED+DRAIN ", "Reason=bad fan", "State=DOWN+NOT_RESPONDING ");
    }

    @Test
    void aReservationIsShownAndItsJobsAreFoundByIt() {
        assertThat(type("pbs_rsub -N class -R 1000 -D 1:00:00 -l select=1:ncpus=8")
                        .status())
                .isZero();
        sbatch("--reservation=class -t 5");

        assertThat(out("sinfo", "-T")).isEqualTo("""
                RESV_NAME     STATE           START_TIME             END_TIME     DURATION  NODELIST
                class      INACTIVE  2027-03-02T10:00:00  2027-03-02T11:00:00     01:00:00  n1
                """);
        assertThat(out("squeue", "-hRclass", "-pworkq", "-o%i %v %r")).isEqualTo("1 class Reservation\n");
        cluster.now = FakeCluster.NOW.plus(Duration.ofHours(1));
        assertThat(out("sinfo", "-ho", "%N %t")).isEqualTo("n1 resv\nn2 idle\n");
        assertThat(out("scontrol", "-o", "show", "res", "R1"))
                .contains("ReservationName=class ", "CoreCnt=8", "State=ACTIVE");
    }
}
