package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Run files, really run. The examples' programs say where they find themselves. */
class RunFilesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void theBridgeRunsWithinTheDistancesThatItWishesFor() {
        // Without the calendar, which closes the site one day a year.
        lab.ok(
                "cp -P '%s'/examples/{bridge.run,report.sh,*.860} .; sed '/^\\[queue/,$d' '%s'/examples/mvs100.toml >site.toml"
                        .formatted(Lab.CHECKOUT, Lab.CHECKOUT));
        lab.ok("symq init --config site.toml; symq start");
        lab.write("keep", "#!/bin/sh\ncp \"$SYMQ_TOPOLOGY\" topology.json\nexec ./report.sh\n");
        lab.ok("chmod +x keep; ln -sf keep master.860");

        List<Map<String, String>> reports = reports(lab.ok("qsub --follow bridge.run"));

        assertThat(reports)
                .hasSize(6)
                .allSatisfy(
                        report -> assertThat(report).containsEntry("field", "a").containsEntry("host", "alpha"));
        List<Integer> processors = reports.stream()
                .map(report -> Integer.valueOf(report.get("processor")))
                .toList();
        List<Integer> hops = processors.stream()
                .map(at -> Math.abs(at / 4 - 2) + Math.abs(at % 4 - 2))
                .toList();
        assertThat(processors).doesNotHaveDuplicates().startsWith(10);
        assertThat(hops.subList(1, 4)).containsOnly(1);
        assertThat(hops.subList(4, 6)).isSubsetOf(1, 2);
        JsonNode topology = lab.json("cat topology.json");
        assertThat(topology.path("processes")
                        .valueStream()
                        .map(process -> process.path("processor").asInt()))
                .isEqualTo(processors);
        assertThat(topology.path("distances").path(0).valueStream().map(JsonNode::asInt))
                .isEqualTo(hops);
    }

    @Test
    void flowRunsOnFourHostsAndOnlyItsGpuTasksSeeADevice() {
        lab.ok("cp -P '%s'/examples/{flow.run,report.sh,flowCompute,dispar.toml} .".formatted(Lab.CHECKOUT));
        lab.ok("symq init --config dispar.toml; SYMQ_HOST=node0 symq start");
        lab.ok("seq 3 | xargs -P2 -I{} env SYMQ_HOST=node{} symq start --role handler");

        List<Map<String, String>> reports = reports(lab.on("node0", "CUDA_VISIBLE_DEVICES=7 qsub --follow flow.run"));

        assertThat(reports.subList(0, 8))
                .extracting(report -> report.get("host") + ":" + report.get("gpu"))
                .containsExactlyInAnyOrder(
                        "node0:", "node0:", "node1:", "node1:", "node2:", "node2:", "node3:", "node3:");
        assertThat(reports.subList(8, 12))
                .extracting(
                        report -> report.get("host") + ":" + report.get("gpu").replaceFirst("GPU-.+", "0"))
                .containsExactlyInAnyOrder("node0:0", "node0:0", "node1:0", "node1:0");
    }

    @Test
    void eachProcessIsBoundToTheCpuOfItsProcessorAndNoneGetsAGpuThatIsNotThere() {
        lab.need("(($(nproc) >= 2))", "needs two CPUs");
        lab.init("");
        lab.ok("cp '%s'/examples/report.sh .; symq start --processors 2".formatted(Lab.CHECKOUT));

        var straight = reports(lab.ok("printf 'report.sh | 0\\nreport.sh | 1\\n' | qsub --follow --runfile"));
        var crossed = reports(lab.ok("printf 'report.sh | 1\\nreport.sh | 0\\n' | qsub --follow --runfile"));

        assertThat(lab.sh("printf 'true\\n#pragma streamap resource 0:G\\n' | qsub --runfile")
                        .err())
                .startsWith("qsub: STDIN:2: ")
                .contains("GPU", "^");
        lab.write("dos", "#!/bin/sh\r\ntrue\r\n");
        Lab.Result dos = lab.sh("chmod +x dos; echo dos | qsub --follow --runfile");
        assertThat(dos.status()).isEqualTo(127);
        assertThat(dos.err()).contains("cannot find the interpreter (is there a CR in the #! line?) of /");
        List<String> cpus = straight.stream().map(report -> report.get("cpus")).toList();
        assertThat(cpus).hasSize(2).doesNotHaveDuplicates().allMatch(list -> list.matches("\\d+"));
        assertThat(crossed).extracting(report -> report.get("cpus")).isEqualTo(cpus.reversed());
    }

    @Test
    void aSignalReachesOneProcessAndTheFirstFailureEndsTheRest() {
        lab.init(Lab.TWO_HOSTS);
        lab.ok("symq start; SYMQ_HOST=beta symq start --role handler");
        lab.write("wait", """
                #!/bin/bash
                trap 'echo $SYMQ_RANK >>signalled' USR1
                trap 'echo "giving up: $1" >&2; exit 3' USR2
                echo $$ >>pids
                while :; do sleep 0.05; done
                """);
        lab.write("job.run", "4:wait 'a $b' | 0-3\n#PBS -e err\n");
        String id = lab.ok("chmod +x wait; qsub job.run");
        lab.awaitLines("pids", 4);

        assertThat(lab.sh("qsig --rank 4 " + id).err()).contains("no process 4, only 0 to 3");
        lab.ok("qsig -s USR1 --rank 3 " + id);
        lab.awaitLines("signalled", 1);
        lab.ok("qsig -s USR1 --rank 0 " + id);
        lab.awaitLines("signalled", 2);
        lab.ok("qsig -s USR2 --rank 2 " + id);

        assertThat(lab.awaitExit(id)).isEqualTo(3);
        assertThat(lab.lines("signalled")).containsExactly("3", "0");
        assertThat(lab.lines("err"))
                .containsSubsequence(
                        "giving up: a $b", "symq: process 2 (wait) on beta exited with status 3, which ends the job")
                .filteredOn(line -> line.startsWith("symq"))
                .hasSize(1);
        assertThat(lab.lines("pids")).noneMatch(pid -> Lab.isRunning(Long.parseLong(pid)));
    }

    /** The lines of {@code report.sh}, by rank, all of which must be there. */
    private static List<Map<String, String>> reports(String output) {
        List<String> lines = output.lines().toList();
        return IntStream.range(0, lines.size())
                .mapToObj(rank -> lines.stream()
                        .filter(line -> line.startsWith(rank + "/" + lines.size() + " "))
                        .findFirst()
                        .orElseThrow(() -> new AssertionError("no process " + rank + " in " + output)))
                .map(line -> Stream.of(line.split(" ", -1))
                        .skip(2)
                        .map(word -> word.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])))
                .toList();
    }
}
