package symq.spool.recovery;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import symq.spool.Samples;
import symq.spool.disk.Disk;

/** A tree in memory that knows which of its changes a power loss could take back. A rename is atomic across directories. */
final class MemoryDisk implements Disk {
    private static final class Node {
        /** Null for a file. */
        final TreeMap<String, Node> names;

        byte[] content;

        Node(byte[] content) {
            this.content = content;
            names = content == null ? new TreeMap<>() : null;
        }
    }

    private static final class Change {
        final List<Node> directories;
        final Runnable undo;
        boolean forced;

        Change(List<Node> directories, Runnable undo) {
            this.directories = directories;
            this.undo = undo;
        }
    }

    private final Node top = new Node(null);
    private final List<Change> changes = new ArrayList<>();
    private final List<Node> unforcedFiles = new ArrayList<>();

    MemoryDisk(Path real, Path place) throws IOException {
        copy(real, place);
    }

    /** Takes in a durable copy of a real directory. */
    void copy(Path real, Path place) throws IOException {
        try (Stream<Path> tree = Files.walk(real)) {
            for (Path path : tree.toList()) {
                add(
                        place.resolve(real.relativize(path)),
                        new Node(Files.isDirectory(path) ? null : Files.readAllBytes(path)));
            }
        }
        changes.clear();
    }

    /** Each directory loses some of its latest unforced changes, and unforced files are torn. */
    void losePower(RandomGenerator random) {
        double eagerness = random.nextBoolean() ? 1 : 0.7;
        var kept = new HashSet<Node>();
        for (Change change : changes.reversed()) {
            if (change.forced || !Collections.disjoint(kept, change.directories) || random.nextDouble() >= eagerness) {
                kept.addAll(change.directories);
            } else {
                change.undo.run();
            }
        }
        changes.clear();
        unforcedFiles.forEach(
                file -> file.content = Arrays.copyOf(file.content, random.nextInt(file.content.length + 1)));
        unforcedFiles.clear();
    }

    /** By path, with a digest of each. */
    Map<Path, Integer> files(Path path) throws IOException {
        Node node = find(path);
        if (node.names == null) {
            return Map.of(path, Arrays.hashCode(node.content));
        }
        var files = new TreeMap<Path, Integer>();
        for (String name : node.names.keySet()) {
            files.putAll(files(path.resolve(name)));
        }
        return files;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        Node node = find(directory);
        if (node.names == null) {
            throw new FileSystemException(directory.toString(), null, "Not a directory");
        }
        return List.copyOf(node.names.keySet());
    }

    @Override
    public void refresh(Path directory) {}

    @Override
    public byte[] read(Path file) throws IOException {
        return find(file).content;
    }

    @Override
    public void create(Path file, byte[] content, int mode, boolean force) throws IOException {
        var node = new Node(content);
        add(file, node);
        if (!force) {
            unforcedFiles.add(node);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Node source = find(from.getParent());
        Node target = find(to.getParent());
        Node moved = find(from);
        Node replaced = removable(target, to);
        source.names.remove(nameOf(from));
        target.names.put(nameOf(to), moved);
        changes.add(new Change(List.of(source, target), () -> {
            target.names.compute(nameOf(to), (_, _) -> replaced);
            source.names.put(nameOf(from), moved);
        }));
    }

    @Override
    public void delete(Path path) throws IOException {
        Node directory = find(path.getParent());
        Node deleted = removable(directory, path);
        if (deleted != null) {
            directory.names.remove(nameOf(path));
            changes.add(new Change(List.of(directory), () -> directory.names.put(nameOf(path), deleted)));
        }
    }

    @Override
    public void rewrite(Path file, byte[] content) throws IOException {
        find(file).content = content;
    }

    @Override
    public void truncate(Path file) throws IOException {
        find(file).content = new byte[0];
    }

    @Override
    public void makeDirectory(Path directory, int mode) throws IOException {
        if (!find(directory.getParent()).names.containsKey(nameOf(directory))) {
            add(directory, new Node(null));
        }
    }

    @Override
    public void force(Path directory) throws IOException {
        Node node = find(directory);
        changes.forEach(change -> change.forced |= change.directories.contains(node));
    }

    @Override
    public Dropped readDropped(Path file, int mode, int maxBytes) throws IOException {
        return new Genuine(Samples.ANN, read(file));
    }

    @Override
    public Glance glance(Path path) throws IOException {
        return new Glance(Samples.ANN.uid(), read(path).length);
    }

    @Override
    public void deleteDropped(Path path) throws IOException {
        delete(path);
    }

    private void add(Path path, Node node) throws IOException {
        Node directory = find(path.getParent());
        if (directory.names.putIfAbsent(nameOf(path), node) != null) {
            throw new FileAlreadyExistsException(path.toString());
        }
        changes.add(new Change(List.of(directory), () -> directory.names.remove(nameOf(path))));
    }

    private Node find(Path path) throws NoSuchFileException {
        Node at = top;
        for (int i = 0; at != null && i < path.getNameCount(); i++) {
            at = at.names.get(path.getName(i).toString());
        }
        if (at == null) {
            throw new NoSuchFileException(path.toString());
        }
        return at;
    }

    private static Node removable(Node directory, Path path) throws FileSystemException {
        Node node = directory.names.get(nameOf(path));
        if (node != null && node.names != null && !node.names.isEmpty()) {
            throw new FileSystemException(path.toString(), null, "Directory not empty");
        }
        return node;
    }

    private static String nameOf(Path path) {
        return path.getFileName().toString();
    }
}
