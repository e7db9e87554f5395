package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import symq.model.User;

/** The file server: a tree in memory that knows which of its changes a power loss could take back. */
final class Server {
    static final class Inode {
        final User owner;
        byte[] content;
        boolean forced;
        /** Null for a file. */
        TreeMap<String, Inode> names;
        /** How to take back each change of names since the last force, latest last. */
        final List<Runnable> undo = new ArrayList<>();

        Inode(User owner, byte[] content) {
            this.owner = owner;
            this.content = content;
            this.names = content == null ? new TreeMap<>() : null;
        }
    }

    private final Inode top = new Inode(null, null);
    private long headChanges;
    boolean full;
    long stalledUntil;

    /** Rises whenever the token may have moved. */
    long headChanges() {
        return headChanges;
    }

    Inode find(Path path) throws NoSuchFileException {
        Inode at = top;
        for (int i = 0; at != null && i < path.getNameCount(); i++) {
            at = at.names.get(path.getName(i).toString());
        }
        if (at == null) {
            throw new Absent(path);
        }
        return at;
    }

    void add(Path path, Inode inode) throws IOException {
        Inode directory = find(path.getParent());
        String name = path.getFileName().toString();
        if (directory.names.putIfAbsent(name, inode) != null) {
            throw new FileAlreadyExistsException(path.toString());
        }
        directory.undo.add(() -> directory.names.remove(name));
    }

    void rename(Path from, Path to) throws IOException {
        assertThat(to.getParent()).isEqualTo(from.getParent());
        Inode directory = find(from.getParent());
        Inode moved = find(from);
        String source = from.getFileName().toString();
        String target = to.getFileName().toString();
        Inode replaced = requireRemovable(directory.names.get(target), to);
        directory.names.put(target, directory.names.remove(source));
        directory.undo.add(() -> {
            directory.names.compute(target, (_, _) -> replaced);
            directory.names.put(source, moved);
        });
        headChanges += to.endsWith("head") || to.getParent().endsWith("head") ? 1 : 0;
    }

    void delete(Path path) throws IOException {
        Inode directory = find(path.getParent());
        String name = path.getFileName().toString();
        Inode deleted = requireRemovable(directory.names.get(name), path);
        if (deleted != null) {
            directory.names.remove(name);
            directory.undo.add(() -> directory.names.put(name, deleted));
        }
    }

    void force(Path path) throws NoSuchFileException {
        Inode inode = find(path);
        inode.undo.clear();
        inode.forced = true;
    }

    /** Each directory loses some of its latest unforced changes, and unforced files may be torn. */
    void losePower(RandomGenerator random) {
        losePower(top, random);
        headChanges++;
    }

    private static void losePower(Inode inode, RandomGenerator random) {
        if (inode.names == null) {
            if (!inode.forced && random.nextBoolean()) {
                inode.content = Arrays.copyOf(inode.content, random.nextInt(inode.content.length + 1));
            }
            inode.forced = true;
            return;
        }
        int lost = random.nextBoolean() ? inode.undo.size() : random.nextInt(Math.min(inode.undo.size(), 4) + 1);
        inode.undo.reversed().subList(0, lost).forEach(Runnable::run);
        inode.undo.clear();
        inode.names.values().forEach(child -> losePower(child, random));
    }

    private static Inode requireRemovable(Inode inode, Path path) throws FileSystemException {
        if (inode != null && inode.names != null && !inode.names.isEmpty()) {
            throw new FileSystemException(path.toString(), null, "Directory not empty");
        }
        return inode;
    }

    /** Thrown so often that a stack trace would slow the run. */
    static final class Absent extends NoSuchFileException {
        Absent(Path path) {
            super(path.toString());
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
