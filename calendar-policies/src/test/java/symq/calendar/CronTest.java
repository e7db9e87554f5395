package symq.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronTest {
    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * *            | 2027-01-04T02:30+01 | 2027-01-05T02:30+01 2027-01-06T02:30+01
            @Weekly               | 2027-01-04T00:00+01 | 2027-01-10T00:00+01
            0 0 * * 7             | 2027-01-04T00:00+01 | 2027-01-10T00:00+01
            0 0 * * MON-FRI/2     | 2027-01-04T00:00+01 | 2027-01-06T00:00+01 2027-01-08T00:00+01 2027-01-11T00:00+01
            0 0 * * sat-mon       | 2027-01-04T00:00+01 | 2027-01-09T00:00+01 2027-01-10T00:00+01 2027-01-11T00:00+01
            0 0 13 * fri          | 2027-01-04T00:00+01 | 2027-01-08T00:00+01 2027-01-13T00:00+01 2027-01-15T00:00+01
            0 0 */2 * fri         | 2027-01-04T00:00+01 | 2027-01-15T00:00+01 2027-01-29T00:00+01
            0 0 29 feb *          | 2027-01-04T00:00+01 | 2028-02-29T00:00+01 2032-02-29T00:00+01
            0 0 31 * *            | 2027-01-31T00:00+01 | 2027-03-31T00:00+02 2027-05-31T00:00+02
            5/30 * * * * ?        | 2027-01-04T00:00+01 | 2027-01-04T00:00:05+01 2027-01-04T00:00:35+01
            0 0 0 ? * 1           | 2027-01-04T00:00+01 | 2027-01-10T00:00+01
            0 0 9 L * ?           | 2027-01-04T00:00+01 | 2027-01-31T09:00+01 2027-02-28T09:00+01
            0 0 9 LW * ?          | 2027-01-04T00:00+01 | 2027-01-29T09:00+01 2027-02-26T09:00+01
            0 0 9 ? * FRIL        | 2027-01-04T00:00+01 | 2027-01-29T09:00+01 2027-02-26T09:00+01
            0 0 9 ? * tue#2 2028  | 2027-01-04T00:00+01 | 2028-01-11T09:00+01
            0,30 2 * * *          | 2027-03-27T12:00+01 | 2027-03-28T03:00+02 2027-03-29T02:00+02
            30 * * * *            | 2027-03-28T01:00+01 | 2027-03-28T01:30+01 2027-03-28T03:30+02
            30 2 * * *            | 2027-10-30T12:00+02 | 2027-10-31T02:30+02 2027-11-01T02:30+01
            */30 * * * *          | 2027-10-31T02:00+02 | 2027-10-31T02:30+02 2027-10-31T02:00+01 2027-10-31T02:30+01
            """)
    void fires(String expression, String after, String firings) {
        Cron cron = Cron.parse(expression);
        Instant last = OffsetDateTime.parse(after).toInstant();
        for (String firing : firings.split(" ", -1)) {
            last = cron.next(last, BERLIN).orElseThrow();
            assertThat(last).isEqualTo(OffsetDateTime.parse(firing).toInstant());
        }
    }

    @Test
    void aYearThatHasPassedHasNoFiringLeft() {
        assertThat(Cron.parse("0 0 0 1 1 ? 2020").next(Instant.parse("2027-01-01T00:00:00Z"), BERLIN))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * *         | has 4 field(s)
            60 * * * *      | unknown minute "60"
            */0 * * * *     | steps of 0
            1,,2 * * * *    | unknown minute ""
            0 0 * * fry     | unknown day "fry"
            0 0 0 ? * 0     | from 1 to 7
            0 0 0 1 * mon   | make the other ?
            0 0 30 2 *      | can never match
            """)
    void refuses(String expression, String cause) {
        assertThatThrownBy(() -> Cron.parse(expression))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
