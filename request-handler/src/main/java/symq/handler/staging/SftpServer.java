package symq.handler.staging;

import static java.util.Objects.requireNonNullElse;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.JSchUnknownHostKeyException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.vfs2.FileSystemOptions;
import org.apache.commons.vfs2.provider.sftp.IdentityProvider;
import org.apache.commons.vfs2.provider.sftp.SftpClientFactory;
import org.apache.commons.vfs2.provider.sftp.SftpFileSystemConfigBuilder;
import symq.model.staging.Storage;

/**
 * One connection, which commons-vfs2 makes. By itself it would check no host key, wait for ever, and try only
 * {@code id_rsa}.
 *
 * <p>Files are reached through the channel and not as {@code FileObject}s, whose listings cut a name at a '?' and
 * whose move deletes the target first.
 */
final class SftpServer implements Target, FileNames, AutoCloseable {
    private static final List<String> KEYS = List.of("id_ed25519", "id_ecdsa", "id_rsa");
    private static final int DEEPEST = 64;
    private static final int OWNER_EXECUTE = 0100;

    private final Placement placement;
    private final Session session;
    private final ChannelSftp channel;
    private final Set<String> directories = new HashSet<>();

    SftpServer(Storage.Sftp place, StagerInput input, Placement placement) throws IOException {
        this.placement = placement;
        Storage.Login login = requireNonNullElse(place.login(), new Storage.Login(input.user(), null));
        session = logIn(place, login, Path.of(input.home(), ".ssh"));
        try {
            // Without these, a server that falls silent is waited for.
            session.setServerAliveInterval((int) Stager.SILENCE.dividedBy(2).toMillis());
            session.setServerAliveCountMax(1);
            channel = (ChannelSftp) session.openChannel("sftp");
            channel.connect((int) Stager.SILENCE.toMillis());
        } catch (JSchException failure) {
            session.disconnect();
            throw new IOException(failure);
        }
    }

    /** Offered both ways in one connection, a wrong password counts as three failures, which can lock the account. */
    private static Session logIn(Storage.Sftp place, Storage.Login login, Path ssh) throws IOException {
        try {
            return connect(place, login, options(ssh, "publickey,password"));
        } catch (IOException failure) {
            // JSch names the methods that the server offers.
            String why = failure.getCause() instanceof JSchException cause ? String.valueOf(cause.getMessage()) : "";
            if (login.password() == null || !why.contains("keyboard-interactive") || why.contains("password")) {
                throw failure;
            }
            return connect(place, login, options(ssh, "publickey,keyboard-interactive"));
        }
    }

    private static Session connect(Storage.Sftp place, Storage.Login login, FileSystemOptions options)
            throws IOException {
        String password = login.password();
        return SftpClientFactory.createConnection(
                place.host().replaceAll("[\\[\\]]", ""),
                place.port(),
                login.user().toCharArray(),
                password == null ? null : password.toCharArray(),
                options);
    }

    private static FileSystemOptions options(Path ssh, String methods) throws IOException {
        var options = new FileSystemOptions();
        var sftp = SftpFileSystemConfigBuilder.getInstance();
        sftp.setStrictHostKeyChecking(options, "yes");
        sftp.setKnownHosts(options, ssh.resolve("known_hosts").toFile());
        sftp.setIdentityProvider(
                options, KEYS.stream().map(name -> key(ssh.resolve(name))).toArray(IdentityProvider[]::new));
        sftp.setPreferredAuthentications(options, methods);
        sftp.setSessionTimeout(options, Stager.SILENCE);
        return options;
    }

    /** A key with a passphrase would end the login before the others were tried. */
    private static IdentityProvider key(Path file) {
        return jsch -> {
            try {
                if (!com.jcraft.jsch.KeyPair.load(jsch, file.toString()).isEncrypted()) {
                    jsch.addIdentity(file.toString());
                }
            } catch (JSchException absentOrUnreadable) {
                // Another key or the password may do.
            }
        };
    }

    /** What a failure to connect means to the user, if another try would only repeat it. */
    static Optional<String> lastingCause(Throwable cause) {
        return Optional.ofNullable(
                switch (cause) {
                    case JSchUnknownHostKeyException _ ->
                        "the host's key is not in ~/.ssh/known_hosts; connect to it once with ssh";
                    case JSchHostKeyException _ -> "the host's key is not the one in ~/.ssh/known_hosts";
                    case JSchException failure
                    when String.valueOf(failure.getMessage()).startsWith("Auth ") ->
                        "the host refused the login; it needs a password, or a key with no passphrase in ~/.ssh";
                    default -> null;
                });
    }

    private static IOException about(String path, SftpException failure) {
        return switch (failure.id) {
            case ChannelSftp.SSH_FX_NO_SUCH_FILE -> new Hopeless("no such file or directory there (" + path + ")");
            case ChannelSftp.SSH_FX_PERMISSION_DENIED -> new Hopeless("permission denied there (" + path + ")");
            default -> new IOException(failure);
        };
    }

    /** The channel reads a path as a pattern, except in {@code mkdir}. */
    private static String literal(String path) {
        return path.isEmpty() ? "." : path.replaceAll("[\\\\*?]", "\\\\$0");
    }

