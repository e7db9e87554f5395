package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.cli.FakeCaller.Result;
import symq.model.payload.Payload;
import symq.model.resource.Chunk;
import symq.model.resource.Resources;

class RunFilesTest extends CommandFixture {
    @BeforeEach
    void installPrograms() {
        caller.environment.put("PATH", "/opt/bin");
        for (String program : List.of("/work/proj/w", "/opt/bin/w", "/opt/bin/tool", "/other/rare")) {
            caller.create(program, "");
            caller.executables.add(program);
        }
    }

    @Test
    void programsComeFromTheDirectoryAndThenThePath() {
        assertThat(submitRun("2:w 'a b'\ntool\n", "--mpi").out()).isEqualTo("1.lab\n");

        var lines = List.of(
                new Payload.Processes.Line("/work/proj/w", List.of("a b")),
                new Payload.Processes.Line("tool", List.of()));
        assertThat(cluster.lastPayload.program()).isEqualTo(new Payload.Processes(lines, List.of(), true));
        assertThat(cluster.lastPayload.directory()).isEqualTo("/work/proj");
        assertThat(attributes()).containsEntry("ncpus", "3").containsEntry("Job_Name", "job.run");
        assertThat(submitRun("rare\n", "-v", "PATH=/other").status()).isZero();
    }

    @Test
    void aRelativeEntryOfThePathStartsWhereTheJobDoes() {
        caller.create("/home/ann/bin/mine", "");
        caller.executables.add("/home/ann/bin/mine");

        assertRefused(submitRun("mine\n", "-v", "PATH=bin"), 1, "there is no program 'mine'");
        assertThat(submitRun("mine\n", "-v", "PATH=bin", "-d", "/home/ann").status())
                .isZero();
    }

    @Test
    void aComponentsProgramIsLookedForWhereTheJobWillStart() {
        caller.create("/home/ann/bin/mine", "");
        caller.executables.add("/home/ann/bin/mine");
        caller.create("app.xml", "<application><component name='a' command='bin/mine'/></application>");

        assertRefused(type("qsub app.xml"), 1, "bin/mine does not exist in /work/proj/");
        assertThat(type("qsub -d ~ app.xml").err()).isEmpty();
    }

    @Test
    void directivesCountOnAnyLineAndMemoryIsShared() {
        submitRun("\uFEFF#PBS -N first\r\n2:w\r\n#PBS -l mem=2mb,\\\r\nncpus=2\r\n#PBS -l place=excl\r\n");

        Resources resources = cluster.job(1).spec().resources();
        assertThat(cluster.job(1).spec().name()).isEqualTo("first");
        assertThat(resources.chunks()).containsExactly(Chunk.of(2, 1).withMemory(1 << 20));
        assertThat(resources.sharing()).isEqualTo(Resources.Sharing.EXCL);
    }

    @Test
    void aShellScriptMayHaveTheSameEnding() {
        submitRun("\uFEFF\n#!/bin/bash\nnothing here | 3\n");

        assertThat(scriptToRun()).startsWith("#!/bin/bash");
    }

    @Test
    void aMissingProgramIsShownInItsLine() {
        assertThat(submitRun("w\n3: nosuch x\n").err()).isEqualTo("""
                qsub: job.run:2: there is no program 'nosuch' in this directory or on PATH
                    3: nosuch x
                       ^
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            job.run;                           job.run:2: 'job.run' is not executable
            /home/ann;                         job.run:2: '/home/ann' is a directory
            0:w;                               job.run:2:
            1000000:w;                         job.run:2:
            w | 9999;                          job.run:2:
            '#PBS -l select=2';                (line 2: #PBS -l select=2)
            '#PBS -l ncpus=2';                 1 in all
            '#PBS -l ngpus=1';                 asks for GPUs with #pragma
            '#PBS -S /bin/sh';                 -S is for scripts
            '#PBS --pragmas gone.c';           gone.c: No such file or directory (line 2
            """)
    void whatCannotRunIsRefusedWithItsLine(String line, String words) {
        Result result = submitRun("w\n" + line + "\n");

        assertThat(result.status()).isNotZero();
        assertRefused(result, result.status(), words);
    }

    @Test
    void aFileOverTheLimitIsRefusedUnread() {
        assertRefused(submitRun("w\n".repeat(600_000)), 1, "job.run: it is larger than the limit of 1mb");
    }

    @Test
    void pragmasInASourceFileAreBlamedThere() {
        caller.create("k.cu", "// kernels\n#pragma streamap resource 5:G\n");

        assertRefused(submitRun("w\n", "--pragmas", "k.cu"), 1, "k.cu:2: this names none");
    }

    @Test
    void otherWorkRefusesTheOptionsOfRunFiles() {
        assertRefused(submit("date", "--mpi"), 2, "--mpi is for run files");
        assertRefused(type("qsub --runfile -- date"), 2, "--runfile is for run files");
    }

    private Result submitRun(String text, String... options) {
        return submitFile("job.run", text, options);
    }
}
