package symq.app.e2e;

import static org.junit.jupiter.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Holds symq's answers to the scenarios in {@code resources/slurm} against a real Slurm's. The README there says how. */
class SlurmScenariosIT {
    private static final Path SCENARIOS = Lab.CHECKOUT.resolve("app/src/test/resources/slurm");

    /** Like the Slurm that was recorded. */
    private static final String SITE = """
            name = "peer"
            login_shell = false
            kill_delay = "30s"
            [[field]]
            host = "peer"
            processors = 8
            memory = "2gb"
            gpus = 4
            gpu_model = "fake"
            [queue.all]
            default = true
            """;

    /** The array uses up the ids below those that the scenarios need. */
    private static final String START = """
            symq init --config site.toml
            symq start
            sbatch --hold --array=1-70000 --wrap true
            qdel -x $(qselect)
            """;

    private static final String EMPTY_THE_QUEUE = """
            while ids=$(qselect) && [[ $ids ]]; do
              qsig -s KILL $(qselect -T -s R) || :
              qdel $ids || :
              sleep 0.1
            done
            """;

    @RegisterExtension
    final Lab lab = new Lab();

    @TestFactory
    List<DynamicTest> scenarios() throws IOException {
        lab.need("((EUID == 0))", "Slurm's answers were recorded for root");
        lab.environment.compute("PATH", (_, path) -> Lab.INSTALLATION.resolve("slurm-bin") + ":" + path);
        lab.environment.put("SYMQ_HOST", "peer");
        lab.write("site.toml", SITE);
        var together = new ArrayList<DynamicTest>();
        var alone = new ArrayList<DynamicTest>();
        for (String name : names()) {
            if (Files.readAllLines(SCENARIOS.resolve(name + ".sh")).stream()
                    .anyMatch(line -> line.startsWith("# alone"))) {
                String ownSite = "export SYMQ_SPOOL=$SYMQ_SPOOL." + name + "\n";
                var result = CompletableFuture.supplyAsync(
                        () -> {
                            lab.ok(ownSite + START);
                            return lab.sh(ownSite + run(name));
                        },
                        Thread::startVirtualThread);
                alone.add(DynamicTest.dynamicTest(name, () -> compare(name, result.join())));
            } else {
                together.add(DynamicTest.dynamicTest(name, () -> {
                    lab.ok(EMPTY_THE_QUEUE);
                    compare(name, lab.sh(run(name)));
                }));
            }
        }
        if (!together.isEmpty()) {
            lab.ok(START);
        }
        return Stream.concat(together.stream(), alone.stream()).toList();
    }

    private static List<String> names() throws IOException {
        String chosen = System.getProperty("scenario");
        if (chosen != null) {
            return List.of(chosen.split(","));
        }
        try (Stream<Path> files = Files.list(SCENARIOS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".sh"))
                    .map(name -> name.substring(0, name.length() - ".sh".length()))
                    .sorted()
                    .toList();
        }
    }

    private static String run(String name) {
        return "timeout -k 5 300 '%s' '%s'".formatted(SCENARIOS.resolve("run"), SCENARIOS.resolve(name + ".sh"));
    }

    private static void compare(String name, Lab.Result symq) throws IOException {
        Transcript slurm = Transcript.parse(Files.readString(SCENARIOS.resolve(name + ".answers")));
        List<String> departures = Transcript.parse(symq.out()).departuresFrom(slurm);
        if (symq.status() != 0 || !departures.isEmpty()) {
            fail("%s ended with status %d and %d departure(s)\n\n%s\n\n%s"
                    .formatted(name, symq.status(), departures.size(), String.join("\n\n", departures), symq.err()));
        }
    }
}
