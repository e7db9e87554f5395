package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.KeyPair;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.server.auth.password.UserAuthPasswordFactory;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.JobId;
import symq.model.staging.Staging;

/** Against Apache's server, since OpenSSH's takes only the machine's own passwords. */
class SftpLoginTest {
    private static final String ANN = "ann:s3%2Ccret";

    /** Both ends would log every step. Held, as a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("org.apache");

    @TempDir
    Path home;

    private final SshServer server = SshServer.setUpDefaultServer();
    private final List<String> passwords = new CopyOnWriteArrayList<>();

    @BeforeEach
    void start() throws IOException, GeneralSecurityException {
        LOG.setLevel(Level.SEVERE);
        var generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        var hostKey = generator.generateKeyPair();
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPublickeyAuthenticator(
                (user, key, _) -> user.equals("bob") && key.getAlgorithm().equals("RSA"));
        server.setPasswordAuthenticator((user, password, _) -> {
            passwords.add(password);
            return user.equals("ann") && password.equals("s3,cret");
        });
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.start();
        Files.writeString(
                Files.createDirectory(home.resolve(".ssh")).resolve("known_hosts"),
                "[127.0.0.1]:" + server.getPort() + " " + PublicKeyEntry.toString(hostKey.getPublic()) + "\n");
        Files.writeString(home.resolve("stored"), "data");
    }

    @AfterEach
    void stop() throws IOException {
        server.stop(true);
    }

    private Optional<String> fetchAs(String login) {
        String text = "fetched@sftp://%s@127.0.0.1:%d%s/stored".formatted(login, server.getPort(), home);
        var staging = new Staging(List.of(text), List.of(), "/", List.of());
        var input = new StagerInput(
                Staging.Direction.IN, staging, JobId.of(1), "lab", home.toString(), "/none", "nobody", home.toString());
        return new Stager(input, new Delivery(input.job(), true, Instant.now()), List.of(Duration.ZERO)).run();
    }

    private void writeKey(String name, int type, int bits, byte[] passphrase) throws JSchException, IOException {
        KeyPair.genKeyPair(new JSch(), type, bits).writePrivateKey(home + "/.ssh/" + name, passphrase);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPasswordIsGivenEitherWay(boolean prompted) {
        server.setUserAuthFactories(
                List.of(prompted ? UserAuthKeyboardInteractiveFactory.INSTANCE : UserAuthPasswordFactory.INSTANCE));
        assertThat(fetchAs(ANN)).isEmpty();
        assertThat(home.resolve("fetched")).hasContent("data");
    }

    @Test
    void aWrongPasswordIsNeitherShownNorTriedTwice() {
        assertThat(fetchAs("ann:wrong"))
                .get()
                .asString()
                .contains("refused the login")
                .doesNotContain("wrong");
        assertThat(fetchAs("ann")).get().asString().contains("refused the login");
        assertThat(passwords).containsExactly("wrong");
    }

    @Test
    void aKeyWithAPassphraseIsPassedOver() throws JSchException, IOException {
        writeKey("id_ecdsa", KeyPair.ECDSA, 256, "unknown".getBytes(UTF_8));
        assertThat(fetchAs(ANN)).isEmpty();
        assertThat(fetchAs("bob")).get().asString().contains("a key with no passphrase");
        writeKey("id_rsa", KeyPair.RSA, 2048, null);
        assertThat(fetchAs("bob")).isEmpty();
    }
}
