package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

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
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.handler.Claim;
import symq.handler.hardware.GpuSight;
import symq.model.AttemptId;
import symq.model.resource.Slice;

/** One attempt's directory. */
public record AttemptFiles(AttemptId attempt, Path directory) {
    private static final Pattern NAME = Pattern.compile("(\\d+)(?:_(\\d+))?(-\\d+)");
    private static final String SCRATCH_NOTE = "scratch";
    private static final String GPU_TALLY = "gpu-use";
    private static final Set<PosixFilePermission> PASSABLE = PosixFilePermissions.fromString("rwx--x--x");
    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    private static final Set<StandardOpenOption> CREATING =
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);

    /** What a later handler must know of a live attempt. It follows the shepherd's part of the record file. */
    public record Note(String cookie, Claim claim, GpuSight.Scope scope) {
        /** The last line is only there with GPUs, and has two sizes for each slot. */
        private static final Pattern FORM =
                Pattern.compile("(\\w+)\n([\\d ]*)\n([\\d ]*)\n(?:(OWN|ALL|SOME) ([\\d ]*)\n)?");

        String format() {
            Stream<Integer> gpus = claim.gpus().stream().flatMap(gpu -> Stream.of(gpu.device(), gpu.slot()));
            Stream<Long> sizes = claim.gpus().stream().flatMap(gpu -> Stream.of(gpu.shareBytes(), gpu.cardBytes()));
            return cookie + "\n" + joined(claim.processors().stream()) + "\n" + joined(gpus) + "\n"
                    + (claim.gpus().isEmpty() ? "" : scope + " " + joined(sizes) + "\n");
        }

        static Optional<Note> parse(String text) {
            Matcher lines = FORM.matcher(text);
            if (!lines.matches()) {
                return Optional.empty();
            }
            List<Integer> pairs = numbers(lines.group(3), Integer::valueOf);
            List<Long> told = numbers(requireNonNullElse(lines.group(5), ""), Long::valueOf);
            List<Long> sizes = told.size() == pairs.size() ? told : Collections.nCopies(pairs.size(), 0L);
            List<Slice.GpuSlot> gpus = IntStream.iterate(0, i -> i + 1 < pairs.size(), i -> i + 2)
                    .mapToObj(i -> new Slice.GpuSlot(pairs.get(i), pairs.get(i + 1), sizes.get(i), sizes.get(i + 1)))
                    .toList();
            return Optional.of(new Note(
                    lines.group(1),
                    new Claim(numbers(lines.group(2), Integer::valueOf), gpus),
                    lines.group(4) == null ? GpuSight.Scope.SOME : GpuSight.Scope.valueOf(lines.group(4))));
        }

        private static String joined(Stream<? extends Number> numbers) {
            return numbers.map(String::valueOf).collect(Collectors.joining(" "));
        }

        private static <T> List<T> numbers(String line, Function<String, T> reader) {
            return Stream.of(line.split(" ", -1))
                    .filter(word -> !word.isEmpty())
                    .map(reader)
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
        String elsewhere = textOf(SCRATCH_NOTE);
        return elsewhere.isEmpty() ? ownersFiles().resolve("tmp") : Path.of(elsewhere);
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

    /** Replaces the handler's count of what the attempt has done with its GPUs. */
    public void keepGpuTally(String text) throws IOException {
        Files.deleteIfExists(directory.resolve("draft"));
        writePrivately("draft", text.getBytes(UTF_8));
        Files.move(directory.resolve("draft"), directory.resolve(GPU_TALLY), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Empty if there is none. */
    public String gpuTally() {
        return textOf(GPU_TALLY);
    }

    /** 0 until it has started, and for an attempt with no GPU. */
    int shepherdPid() {
        String text = textOf("pid");
        return text.matches("\\d{1,9}\n") ? Integer.parseInt(text.strip()) : 0;
    }

    private String textOf(String name) {
        Path file = directory.resolve(name);
        try {
            // Most attempts have no such file, and an exception costs far more than a look.
            return file.toFile().exists() ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException absent) {
            return "";
        }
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
