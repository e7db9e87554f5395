package symq.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PBS, Slurm and Grid Engine are spellings, which only the front ends know. Comments count too. */
class FrontEndWordsTest {
    private static final Pattern WORDS = Pattern.compile(String.join(
            "|",
            "\\b(q(sub|stat|del|alter|hold|rls|sig|move|rerun|select|mgr|acct|wait|peek)|pbsnodes|pbsdsh|pbs_[a-z]+|tracejob)\\b",
            "\\b(sbatch|srun|salloc|squeue|scancel|scontrol|sinfo|sacct)\\b",
            // Options, where a word begins in a comment or a string.
            "(?<=[\\s\"'(`])(-[A-Za-z]|--(time|mem|partition|gres|licenses|constraint|nodelist|exclude|array|dependency|qos|cron))(?![\\w(-]|\\.\\w)",
            "(?<![\\w.])15[01]\\d\\d\\b",
            "(?<!@link )#PBS|#SBATCH",
            "\\b(ncpus|ngpus|mpiprocs|ompthreads|cput|pmem|vmem|ppn|hold_jid|Resource_List|Job_Name|Exit_status|max_run_subjobs)\\b",
            "\\b(select|place|depend|walltime)=\\w"));

    @ParameterizedTest
    @ValueSource(strings = {"model", "planner", "spool", "calendar-policies"})
    void noneIsKnownBelowTheFrontEnds(String module) throws IOException {
        Path source = Path.of(System.getProperty("symq.checkout", ".."), module, "src/main");
        var found = new ArrayList<String>();
        List<Path> files;
        try (Stream<Path> all = Files.walk(source)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        for (Path file : files) {
            List<String> lines = Files.readAllLines(file);
            for (int i = 0; i < lines.size(); i++) {
                Matcher word = WORDS.matcher(lines.get(i));
                if (word.find()) {
                    found.add(file.getFileName() + ":" + (i + 1) + " " + word.group());
                }
            }
        }

        assertThat(files).isNotEmpty();
        assertThat(found).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "last(\"-l\")",
                "{@code -W depend}",
                "UNKNOWN_JOB(15001)",
                "\"see qstat\"",
                "\"--time\"",
                "scancel"
            })
    void theCheckKnowsEachKindOfWord(String line) {
        assertThat(line).containsPattern(WORDS);
    }
}
