package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.handler.Claim;
import symq.model.AttemptId;
import symq.model.resource.Slice;

/** One attempt's directory. */
public record AttemptFiles(AttemptId attempt, Path directory) {
    private static final Pattern NAME = Pattern.compile("(\\d+)(?:_(\\d+))?(-\\d+)");
    private static final String SCRATCH_NOTE = "scratch";
    private static final Set<PosixFilePermission> PASSABLE = PosixFilePermissions.fromString("rwx--x--x");
    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final Set<StandardOpenOption> CREATING =
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);

    /** What a later handler must know of a live attempt. It follows the shepherd's part of the record file. */
    public record Note(String cookie, Claim claim) {
        private static final Pattern FORM = Pattern.compile("(\\w+)\n([\\d ]*)\n([\\d ]*)\n");

        String format() {
            Stream<Integer> gpus = claim.gpus().stream().flatMap(gpu -> Stream.of(gpu.device(), gpu.slot()));
            return cookie + "\n" + joined(claim.processors().stream()) + "\n" + joined(gpus) + "\n";
        }

        static Optional<Note> parse(String text) {
            Matcher lines = FORM.matcher(text);
            if (!lines.matches()) {
                return Optional.empty();
            }
            List<Integer> pairs = numbers(lines.group(3));
            List<Slice.GpuSlot> gpus = IntStream.range(0, pairs.size() / 2)
                    .mapToObj(i -> new Slice.GpuSlot(pairs.get(2 * i), pairs.get(2 * i + 1)))
                    .toList();
            return Optional.of(new Note(lines.group(1), new Claim(numbers(lines.group(2)), gpus)));
        }

        private static String joined(Stream<Integer> numbers) {
            return numbers.map(String::valueOf).collect(Collectors.joining(" "));
        }

        private static List<Integer> numbers(String line) {
            return Stream.of(line.split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .map(Integer::valueOf)
                    .toList();
        }
    }

    /** The name has no brackets, which would trip scripts that leave {@code $TMPDIR} unquoted. */
    public static AttemptFiles in(Path workplace, AttemptId attempt) {
        return new AttemptFiles(
                attempt, workplace.resolve(attempt.toString().replace('[', '_').replace("]", "")));
    }

    public static List<AttemptFiles> allIn(Path workplace) throws IOException {
        var all = new ArrayList<AttemptFiles>();
        for (Path directory : list(workplace)) {
            Matcher name = NAME.matcher(directory.getFileName().toString());
            if (name.matches()) {
                String index = name.group(2) == null ? "" : "[" + name.group(2) + "]";
                AttemptId.parse(name.group(1) + index + name.group(3))
                        .ifPresent(attempt -> all.add(new AttemptFiles(attempt, directory)));
            }
        }
        return all;
    }

    public Path marker() {
        return directory.resolve("started");
    }

    public Path ownersFiles() {
        return directory.resolve("job");
    }

    /** The job's {@code TMPDIR}. */
    public Path scratch() {
        try {
            return Path.of(Files.readString(directory.resolve(SCRATCH_NOTE)));
        } catch (IOException notElsewhere) {
            return ownersFiles().resolve("tmp");
        }
    }

    /** Call before {@link #prepare}, for a {@code TMPDIR} that is not to be among the owner's other files. */
    public void placeScratch(Path scratch) throws IOException {
        Files.createDirectories(directory);
        writeLasting(SCRATCH_NOTE, scratch.toString().getBytes(UTF_8));
    }

    /** Writes the record file in full, so that the end can be recorded on a disk that has filled up since. */
    public void prepare(Note note, byte[] spec) throws IOException {
        prepareRecord(note);
        writePrivately("spec", spec);
    }

    /** Makes what a running shepherd needs to put its marker back. */
    void restore(Note note) throws IOException {
        if (!Files.exists(directory.resolve("record"))) {
            prepareRecord(note);
        }
    }

    private void prepareRecord(Note note) throws IOException {
        Files.createDirectories(directory);
        Files.setPosixFilePermissions(directory, PASSABLE);
        writeLasting("record", (" ".repeat(ShepherdRecord.BYTES) + note.format()).getBytes(UTF_8));
    }

    /** Leaves a task's spec where the shepherd looks for them. */
    public void addTask(String name, byte[] spec) throws IOException {
        Files.deleteIfExists(directory.resolve("draft"));
        writePrivately("draft", spec);
        Files.move(directory.resolve("draft"), directory.resolve("task." + name), StandardCopyOption.ATOMIC_MOVE);
    }

    private void writeLasting(String name, byte[] content) throws IOException {
        writePrivately(name, content);
        TmpCleaners.spare(directory.resolve(name));
    }

    private void writePrivately(String name, byte[] content) throws IOException {
        try (SeekableByteChannel file = Files.newByteChannel(directory.resolve(name), CREATING, PRIVATE)) {
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                file.write(rest);
            }
        }
    }

    /**
     * Says whether a shepherd has started, and if not, sees to it that no request still under way starts one: a
     * shepherd claims the marker before it reads the spec.
     */
    public boolean startedOrCalledOff() {
        if (!Files.exists(marker())) {
            directory.resolve("spec").toFile().delete();
        }
        return Files.exists(marker());
    }

    public ShepherdRecord shepherdRecord() {
        return ShepherdRecord.parse(recordFile());
    }

    public Optional<Note> note() {
        String text = new String(recordFile(), ISO_8859_1);
        return Note.parse(text.substring(Math.min(ShepherdRecord.BYTES, text.length())));
    }

    private byte[] recordFile() {
        try {
            return Files.readAllBytes(directory.resolve("record"));
        } catch (IOException removed) {
            return new byte[0];
        }
    }

    /**
     * The marker goes last, so that a crash half-way never makes a started attempt look new.
     *
     * @return false if the directory stays for now, while the fork server empties what a killed shepherd left in it
     */
    public boolean remove(ForkServer server) throws IOException {
        List<Path> files;
        try {
            files = list(directory);
        } catch (NoSuchFileException | NotDirectoryException neverStarted) {
            return true;
        }
        boolean leftOver = files.contains(ownersFiles()) || Files.exists(scratch(), LinkOption.NOFOLLOW_LINKS);
        if (leftOver) {
            server.clearOwnersFiles(directory);
        }
        for (Path file : files) {
            if (!file.equals(marker()) && !file.equals(ownersFiles())) {
                delete(file);
            }
        }
        delete(marker());
        if (!leftOver) {
            delete(directory);
        }
        return !leftOver;
    }

    /** The first way spares a {@code stat}, and the second says what is wrong. */
    private static void delete(Path file) throws IOException {
        if (!file.toFile().delete()) {
            Files.deleteIfExists(file);
        }
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }
}
