package symq.app.sim;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import symq.model.User;
import symq.spool.disk.Disk;

/** The server as it is, with no delay, cache or fault. */
class PlainMount implements Disk {
    final Server server;
    private final User user;

    PlainMount(Server server, User user) {
        this.server = server;
        this.user = user;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return List.copyOf(server.find(directory).names.keySet());
    }

    @Override
    public void refresh(Path directory) {}

    @Override
    public byte[] read(Path file) throws IOException {
        return server.find(file).content;
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        var inode = new Server.Inode(user, server.full ? new byte[0] : content);
        server.add(file, inode);
        if (server.full) {
            throw new IOException("No space left on device");
        }
        inode.forced = force;
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        server.rename(from, to);
    }

    @Override
    public void delete(Path path) throws IOException {
        server.delete(path);
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {}

    @Override
    public void truncate(Path file) throws IOException {
        Server.Inode inode = server.find(file);
        inode.content = new byte[0];
        inode.forced = true;
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        if (!server.find(directory.getParent())
                .names
                .containsKey(directory.getFileName().toString())) {
            server.add(directory, new Server.Inode(user, null));
        }
    }

    /** Does nothing, so that a referee who reads through this mount makes nothing durable. */
    @Override
    public void force(Path directory) throws IOException {}

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        Server.Inode inode = server.find(file);
        return new Genuine(inode.owner, inode.content);
    }

    @Override
    public Glance glance(Path path) throws IOException {
        Server.Inode inode = server.find(path);
        return new Glance(inode.owner.uid(), inode.content.length);
    }

    /** Simulated users leave no directories. */
    @Override
    public void deleteDropped(Path path) throws IOException {
        delete(path);
    }
}
