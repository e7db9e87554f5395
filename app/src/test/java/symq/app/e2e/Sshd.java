package symq.app.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** OpenSSH's server on a loopback port, with keys and a configuration of its own. It admits the user who runs the test. */
final class Sshd implements AutoCloseable {
    private static final String PROGRAM = "/usr/sbin/sshd";

    private final Path directory;
    private final String user;
    private final int port;
    private final Process server;

    private Sshd(Path directory, String user, int port, Process server) {
        this.directory = directory;
        this.user = user;
        this.port = port;
        this.server = server;
    }

    /** Sessions get the lab's variables, {@code HOME} among them, and then these. */
    static Sshd start(Lab lab, Map<String, String> variables) throws IOException {
        lab.need("test -x " + PROGRAM + " && command -v ssh-keygen", "OpenSSH's server is not installed");
        Path directory = Files.createTempDirectory(lab.root(), "sshd");
        // As root it insists on /run/sshd, which its service would have made.
        String user = lab.ok("""
                cd '%s'
                for key in host_key identity; do ssh-keygen -q -t ed25519 -N '' -f $key; done
                if [ "$(id -u)" = 0 ]; then mkdir -p /run/sshd; fi
                id -un""".formatted(directory));
        var all = new LinkedHashMap<>(lab.environment);
        all.putAll(variables);
        // Another process may take the port first.
        for (int tries = 0; tries < 3; tries++) {
            int port = freePort();
            configure(directory, port, all);
            Process server = new ProcessBuilder(PROGRAM, "-D", "-e", "-f", directory + "/sshd_config")
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve("log").toFile())
                    .start();
            Lab.await(() -> !server.isAlive()
                    || Files.readString(directory.resolve("log")).contains("Server listening"));
            if (server.isAlive()) {
                return new Sshd(directory, user, port, server);
            }
        }
        throw new AssertionError("sshd did not start: " + Files.readString(directory.resolve("log")));
    }

    String user() {
        return user;
    }

    /** On 127.0.0.1. */
    int port() {
        return port;
    }

    /** The private key that it accepts. */
    Path identity() {
        return directory.resolve("identity");
    }

    Path knownHosts() {
        return directory.resolve("known_hosts");
    }

    /** For {@code ssh -F}. It calls the server {@code login}. */
    Path clientConfig() {
        return directory.resolve("ssh_config");
    }

    /** Cuts every connection, and goes on listening. */
    void dropConnections() {
        server.descendants()
                .filter(process -> Lab.procText(process.pid(), "comm").startsWith("sshd"))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }

    /** The lab cannot do this, as sshd overwrites the environment that it would know it by. */
    @Override
    public void close() {
        dropConnections();
        server.destroyForcibly().onExit().join();
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static void configure(Path directory, int port, Map<String, String> variables) throws IOException {
        String settings =
                variables.entrySet().stream().map(pair -> "\"" + pair + "\"").collect(Collectors.joining(" "));
        Files.write(
                directory.resolve("sshd_config"),
                List.of(
                        "ListenAddress 127.0.0.1:" + port,
                        "HostKey " + directory.resolve("host_key"),
                        "AuthorizedKeysFile " + directory.resolve("identity.pub"),
                        "AuthenticationMethods publickey",
                        "PidFile none",
                        "StrictModes no",
                        "UsePAM no",
                        "PermitUserRC no",
                        "Subsystem sftp internal-sftp",
                        "SetEnv " + settings));
        Files.writeString(
                directory.resolve("known_hosts"),
                "[127.0.0.1]:" + port + " " + Files.readString(directory.resolve("host_key.pub")));
        Files.write(
                directory.resolve("ssh_config"),
                List.of(
                        "Host login",
                        "HostName 127.0.0.1",
                        "Port " + port,
                        "Host *",
                        "BatchMode yes",
                        "IdentitiesOnly yes",
                        "IdentityAgent none",
                        "IdentityFile " + directory.resolve("identity"),
                        "KexAlgorithms curve25519-sha256",
                        "GlobalKnownHostsFile /dev/null",
                        "UserKnownHostsFile " + directory.resolve("known_hosts")));
    }
}
