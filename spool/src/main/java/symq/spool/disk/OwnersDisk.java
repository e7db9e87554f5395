package symq.spool.disk;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Root's way to a spool: every call is made with the file rights of the spool's owner. So its files are that account's,
 * and a file server that squashes root is no obstacle.
 *
 * <p>Those rights belong to a kernel thread, so only platform threads may use this.
 */
public record OwnersDisk(Disk disk, int uid, int gid) implements Disk {
    private interface Call<T extends @Nullable Object> {
        T make() throws IOException;
    }

    private interface Action {
        void take() throws IOException;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return ask(() -> disk.list(directory));
    }

    @Override
    public void refresh(Path directory) {
        try {
            act(() -> disk.refresh(directory));
        } catch (IOException refused) {
            // The call that this prepares for will be refused too, and say so.
        }
    }

    @Override
    public byte[] read(Path file) throws IOException {
        return ask(() -> disk.read(file));
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        act(() -> disk.create(file, content, mode, force));
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        act(() -> disk.rename(from, to));
    }

    @Override
    public void link(Path file, Path other) throws IOException {
        act(() -> disk.link(file, other));
    }

    @Override
    public void delete(Path path) throws IOException {
        act(() -> disk.delete(path));
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {
        act(() -> disk.rewrite(file, content));
    }

    @Override
    public void truncate(Path file) throws IOException {
        act(() -> disk.truncate(file));
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        act(() -> disk.makeDirectory(directory, mode));
    }

    @Override
    public void force(Path path) throws IOException {
        act(() -> disk.force(path));
    }

    @Override
    public boolean isLocal() {
        return disk.isLocal();
    }

    @Override
    public Underway begin(Runnable work) {
        return disk.begin(work);
    }

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        return ask(() -> disk.readDropped(file, mode, maxBytes));
    }

    @Override
    public Glance glance(Path path) throws IOException {
        return ask(() -> disk.glance(path));
    }

    @Override
    public void deleteDropped(Path path) throws IOException {
        act(() -> disk.deleteDropped(path));
    }

    @Override
    public void holding(List<Path> directories, Runnable work) throws IOException {
        act(() -> disk.holding(directories, work));
    }

    private void act(Action action) throws IOException {
        var _ = ask(() -> {
            action.take();
            return true;
        });
    }

    private <T> T ask(Call<T> call) throws IOException {
        try {
            if (!Libc.setFileRights(uid, gid)) {
                throw new AccessDeniedException("uid " + uid);
            }
            return call.make();
        } finally {
            var _ = Libc.setFileRights(0, 0);
        }
    }
}
