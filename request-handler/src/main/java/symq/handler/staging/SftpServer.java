package symq.handler.staging;

import static java.util.Objects.requireNonNullElse;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.JSchUnknownHostKeyException;
import com.jcraft.jsch.SftpException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.vfs2.FileObject;
import org.apache.commons.vfs2.FileSystemOptions;
import org.apache.commons.vfs2.auth.StaticUserAuthenticator;
import org.apache.commons.vfs2.cache.NullFilesCache;
import org.apache.commons.vfs2.impl.DefaultFileSystemConfigBuilder;
import org.apache.commons.vfs2.impl.DefaultFileSystemManager;
import org.apache.commons.vfs2.provider.UriParser;
import org.apache.commons.vfs2.provider.sftp.IdentityProvider;
import org.apache.commons.vfs2.provider.sftp.SftpFileProvider;
import org.apache.commons.vfs2.provider.sftp.SftpFileSystemConfigBuilder;
import symq.model.staging.Storage;

/** One connection. By itself commons-vfs2 would check no host key, wait for ever, and try only {@code id_rsa}. */
final class SftpServer implements Target, AutoCloseable {
    private static final List<String> KEYS = List.of("id_ed25519", "id_ecdsa", "id_rsa");
    private static final int DEEPEST = 64;

    private final DefaultFileSystemManager manager = new DefaultFileSystemManager();
    private final FileSystemOptions options = new FileSystemOptions();
    private final String root;

    SftpServer(Storage.Sftp place, Errand errand) throws IOException {
        root = "sftp://" + place.host() + ":" + place.port() + "/";
        Storage.Login login = requireNonNullElse(place.login(), new Storage.Login(errand.user(), null));
        Path ssh = Path.of(errand.home(), ".ssh");
        DefaultFileSystemConfigBuilder.getInstance()
                .setUserAuthenticator(options, new StaticUserAuthenticator(null, login.user(), login.password()));
        var sftp = SftpFileSystemConfigBuilder.getInstance();
        sftp.setStrictHostKeyChecking(options, "yes");
        sftp.setKnownHosts(options, ssh.resolve("known_hosts").toFile());
        sftp.setIdentityProvider(
                options, KEYS.stream().map(name -> key(ssh.resolve(name))).toArray(IdentityProvider[]::new));
        sftp.setPreferredAuthentications(options, "publickey,password,keyboard-interactive");
        sftp.setConnectTimeout(options, Stager.SILENCE);
        sftp.setSessionTimeout(options, Stager.SILENCE);
        sftp.setUserDirIsRoot(options, !place.path().startsWith("/"));
        sftp.setDisableDetectExecChannel(options, true);
        manager.addProvider("sftp", new SftpFileProvider());
        manager.setFilesCache(new NullFilesCache());
        manager.init();
    }

    private static IdentityProvider key(Path file) {
        return jsch -> {
            try {
                jsch.addIdentity(file.toString());
            } catch (JSchException absentOrUnreadable) {
                // Another key or the password may do.
            }
        };
    }

    /** What a failure means to the user, if another try would only repeat it. */
    static Optional<String> lastingCause(Throwable cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case JSchUnknownHostKeyException _ ->
                        "the host's key is not in ~/.ssh/known_hosts; connect to it once with ssh";
                    case JSchHostKeyException _ -> "the host's key is not the one in ~/.ssh/known_hosts";
                    case JSchException failure
                    when String.valueOf(failure.getMessage()).startsWith("Auth ") ->
                        "the host refused the login; it needs a password, or a key with no passphrase in ~/.ssh";
                    case SftpException failure
                    when failure.id == ChannelSftp.SSH_FX_PERMISSION_DENIED -> "permission denied";
                    default -> null;
                });
    }

    private FileObject resolve(String path) throws IOException {
        if (path.contains("\\")) {
            throw new Hopeless("a name with a backslash cannot be sent: " + path);
        }
        // It reads a name as part of a URI, and would trim the blanks at its end.
        return manager.resolveFile(
                root
                        + path.replace("%", "%25")
                                .replace(" ", "%20")
                                .replace("?", "%3F")
                                .replace("#", "%23"),
                options);
    }

    @Override
    public boolean isDirectory(String path) throws IOException {
        return resolve(path).isFolder();
    }

    @Override
    public void makeDirectory(String path) throws IOException {
        resolve(path).createFolder();
    }

    @Override
    public void write(String path, InputStream content, boolean executable) throws IOException {
        FileObject file = resolve(path);
        // The move would delete it, and all in it.
        if (file.isFolder()) {
            throw new Hopeless(path + " is a directory there");
        }
        FileObject part = resolve(path.substring(0, path.lastIndexOf('/') + 1) + PartialFiles.newName());
        try (OutputStream out = part.getContent().getOutputStream()) {
            content.transferTo(out);
        } catch (IOException failure) {
            discard(part, failure);
            throw failure;
        }
        if (executable) {
            part.setExecutable(true, true);
        }
        part.moveTo(file);
    }

    private static void discard(FileObject part, IOException failure) {
        try {
            part.delete();
        } catch (IOException unreachable) {
            failure.addSuppressed(unreachable);
        }
    }

    Source source(String from) {
        return new Source() {
            @Override
            public String name() {
                return Objects.toString(Path.of(from).normalize().getFileName(), "");
            }

            @Override
            public boolean isDirectory() throws IOException {
                return existing(from).isFolder();
            }

            @Override
            public void copyTo(Target target, String path) throws IOException {
                copy(from, target, path, 0);
            }
        };
    }

    private FileObject existing(String path) throws IOException {
        FileObject file = resolve(path);
        if (!file.exists()) {
            throw new Hopeless("there is no " + path + " on that host");
        }
        return file;
    }

    /** Each name is resolved afresh, since a listing describes a link and not what it leads to. */
    private void copy(String from, Target target, String path, int depth) throws IOException {
        FileObject file = existing(from);
        if (!file.isFolder()) {
            boolean executable = file.isExecutable();
            try (InputStream content = file.getContent().getInputStream()) {
                target.write(path, content, executable);
            }
            return;
        }
        if (depth == DEEPEST) {
            throw new Hopeless("its directories are more than " + DEEPEST + " deep; is there a loop of links?");
        }
        target.makeDirectory(path);
        for (FileObject child : file.getChildren()) {
            String name = UriParser.decode(child.getName().getBaseName());
            if (name.matches("\\.{0,2}") || name.contains("/")) {
                throw new Hopeless("the host lists an impossible name in " + from);
            }
            copy(from + "/" + name, target, path + "/" + name, depth + 1);
        }
    }

    @Override
    public void close() {
        manager.close();
    }
}
