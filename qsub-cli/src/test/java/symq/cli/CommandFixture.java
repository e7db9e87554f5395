package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.FakeCaller.Result;
import symq.model.payload.Payload;

/** A user at a prompt on a small site. */
abstract class CommandFixture {
    static final Result SILENT = new Result(0, "", "");

    final FakeCaller caller = new FakeCaller();
    final FakeCluster cluster = new FakeCluster();

    Result run(String... words) {
        return caller.run(cluster, words);
    }

    /** Splits at blanks. */
    Result type(String line) {
        return run(line.split(" ", -1));
    }

    Result submit(String script, String... options) {
        return submitFile("job.sh", script, options);
    }

    Result submitFile(String name, String text, String... options) {
        caller.create(name, text);
        return run(Stream.of(List.of("qsub"), List.of(options), List.of(name))
                .flatMap(List::stream)
                .toArray(String[]::new));
    }

    /** Of the last job submitted, as {@code qstat -f} shows them, less any {@code Resource_List.}. */
    Map<String, String> attributes() {
        return attributes(cluster.state().nextJobNumber() - 1);
    }

    Map<String, String> attributes(long job) {
        return type("qstat -xf " + job)
                .out()
                .replace("\n\t", "")
                .lines()
                .filter(line -> line.startsWith("    "))
                .map(line ->
                        line.substring(4).replaceFirst("^Resource_List\\.", "").split(" = ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** What happens the next time that a command waits. */
    void next(Runnable step) {
        cluster.whileWaiting.add(step);
    }

    /** @param expected {@code name=value}s of the last job's {@link #attributes}, with "; " between */
    void assertShows(String expected) {
        Map<String, String> shown = attributes();
        for (String pair : expected.split("; ", -1)) {
            String[] nameAndValue = pair.split("=", 2);
            assertThat(shown).containsEntry(nameAndValue[0], nameAndValue[1]);
        }
    }

    String scriptToRun() {
        return ((Payload.Script) cluster.lastPayload.program()).text();
    }

    void assertRefused(Result result, int status, String... words) {
        assertThat(result.err()).contains(words);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.out()).isEmpty();
        assertThat(cluster.state().nextJobNumber()).isEqualTo(1);
    }
}
