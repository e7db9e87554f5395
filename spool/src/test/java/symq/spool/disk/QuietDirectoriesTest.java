package symq.spool.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuietDirectoriesTest {
    private static final Path HEAD = Path.of("head");

    private final QuietDirectories directories = new QuietDirectories();
    private long now;

    @Test
    void onlyADirectoryThatHasBeenStillIsListedFromTheCacheAndNotForLong() {
        assertThat(fetchesInPolls(21, "a")).as("the first two seconds").isEqualTo(21);
        assertThat(fetchesInPolls(30, "a")).as("then one a second").isEqualTo(3);
    }

    @Test
    void aChangeEndsThatAtOnce() {
        fetchesInPolls(25, "a");
        assertThat(fetchesInPolls(1, "b")).isZero();
        assertThat(fetchesInPolls(20, "b")).isEqualTo(20);
    }

    @Test
    void aLongPauseIsNoProofThatTheLastListingWasWhole() {
        fetchesInPolls(1, "a");
        now += Duration.ofHours(1).toNanos();
        assertThat(fetchesInPolls(1, "a")).isEqualTo(1);
    }

    /** Ten a second. */
    private int fetchesInPolls(int polls, String name) {
        int fetches = 0;
        for (int poll = 0; poll < polls; poll++, now += Duration.ofMillis(100).toNanos()) {
            boolean fetched = !directories.isQuiet(HEAD, now);
            directories.saw(HEAD, List.of(name), fetched, now);
            fetches += fetched ? 1 : 0;
        }
        return fetches;
    }
}
