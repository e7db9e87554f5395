package symq.cli.wording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.request.Reason;
import symq.model.request.Reason.Noun;
import symq.model.request.Refusal;
import symq.model.request.Rule;
import symq.model.resource.Amounts;

class RefusalsTest {
    @Test
    void anUnknownWordComesWithTheChoicesAndTheNearest() {
        assertThat(line(new Reason.Unknown(Noun.QUEUE, "shrot", List.of("short", "long"), "short")))
                .isEqualTo("170 shrot; the queues are: short, long; did you mean short?");
        assertThat(line(new Reason.Unknown(Noun.FEATURE, "fast", List.of("ib"), null)))
                .isEqualTo("187 no field has the feature fast; the features are: ib");
        assertThat(line(new Reason.Unknown(Noun.HOST, "x", List.of(), null)))
                .isEqualTo("214 x; pbsnodes -a lists the hosts");
    }

    @Test
    void aCapIsInItsResourcesUnitAndKeepsItsStatusInAList() {
        assertThat(line(new Reason.OverCap("short", Amounts.PROCESSORS, 8, 4, false)))
                .isEqualTo("188 ncpus=8, but queue short allows 4 per job; ask for fewer or choose another queue");
        assertThat(line(new Reason.InQueue("short", new Reason.OverCap("short", "scratch", 2L << 30, 1L << 30, true))))
                .isEqualTo(
                        "188 in queue short: scratch=2gb, but queue short allows 1gb per job; ask for less or choose another queue");
    }

    @Test
    void countedAndMigratedRefusalsKeepTheirStatus() {
        assertThat(line(new Reason.More(7, Reason.of(Rule.NO_SUCH_JOB)))).isEqualTo("153 for 7 more of the jobs named");
        assertThat(Refusal.Code.values())
                .allSatisfy(code -> assertThat(Refusals.error(Refusal.of(new Reason.Migrated(code, "why"))))
                        .hasToString(code.name()));
    }

    @Test
    void aTasksRefusalNamesItsArray() {
        assertThat(Refusals.detail(
                        new Refusal(Reason.of(Rule.ALTER_THE_ARRAY), JobId.of(4).task(2))))
                .isEqualTo("change the whole array, 4[]");
    }

    @Test
    void aSkippedFiringsReasonStandsAlone() {
        assertThat(Refusals.clause(new Firing.Overlapped(JobId.of(2)), "lab")).isEqualTo("2.lab had not finished");
        assertThat(Refusals.clause(
                        new Firing.Refused(new Reason.Unknown(Noun.RESOURCE, "matlab", List.of(), null)), "lab"))
                .isEqualTo("unknown resource matlab");
    }

    private static String line(Reason reason) {
        Refusal refusal = Refusal.of(reason);
        return Refusals.error(refusal).exitStatus() + " " + Refusals.detail(refusal);
    }
}
