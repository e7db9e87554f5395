package symq.handler.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.job.Dialect;
import symq.model.job.Output;
import symq.model.outcome.PartEnd;

/** How a Slurm job's files are opened. */
class StreamFilesTest extends RealJobs {
    @BeforeEach
    void speakSlurm() {
        more = job -> job.dialect = Dialect.SLURM;
    }

    @ParameterizedTest
    @CsvSource({"true,false,two", "true,true,one two", "false,false,two", "false,true,one two"})
    void aRerunEmptiesItsFileOrAppendsAndLeavesNoCopy(boolean namedAfterJob, boolean append, String left)
            throws IOException {
        writeTo("logs/deep/out" + (namedAfterJob ? Output.JOB_NUMBER : "1"), append);

        say(JobId.of(1), 1, "one");
        Object file = Files.getAttribute(home.resolve("logs/deep/out1"), "unix:ino");
        say(JobId.of(1), 2, "two");

        assertThat(read("logs/deep/out1").lines()).containsExactly(left.split(" ", -1));
        assertThat(Files.getAttribute(home.resolve("logs/deep/out1"), "unix:ino"))
                .isEqualTo(file);
        assertThat(filesIn("logs/deep")).containsExactly("out1");
    }

    @ParameterizedTest
    @CsvSource({"PBS,true", "PBS,false", "SLURM,true", "SLURM,false"})
    void aRunThatCarriesOnAppendsAndKnowsIt(Dialect dialect, boolean namedAfterJob) throws IOException {
        more = job -> job.dialect = dialect;
        writeTo("logs/out" + (namedAfterJob ? Output.JOB_NUMBER : "1"), false);

        say(JobId.of(1), 1, "one$SYMQ_CARRIES_ON");
        carriesOn = true;
        say(JobId.of(1), 2, "two$SYMQ_CARRIES_ON");

        assertThat(read("logs/out1")).isEqualTo("one\ntwo1\n");
        assertThat(filesIn("logs")).containsExactly("out1");
    }

    @Test
    void tasksThatShareAFileLoseNoLineEvenToARerun() throws IOException {
        writeTo("logs/out" + Output.JOB_NUMBER, false);
        var slow = new AttemptId(new JobId(1, 0), 1);
        start(slow, bash("echo slow; until [ -e go ]; do sleep 0.01; done; echo late"));
        awaitLines("logs/out1", 1);

        say(new JobId(1, 1), 1, "quick");
        Files.createFile(home.resolve("go"));
        awaitEnd(slow);
        say(new JobId(1, 1), 2, "again");

        assertThat(read("logs/out1")).isEqualTo("slow\nquick\nlate\nagain\n");
        assertThat(filesIn("logs")).containsExactly("out1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theScriptReadsItsInputFile(boolean throughLogin) throws IOException {
        loginShell = throughLogin;
        variables.put("SLURM_GET_USER_ENV", "1");
        Files.writeString(home.resolve("in1"), "fed\n");
        output = output.withStdin(home + "/in" + Output.JOB_NUMBER);

        assertThat(status(run(bash("cat")))).isZero();
        assertThat(read("out")).isEqualTo("fed\n");
    }

    @Test
    void aMissingInputFileIsTheJobsFault() {
        output = output.withStdin(home + "/absent");

        assertThat(run(bash("true")))
                .isEqualTo(new PartEnd.LaunchFailed(
                        "cannot open the input file " + home + "/absent: No such file or directory",
                        PartEnd.Fault.JOB));
    }

    private void writeTo(String template, boolean append) {
        String path = home + "/" + template;
        output = new Output(path, path, Output.Join.INTO_STDOUT, 022, null, append, true);
    }

    private void say(JobId job, int attempt, String word) {
        var id = new AttemptId(job, attempt);
        start(id, bash("echo " + word));
        assertThat(status(awaitEnd(id))).isZero();
    }

    private List<String> filesIn(String directory) throws IOException {
        try (Stream<Path> files = Files.list(home.resolve(directory))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }
}
