package symq.qmgr.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapabilitiesTest {
    @ParameterizedTest
    @CsvSource({
        "TERM=xterm-256color LANG=en_GB.UTF-8, true, MANY, true",
        "TERM=xterm-256color LANG=ru_RU.utf8, false, NONE, true",
        "TERM=xterm-256color NO_COLOR=0, true, NONE, false",
        "TERM=xterm NO_COLOR= LC_ALL= LC_CTYPE=C.UTF-8, true, EIGHT, true",
        "TERM=xterm COLORTERM=truecolor LC_ALL=C LANG=C.UTF-8, true, MANY, false",
        "TERM=dumb COLORTERM=truecolor, true, NONE, false",
        "TERM=vt100, true, NONE, false",
        "LANG=ru_RU.KOI8-R, true, NONE, false"
    })
    void followsTheEnvironment(String variables, boolean terminal, Capabilities.Colours colours, boolean unicode) {
        Map<String, String> environment = Stream.of(variables.split(" "))
                .map(variable -> variable.split("=", -1))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));

        assertThat(Capabilities.of(environment, terminal)).isEqualTo(new Capabilities(colours, unicode));
    }
}
