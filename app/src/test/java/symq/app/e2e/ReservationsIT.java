package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Reservations and maintenance windows on one host with two processors. */
class ReservationsIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void start() {
        lab.init("name = 'lab'\n[[field]]\nname = 'f'\nhost = 'alpha'\nprocessors = 2\n");
        lab.ok("symq start");
    }

    @Test
    void aReservationHoldsItsJobsUntilItBeginsAndEndsThemWithIt() {
        long start = Long.parseLong(lab.ok("date +%s")) + 5;
        assertThat(lab.ok("pbs_rsub -N class -l select=1:ncpus=2 -D 10 -R $(date -d @%d +%%Y%%m%%d%%H%%M.%%S)"
                        .formatted(start)))
                .isEqualTo("R1.lab CONFIRMED");
        String outside = lab.ok("qsub -- sh -c 'date +%s >outside'");
        String inside = lab.ok("qsub -q R1 -- sh -c 'date +%s >inside; exec sleep 600'");

        assertThat(lab.awaitExit(inside)).isEqualTo(271);
        assertThat(lab.job(inside).path("comment").asString()).contains("the end of reservation R1");
        assertThat(lab.awaitExit(outside)).isZero();
        assertThat(Long.parseLong(lab.lines("inside").getFirst())).isGreaterThanOrEqualTo(start);
        assertThat(Long.parseLong(lab.lines("outside").getFirst())).isGreaterThanOrEqualTo(start + 10);
        assertThat(lab.ok("pbs_rstat")).isEmpty();
        lab.ok("symq verify");
    }

    @Test
    void reservationsAreListedRefusedAndDeletedWithTheirJobs() {
        lab.ok("pbs_rsub -R 209901011000 -E 1200 -l ncpus=2 -N class -U ann,bob");
        assertThat(lab.ok("pbs_rstat")).contains("Resv ID", "R1.lab", "CO", "Jan 01 10:00 / 7200 / Jan 01 12:00");
        assertThat(lab.ok("pbs_rstat -B")).isEqualTo("Name: R1.lab");
        assertThat(lab.ok("pbs_rstat -f R1.lab"))
                .contains("Reserve_Name = class", "resv_nodes = (f:ncpus=2)", "ann,bob");
        assertThat(lab.sh("pbs_rsub -R 209901011100 -D 1h -l ncpus=1").err()).contains("Reservation refused", "R1");
        assertThat(lab.sh("pbs_rsub -R 1100 -D 1h -l ncpus=1 -r FREQ=DAILY").err())
                .contains("-r (recurring");
        assertThat(lab.sh("qstat 1").err()).contains("Unknown Job Id");

        String inside = lab.ok("qsub -q R1 -- true");
        assertThat(lab.awaitExit(lab.ok("qsub -l ncpus=2,walltime=1h -- true"))).isZero();
        assertThat(lab.ok("qstat R1")).contains(inside);
        lab.ok("pbs_rdel R1");
        assertThat(lab.job(inside).path("comment").asString()).contains("did not run", "with reservation R1");
        assertThat(lab.sh("pbs_rdel R1").err()).contains("Unknown Reservation Id R1");
    }

    @Test
    void maintenanceKeepsJobsOffAHostAndKillsNone() {
        String running = lab.ok("qsub -- sleep 600");
        lab.awaitState(running, "R");
        assertThat(lab.ok("pbs_rsub --hosts alpha -R 209901011000 -D 1h")).isEqualTo("M1.lab CONFIRMED");
        String endless = lab.ok("qsub -- true");
        assertThat(lab.awaitExit(lab.ok("qsub -l walltime=1h -- true"))).isZero();
        assertThat(lab.job(endless).path("job_state").asString()).isEqualTo("Q");
        assertThat(lab.ok("qstat --why " + endless)).contains("maintenance window M1", "walltime");
        lab.ok("pbs_rdel M1");
        assertThat(lab.awaitExit(endless)).isZero();
        assertThat(lab.job(running).path("job_state").asString()).isEqualTo("R");
    }
}
