package symq.handler.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.handler.Workplace;
import symq.handler.environment.Shells;
import symq.handler.hardware.Discovery;
import symq.model.AttemptId;
import symq.model.User;
import symq.model.job.Output;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.text.OsText;
import symq.spool.disk.Libc;
import symq.spool.disk.UserDatabase;

class StartTest extends RealJobs {
    private static final String AWKWARD = OsText.decode("a,'\"\\ $x!\n\u00ff\u00fe*".getBytes(ISO_8859_1));

    @Test
    void runsAScriptWithItsFilesAndRemovesThem() throws IOException {
        PartEnd end = run(bash("""
                echo "$PBS_JOBID $PWD $(cat "$PBS_NODEFILE") [${CUDA_VISIBLE_DEVICES-unset}]"; echo oops >&2
                mkdir -p "$TMPDIR/a/b" keep; touch keep/me; ln -s "$PWD/keep" "$TMPDIR/link"; chmod 0 "$TMPDIR/a"
                exit 3"""));
        assertThat(status(end)).isEqualTo(3);
        assertThat(read("out")).isEqualTo("1.lab " + home + " alpha []\n");
        assertThat(read("err")).isEqualTo("oops\n");
        assertThat(Files.getPosixFilePermissions(home.resolve("out")))
                .isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(home.resolve("keep/me")).exists();
        assertThat(local.resolve("1-1/job")).doesNotExist();
        workplace.forget(FIRST);
        assertThat(local.toFile().list()).containsExactly("roster");
    }

    @Test
    void aCommandGetsExactBytesAndNothingOfTheDaemons() {
        variables.put("ODD", AWKWARD);
        assertThat(status(run(new Payload.Command(List.of("env", "-0", "ARGUMENT=" + AWKWARD)))))
                .isZero();
        assertThat(read("out").split("\0", -1))
                .contains("ODD=" + AWKWARD, "ARGUMENT=" + AWKWARD)
                .noneMatch(variable -> variable.startsWith("LC_ALL="));
    }

    @Test
    void inheritsNoDescriptorsOrSignalState() {
        run(new Payload.Command(List.of("sh", "-c", "ls /proc/$$/fd; exec grep -E '^Sig(Blk|Ign)' /proc/self/status")));
        assertThat(read("out")).matches("0\n1\n2\nSigBlk:\t0+\nSigIgn:\t0+\n");
    }

    @ParameterizedTest
    @CsvSource({"bash,.bash_profile", "dash,.profile", "zsh,.zprofile", "tcsh,.login"})
    void aLoginShellRunsItsProfileAndThenTheShebang(String shell, String profile) throws IOException {
        loginShell = true;
        Files.writeString(home.resolve(profile), shell.equals("tcsh") ? "setenv PATH /bin\n" : "export PATH=/bin\n");
        variables.put("BASH_FUNC_greet%%", "() { echo hello; }");
        variables.put("odd.name", "kept");
        String script = "\n#!/bin/bash -e\ngreet; printenv odd.name PATH; cat; printf %s \"$1\"; false; exit 0\n";
        assertThat(status(run(new Payload.Script(script, installed(shell), List.of(AWKWARD), List.of()))))
                .isOne();
        assertThat(read("out")).endsWith("hello\nkept\n/opt/symq:/bin\n" + AWKWARD);
    }

    @ParameterizedTest
    @CsvSource({"zsh,.zshenv", "tcsh,.tcshrc"})
    void aTasksShellReadsNoProfile(String shell, String profile) throws IOException {
        Files.writeString(home.resolve(profile), "echo profile\n");
        run(new Payload.Command(Shells.forLine(installed(shell), "echo line")));
        assertThat(read("out")).isEqualTo("line\n");
    }

    @Test
    void aMissingInterpreterIsNamedAfterALogin() {
        loginShell = true;
        assertThat(status(run(bash("#!/no/such")))).isEqualTo(127);
        assertThat(read("err")).contains("cannot run /no/such: No such file or directory");
    }

    @Test
    void aRerunKeepsTheEarlierOutput() {
        output = new Output(home + "/out", home + "/./out", Output.Join.NONE, 077);
        run(bash("echo one; echo two >&2; echo three"));
        var second = new AttemptId(FIRST.job(), 2);
        start(second, bash("echo $SYMQ_ATTEMPT"));
        awaitEnd(second);
        assertThat(read("out.attempt1")).isEqualTo("one\ntwo\nthree\n");
        assertThat(read("out")).isEqualTo("2\n");
    }

