package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.text.OsText;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

class CommandsTest extends CommandFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "qsub",
                "qstat",
                "qselect",
                "qdel",
                "qhold",
                "qrls",
                "qsig",
                "qalter",
                "qmove",
                "qrerun",
                "qacct",
                "qwait",
                "qpeek",
                "tracejob",
                "pbs_rsub",
                "pbs_rstat",
                "pbs_rdel",
                "pbsnodes"
            })
    void helpAndVersionNeedNoCluster(String name) {
        Result help = caller.run(null, name, "--help");
        assertThat(help.status()).isZero();
        assertThat(help.out()).startsWith("usage: " + name).contains("Examples:\n  " + name, "--version");
        assertThat(caller.run(null, name, "--version")).isEqualTo(new Result(0, "pbs_version = 23.06.06\n", ""));
    }

    @Test
    void helpShowsOptionsAsTheyAreTyped() {
        assertThat(run("qsub", "--help").out())
                .containsPattern("-l +LIST")
                .contains("--cron EXPR", "1-100%10")
                .doesNotContain("%%");
    }

    @Test
    void anUnreachableSpoolReadsAsAServerThatIsDown() {
        caller.environment.put("SYMQ_SPOOL", "/net/q");
        cluster.readFailure = new SpoolException("Stale file handle");
        assertThat(run("qstat"))
                .isEqualTo(new Result(1, "", "qstat: cannot connect to server /net/q: Stale file handle\n"));
    }

    @Test
    void anUnknownOutcomeIsNotCalledAFailure() {
        cluster.writeFailure = new OutcomeUnknownException("no answer came");
        assertRefused(type("qsub -- date"), 1, "outcome is unknown", "qstat", "no answer came");
    }

    @Test
    void concurrentCommandsDoNotShareArguments() {
        List<String> names = IntStream.range(0, 400).mapToObj(i -> "job" + i).toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
            List<CompletableFuture<String>> got = names.stream()
                    .map(name -> CompletableFuture.supplyAsync(
                            () -> {
                                var own = new FakeCluster();
                                new FakeCaller().run(own, "qsub", "-N", name, "--", "date");
                                return own.job(1).spec().name();
                            },
                            threads))
                    .toList();
            assertThat(got).map(CompletableFuture::join).isEqualTo(names);
        }
    }

    @Property(seed = "1", tries = 2000)
    void anyDirectiveGivesAJobOrAClearLineForEachProblem(@ForAll("directives") String directive) {
        var site = new FakeCluster();
        var user = new FakeCaller();
        user.stdin = OsText.encode("#PBS " + directive + "\ndate\n");
        Result result = user.run(site, "qsub");
        if (result.status() == 0) {
            assertThat(user.run(site, "qstat", "-f", result.out().strip()).out())
                    .startsWith("Job Id: 1.lab\n");
        } else {
            assertThat(result.err().lines())
                    .isNotEmpty()
                    .allSatisfy(line -> assertThat(line).startsWith("qsub: ").doesNotContain("Exception", "\0"));
            assertThat(site.state().jobs()).isEmpty();
        }
    }

    @Provide
    Arbitrary<String> directives() {
        Arbitrary<String> openings = Arbitraries.of(
                "",
                "-l ",
                "-l select=",
                "-l nodes=",
                "-l place=",
                "-o ",
                "-d ",
                "-v ",
                "-W ",
                "-a ",
                "-q ",
                "-N ",
                "-F ",
                "-V");
        Arbitrary<String> pieces = Arbitraries.of(
                "=",
                ":",
                ",",
                "+",
                " ",
                "'",
                "\"",
                "\\",
                "#",
                "-",
                "--",
                "@",
                "/",
                "~",
                "$",
                "${",
                "}",
                "\n",
                "\0",
                "0",
                "1",
                "12",
                "99999999999",
                "ncpus=",
                "ppn=",
                "mem=",
                "gb",
                "x",
                "$PBS_JOBID",
                "%s",
                "é");
        return openings.flatMap(opening -> pieces.list().ofMaxSize(6).map(rest -> opening + String.join("", rest)));
    }
}
