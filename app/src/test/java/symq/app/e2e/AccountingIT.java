package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class AccountingIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void realJobsAreCountedByCommandsThatRunAtOnceAndAfterTheIndexIsDeleted() {
        lab.need("command -v sqlite3", "sqlite3 is not installed");
        lab.init("""
                name = "lab"
                [[budget]]
                project = "fusion"
                processor_hours = 10
                per = "month"
                """);
        lab.write("app.xml", """
                <application name="pair">
                  <component name="first" run="s" paradigm="C" granularity="fine" work="1s" command="true"/>
                  <component name="second" run="s" paradigm="C" granularity="fine" work="1s" command="true"/>
                  <connect from="first" to="second"/>
                </application>
                """);
        lab.ok("""
                symq start --processors 4
                qsub -P fusion -N '=1+1' -A 'a b;c' -l ncpus=2,walltime=1:00 -- sleep 0.2
                qsub -P fusion -J 1-2 -- false
                qsub -P fusion app.xml
                qdel $(qsub -P fusion -h -N '<script>' -- true)
                """);
        lab.awaitEmptyQueue();
        long millis = lab.finishedJobs().values().stream()
                .mapToLong(job -> job.spec().resources().processors()
                        * job.outcome().usage().walltime().toMillis())
                .sum();

        lab.ok("for n in 1 2 3; do qacct --by project --json >$n.json & done; wait");
        assertThat(lab.ok(
                        "sqlite3 \"$(qacct --index)\" 'SELECT name FROM runs WHERE job = 3 AND run = 1 ORDER BY task'"))
                .containsSubsequence("first", "second");
        for (String command : List.of(
                "cat 1.json",
                "cat 2.json",
                "cat 3.json",
                "rm -r \"$(dirname \"$(qacct --index)\")\"; qacct --by project --json")) {
            JsonNode row = lab.json(command).get("rows").get(0);
            assertThat(row.get("project").asString()).isEqualTo("fusion");
            assertThat(Stream.of("jobs", "failed", "never_started", "gpu_seconds")
                            .map(key -> row.get(key).asInt()))
                    .containsExactly(5, 2, 1, 0);
            assertThat(Math.round(1000 * row.get("processor_seconds").asDouble()))
                    .isEqualTo(millis);
        }

        assertThat(lab.ok("qacct --jobs --csv")).contains("1.lab,1,'=1+1,");
        assertThat(lab.ok("qacct --jobs")).contains("<script>");
        assertThat(lab.ok("qacct --pbs-log").lines())
                .allMatch(line -> line.matches(
                        "\\d\\d/\\d\\d/\\d{4} [\\d:]{8};[QSED];[\\d\\[\\]]+\\.lab;[\\w.]+=[^ ;]*( [\\w.]+=[^ ;]*)*"))
                .anySatisfy(line -> assertThat(line)
                        .contains(";E;1.lab;", "account=a%20b%3Bc", "Resource_List.ncpus=2", "Exit_status=0"))
                .anyMatch(line -> line.contains(";D;4.lab;"));
        assertThat(lab.json("qacct --budgets --json")
                        .get("rows")
                        .get(0)
                        .get("limit")
                        .asInt())
                .isEqualTo(10);
        assertThat(Lab.procText(lab.daemonPid("alpha", "manager"), "maps"))
                .contains("libjvm")
                .doesNotContain("libsqlitejdbc");
    }

    @Test
    void withNoSpoolThereAreNoRowsAndMistakesAreNamed() {
        assertThat(lab.json("qacct --json").get("rows")).isEmpty();
        assertThat(lab.spool()).doesNotExist();
        assertThat(lab.sh("qacct --by usr").err()).contains("did you mean user?");
        assertThat(lab.sh("qacct --since soon").status()).isEqualTo(2);
        assertThat(lab.sh("qacct --json --csv").err()).contains("--json cannot go with --csv");
    }
}
