package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import symq.model.job.Job;
import tools.jackson.databind.JsonNode;

/** Component applications, from qsub to their output. */
class ApplicationsIT {
    private static final String QSUB = "qsub -v OMPI_ALLOW_RUN_AS_ROOT=1,OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ";

    private static final String OUTPUTS = "cat smooth.pgm edges.pgm preview.pgm stats.txt | cksum; rm *.pgm stats.txt";

    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void theMedianFilterKeepsTheRulesAndOutlivesABusyClassAndALostHost() {
        lab.need("command -v make && command -v mpicc && command -v mpiexec", "needs make and MPI");
        lab.need(Lab.ISOLATED + "ip link set lo up", "needs ip, and the right to make a network namespace");
        lab.ok("cp '%s'/examples/{median.xml,mixed.toml,median/{Makefile,*.[ch]}} .; make".formatted(Lab.CHECKOUT));
        String expected = lab.ok("./scene scene.pgm; OMP_NUM_THREADS=1 ./median scene.pgm smooth.pgm;"
                + " ./edges smooth.pgm edges.pgm; ./preview edges.pgm preview.pgm;"
                + " tail -c 307200 smooth.pgm | od -An -v -tu1 -w1 | sort -n | uniq -c | awk '{print $2, $1}' >stats.txt;"
                + OUTPUTS);
        lab.ok("symq init --config mixed.toml");
        lab.ok(Lab.ISOLATED + "sh -ec 'ip link set lo up; SYMQ_HOST=smp3 symq start;"
                + " printf \"%s\\n\" multi1 gpu1 pc1 | xargs -P2 -I{} env SYMQ_HOST={} symq start --role handler'");
        lab.environment.put("SYMQ_HOST", "smp3");
        awaitUp("smp3", "multi1", "gpu1", "pc1");

        assertThat(lab.ok(QSUB + "-W block=true median.xml")).isEqualTo("1[].mixed");
        assertThat(hostsOf(1)).containsExactly("multi1", "multi1", "gpu1", "smp3", "pc1");
        assertThat(lab.lines("median.o1.stats")).containsExactly("counted by 4 ranks");
        assertThat(lab.lines("stats.txt"))
                .as("the black and white noise")
                .noneMatch(line -> line.matches("(0|255) \\d\\d+"));
        assertThat(lab.ok(OUTPUTS)).isEqualTo(expected);

        lab.awaitState(lab.ok("qsub -l select=1:host=multi1:ncpus=16 -- sleep 1000"), "R");
        lab.ok(QSUB + "-W block=true median.xml; qdel 2");
        assertThat(hostsOf(3).get(1)).isEqualTo("smp3");
        assertThat(lab.ok(OUTPUTS)).isEqualTo(expected);
        lab.awaitEmptyQueue();

        lab.ok("mv median real-median");
        lab.write("median", """
                #!/bin/sh
                echo $SYMQ_HOST $OMP_NUM_THREADS $$ >>starts
                until [ -e go ]; do sleep 0.05; done
                exec ./real-median "$@"
                """);
        lab.ok("chmod +x median; " + QSUB + "median.xml");
        lab.awaitLines("starts", 1);
        assertThat(lab.lines("starts").getFirst()).startsWith("multi1 8 ");
        lab.kill(lab.daemonPid("multi1", "handler"));
        lab.kill(Long.parseLong(lab.lines("starts").getFirst().split(" ", -1)[2]));
        // Short timeouts only for as long as they are needed, or a loaded machine would lose the other hosts too.
        lab.ok("{ echo \"manager_timeout = '2s'\"; echo \"host_timeout = '3s'\"; cat mixed.toml; } | symq apply -");
        Lab.await(() -> lab.ok("pbsnodes multi1").contains("lost"));
        lab.ok("symq apply mixed.toml");
        assertThat(lab.sh("qstat").err()).contains("host multi1 has been silent", "qrerun -W force '4[1].mixed'");
        assertThat(lab.lines("starts")).hasSize(1);
        lab.ok("symq dead multi1");
        lab.awaitLines("starts", 2);
        lab.ok("touch go");

        assertThat(lab.awaitExit("4[].mixed")).isZero();
        assertThat(hostsOf(4).get(1)).isEqualTo("smp3");
        assertThat(lab.finishedJobs().get("4[0].mixed").attempts()).isOne();
        assertThat(lab.ok(OUTPUTS + "; symq verify >/dev/null")).isEqualTo(expected);
    }

