package symq.app.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.app.steps.StepPlacer.Part;
import symq.cli.command.Failure;
import symq.model.host.StepBook;

/** From options to the hosts, CPUs and GPUs of each task. */
class StepSizerTest {
    static final JobRoom JOB = new JobRoom(List.of(
            new JobRoom.Host("a", 4, 2, 0, 2), new JobRoom.Host("b", 4, 2, 0, 2), new JobRoom.Host("c", 2, 1, 0, 1)));

    /** Each host has its tasks, CPUs and GPUs. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                      | ''                                | a1/4/2 b1/4/2 c1/2/1
            -n5 -N3                 | ''                                | a2/4/2 b2/4/2 c1/2/1
            -n5 -N3                 | -n1                               | a1/4/2
            -n5 -N3                 | -n1 --exact                       | a1/1/2
            -n5 -N3 -c2             | -n2                               | a1/2/2 b1/2/2
            -n5 -N3 -c2             | -n10                              | a4/4/2 b4/4/2 c2/2/1
            -n5 -N3                 | -N1                               | a2/4/2
            -n3 -N3                 | -N1                               | a3/4/2
            -n5 -N3                 | -n2 -c4                           | a1/4/2 b1/4/2
            -n5 -N3                 | -n1 -w c                          | c1/2/1
            -n5 -N3                 | -N2 -n2 -w c                      | a1/4/2 c1/2/1
            -n5 -N3                 | -N1 -n1 -w b,c                    | b1/4/2
            -n5 -N3                 | -n2 -x a                          | b1/4/2 c1/2/1
            -n5 -N3                 | -n1 -r2                           | c1/2/1
            -n6 --ntasks-per-node=2 | --ntasks-per-node=1               | a1/4/2 b1/4/2 c1/2/1
            -n6 --ntasks-per-node=2 | -N2                               | a2/4/2 b2/4/2
            ''                      | -n6 -m pack                       | a4/4/2 b1/4/2 c1/2/1
            ''                      | -N1 -n9 -O                        | a9/4/2
            ''                      | -m arbitrary -w c,a,c             | a1/4/2 c2/2/1
            ''                      | -n5 --gpus-per-task=1             | a2/4/2 b2/4/2 c1/2/1
            --gpus-per-task=1       | -n1                               | a1/4/1
            --gpus-per-task=1       | -n1 --gres=none                   | a1/4/0
            --gpus=5                | -n1                               | a1/4/2
            ''                      | --gres=gpu:a100:1                 | a1/4/1 b1/4/1 c1/2/1
            -n5                     | --gpus=2                          | a3/4/1 b2/4/1
            ''                      | --gpus=2 --ntasks-per-gpu=2       | a2/4/1 b2/4/1
            ''                      | -N1 -n3 --ntasks-per-gpu=2        | a3/4/2
            ''                      | -N1 --gres=gpu --cpus-per-gpu=3   | a1/3/1
            """)
    void aStepTakesWhatItsOptionsAndItsJobsVariablesSay(String inherited, String typed, String expected) {
        assertThat(shown(StepPlacer.place(size(inherited, typed).demand(), JOB, List.of())))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n11                  | More processors requested than permitted: the job's CPUs are 4 on a, 4 on b, 2 on c
            -n1 -c5               | More processors requested than permitted
            -N1 -n513 -O          | 512 on an overcommitted host
            -N4                   | Only allocated 3 nodes asked for 4
            -N2 -x a,b            | Only allocated 1 nodes asked for 2
            -w z                  | Requested node configuration is not available: z is not among
            -x a,b,c              | Hostlist is empty!
            -r3                   | (3+1>3)
            -r1 -w a              | not allowed with -w
            -n6 --gpus-per-task=1 | Invalid generic resource (gres) specification
            --gpus=x              | expected one number of GPUs
            -N3-2                 | it runs backwards
            """)
    void whatTheJobCouldNeverGiveIsRefused(String typed, String reason) {
        assertThatThrownBy(() -> size("", typed)).isInstanceOf(Failure.class).hasMessageContaining(reason);
    }

    @Test
    void aStepWaitsOnlyForWhatItNeeds() {
        List<StepBook.Share> held = List.of(new StepBook.Share("a", List.of(0), List.of(1)));

        assertThat(beside(held, "")).isEqualTo("waits");
        assertThat(beside(held, "--overlap")).isEqualTo("a1/4/2 b1/4/2 c1/2/1");
        assertThat(beside(held, "-n1")).isEqualTo("b1/4/2");
        assertThat(beside(held, "-n1 -w a --exact")).isEqualTo("waits");
        assertThat(beside(held, "-n3 -w a --exact --gres=gpu:1")).isEqualTo("a3/3/1");
        assertThat(beside(held, "-N1-3 -n4")).isEqualTo("b2/4/2 c2/2/1");
    }

    @Test
    void nothingIsGivenToTwoStepsAndAllThatIsTakenFitsAnIdleJob() {
        List<String> choices = List.of("""
                -n1 -n2 -n3 -n7 -N1 -N2 -N1-3 -c2 --exact --exact -O -wb -xa -r1 --gres=gpu:1 --gres=none --gpus=3
                --gpus-per-task=1 --ntasks-per-gpu=2 --ntasks-per-node=2 --cpus-per-gpu=2 -mpack""".split("\\s+", -1));
        var random = new Random(1);
        int placed = 0;
        for (int round = 0; round < 300; round++) {
            var held = new ArrayList<StepBook.Share>();
            for (int step = 0; step < 8; step++) {
                String typed = random.ints(random.nextInt(5), 0, choices.size())
                        .mapToObj(choices::get)
                        .collect(Collectors.joining(" "));
                StepDemand demand;
                try {
                    demand = size(random.nextBoolean() ? "-n5 -N3" : "", typed).demand();
                } catch (Failure refused) {
                    continue;
                }
                assertThat(StepPlacer.place(demand, JOB, List.of())).as(typed).isPresent();
                StepPlacer.place(demand, JOB, held).orElse(List.of()).forEach(part -> held.add(part.share()));
            }
            placed += held.size();
            assertThat(held.stream()
                            .flatMap(share -> Stream.concat(
                                    share.processors().stream().map(cpu -> share.host() + " cpu " + cpu),
                                    share.gpus().stream().map(gpu -> share.host() + " gpu " + gpu))))
                    .doesNotHaveDuplicates();
        }
        assertThat(placed).isGreaterThan(600);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n2 -c2                             | [0, 1]/[0, 1] [2, 3]/[0, 1]
            -n2                                 | [0, 1, 2, 3]/[0, 1] [0, 1, 2, 3]/[0, 1]
            -n2 --exact --gpus-per-task=1       | [0]/[0] [1]/[1]
            -n2 --exact --cpu-bind=v,none       | [0, 1]/[0, 1] [0, 1]/[0, 1]
            -n2 -c1 --overlap                   | []/[0, 1] []/[0, 1]
            -n4 --ntasks-per-gpu=2              | [0]/[0] [1]/[0] [2]/[1] [3]/[1]
            -n3 -c1 --gpu-bind=map_gpu:1*2,0    | [0]/[1] [1]/[1] [2]/[0]
            -n2 -c1 --gpu-bind=mask_gpu:0x3,2   | [0]/[0, 1] [1]/[1]
            """)
    void eachTaskIsBoundToItsPart(String typed, String expected) {
        StepSizer.Sized sized = size("", "-N1 " + typed);
        Part part =
                StepPlacer.place(sized.demand(), JOB, List.of()).orElseThrow().getFirst();
        Bindings bindings = Bindings.read(sized.options());

        assertThat(IntStream.range(0, part.tasks())
                        .mapToObj(local ->
                                bindings.processors(sized.demand(), part, local) + "/" + bindings.gpus(part, local))
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"block, 000112", "cyclic:cyclic, 012010", "plane=2, 001120"})
    void ranksAreDealtAsTheDistributionSays(String method, String hosts) {
        assertThat(options("", "-m " + method).distribution().ranks(List.of(3, 2, 1)).stream()
                        .map(String::valueOf)
                        .collect(Collectors.joining()))
                .isEqualTo(hosts);
    }

    static SrunOptions options(String inherited, String typed) {
        return new SrunOptions(Srun.SYNTAX.parse(words(inherited + " " + typed)), Srun.SYNTAX.parse(words(typed)));
    }

    private static List<String> words(String text) {
        return Stream.of(text.split(" ", -1)).filter(word -> !word.isEmpty()).toList();
    }

    private static StepSizer.Sized size(String inherited, String typed) {
        SrunOptions options = options(inherited, typed);
        return StepSizer.size(
                options, new StepSizer.Named(hosts(options, "--nodelist"), hosts(options, "--exclude")), JOB, 12);
    }

    private static List<String> hosts(SrunOptions options, String name) {
        return options.setting(name).map(option -> option.parts(',')).orElse(List.of());
    }

    private static String beside(List<StepBook.Share> held, String typed) {
        return shown(StepPlacer.place(size("", typed).demand(), JOB, held));
    }

    private static String shown(Optional<List<Part>> parts) {
        return parts.map(all -> all.stream()
                        .map(part -> "%s%d/%d/%d"
                                .formatted(
                                        part.host().name(),
                                        part.tasks(),
                                        part.processors().size(),
                                        part.gpus().size()))
                        .collect(Collectors.joining(" ")))
                .orElse("waits");
    }
}
