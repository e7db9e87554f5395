package symq.cli.slurm.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.model.Indices;

class NotationTest {
    private static final int SEEDS = 500;

    @Test
    void foldedHostsReadBackAsTheyWere() {
        List<String> prefixes = List.of("n", "n0", "n00", "gpu-", "r1n", "");
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            String prefix = prefixes.get(random.nextInt(prefixes.size()));
            List<String> hosts = Stream.generate(
                            () -> (random.nextInt(4) == 0 ? "n" : prefix) + (7 + random.nextInt(5)))
                    .limit(random.nextInt(12))
                    .toList();

            assertThat(HostList.readAll(HostRanges.fold(hosts), why -> new Failure(1, why)))
                    .as("seed %d", seed)
                    .isEqualTo(hosts);
        }
    }

    @Test
    void writtenIndicesReadBackAsTheyWere() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            Indices indices = Indices.of(random.ints(1 + random.nextInt(20), 0, 30));
            String text = TaskRanges.UNCUT.text(indices, null);

            assertThat(Indices.parse(text).stream().toArray())
                    .as("seed %d: %s", seed, text)
                    .isEqualTo(indices.stream().toArray());
        }
    }

    @Test
    void aLongListOfIndicesIsCutWithoutBeingWalked() {
        assertThat(new TaskRanges(20).text(Indices.parse("0,3-199999999:2"), 4)).isEqualTo("0,3,5,7,9,11,13,...%4");
    }

    @Test
    void timesAreFormattedAsTheCLibraryDoes() {
        assertThat(Strftime.format(
                        "%D %r %z %j %U %W %V %G %e|%k|%-d|%_m|%^b|%c|%s|%%|%Q|%",
                        ZonedDateTime.parse("2027-01-03T00:04:05+01:00")))
                .isEqualTo("01/03/27 12:04:05 AM +0100 003 01 00 53 2026  3| 0|3| 1|JAN|Sun Jan  3 00:04:05 2027"
                        + "|1798931045|%|%Q|%");
    }
}
