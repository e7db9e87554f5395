package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code symq place} on the shipped examples, with no spool. */
class PlaceIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void copyExamples() {
        lab.ok("cp '%s'/examples/{bridge.run,flow.run,mvs100.toml,dispar.toml} .".formatted(Lab.CHECKOUT));
    }

    private List<String> column(String arguments, String name) {
        return lab.json("symq place --json " + arguments)
                .path("processes")
                .valueStream()
                .map(process -> process.required(name).toString().replace("\"", ""))
                .toList();
    }

    @Test
    void theBridgesWorkersSurroundTheirMaster() {
        List<String> processors = column("--config mvs100.toml bridge.run", "processor");
        assertThat(processors).hasSize(6).doesNotHaveDuplicates().startsWith("10");
        assertThat(processors.subList(1, 4)).isSubsetOf("6", "9", "11", "14");
        assertThat(processors.subList(4, 6)).isSubsetOf("6", "9", "11", "14", "2", "5", "7", "8", "13", "15");
    }

    @Test
    void theDrawingMarksAMissedWish() {
        lab.write("corner.run", "master | 0\n3:worker +1\n");
        assertThat(lab.ok("symq place --config mvs100.toml corner.run"))
                .contains(
                        "field a on alpha, mesh:4x4, taken whole", " 0:0 ", " 2:3! ", "Missed 1 of 3 wishes, by 1 hop")
                .contains("line 2: process 3 is 2 hops from processor 0, not 1");
    }

    @Test
    void flowGetsThePapersAssignment() {
        assertThat(String.join(" ", column("--config dispar.toml flow.run", "host"))
                        .replace("node", ""))
                .isEqualTo("0 1 2 3 0 1 2 3 0 1 0 1");
    }

    @Test
    void aSourceFilesPragmasWin() {
        lab.write("flow.c", "#pragma streamap resource 0-11:C \\\n 2-4:G\n");
        lab.write("more.f90", "#pragma streamap resource 4:C, 6-7:G\n");
        String arguments = "--config dispar.toml flow.run --pragmas flow.c --pragmas more.f90";
        assertThat(String.join("", column(arguments, "gpu")).replace("null", "."))
                .isEqualTo("..00..00....");
        assertThat(lab.ok("symq place --mpi " + arguments))
                .startsWith("-n 1 -host node0 flowCompute\n-n 1 -host node1 flowCompute\n".repeat(2));
    }

    @Test
    void refusalsShowTheLine() {
        assertThat(lab.sh("symq place --config mvs100.toml flow.run").err())
                .contains("flow.run:1: this asks for a GPU, but the site has none\n    #pragma", "^");
        lab.ok("printf '[queue.old]\\nfields = [\"old1\"]\\n' >>mvs100.toml");
        Lab.Result barred = lab.sh("symq place --config mvs100.toml -q old bridge.run");
        assertThat(barred.status()).isEqualTo(1);
        assertThat(barred.err()).contains("bridge.run:2: processor 10 is in field a, which queue old may not use");
    }
}
