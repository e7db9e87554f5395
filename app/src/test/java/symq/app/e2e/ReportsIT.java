package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReportsIT {
    private static final String SITE = """
            [[field]]
            name = "left"
            host = "alpha"
            processors = 2
            gpus = 1
            [[field]]
            name = "away"
            host = "beta"
            processors = 4
            [mode.open]
            [mode.service]
            closed = true
            [[calendar]]
            mode = "open"
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void promtoolAcceptsTheMetricsOfABusySite() {
        lab.need("command -v promtool", "promtool is not installed");
        lab.init(SITE + """
                [[budget]]
                project = 'a"b\\c{é}'
                processor_hours = 1.5
                gpu_hours = 2
                per = "week"
                [[budget]]
                project = "_pbs_project_default"
                processor_hours = 100
                per = "day"
                """);
        lab.awaitState(lab.ok("symq start >&2; qsub -l ncpus=2,ngpus=1,walltime=10:00 -- sleep 600"), "R");
        lab.ok(
                "qsub -J 1-5 -l ncpus=2,walltime=1:00 -- true; qsub -h -l walltime=1:00 -- true; symq mode service --for 1h");

        assertThat(
                        lab.ok(
                                "mkdir prom; umask 022; symq metrics --output prom/symq.prom; promtool check metrics < prom/symq.prom 2>&1"))
                .isEmpty();
        assertThat(lab.ok("ls -A prom; stat -c %a prom/*")).isEqualTo("symq.prom\n644");
        assertThat(lab.lines("prom/symq.prom"))
                .contains(
                        "symq_jobs_submitted_total 3",
                        "symq_jobs{queue=\"workq\",state=\"running\"} 1",
                        "symq_jobs{queue=\"workq\",state=\"queued\"} 5",
                        "symq_jobs{queue=\"workq\",state=\"held\"} 1",
                        "symq_jobs{queue=\"workq\",state=\"waiting\"} 0",
                        "symq_queued_processors{queue=\"workq\"} 10",
                        "symq_processors{state=\"busy\"} 2",
                        "symq_processors{state=\"unavailable\"} 4",
                        "symq_gpu_slots{state=\"busy\"} 1",
                        "symq_host_unavailable{host=\"beta\",state=\"absent\"} 1",
                        "symq_daemons{role=\"manager\",state=\"alive\"} 1",
                        "symq_mode{mode=\"service\"} 1",
                        "symq_mode{mode=\"open\"} 0",
                        "symq_budget_limit_seconds{kind=\"project\",name=\"a\\\"b\\\\c{é}\",per=\"week\",resource=\"processor\"} 5400");

        lab.kill(lab.daemonPid("alpha", "manager"));
        assertThat(lab.ok("symq metrics").lines())
                .contains(
                        "symq_daemons{role=\"manager\",state=\"alive\"} 0",
                        "symq_daemons{role=\"manager\",state=\"silent\"} 1");
    }

    @Test
    void theReportShowsJobsAndTheModesThatHeld() {
        lab.init(SITE);
        lab.ok("symq start; symq mode service --for 1h");
        String job = lab.ok("qsub -N '<script>' -- false");
        lab.ok("symq mode --clear");
        lab.awaitExit(job);

        String page = lab.ok("symq report --html r.html; cat r.html");
        assertThat(page)
                .contains("&#60;script&#62;", "1 failed", "<title>service</title>", "<title>open</title>")
                .doesNotContain("<script");
        assertThat(lab.ok("symq report --html - --since 2001-01-01"))
                .contains("1 failed")
                .doesNotContain("Jan 2001");
        assertThat(lab.ok("symq report --html - --month 2001-01")).contains("1 Jan 2001", "No job ran");

        assertThat(lab.sh("symq report --html r.html --since soon").err()).contains("--since cannot be 'soon'");
        assertThat(lab.sh("symq report --html r.html --month 2999-01").err()).contains("has not begun");
        assertThat(lab.sh("symq report --html nowhere/r.html").err()).contains("cannot write nowhere/r.html");
        assertThat(lab.ok("cat r.html")).isEqualTo(page);

        assertThat(lab.ok("mkfifo pipe; cat pipe & symq metrics -o pipe; wait; test -p pipe"))
                .contains("symq_info");
        assertThat(lab.ok("ln -s /dev/stdout link; symq metrics -o link")).contains("symq_info");
        assertThat(lab.sh("symq metrics -o /dev/fd/7 7<r.html").err()).contains("open for writing");
    }

    @Test
    void aSimulationMakesTheSamePage() {
        lab.write("site.toml", SITE);
        lab.write("log.swf", """
                1 0 0 100 6 -1 -1 6 100 -1 1 7 3 -1 -1 -1 -1 -1
                2 10 0 100 3 -1 -1 3 100 -1 1 8 3 -1 -1 -1 -1 -1
                """);

        Lab.Result piped = lab.sh(
                "symq simulate log.swf --config site.toml --schedule /dev/stdout --html >(cat >s.html); wait $!");
        assertThat(piped.out().lines()).hasSize(3).allMatch(line -> line.contains(","));
        assertThat(piped.err()).contains("mean_wait_s");
        assertThat(lab.ok("cat s.html"))
                .contains(
                        "<h1>Simulation of log.swf</h1>",
                        "<dd>75.0%</dd>",
                        "longest wait 1.5 min",
                        "user 7",
                        "group 3",
                        "open 100%");
    }
}
