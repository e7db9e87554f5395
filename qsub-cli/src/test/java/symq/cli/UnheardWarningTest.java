package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnheardWarningTest extends CommandFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /bin/bash           | --signal=B:USR1@60 --continue=2 | python t.py            | put exec before
            /usr/bin/env sh     | --signal=B:USR1@60 --continue=2 | '# exec python t.py'   | put exec before
            /bin/bash           | --signal=USR1@60 --continue=2   | exec python t.py       | put srun before
            /bin/bash           | --signal=B:USR1@60 --continue=2 | exec python t.py       | none
            /bin/bash           | --signal=B:USR1@60 --continue=2 | trap save USR1; work   | none
            /bin/bash           | --signal=USR1@60 --continue=2   | srun python t.py       | none
            /bin/bash           | --signal=B:USR1@60              | python t.py            | none
            /usr/bin/env python | --signal=B:USR1@60 --continue=2 | import signal          | none
            """)
    void aScriptThatWouldStartOverInEachRunIsPointedOut(String shell, String options, String command, String words) {
        caller.create("job.sh", "#!%s\n#SBATCH --time=10 %s\n%s\n".formatted(shell, options, command));

        assertThat(type("sbatch job.sh").status()).isZero();
        assertThat(attributes().getOrDefault("Submit_warnings", "none")).contains(words);
    }
}
