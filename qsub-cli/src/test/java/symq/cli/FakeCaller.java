package symq.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import symq.cli.dispatch.Commands;
import symq.model.User;
import symq.model.text.OsText;

/** A user's process with its files in memory. It starts in /work/proj, with its home at /home/ann. */
final class FakeCaller implements Caller {
    static final User ANN = new User(1000, "ann");

    final Map<String, String> environment = new LinkedHashMap<>(Map.of("HOME", "/home/ann", "TZ", "UTC"));
    final Set<String> directories = new HashSet<>(Set.of("/", "/home/ann", "/work/proj"));
    final Set<String> readOnly = new HashSet<>();
    final Set<String> executables = new HashSet<>();
    final List<String> inspected = new ArrayList<>();
    byte[] stdin = {};
    boolean terminal;
    String directory = "/work/proj";

    private final Map<String, byte[]> files = new HashMap<>();
    private final Map<String, Long> inodes = new HashMap<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private List<String> words = List.of();
    private long lastInode;

    record Result(int status, String out, String err) {}

    Result run(Cluster cluster, String... commandLine) {
        words = List.of(commandLine);
        out.reset();
        err.reset();
        int status = Commands.run(this, cluster);
        return new Result(status, printed(), OsText.decode(err.toByteArray()));
    }

    String printed() {
        return OsText.decode(out.toByteArray());
    }

    /** Makes a new file, in place of any of that name. */
    void create(String path, String text) {
        files.put(absolute(path), OsText.encode(text));
        inodes.put(absolute(path), ++lastInode);
    }

    void append(String path, String text) {
        files.compute(absolute(path), (_, old) -> OsText.encode(OsText.decode(old) + text));
    }

    private String absolute(String path) {
        return path.startsWith("/") ? path : directory + "/" + path;
    }

    @Override
    public String command() {
        return words.getFirst();
    }

    @Override
    public List<String> arguments() {
        return words.subList(1, words.size());
    }

    @Override
    public Map<String, String> environment() {
        return environment;
    }

    @Override
    public Optional<String> directory() {
        return Optional.ofNullable(directory);
    }

    @Override
    public User user() {
        return ANN;
    }

    @Override
    public String home() {
        return "/home/ann";
    }

    @Override
    public int umask() {
        return 0022;
    }

    @Override
    public String machine() {
        return "login.example.org";
    }

    @Override
    public boolean isTerminal(Channel channel) {
        return terminal && channel != Channel.STDIN;
    }

    @Override
    public void write(Channel channel, byte[] bytes) {
        (channel == Channel.STDOUT ? out : err).writeBytes(bytes);
    }

    @Override
    public void flush() {}

    @Override
    public byte[] readStdin(int maxBytes) {
        byte[] taken = Arrays.copyOf(stdin, Math.min(stdin.length, maxBytes));
        stdin = Arrays.copyOfRange(stdin, taken.length, stdin.length);
        return taken;
    }

    @Override
    public byte[] read(String path, long offset, int maxBytes) throws IOException {
        byte[] file = files.get(absolute(path));
        if (file == null) {
            throw new IOException("No such file or directory");
        }
        return Arrays.copyOfRange(file, (int) offset, (int) Math.min(file.length, offset + maxBytes));
    }

    @Override
    public void save(String path, byte[] bytes) {
        create(path, OsText.decode(bytes));
    }

    @Override
    public FileFacts inspect(String path) {
        String name = absolute(path);
        inspected.add(name);
        boolean writable = !readOnly.contains(name);
        if (files.containsKey(name)) {
            return new FileFacts(
                    FileKind.REGULAR,
                    writable,
                    executables.contains(name),
                    files.get(name).length,
                    inodes.get(name),
                    0);
        }
        if (name.equals("/dev/null")) {
            return new FileFacts(FileKind.SPECIAL, true, false, 0, 0, 0);
        }
        return directories.contains(name)
                ? new FileFacts(FileKind.DIRECTORY, writable, true, 0, 0, 0)
                : FileFacts.only(FileKind.MISSING);
    }

    @Override
    public void resumeWith(String token) {
        flush();
    }

    @Override
    public Optional<String> resumed() {
        return Optional.empty();
    }
}
