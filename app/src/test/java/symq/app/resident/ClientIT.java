package symq.app.resident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import symq.app.resident.Shell.Result;

/** The real client against an installation whose main class is {@link Probe}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClientIT {
    @TempDir
    static Path top;

    private static Path home;

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeAll
    static void layOut() throws Exception {
        home = top.toRealPath().resolve("an installation");
        String checkout = System.getProperty("symq.checkout");
        String classes = checkout + "/app/target/test-classes";
        var jar = ToolProvider.findFirst("jar").orElseThrow();
        assertThat(jar.run(System.out, System.err, "cf", top + "/probe.jar", "-C", classes, "symq/app/resident"))
                .isZero();
        var variables = Map.of(
                "PATH", System.getenv("PATH"),
                "CHECKOUT", checkout,
                "BUILT", System.getProperty("symq.home"),
                "JDK", System.getProperty("java.home"),
                "TO", home.toString());
        new Shell(top, variables).text("""
                IFS=:; jars=("$BUILT"/lib/*.jar)
                "$CHECKOUT/app/src/build/lay-out" "$TO" "$JDK" symq.app.resident.Probe probe.jar "${jars[*]}"
                """);
    }

    @BeforeEach
    void makeShell() {
        var variables = Map.of(
                "PATH",
                home.resolve("bin") + ":" + System.getenv("PATH"),
                "LANG",
                "C",
                "HOME",
                top.toString(),
                "SYMQ_LOCAL_DIR",
                top.toString(),
                "JAVA_TOOL_OPTIONS",
                "-XX:+NoSuchOption",
                "INSTALLED",
                home.toString());
        shell = new Shell(directory, variables);
    }

    @AfterAll
    static void endJvms() {
        jvms().forEach(ProcessHandle::destroyForcibly);
        patiently().until(() -> jvms().isEmpty());
    }

    @Test
    void bytesArriveExactly() throws Exception {
        assertThat(shell.text("V=$'a,\\n\\xfe=' symq echo $'\\xff\\xc3\\xa9' '' '@x *'"))
                .isEqualTo("\u00ff\u00c3\u00a9||@x *|a,\n\u00fe=");
    }

    @Test
    void commandSeesItsCallersProcess() throws Exception {
        assertThat(shell.text("mkdir real; ln -s real link; cd link; umask 027; qstat self"))
                .isEqualTo("qstat 27 Optional[%s/link] %s", directory.toRealPath(), System.getProperty("user.name"));
        assertThat(shell.text("cd real; rmdir ../real; symq self")).contains("Optional.empty");
    }

    @Test
    void readsStdinFilesAndPipes() throws Exception {
        shell.text("head -c 3000000 /dev/urandom >in; cat in | symq stdin 4000000 | cmp - in");
        assertThat(shell.text("echo abcdefg >f; symq stdin 2 <f; symq read f; symq read <(cat f)"))
                .isEqualTo("abcdecde");
        assertThat(shell.run("symq read absent")).isEqualTo(new Result(2, "symq: No such file or directory\n"));
        assertThat(shell.text("symq inspect f . absent f/x /dev/null"))
                .isEqualTo("REGULAR DIRECTORY MISSING MISSING SPECIAL ");
    }

    @Test
    void outputKeepsItsOrderAndStatusItsValue() throws Exception {
        assertThat(shell.run("symq both; symq both 2>/dev/null; symq exit 153"))
                .isEqualTo(new Result(153, "STDOUT STDERR STDOUT STDOUT STDOUT "));
        assertThat(shell.run("symq nonsense"))
                .isEqualTo(new Result(70, "symq: internal error: java.lang.IllegalStateException: no such verb\n"));
    }

    @Test
    void brokenStreamsActAsInAnyProgram() throws Exception {
        assertThat(shell.run("symq pid >/dev/full"))
                .isEqualTo(
                        new Result(
                                1,
                                "symq: cannot write the output: No space left on device; the command was carried out all the same, so look with qstat\n"));
        assertThat(shell.text("symq stdin 1000000 </dev/zero | true; echo ${PIPESTATUS[0]}"))
                .isEqualTo("141\n");
        assertThat(shell.text("symq both <&- >&- 2>&-")).isEmpty();
    }

    @Test
    void signalEndsTheClientAndThenTheCommand() throws Exception {
        Process client = startWaiting("exec symq wait \"$PWD/flag\"");
        client.toHandle().destroy();
        assertThat(Shell.finish(client)).isEqualTo(new Result(143, ""));
        patiently().until(() -> !Files.exists(directory.resolve("flag")));
    }

    @Test
    void aCommandThatRunsAloneHasTheFullJitAndItsCallersStreams() throws Exception {
        assertThat(
                        shell.run(
                                "symq jit; symq alone jit; SYMQ_RESIDENT=no symq alone jit; echo abc | symq alone stdin 3; symq alone read absent"))
                .isEqualTo(new Result(2, "144abcsymq: No such file or directory\n"));
    }

    @Test
    void aCommandThatRunsAloneEndsWithItsClientWithoutListening() throws Exception {
        Process client = startWaiting("exec symq alone deaf \"$PWD/flag\"");
        client.toHandle().destroy();
        assertThat(Shell.finish(client)).isEqualTo(new Result(143, ""));
        patiently().until(() -> !Files.exists(directory.resolve("flag")));
    }

    @Test
    void eightAtOnceStartOneResident() throws Exception {
        String pids = shell.text("for i in {1..8}; do SYMQ_HOST=eight symq pid & done; wait");
        assertThat(pids.lines()).hasSize(8).containsOnly(Long.toString(pid("SYMQ_HOST=eight")));
    }

    @Test
    void residentIsSharedWithJobsButNotBetweenSpools() throws Exception {
        long usual = pid("");
        assertThat(pid("SYMQ_SPOOL=$HOME//.local/state/symq/ SYMQ_HOST=${HOSTNAME%%.*}"))
                .isEqualTo(usual);
        assertThat(pid("SYMQ_SPOOL=other")).isNotEqualTo(usual);
    }

    @Test
    void residentKeepsNothingOfItsFirstCaller() throws Exception {
        long pid = pid("trap '' TERM; exec 7>&1; SYMQ_HOST=detached");
        assertThat(Files.readSymbolicLink(Path.of("/proc/" + pid + "/cwd"))).hasToString("/");
        shell.text("kill " + pid);
        awaitEnd(pid);
    }

    @Test
    void idleResidentLeaves() throws Exception {
        awaitEnd(pid("SYMQ_HOST=idle SYMQ_RESIDENT_IDLE=1"));
    }

    @Test
    void commandRunsInItsOwnJvmWhenNoResidentCanBeHad() throws Exception {
        awaitEnd(pid("SYMQ_RESIDENT=no"));
        awaitEnd(pid("long=$PWD/$(printf %0100d 0); mkdir $long; SYMQ_LOCAL_DIR=$long"));
        Result result = shell.run("mkdir -m 777 symq-$UID; SYMQ_LOCAL_DIR=$PWD symq local; ls -A symq-$UID");
        assertThat(result.text()).endsWith("its mode is not 700; set SYMQ_LOCAL_DIR to another place\n");
    }

    @Test
    void stoppedResidentNeitherHangsACommandNorRunsItLater() throws Exception {
        long pid = pid("SYMQ_HOST=stopped");
        shell.text("kill -STOP %d; SYMQ_HOST=stopped symq create \"$PWD/once\" && rm once".formatted(pid));
        shell.text("kill -CONT " + pid);
        assertThat(pid("SYMQ_HOST=stopped")).isEqualTo(pid);
        shell.text("kill " + pid);
        awaitEnd(pid);
        assertThat(directory.resolve("once")).doesNotExist();
    }

    @Test
    void deathMidCommandIsReportedNotRepeated() throws Exception {
        long pid = pid("SYMQ_HOST=dying");
        Process client = startWaiting("SYMQ_HOST=dying symq wait \"$PWD/flag\"");
        shell.text("kill -KILL " + pid);
        Result result = Shell.finish(client);
        assertThat(result.status()).isOne();
        assertThat(result.text()).contains("outcome is unknown", "qstat");
    }

    @ParameterizedTest
    @CsvSource({"1000000, 0, 200005", "200002, 1, 0"})
    void inputOutlivesTheResidentThatAskedForAllOfIt(int asked, int status, int bytes) throws Exception {
        long pid = pid("SYMQ_HOST=reading");
        // More than a pipe holds, so the client is reading by the time that the flag is made.
        Process client = startWaiting("""
                { head -c 200000 /dev/zero; touch flag; until [ -e go ]; do sleep 0.02; done; echo last; } |
                  SYMQ_HOST=reading symq stdin %d >out
                """.formatted(asked));
        shell.text("kill -KILL " + pid);
        awaitEnd(pid);
        Files.createFile(directory.resolve("go"));

        assertThat(Shell.finish(client).status()).isEqualTo(status);
        assertThat(directory.resolve("out")).hasSize(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"KILL", "TERM"})
    void markedCommandResumesInANewResident(String signal) throws Exception {
        long pid = pid("SYMQ_HOST=resuming");
        Process client = startWaiting("SYMQ_HOST=resuming symq block \"$PWD/flag\"");
        shell.text("kill -%s %d".formatted(signal, pid));
        assertThat(Shell.finish(client)).isEqualTo(new Result(0, "resumed latest"));
    }

    @Test
    void spawnedDaemonTakesOverFromThePlainResident() throws Exception {
        long plain = pid("SYMQ_HOST=daemon");
        String spawned = shell.text("SYMQ_HOST=daemon symq spawn daemon");
        awaitEnd(plain);
        assertThat(spawned).isEqualTo(pid("SYMQ_HOST=daemon") + " -1");
    }

    @Test
    void failureOfAnotherJvmReachesTheCaller() throws Exception {
        assertThat(shell.text("symq spawn fail")).isEqualTo("no luck 3");
        assertThat(shell.run("symq exec fail")).isEqualTo(new Result(3, "no luck"));
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void rebuildReplacesTheResidentAndABadCacheIsSilent() throws Exception {
        long old = pid("");
        shell.text("cd \"$INSTALLED/lib\"; rm -f symq.aot; echo junk >symq.aot; echo another >build-id");
        long fresh = pid("");
        awaitEnd(old);
        assertThat(pid("")).isEqualTo(fresh).isNotEqualTo(old);
        assertThat(shell.run("symq exec fail")).isEqualTo(new Result(3, "no luck"));
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void missingJavaIsNamed() throws Exception {
        Result result = shell.run("rm \"$INSTALLED/lib/java\"; SYMQ_HOST=nojava symq pid");
        assertThat(result.status()).isOne();
        assertThat(result.text()).contains("lib/java", "JDK 25", "nothing was done");
    }

    private long pid(String prefix) throws Exception {
        return Long.parseLong(shell.text(prefix + " symq pid").strip());
    }

    private Process startWaiting(String script) throws IOException {
        Process client = shell.start(script);
        patiently().until(() -> Files.exists(directory.resolve("flag")));
        return client;
    }

    private static void awaitEnd(long pid) {
        patiently().until(() -> jvms().stream().noneMatch(jvm -> jvm.pid() == pid));
    }

    /** The live JVMs of this test's installation; a zombie has no command line. */
    private static List<ProcessHandle> jvms() {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains("-Dsymq.home=" + home))
                .toList();
    }

    private static ConditionFactory patiently() {
        return await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
    }
}
