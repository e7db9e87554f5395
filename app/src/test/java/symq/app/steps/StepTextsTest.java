package symq.app.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import symq.cli.command.Failure;
import symq.model.host.Task;

/** File patterns, files of programs, and lists of variables. */
class StepTextsTest {
    static final StepStreams.Names NAMES =
            new StepStreams.Names("/w", Map.of('j', 12L, 'J', "12.3", 's', 3, 'x', "$1 fit"));
    static final StepStreams.Seat SEAT = new StepStreams.Seat(7, 1, "n2", 4);

    @Test
    void aFileThatIsNamedForATaskOrAHostIsOpenedThere() {
        Task.Streams streams = streams("-o %4j-%4J-%3t-%3x-%%t-%z -e /logs/%N.%n -i in.%s");

        assertThat(streams.stdout()).isEqualTo(new Task.File("/w/0012-0012.3-007-$1 fit-%t-%z", false));
        assertThat(streams.stderr()).isEqualTo(new Task.File("/logs/n2.1", true));
        assertThat(streams.stdin()).isNull();
        assertThat(StepStreams.ownFile("in.%s", NAMES, 12)).contains("/w/in.3");
        assertThat(StepStreams.ownFile("a\\%t", NAMES, 12)).contains("/w/a%t");
    }

    @Test
    void aNumberIsATaskUnlessTheStepHasNoSuchTask() {
        assertThat(streams("-o 7").stdout()).isNull();
        assertThat(streams("-o 6").stderr()).isEqualTo(new Task.File("/dev/null", false));
        assertThat(StepStreams.ownFile("11", NAMES, 12)).isEmpty();
        assertThat(StepStreams.ownFile("12", NAMES, 12)).contains("/w/12");
    }

    @Test
    void linesAreKeptWholeUnlessUnbuffered() {
        assertThat(streams("-l").label()).isEqualTo(" 7: ");
        assertThat(streams("").label()).isEmpty();
        assertThat(streams("-u").label()).isNull();
    }

    @Test
    void eachTaskGetsTheFirstLineThatNamesIt() {
        MultiProg file = MultiProg.read("m", "# why\n\n3,0-1 a %t:%o \\\n  'x  %t' ''\r\n1 b\n* c\\ d %o\n");

        assertThat(file.tasks()).contains(4);
        assertThat(file.commands(4, List.of("z")))
                .containsExactly(
                        List.of("a", "0:1", "x  %t", "", "z"),
                        List.of("a", "1:2", "x  %t", "", "z"),
                        List.of("c d", "2", "z"),
                        List.of("a", "3:0", "x  %t", "", "z"));
        assertThatThrownBy(() -> file.commands(3, List.of())).hasMessage("Invalid task id, 3 >= ntasks");
    }

    @Test
    void anyFileOfProgramsIsReadOrRefused() {
        List<String> pieces =
                List.of("0", "1", "-", ",", "*", " ", " ", "\n", "'", "\\", "%t", "%", "a", "9999999999", "#");
        var random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String text = random.ints(random.nextInt(10), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            Throwable thrown = catchThrowable(() ->
                    assertThat(MultiProg.read("m", text).commands(2, List.of())).noneMatch(List::isEmpty));
            assertThat(thrown == null || thrown instanceof Failure)
                    .as("%s: %s", text, thrown)
                    .isTrue();
        }
    }

    @Test
    void slurmsOwnVariablesAreAlwaysExported() {
        Map<String, String> own = Map.of("A", "1", "B", "2", "SLURM_X", "3");

        assertThat(StepVariables.exported("NONE", own)).isEqualTo(Map.of("SLURM_X", "3"));
        assertThat(StepVariables.exported("A,UNSET,C='x,y',D=it's", own))
                .isEqualTo(Map.of("SLURM_X", "3", "A", "1", "C", "x,y", "D", "it's"));
        assertThat(StepVariables.exported("ALL,A=a=b", own)).isEqualTo(Map.of("A", "a=b", "B", "2", "SLURM_X", "3"));
    }

    private static Task.Streams streams(String typed) {
        return StepStreams.read(StepSizerTest.options("", typed), false).of(SEAT, NAMES, 12);
    }
}