    @Test
    void oneIdStandsForAllAndAFailureStopsOnlyWhatDependsOnIt() {
        lab.init("");
        lab.ok("symq start --processors 2; mkdir sub");
        lab.write("app.xml", """
                <application name="demo">
                  <component name="first" command="echo $SYMQ_COMPONENT; until [ -e go ]; do sleep 0.05; done; exit 3"/>
                  <component name="second" command="touch second"/>
                  <component name="aside" command="pwd"/>
                  <connect from="first" to="second"/>
                </application>
                """);

        assertThat(lab.ok("qsub app.xml")).isEqualTo("1[].symq");
        lab.awaitLines("demo.o1.first", 1);
        assertThat(lab.ok("qstat").lines().filter(line -> line.contains(".symq")))
                .singleElement()
                .asString()
                .contains("demo");
        assertThat(lab.ok("qstat -xt")).contains("first", "second", "aside");
        assertThat(lab.job("1[1].symq").path("comment").asString()).contains("waits for component first");
        lab.awaitLines("demo.o1.aside", 1);
        lab.awaitState("1[2].symq", "X");
        lab.ok("qsub -d sub -o /dev/null app.xml; touch go");

        assertThat(lab.awaitExit("1[].symq")).isPositive();
        assertThat(lab.job("1[].symq").path("comment").asString())
                .contains("component first, which ended with status 3");
        assertThat(lab.lines("demo.o1.first")).containsExactly("first");
        assertThat(lab.lines("demo.o1.aside")).containsExactly(lab.home().toString());

        lab.awaitState("2[0].symq", "R");
        lab.ok("qdel '2[]'");
        lab.awaitEmptyQueue();
        assertThat(lab.ok("find . -name second; symq verify >/dev/null")).isEmpty();
    }

    @Test
    void whatCouldNeverRunIsRefusedWithItsLine() {
        lab.init("[[field]]\nhost = 'alpha'\nprocessors = 2\ngpus = 0\n");
        lab.write("plain", "");
        Map.of(
                        "<component name='b' paradigm='C+CUDA' command='true'/>", "GPU",
                        "<component name='b' processors='3' command='true'/>", "component b: ",
                        "<component name='b' processors='0' command='true'/>", "processors cannot be '0'",
                        "<component name='b' command='./absent x'/>", "./absent does not exist",
                        "<component name='b' command='\"./plain\"'/>", "chmod +x",
                        "<component name='b' command='no-such-program'/>", "not on your PATH",
                        "<connect from='a' to='a'/>", "cycle")
                .forEach((line, words) -> {
                    lab.write(
                            "app.xml",
                            "<application>\n<component name='a' command='true'/>\n" + line + "\n</application>");
                    Lab.Result refused = lab.sh("qsub app.xml");
                    assertThat(refused.status()).isPositive();
                    assertThat(refused.err()).contains("app.xml:3: ", words, "^");
                });
        lab.write("app.xml", "<application><component name='a' command='true'/></application>");
        for (String option : List.of("-J 1-2", "-l ncpus=2", "--follow")) {
            assertThat(lab.sh("qsub " + option + " app.xml").err()).contains("an application");
        }
        assertThat(lab.ok("qstat -x")).isEmpty();
    }

    @Test
    void placeNeedsNeitherASpoolNorThePrograms() {
        String place = "cd '%s'/examples; symq place --config mixed.toml median.xml".formatted(Lab.CHECKOUT);

        JsonNode placed = lab.json(place + " --json");

        assertThat(placed.path("components")
                        .valueStream()
                        .map(one -> one.path("name").asString()
                                + one.path("hosts").toString().replace("\"", "")))
                .containsExactly("read[multi1]", "filter[multi1]", "edges[gpu1]", "stats[smp3]", "preview[pc1]");
        assertThat(placed.path("estimate_s").asDouble()).isEqualTo(501);
        assertThat(lab.ok(place))
                .containsPattern("filter +8 +multicore +00:00:20 +00:05:00")
                .endsWith("00:08:21");
        assertThat(lab.sh(place.replace("mixed", "mvs100")).err()).contains("median.xml:", "component edges", "GPU");
    }

    private void awaitUp(String... hosts) {
        Lab.await(() -> Stream.of(hosts).noneMatch(lab.ok("pbsnodes -l")::contains));
    }

    /** By component. */
    private List<String> hostsOf(int application) {
        Map<String, Job> finished = lab.finishedJobs();
        return IntStream.range(0, 5)
                .mapToObj(index -> finished.get("%d[%d].mixed".formatted(application, index))
                        .attempt()
                        .primary()
                        .host())
                .toList();
    }
}
