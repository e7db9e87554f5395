package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The forms of a script whose result shows only when it really runs. Jobs are submitted from {@code ~/work}. */
class ScriptFormsIT {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    @RegisterExtension
    final Lab lab = new Lab();

    @BeforeEach
    void makeDirectories() {
        lab.ok("mkdir -p work/logs");
    }

    /** Gives the id once the job has ended well. */
    private String run(String script, String options) {
        lab.write("work/job.sh", script);
        return lab.ok("cd work; qsub -W block=true " + options + " job.sh");
    }

    @Test
    void anUntidyFileRunsAsItsCleanForm() {
        String clean = """
                #!/bin/bash
                #PBS -N fit \\
                     -j oe
                cat <<END
                $PBS_JOBNAME ${BASH_VERSION:+bash}
                END
                echo one \\
                  two >&2
                """;
        String crlf = clean.replace("\n", "\r\n");
        Map.of(
                        "crlf", crlf,
                        "bom", BYTE_ORDER_MARK + clean,
                        "blanks", "\n \t\n" + clean,
                        "all", BYTE_ORDER_MARK + "\r\n\r\n" + crlf.replace("#PBS ", "\u00A0#PBS\u00A0"))
                .forEach((form, script) -> {
                    run(script, "-S /bin/sh -o " + form);
                    assertThat(lab.ok("cat work/" + form)).as(form).isEqualTo("fit bash\none two");
                });
    }

    @Test
    void withNoInterpreterLineTheUsersShellRunsIt() {
        String shell = lab.ok("readlink -f \"$(getent passwd \"$(id -u)\" | cut -d: -f7)\"");

        run("\n#PBS -o shell\nreadlink /proc/$$/exe\nexit 0\n", "");

        assertThat(lab.lines("work/shell")).endsWith(shell);
    }

    @Test
    void aJobStartsAtHomeUnlessToldOtherwise() {
        Map.of("", "", "-d .", "/work", "-d $PBS_O_WORKDIR", "/work", "-d logs", "/work/logs")
                .forEach((directive, below) -> {
                    run("#!/bin/sh\n#PBS -o where " + directive + "\npwd\n", "");
                    assertThat(lab.lines("work/where")).as(directive).containsExactly(lab.home() + below);
                });
    }

    @Test
    void outputGoesWhereItsPathSays() {
        String user = lab.ok("id -un");
        String body = "\necho out\necho err >&2\n";

        String named = run("#!/bin/sh\n#PBS -N fit -o $HOME/${PBS_JOBNAME}.$PBS_JOBID -e ~/a.$USER" + body, "");
        String inDirectory = run("#!/bin/sh\n#PBS -o logs/ -e logs" + body, "");

        assertThat(lab.lines("fit." + named)).containsExactly("out");
        assertThat(lab.lines("a." + user)).containsExactly("err");
        assertThat(lab.lines("work/logs/" + inDirectory + ".OU")).containsExactly("out");
        assertThat(lab.lines("work/logs/" + inDirectory + ".ER")).containsExactly("err");
    }

    @Test
    void followingIntoTheOutputFileItselfRepeatsNothing() {
        lab.ok("qsub --follow -o log -- echo once >>log");

        assertThat(lab.lines("log")).containsExactly("once");
    }
}
