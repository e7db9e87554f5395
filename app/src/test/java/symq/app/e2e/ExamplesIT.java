package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The commands of docs/reference/parallel/examples.md, which {@link ManualIT} leaves out since they need MPI. */
class ExamplesIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void eachDoesItsWork() {
        lab.need("command -v make && command -v mpicc && command -v mpiexec", "needs make and MPI");

        lab.environment.put("SYMQ_HOST", "alpha");
        lab.ok("cp -R '%s/examples' .".formatted(Lab.CHECKOUT));
        Mpi.OPEN_MPI_4.startSite(lab, lab.ok("cat examples/pretend.toml"), "symq start");
        List<String> commands = lab.ok(
                        "grep '^(cd examples' '%s/docs/reference/parallel/examples.md'".formatted(Lab.CHECKOUT))
                .lines()
                .toList();
        assertThat(commands).hasSize(3);

        assertThat(lab.ok(commands.get(0))).contains("283146 primes below 4000000; the medians of 200 blocks");
        assertThat(lab.ok("cd examples/workers; symq place --config ../pretend.toml workers.run"))
                .contains("Every wish is met.");
        assertThat(lab.ok(commands.get(1)).lines().filter(line -> line.startsWith("process")))
                .hasSize(6)
                .allMatch(
                        line -> line.matches(
                                "process ([0-3], no GPU: 128|[45], given a GPU: 1024) stars, mean radius (0\\.9\\d|1\\.0\\d), then 0\\.[89]\\d"));
        assertThat(lab.ok(commands.get(2))).contains("preview.pgm", "stats.txt");
    }
}