    @Test
    void bindsASizedJob() {
        resources =
                Resources.of(new Size(resources.chunks(), resources.arrangement(), resources.sharing(), true, 0, 0));
        run(bash("grep Cpus_allowed_list /proc/self/status"));
        assertThat(read("out"))
                .isEqualTo("Cpus_allowed_list:\t" + Discovery.allowedCpus().getFirst() + "\n");
    }

    @Test
    void aMissingProgramIsTheJobsFault() {
        assertJobsFault(new Payload.Command(List.of("no-such")), "cannot run no-such");
    }

    @Test
    void aMissingDirectoryIsTheJobsFault() {
        directory = "/no/such";
        assertJobsFault(bash("true"), "cannot enter the directory /no/such");
    }

    @Test
    void anOutputThatCannotBeOpenedIsTheJobsFault() {
        output = new Output("/dev/null", "/no/such/e" + Output.JOB_NUMBER, Output.Join.NONE, 077);
        assertJobsFault(bash("true"), "cannot open the output file /no/such/e1");
    }

    @Test
    void aLocalDirectoryThatCannotBeWrittenIsTheHostsFault() throws IOException {
        Files.createFile(local.resolve("1-1"));
        PartEnd end = run(bash("true"));
        assertThat(((PartEnd.LaunchFailed) end).fault()).isEqualTo(PartEnd.Fault.HOST);
        reopen();
        assertThat(awaitEnd(FIRST)).isEqualTo(end);
    }

    private void shareWithNobody() throws IOException {
        need(Libc.effectiveUid() == 0, "only root can become another user");
        Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
        shared = true;
        owner = new User(65534, "nobody");
        reopen();
    }

    /** One who could signal it could stop it, and the job would keep its processors for ever. */
    @Test
    void theOwnerCannotSignalWhatClearsUpAfterTheJob() throws IOException {
        shareWithNobody();
        start(
                FIRST,
                bash(
                        "(cd \"$TMPDIR\"; seq 10000 | xargs touch); echo $PPID >shepherd; until [ -e gate ]; do sleep 0.02; done"));
        awaitLines("shepherd", 1);
        ProcessHandle parent =
                ProcessHandle.of(Long.parseLong(read("shepherd").strip())).orElseThrow();
        List<ProcessHandle> jobs = parent.children().toList();
        var helpers = new HashSet<String>();
        Files.createFile(home.resolve("gate"));
        await(() -> {
            parent.children()
                    .filter(child -> !jobs.contains(child))
                    .flatMap(child -> read("/proc/" + child.pid() + "/status").lines())
                    .filter(line -> line.startsWith("Uid:"))
                    .forEach(helpers::add);
            return workplace.attempts().get(FIRST) instanceof Workplace.Over
                    && Files.notExists(local.resolve("1-1/job"));
        });
        assertThat(helpers).as("real, effective, saved").allMatch(ids -> ids.matches("Uid:\t0\t\\d+\t0\t.*"));
    }

    @Test
    void onASharedSpoolTheJobRunsAsItsOwner() throws IOException {
        shareWithNobody();
        assertThat(status(run(bash("id -u; id -G; touch \"$TMPDIR/mine\"")))).isZero();
        assertThat(read("out"))
                .isEqualTo("65534\n" + UserDatabase.withUid(65534).orElseThrow().gid() + "\n");
        assertThat(Files.getAttribute(home.resolve("out"), "unix:uid")).isEqualTo(65534);
        assertThat(local.resolve("1-1/job")).doesNotExist();
    }

    @Test
    void aProgramThatExistsIsNotBlamedForItsInterpreter() throws IOException {
        Path script = Files.writeString(home.resolve("dos"), "#!/bin/sh\r\ndate\r\n");
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        assertJobsFault(
                new Payload.Command(List.of("./dos")),
                "cannot find the interpreter (is there a CR in the #! line?) of ./dos");
    }

    private void assertJobsFault(Payload.Program program, String what) {
        assertThat(run(program))
                .isEqualTo(new PartEnd.LaunchFailed(what + ": No such file or directory", PartEnd.Fault.JOB));
    }
}