    @Override
    public boolean isDirectory(String path) throws IOException {
        try {
            return channel.stat(literal(path)).isDir();
        } catch (SftpException failure) {
            if (failure.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                return false;
            }
            throw about(path, failure);
        }
    }

    @Override
    public void makeDirectory(String path) throws IOException {
        if (!path.isEmpty() && !directories.contains(path) && !isDirectory(path)) {
            makeDirectory(path.substring(0, Math.max(0, path.lastIndexOf('/'))));
            try {
                channel.mkdir(path);
            } catch (SftpException failure) {
                // Another task of the same array may have been first.
                if (!isDirectory(path)) {
                    throw about(path, failure);
                }
            }
        }
        directories.add(path);
    }

    @Override
    public void write(String path, InputStream content, boolean executable) throws IOException {
        int nameStart = path.lastIndexOf('/') + 1;
        makeDirectory(path.substring(0, Math.max(0, nameStart - 1)));
        String partPath = beside(path);
        String part = literal(partPath);
        try {
            channel.put(content, part);
            if (executable) {
                channel.chmod((channel.stat(part).getPermissions() & 0777) | OWNER_EXECUTE, part);
            }
            placement.put(this, partPath, path);
        } catch (SftpException failure) {
            removeIfAble(part);
            throw about(path, failure);
        } catch (IOException failure) {
            removeIfAble(part);
            throw failure;
        }
    }

    private static String beside(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1) + PartialFiles.newName();
    }

    @Override
    public Optional<Instant> modified(String path) throws IOException {
        try {
            SftpATTRS file = channel.lstat(literal(path));
            if (file.isDir()) {
                throw new Hopeless(path + " is there already, and is no plain file");
            }
            return Optional.of(Instant.ofEpochSecond(Integer.toUnsignedLong(file.getMTime())));
        } catch (SftpException failure) {
            if (failure.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                return Optional.empty();
            }
            throw about(path, failure);
        }
    }

    /** To find out would mean fetching both. */
    @Override
    public boolean knownAlike(String one, String other) {
        return false;
    }

    @Override
    public void remove(String path) {
        removeIfAble(literal(path));
    }

    /** The protocol's own rename replaces nothing, so there the earlier file waits aside until its place is taken. */
    @Override
    public void replace(String from, String to) throws IOException {
        if (renameReplaces() || modified(to).isEmpty()) {
            rename(from, to);
            return;
        }
        String earlier = beside(to);
        rename(to, earlier);
        try {
            rename(from, to);
        } catch (IOException failure) {
            rename(earlier, to);
            throw failure;
        }
        removeIfAble(literal(earlier));
    }

    @Override
    public boolean renameUnlessTaken(String from, String to) throws IOException {
        if (renameReplaces() && linked(from, to)) {
            removeIfAble(literal(from));
            return true;
        }
        if (modified(to).isPresent()) {
            return false;
        }
        rename(from, to);
        return true;
    }

    private boolean renameReplaces() {
        return channel.getExtension("posix-rename@openssh.com") != null;
    }

    private boolean linked(String from, String to) {
        try {
            channel.hardlink(literal(from), literal(to));
            return true;
        } catch (SftpException takenOrUnsupported) {
            return false;
        }
    }

    private void rename(String from, String to) throws IOException {
        try {
            channel.rename(literal(from), literal(to));
        } catch (SftpException failure) {
            throw failure.id == ChannelSftp.SSH_FX_NO_SUCH_FILE ? new NoSuchFileException(from) : about(to, failure);
        }
    }

    private void removeIfAble(String literal) {
        try {
            channel.rm(literal);
        } catch (SftpException absentOrUnreachable) {
            // What follows, or what went before, says more.
        }
    }

    Source source(String from) {
        return new Source() {
            @Override
            public String name() {
                return Objects.toString(Path.of(from).normalize().getFileName(), "")
                        .replaceFirst("^\\.\\.$", "");
            }

            @Override
            public boolean isDirectory() throws IOException {
                return SftpServer.this.isDirectory(from);
            }

            @Override
            public void copyTo(Target target, String path) throws IOException {
                copy(from.isEmpty() ? "." : from, target, path, 0);
            }
        };
    }

    private void copy(String from, Target target, String path, int depth) throws IOException {
        try {
            SftpATTRS file = channel.stat(literal(from));
            if (file.isReg()) {
                try (InputStream content = channel.get(literal(from))) {
                    target.write(path, content, (file.getPermissions() & OWNER_EXECUTE) != 0);
                }
                return;
            }
            if (!file.isDir()) {
                throw new Hopeless(from + " is neither a file nor a directory");
            }
            if (depth == DEEPEST) {
                throw new Hopeless("its directories are more than " + DEEPEST + " deep; is there a loop of links?");
            }
            target.makeDirectory(path);
            for (ChannelSftp.LsEntry child : channel.ls(literal(from))) {
                String name = child.getFilename();
                if (name.isEmpty() || name.contains("/")) {
                    throw new Hopeless("the host lists an impossible name in " + from);
                }
                if (!name.equals(".") && !name.equals("..")) {
                    copy(from + "/" + name, target, path + "/" + name, depth + 1);
                }
            }
        } catch (SftpException failure) {
            throw about(from, failure);
        }
    }

    @Override
    public void close() {
        session.disconnect();
    }
}
