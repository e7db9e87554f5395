package symq.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final Instant NOW = Instant.parse("2027-04-30T22:30:00Z");

    @ParameterizedTest
    @CsvSource({
        "2027-01, 2026-12-31T23:00:00Z",
        "2027-01-15, 2027-01-14T23:00:00Z",
        "2027-01-15 08:30, 2027-01-15T07:30:00Z",
        "2027-01-15t08:30:05z, 2027-01-15T08:30:05Z",
        "2027-01-15T08:30+03:00, 2027-01-15T05:30:00Z",
        "Today, 2027-04-30T22:00:00Z",
        "yesterday, 2027-04-29T22:00:00Z",
        "7d, 2027-04-23T22:30:00Z",
        "0001-01-01, 1970-01-01T00:00:00Z"
    })
    void timesAreInTheSitesZone(String text, Instant expected) {
        assertThat(Period.parse(text, null, null, BERLIN, NOW).since()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "2027-03, 2027-02-28T23:00:00Z, 2027-03-31T22:00:00Z",
        "last, 2027-03-31T22:00:00Z, 2027-04-30T22:00:00Z",
        "this, 2027-04-30T22:00:00Z, 2027-05-31T22:00:00Z"
    })
    void aMonthRunsFromMidnightToMidnight(String month, Instant since, Instant until) {
        assertThat(Period.parse(null, null, month, BERLIN, NOW)).isEqualTo(new Period(since, until));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2027", "2027-13", "2027-02-30", "01/02/2027", "2027-01-15T25:00", "soon", "-7d"})
    void nonsenseIsRefusedWithTheRightForms(String text) {
        assertThatThrownBy(() -> Period.parse(null, text, null, BERLIN, NOW))
                .hasMessageStartingWith("--until cannot be");
        assertThatThrownBy(() -> Period.parse(null, null, text, BERLIN, NOW)).hasMessageContaining("this or last");
    }
}
