package symq.app.resident;

import static java.nio.charset.StandardCharsets.UTF_8;
import static symq.cli.Caller.Channel.STDERR;
import static symq.cli.Caller.Channel.STDOUT;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import symq.app.session.Session;
import symq.cli.Caller;

/** The main class of the tests' installation: each of its commands shows one thing about its caller. */
final class Probe {
    private static final long PID = ProcessHandle.current().pid();

    private Probe() {}

    public static void main(String[] arguments) throws IOException {
        List<String> rest = List.of(arguments).subList(1, arguments.length);
        switch (arguments[0]) {
            case "resident" -> System.exit(ResidentModes.serve(rest, Probe::run));
            case "once" -> System.exit(ResidentModes.once(Probe::run));
            case "daemon" -> daemon(Path.of(rest.getFirst()));
            case "fail" -> {
                System.out.print("no luck");
                System.exit(3);
            }
            default -> {}
        }
    }

    private static void daemon(Path socket) throws IOException {
        try (var resident = Resident.listen(socket, Probe::run)) {
            System.out.print(PID);
            ResidentModes.detach();
            resident.awaitRetirement(Patience.of("120"));
        }
    }

    private static int run(Session session) {
        List<String> rest = session.arguments().subList(1, session.arguments().size());
        try {
            if (session.arguments().getFirst().equals("exit")) {
                return Integer.parseInt(rest.getFirst());
            }
            obey(session, session.arguments().getFirst(), rest);
            return 0;
        } catch (IOException e) {
            session.complain(e.getMessage());
            return 2;
        }
    }

    private static void obey(Session session, String verb, List<String> rest) throws IOException {
        switch (verb) {
            case "pid" -> session.print(PID + "\n");
            case "echo" ->
                session.print(
                        String.join("|", rest) + "|" + session.variable("V").orElse(""));
            case "self" ->
                session.print("%s %o %s %s"
                        .formatted(
                                session.command(),
                                session.umask(),
                                session.directory(),
                                session.user().name()));
            case "stdin" -> session.write(STDOUT, session.readStdin(Integer.parseInt(rest.getFirst())));
            case "read" -> session.write(STDOUT, session.read(rest.getFirst(), 2, 3));
            case "inspect" ->
                rest.forEach(path -> session.print(session.inspect(path).kind() + " "));
            case "both" -> List.of(STDOUT, STDERR, STDOUT).forEach(to -> session.write(to, (to + " ").getBytes(UTF_8)));
            case "create" -> Files.createFile(Path.of(rest.getFirst()));
            case "local" -> session.print(session.localDirectory().toString());
            case "spawn" -> {
                var spawned = session.spawn(
                        List.of(rest.getFirst(), session.socket().orElseThrow().toString()));
                session.print(spawned.output() + " " + spawned.exitStatus().orElse(-1));
            }
            case "alone" -> {
                session.runAlone();
                obey(session, rest.getFirst(), rest.subList(1, rest.size()));
            }
            case "jit" ->
                session.print(ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                        .getVMOption("TieredStopAtLevel")
                        .getValue());
            case "deaf" -> {
                Path.of(rest.getFirst()).toFile().deleteOnExit();
                Files.createFile(Path.of(rest.getFirst()));
                while (true) {
                    LockSupport.park();
                }
            }
            case "exec" -> session.exec(rest);
            case "wait" -> waitForever(session, Path.of(rest.getFirst()));
            case "block" -> block(session, Path.of(rest.getFirst()));
            default -> throw new IllegalStateException("no such verb");
        }
    }

    private static void block(Session session, Path flag) throws IOException {
        if (session.resumed().isPresent()) {
            session.print("resumed " + session.resumed().orElseThrow());
        } else {
            session.resumeWith("first");
            session.resumeWith("latest");
            waitForever(session, flag);
        }
    }

    /** The flag exists for as long as the command waits. */
    private static void waitForever(Session session, Path flag) throws IOException {
        Files.createFile(flag);
        try {
            while (true) {
                session.flush();
                LockSupport.parkNanos(10_000_000);
            }
        } catch (Caller.Gone gone) {
            Files.delete(flag);
            throw gone;
        }
    }
}
