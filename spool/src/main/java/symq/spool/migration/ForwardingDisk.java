package symq.spool.migration;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import symq.spool.disk.Disk;

/** Passes every call on to another disk, with its paths put through {@link #pathFor}. */
public abstract class ForwardingDisk implements Disk {
    private final Disk disk;

    protected ForwardingDisk(Disk disk) {
        this.disk = disk;
    }

    protected abstract Path pathFor(Path asked);

    @Override
    public List<String> list(Path directory) throws IOException {
        return disk.list(pathFor(directory));
    }

    @Override
    public void refresh(Path directory) {
        disk.refresh(pathFor(directory));
    }

    @Override
    public byte[] read(Path file) throws IOException {
        return disk.read(pathFor(file));
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        disk.create(pathFor(file), content, mode, force);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        disk.rename(pathFor(from), pathFor(to));
    }

    @Override
    public void delete(Path path) throws IOException {
        disk.delete(pathFor(path));
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {
        disk.rewrite(pathFor(file), content);
    }

    @Override
    public void truncate(Path file) throws IOException {
        disk.truncate(pathFor(file));
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        disk.makeDirectory(pathFor(directory), mode);
    }

    @Override
    public void force(Path directory) throws IOException {
        disk.force(pathFor(directory));
    }

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        return disk.readDropped(pathFor(file), mode, maxBytes);
    }

    @Override
    public Glance glance(Path path) throws IOException {
        return disk.glance(pathFor(path));
    }

    @Override
    public void deleteDropped(Path path) throws IOException {
        disk.deleteDropped(pathFor(path));
    }
}
