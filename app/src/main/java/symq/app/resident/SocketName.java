package symq.app.resident;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipal;
import org.slf4j.LoggerFactory;

/** A listening socket and its name, which another process may take over or remove at any time. */
record SocketName(Path path, ServerSocketChannel server, Object fileKey, UserPrincipal owner) {
    private static final int BACKLOG = 1024;

    enum IfTaken {
        REPLACE,
        /** Throw {@link FileAlreadyExistsException}. */
        FAIL
    }

    /** Binds beside the name, so that whatever has the name is already listening. */
    static SocketName bind(Path path, IfTaken ifTaken) throws IOException {
        Path beside = path.resolveSibling("." + ProcessHandle.current().pid());
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            Files.deleteIfExists(beside);
            server.bind(UnixDomainSocketAddress.of(beside), BACKLOG);
            var name = new SocketName(path, server, fileKey(beside), Files.getOwner(beside));
            switch (ifTaken) {
                case REPLACE -> Files.move(beside, path, StandardCopyOption.ATOMIC_MOVE);
                case FAIL -> Files.createLink(path, beside);
            }
            return name;
        } catch (IOException e) {
            server.close();
            throw e;
        } finally {
            Files.deleteIfExists(beside);
        }
    }

    /** While the socket is open its inode cannot be reused, so the comparison is sound. */
    synchronized boolean isOurs() {
        try {
            return server.isOpen() && fileKey.equals(fileKey(path));
        } catch (IOException removed) {
            return false;
        }
    }

    /** Clients that have connected but not been greeted try again. */
    synchronized void giveUp() {
        try {
            if (isOurs()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(SocketName.class).warn("Cannot remove {}", path, e);
        }
        Connection.close(server);
    }

    private static Object fileKey(Path path) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    }
}
