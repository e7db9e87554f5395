package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CalendarIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private void startTwoManagers(String site) {
        lab.init(site);
        lab.on("alpha", "symq start --processors 1");
        lab.on("beta", "symq start --processors 1");
    }

    @Test
    void aJobThatTheModeBarsStartsAtTheEdgeAndNotBefore() {
        startTwoManagers("[mode.day]\nmax_walltime = '1m'\n[[calendar]]\nmode = 'day'\n");
        assertThat(lab.sh("qsub -l walltime=1:00:00 -- /bin/true").err()).contains("no stretch of the coming year");
        lab.ok("symq mode day --for 1h");
        apply("");
        String id = lab.ok("qsub -l walltime=1:00:00 -- /bin/sh -c 'date +%s%3N >started'");
        assertThat(lab.awaitExit(lab.ok("qsub -l walltime=30 -- /bin/true"))).isZero();
        assertThat(lab.job(id).path("job_state").asString()).isEqualTo("Q");

        Instant edge = Instant.now().plusSeconds(6).truncatedTo(ChronoUnit.SECONDS);
        LocalTime end = LocalTime.ofInstant(edge, ZoneOffset.UTC);
        apply("[[calendar]]\nmode = 'day'\nhours = '%s-%s'\n".formatted(end.minusHours(1), end));
        lab.ok("symq mode --clear");

        assertThat(lab.awaitExit(id)).isZero();
        Instant started =
                Instant.ofEpochMilli(Long.parseLong(lab.lines("started").getFirst()));
        assertThat(started).isAfterOrEqualTo(edge);
        System.out.println("started " + Duration.between(edge, started).toMillis() + " ms after the edge");
        lab.ok("symq verify");
    }

    private void apply(String rules) {
        lab.write("next.toml", "login_shell = false\ntimezone = 'UTC'\n[mode.day]\nmax_walltime = '1m'\n" + rules);
        lab.ok("symq apply next.toml");
    }

    @Test
    void twoGroupsGetDifferentModesAtTheSameInstant() {
        startTwoManagers("""
                [mode.narrow]
                max_processors = 1
                [mode.wide]
                [[calendar]]
                mode = "wide"
                groups = ["others"]
                [[calendar]]
                mode = "narrow"
                groups = ["%s"]
                """.formatted(lab.ok("id -gn")));

        assertThat(lab.ok("symq calendar --at 2027-01-04T10:00 --group others")).startsWith("wide\n");
        assertThat(lab.ok("symq calendar --at 2027-01-04T10:00 --user \"$(id -un)\""))
                .startsWith("narrow\n");
        assertThat(lab.ok("symq calendar --at 2027-01-04T10:00")).startsWith("default\n");
        assertThat(lab.ok("symq mode")).startsWith("narrow\n");
        assertThat(lab.sh("qsub -l select=2 -- /bin/true").err()).contains("mode narrow allows 1 processor(s) per job");
    }

    @Test
    void theExampleIsReadWithoutASpool() {
        String calendar = "symq calendar --config " + Lab.CHECKOUT.resolve("examples/mvs100.toml");

        assertThat(lab.ok(calendar + " --at 2027-01-12T10:30 --user olga")).startsWith("class\n");
        assertThat(lab.ok(calendar + " --at 2027-01-12T05:30Z"))
                .startsWith("day\n")
                .endsWith("18:00:00 +05:00, then night");
        assertThat(lab.ok(calendar + " --at 2027-01-05T10:30")).startsWith("night\n");
        assertThat(lab.ok(calendar + " --at 2028-01-01")).startsWith("service\n");
        assertThat(lab.sh(calendar + " --at noon").err()).contains("--at cannot be \"noon\"");
        assertThat(lab.ok(calendar)).contains("n".repeat(48), "n  night: no limits");
        assertThat(lab.spool()).doesNotExist();
    }

    @Test
    void aFileWithNoZoneTakesThatOfWhoeverAppliesIt() {
        lab.write("site.toml", "[[calendar]]\nmode = 'default'\n");

        assertThat(lab.ok("TZ=Asia/Tokyo symq init --config site.toml; symq config"))
                .contains("timezone = \"Asia/Tokyo\"");
    }
}
