package symq.app.tasks.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.command.Failure;
import symq.model.AttemptId;

class MpiPrefixTest {
    private static final Pattern BLOCK = Pattern.compile("\\((\\d+),(\\d+),(\\d+)\\)");

    @Test
    void theStepAndEachHostHaveAKeyThatIsInNoWord() {
        MpiPrefix prefix = prefix("", List.of("b", "b", "a"), Map.of());

        assertThat(prefix.variables())
                .isEqualTo(Map.of("SYMQ_PMI_STEP", "port 12-1.key0 3 (vector,(0,1,2),(1,1,1)) b key1 a key2"));
        assertThat(prefix.words()).containsExactly("/proc/self/exe", "--pmi");
    }

    @ParameterizedTest
    @CsvSource({
        "'', 2, HOME, port",
        "pmix_v4, 2, HOME, port",
        "pmi2, 2, HOME, descriptor",
        "'', 2, I_MPI_PMI_LIBRARY, descriptor",
        "none, 2, HOME, off",
        "'', 1, HOME, single",
        "none, 1, HOME, single",
        "pmix, 1, HOME, port"
    })
    void theModeFollowsFromTheTypeTheSizeAndTheVariables(String type, int tasks, String variable, String mode) {
        assertThat(prefix(type, Collections.nCopies(tasks, "a"), Map.of(variable, "1"))
                        .variables())
                .extractingByKey("SYMQ_PMI_STEP")
                .asString()
                .startsWith(mode + " ");
    }

    @Test
    void anUnknownTypeIsRefusedInSlurmsWords() {
        assertThatThrownBy(() -> MpiType.parse("cray_shasta"))
                .isInstanceOfSatisfying(
                        Failure.class,
                        failure -> assertThat(failure.each().getLast())
                                .hasMessageStartingWith(
                                        "Invalid MPI type 'cray_shasta', --mpi=list for acceptable types"));
    }

    @Test
    void cyclicAndBlockLayoutsAreFolded() {
        assertThat(ProcessMapping.of(IntStream.range(0, 250)
                        .mapToObj(rank -> "n" + rank % 100)
                        .toList()))
                .isEqualTo("(vector,(0,100,1),(0,100,1),(0,50,1))");
        assertThat(ProcessMapping.of(IntStream.range(0, 9999)
                        .mapToObj(rank -> "n" + rank / 100)
                        .toList()))
                .isEqualTo("(vector,(0,99,100),(99,1,99))");
    }

    @Test
    void anyLayoutReadsBackAsItWas() {
        for (int seed = 0; seed < 2000; seed++) {
            var random = new Random(seed);
            List<String> hosts = random.ints(1 + random.nextInt(12), 0, 1 + random.nextInt(4))
                    .mapToObj(node -> "n" + node)
                    .toList();

            assertThat(read(ProcessMapping.of(hosts), hosts.stream().distinct().toList()))
                    .as("seed %d", seed)
                    .isEqualTo(hosts);
        }
    }

    private static List<String> read(String mapping, List<String> nodes) {
        List<String> hosts = new ArrayList<>();
        for (Matcher block = BLOCK.matcher(mapping); block.find(); ) {
            int first = Integer.parseInt(block.group(1));
            for (String node : nodes.subList(first, first + Integer.parseInt(block.group(2)))) {
                hosts.addAll(Collections.nCopies(Integer.parseInt(block.group(3)), node));
            }
        }
        return hosts;
    }

    private static MpiPrefix prefix(String type, List<String> hosts, Map<String, String> environment) {
        var keys = new AtomicInteger();
        return MpiPrefix.of(
                MpiType.parse(type),
                AttemptId.parse("12-1").orElseThrow(),
                hosts,
                environment,
                () -> "key" + keys.getAndIncrement());
    }
}
