package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.model.JobId;
import symq.model.staging.Staging;

class StagerTest {
    @TempDir
    Path root;

    private Optional<String> stage(Staging.Direction direction, String... texts) {
        var staging = new Staging(List.of(texts), List.of(texts), root + "/store", List.of("login"));
        var input = new StagerInput(
                direction, staging, JobId.of(1), "lab", root + "/job", root + "/tmp", "ann", root.toString());
        return new Stager(
                        StagerInput.fromWords(input.toWords()),
                        new Delivery(input.job(), true, Instant.now()),
                        List.of(Duration.ZERO, Duration.ZERO))
                .run();
    }

    private Optional<String> in(String... texts) {
        return stage(Staging.Direction.IN, texts);
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), text);
    }

    private List<String> filesIn(String name) throws IOException {
        try (Stream<Path> all = Files.walk(root.resolve(name))) {
            return all.filter(Files::isRegularFile)
                    .map(file -> root.resolve(name).relativize(file).toString())
                    .toList();
        }
    }

    /** A member is a name, or {@code name>target} for a link. Each file holds its own name. */
    private void tar(String... members) throws IOException {
        try (var tar =
                new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(write("store/a.tgz", ""))))) {
            for (String member : members) {
                String[] link = member.split(">", -1);
                var entry = new TarArchiveEntry(
                        link[0], link.length > 1 ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL, true);
                byte[] content = link.length > 1 ? new byte[0] : member.getBytes(UTF_8);
                entry.setLinkName(link.length > 1 ? link[1] : "");
                entry.setSize(content.length);
                entry.setMode(0755);
                tar.putArchiveEntry(entry);
                tar.write(content);
                tar.closeArchiveEntry();
            }
        }
    }

    private void zip(String... members) throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(write("store/a.zip", "")))) {
            for (String member : members) {
                zip.putNextEntry(new ZipEntry(member));
                zip.write(member.getBytes(UTF_8));
            }
        }
    }

    @Test
    void copiesAsCpDoesButDoesNotNestOnARerun() throws IOException {
        write("store/d/sub/100% #1", "deep");
        write("store/run", "#!/bin/sh").toFile().setExecutable(true);
        for (int run = 0; run < 2; run++) {
            assertThat(in("d@login:d", "bin/@run", "renamed@run", ".@run")).isEmpty();
        }
        assertThat(filesIn("job")).containsExactlyInAnyOrder("d/sub/100% #1", "bin/run", "renamed", "run");
        assertThat(root.resolve("job/renamed")).isExecutable().hasContent("#!/bin/sh");
        assertThat(in("d/sub/x@" + root + "/job/d")).get().asString().contains("into itself");
        assertThat(in("d@" + root + "/job/d")).isEmpty();
        assertThat(in("x@absent")).contains(root + "/store/absent: No such file or directory");
    }

    @Test
    void stageOutDeliversWhatItCanAndRemovesNothing() throws IOException {
        for (String name : List.of("a[1].csv", "b.csv", ".c.csv", "d.txt")) {
            write("job/" + name, name);
        }
        assertThat(stage(Staging.Direction.OUT, "absent@x", "*.none@x", "*.csv@out", "a[1].*@one"))
                .get()
                .asString()
                .startsWith("2 transfers, first absent to " + root + "/store/x: ");
        assertThat(filesIn("store")).containsExactlyInAnyOrder("out/a[1].csv", "out/b.csv", "one/a[1].csv");
        assertThat(filesIn("job")).hasSize(4);
    }

    @Test
    void unpacksAMemberADirectoryOrEverything() throws IOException {
        tar("./d/x", "d/e/y", "dd", "d/l>e/y");
        zip("d/x", "z");
        assertThat(in("one@tar:a.tgz!/d/x", "part@tgz:a.tgz!/d", "all@zip:a.zip", "all@zip:a.zip!/d/x"))
                .isEmpty();
        assertThat(filesIn("job"))
                .containsExactlyInAnyOrder("one", "part/x", "part/e/y", "part/l", "all/d/x", "all/z", "all/x");
        assertThat(root.resolve("job/part/l")).isSymbolicLink().isExecutable().hasContent("d/e/y");
        assertThat(in("x@zip:a.zip!/nothing")).get().asString().endsWith("no such member");
        assertThat(in("x@zip:a.tgz")).get().asString().contains("cannot unpack it");
    }

    @Test
    void noMemberLeavesItsDirectory() throws IOException {
        Path outside = Files.createDirectory(root.resolve("outside"));
        Files.createSymbolicLink(Files.createDirectories(root.resolve("job/to")).resolve("old"), outside);
        for (String name : List.of("../../outside/x", "a/../../../outside/x", outside + "/x", "old/x")) {
            tar(name);
            zip(name);
            assertThat(in("to@tar:a.tgz")).get().asString().contains("outside its directory");
            assertThat(in("to@zip:a.zip")).get().asString().contains("outside its directory");
        }
        for (String target : List.of("../../outside", outside.toString())) {
            tar("l>" + target, "l/x");
            assertThat(in("to@tar:a.tgz")).get().asString().contains("is a link");
        }
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void httpsTrustsOnlyTheHostsAuthoritiesAndTheOwners() throws Exception {
        Path keys = root.resolve("keys.p12");
        var keytool =
                new ProcessBuilder((System.getProperty("java.home") + "/bin/keytool -genkeypair -alias a -keyalg EC"
                                + " -dname CN=test -ext san=ip:127.0.0.1 -storepass secret -keystore " + keys)
                        .split(" "));
        assertThat(keytool.start().waitFor()).isZero();
        var store = KeyStore.getInstance(keys.toFile(), "secret".toCharArray());
        var managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(store, "secret".toCharArray());
        var context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write("ok".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            String transfer = "x@https://127.0.0.1:" + server.getAddress().getPort() + "/x";
            assertThat(in(transfer)).get().asString().contains("trust", Authorities.OWNERS);

            write(Authorities.OWNERS, "not a certificate\n");
            assertThat(in(transfer)).get().asString().contains("certificates.pem must hold certificates");

            write(
                    Authorities.OWNERS,
                    "# the lab's\r\n-----BEGIN CERTIFICATE-----\r\n%s\r\n-----END CERTIFICATE-----\r\n"
                            .formatted(Base64.getMimeEncoder()
                                    .encodeToString(store.getCertificate("a").getEncoded())));
            assertThat(in(transfer.replace("127.0.0.1", "localhost")))
                    .get()
                    .asString()
                    .contains("not trusted");
            assertThat(in(transfer)).isEmpty();
            assertThat(root.resolve("job/x")).hasContent("ok");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void triesAServerAgainOnlyWhereThatMayHelp() throws IOException {
        var asked = new CopyOnWriteArrayList<String>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            asked.add(path);
            exchange.getResponseHeaders().add("Location", "/flaky");
            int status = switch (path) {
                case "/moved" -> 302;
                case "/flaky" -> Collections.frequency(asked, path) < 3 ? 503 : 200;
                case "/short" -> 200;
                default -> 404;
            };
            exchange.sendResponseHeaders(status, path.equals("/short") ? 10 : 2);
            exchange.getResponseBody().write("ok".getBytes(UTF_8));
            exchange.getResponseBody().flush();
            exchange.close();
        });
        server.start();
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort();
            assertThat(in("x@" + url + "/moved")).isEmpty();
            assertThat(in("x@" + url + "/absent?token=1")).contains(url + "/absent: the server answered 404");
            assertThat(asked).containsOnlyOnce("/absent");
            assertThat(in("x@" + url + "/short")).get().asString().endsWith("(tried 3 times)");
            assertThat(filesIn("job")).containsExactly("x");
            assertThat(root.resolve("job/x")).hasContent("ok");
        } finally {
            server.stop(0);
        }
    }
}
