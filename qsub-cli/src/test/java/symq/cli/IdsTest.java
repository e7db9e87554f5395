package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.cli.FakeCaller.Result;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.event.Event;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;

/** Every id that any command prints is accepted by every other. */
class IdsTest {
    private static final List<String> PRINTERS = List.of(
            "qstat -t",
            "qstat -tw",
            "qstat -tp",
            "qstat -ta",
            "qstat -tawn1",
            "qstat -tT",
            "qstat -tfw",
            "qstat -tf -F json",
            "qstat -tf -F dsv",
            "qstat -t --xml",
            "qstat --why",
            "qselect",
            "qselect -T",
            "pbsnodes -a",
            "pbsnodes -a -F json",
            "pbsnodes -aSj -F json",
            "tracejob 1 2 2[1] 3");

    private static final List<String> TAKERS = List.of(
            "qstat",
            "qstat -xf",
            "qstat --why",
            "tracejob",
            "qpeek",
            "qwait --timeout 0",
            "qhold",
            "qrls",
            "qsig",
            "qalter -N new",
            "qmove short",
            "qrerun",
            "qdel");

    private final FakeCaller user = new FakeCaller();

    /** Job 1 and task 2[1] run; task 2[2] and job 3, which waits for both, do not. */
    private FakeCluster site(String name) {
        var site = new FakeCluster(name);
        String job = type(site, "qsub -- date").out().strip();
        String array = type(site, "qsub -J 1-2 -- date").out().strip();
        assertThat(type(site, "qsub -W depend=afterok:" + job + ":" + array + " -- date")
                        .out())
                .isEqualTo("3." + name + "\n");
        site.start(1, "n1");
        var slice = new Slice(0, "n2", "n2", List.of(0), Amounts.NONE, List.of(), false);
        site.apply(new Event.Started(new AttemptId(JobId.of(2).task(1), 1), List.of(slice), "n2"));
        return site;
    }

    private Result type(FakeCluster site, String line) {
        return user.run(site, line.split(" ", -1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lab", "l23456789-l23456789.l23456789_l23456789.l23456789-l23456789x"})
    void idsGoRound(String name) {
        Set<String> all = Stream.of("1", "2[]", "2[1]", "2[2]", "3")
                .map(id -> id + "." + name)
                .collect(Collectors.toSet());
        var printed = new TreeSet<String>();
        for (String printer : PRINTERS) {
            List<String> ids = Pattern.compile("(?<![\\w.-])\\d+(\\[\\d*])?\\.l[\\w.*-]*")
                    .matcher(type(site(name), printer).out())
                    .results()
                    .map(MatchResult::group)
                    .toList();
            assertThat(ids).as(printer).isNotEmpty().isSubsetOf(all);
            printed.addAll(ids);
        }
        assertThat(printed).isEqualTo(all);
        for (String id : printed) {
            assertThat(type(site(name), "qsub -W depend=afterany:" + id + " -- date")
                            .err())
                    .isEmpty();
            for (String taker : TAKERS) {
                // It may be refused for its state, but only once it has been understood.
                Result result = type(site(name), taker + " " + id);
                assertThat(result.status())
                        .as("%s %s: %s", taker, id, result.err())
                        .isIn(0, taker.startsWith("qwait") ? 124 : taker.equals("qpeek") ? 2 : 168, 167);
                assertThat(result.err()).doesNotContain("Unknown", "illegally");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2_1, 2[1]", "2_2.lab, 2[2]", "2_[1-2], 2[1-2]", "2_[2], 2[2]"})
    void aTaskMayBeNamedAsSlurmDoes(String slurm, String pbs) {
        for (String taker : TAKERS) {
            assertThat(type(site("lab"), taker + " " + slurm))
                    .extracting(Result::status, Result::out)
                    .isEqualTo(Stream.of(type(site("lab"), taker + " " + pbs))
                            .flatMap(result -> Stream.of(result.status(), result.out()))
                            .toList());
        }
    }
}
