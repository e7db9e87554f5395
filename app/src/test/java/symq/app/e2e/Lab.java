package symq.app.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import symq.model.job.Job;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.ledger.Ledger;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Ticker;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A user's shell, with the built commands on its PATH and a home, spool and local directory of its own. Afterwards it
 * ends every process that was started from it, which it knows by a variable that they inherit.
 */
final class Lab implements BeforeEachCallback, AfterEachCallback {
    static final Path CHECKOUT = Path.of(System.getProperty("symq.checkout"));
    static final Path INSTALLATION = BriefInstallation.copyOf(CHECKOUT.resolve("app/target/symq"));

    private static final String SLURMS_COMMANDS = """
            sacct sacctmgr salloc sattach sbatch sbcast scancel scontrol scrontab sdiag sinfo sprio squeue sreport srun sshare
            sstat strigger""";
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 120));

    /** Gives the next command a network with nothing but loopback, for MPI, which listens on sockets. */
    static final String ISOLATED = "unshare --net $( ((EUID)) && echo --map-current-user --keep-caps) ";

    static final String TWO_HOSTS = """
            [[field]]
            host = "alpha"
            processors = 2
            [[field]]
            host = "beta"
            processors = 2
            """;

    record Result(int status, String out, String err) {}

    final Map<String, String> environment = new LinkedHashMap<>();
    private final List<String> undo = new ArrayList<>();
    private Path root;

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        root = Files.createTempDirectory("lab");
        Files.setAttribute(root, "unix:mode", 0755);
        Files.createDirectory(home());
        Files.setAttribute(Files.createDirectory(root.resolve("local")), "unix:mode", 01777);
        // So that no test finds the machine's own GPUs.
        Path stubs = Files.createDirectory(root.resolve("stubs"));
        Files.setAttribute(Files.writeString(stubs.resolve("nvidia-smi"), "#!/bin/sh\n"), "unix:mode", 0755);
        // So that no test reaches a real Slurm's commands, which look for a controller on the network.
        // These are files and no links, since a test may write over one.
        for (String command : SLURMS_COMMANDS.split("\\s+", -1)) {
            String script = "#!/bin/sh\necho 'no %s here' >&2\nexit 127\n".formatted(command);
            Files.setAttribute(Files.writeString(stubs.resolve(command), script), "unix:mode", 0755);
        }
        environment.put("PATH", INSTALLATION.resolve("bin") + ":" + stubs + ":/usr/sbin:/usr/bin:/sbin:/bin");
        environment.put("HOME", home().toString());
        environment.put("LANG", "C.UTF-8");
        environment.put("SYMQ_SPOOL", spool().toString());
        // So that no test reaches the machine's own. A test that wants mail writes a program there.
        environment.put("SYMQ_SENDMAIL", home().resolve("sendmail").toString());
        environment.put("SYMQ_HOST", "alpha");
        environment.put("SYMQ_LOCAL_DIR", root.resolve("local").toString());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException()
                .filter(failure -> !(failure instanceof org.opentest4j.TestAbortedException))
                .isPresent()) {
            System.err.println(sh("timeout 10 qstat -xf | tail -n 80; tail -n 25 \"$SYMQ_LOCAL_DIR\"/*/{.,*}/*.log")
                    .out());
        }
        await(() -> {
            List<ProcessHandle> left = processes();
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty();
        });
        undo.reversed().forEach(this::sh);
        // Shepherds may still be recording the ends of their jobs.
        await(() ->
                sh("cd /; chmod -R u+rwX '" + root + "'; rm -rf '" + root + "'").status() == 0);
    }

    Path root() {
        return root;
    }

    Path home() {
        return root.resolve("home");
    }

    Path spool() {
        return root.resolve("spool");
    }

    /** Has this shell text run once the lab's processes are gone. */
    void finallyRun(String script) {
        undo.add(script);
    }

    Result sh(String script) {
        try {
            Path out = Files.createTempFile("lab", ".out");
            Path err = Files.createTempFile("lab", ".err");
            try {
                Process shell = builder(script)
                        .redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                shell.getOutputStream().close();
                if (!shell.waitFor(PATIENCE.multipliedBy(3).toSeconds(), TimeUnit.SECONDS)) {
                    shell.destroyForcibly();
                    throw new AssertionError("still running: " + script + "\n" + text(out) + text(err));
                }
                return new Result(shell.exitValue(), text(out), text(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(script, failure);
        }
    }

    /** Runs shell text in which every command must succeed, and gives its output without the final line feed. */
    String ok(String script) {
        Result result = sh("set -e -o pipefail\n" + script);
        assertThat(result.status())
                .as("%s%n%s%s", script, result.out(), result.err())
                .isZero();
        return result.out().stripTrailing();
    }

    String on(String host, String script) {
        return ok("export SYMQ_HOST=" + host + "\n" + script);
    }

    void write(String name, String text) {
        try {
            Files.writeString(home().resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Empty for a file that does not exist. */
    List<String> lines(String name) {
        Path file = home().resolve(name);
        return Files.exists(file) ? text(file).lines().toList() : List.of();
    }

    /** Makes a spool whose jobs start without a login shell. */
    void init(String site) {
        write("site.toml", "login_shell = false\n" + site);
        ok("symq init --config site.toml");
    }

    JsonNode json(String script) {
        return JsonMapper.shared().readTree(ok(script));
    }

    JsonNode job(String id) {
        return json("qstat -xf -F json " + id).path("Jobs").path(id);
    }

    JsonNode awaitState(String id, String state) {
        await(() -> job(id).path("job_state").asString().equals(state));
        return job(id);
    }

    int awaitExit(String id) {
        return awaitState(id, "F").required("Exit_status").asInt();
    }

    void awaitLines(String name, int count) {
        await(() -> lines(name).size() >= count);
    }

    void awaitEmptyQueue() {
        await(() -> ok("qstat").isEmpty());
    }

    /** By id, read from the spool, for what no command shows. */
    Map<String, Job> finishedJobs() {
        Path directory = Path.of(environment.get("SYMQ_SPOOL"));
        Ledger ledger = Spool.open(
                        new SpoolPlace(directory, "test", new RealDisk(directory), Ticker.SYSTEM, new Random()))
                .orElseThrow()
                .ledger();
        String site = ledger.refresh().site().name();
        var jobs = new HashMap<String, Job>();
        ledger.finished().forEach(job -> jobs.put(job.id().on(site), job));
        return jobs;
    }

    long daemonPid(String host, String role) {
        return json("symq status --json")
                .path("daemons")
                .valueStream()
                .filter(daemon -> daemon.path("host").asString().equals(host)
                        && daemon.path("roles").toString().contains(role))
                .findFirst()
                .orElseThrow()
                .path("pid")
                .asLong();
    }

    void kill(long pid) {
        ok("kill -KILL " + pid);
        await(() -> !isRunning(pid));
    }

    /** The living processes that this lab started, however indirectly. */
    List<ProcessHandle> processes() {
        String mark = "SYMQ_LOCAL_DIR=" + root + "/";
        return ProcessHandle.allProcesses()
                .filter(process -> procText(process.pid(), "environ").contains(mark))
                .toList();
    }

    /** False for a zombie too. */
    static boolean isRunning(long pid) {
        return !procText(pid, "cmdline").isEmpty();
    }

    static String procText(long pid, String name) {
        try {
            return Files.readString(Path.of("/proc/" + pid, name), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .atMost(PATIENCE)
                .until(condition);
    }

    /** Skips the test with the reason if this shell text fails, except under CI, which must have everything. */
    void need(String test, String reason) {
        boolean met = sh(test).status() == 0;
        if ("true".equals(System.getenv("CI"))) {
            assertThat(met).as(reason).isTrue();
        }
        Assumptions.assumeTrue(met, reason);
    }

    private ProcessBuilder builder(String script) {
        var builder = new ProcessBuilder("/bin/bash", "-c", script)
                .directory((Files.isDirectory(home()) ? home() : root.getRoot()).toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        return builder;
    }

    private static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
