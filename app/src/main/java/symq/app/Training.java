package symq.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.app.daemon.Daemon;
import symq.app.daemon.DaemonOptions;
import symq.app.locate.OpenSpools;
import symq.app.resident.Session;
import symq.model.User;

/** Runs a job through a throw-away spool, so that the build can put the classes it loads in the JVM's AOT cache. */
final class Training {
    private static final List<List<String>> COMMANDS = List.of(
            List.of("qsub", "-h", "-N", "held", "-l", "select=1:ncpus=1:mem=8mb,walltime=1:00", "-V", "-j", "oe"),
            List.of("qstat"),
            List.of("qstat", "-f", "1"),
            List.of("qstat", "-u", "trainee", "-ns"),
            List.of("qstat", "-Q"),
            List.of("qstat", "-Bf"),
            List.of("qstat", "--xml", "1"),
            List.of("qselect", "-s", "QH", "-l", "ncpus.ge.1"),
            List.of("qalter", "-N", "altered", "-l", "walltime=2:00,mem=9mb", "1"),
            List.of("qhold", "1"),
            List.of("qsub", "-h", "-cwd", "-pe", "smp", "1", "-t", "1-2", "-hold_jid", "altered", "-b", "y", "true"),
            List.of("qsub", "-h", "-C", "#SBATCH"),
            List.of("symq", "top"),
            List.of("qdel", "2[]", "3", "1"),
            List.of("qsub", "--follow", "-S", "/bin/sh"),
            List.of("qsub", "-W", "block=true", "--", "true"),
            List.of("qstat", "-x", "-f", "-F", "json"),
            List.of("qwait", "4", "5"),
            List.of("qpeek", "5"),
            List.of("tracejob", "1", "5"),
            List.of("pbsnodes", "-a"),
            List.of("pbsnodes", "-aSj"),
            List.of("symq", "apply", "-"),
            List.of("qmgr", "-c", "create queue q; set queue q enabled = True; list server; print server"),
            List.of("symq", "status"),
            List.of("qacct"),
            List.of("qacct", "--month", "this", "--csv"),
            List.of("symq", "stop"));

    private final Path scratch;
    private final OpenSpools spools = new OpenSpools();
    private @Nullable Daemon daemon;

    private Training(Path scratch) {
        this.scratch = scratch;
    }

    static int run() {
        try {
            var training = new Training(Files.createTempDirectory("symq-training"));
            try {
                return COMMANDS.stream().allMatch(training::succeeds) ? 0 : 1;
            } finally {
                try (Stream<Path> tree = Files.walk(training.scratch)) {
                    tree.sorted(Comparator.reverseOrder())
                            .forEach(path -> path.toFile().delete());
                }
            }
        } catch (IOException failure) {
            System.err.println("symq: cannot train: " + failure);
            return 1;
        }
    }

    private boolean succeeds(List<String> words) {
        return new Dispatcher(spools, daemon).run(new Trainee(words)) == 0;
    }

    /** A caller with no client behind it. Its stdin is comments, which are both a script and a site file. */
    private final class Trainee implements Session {
        private final List<String> words;

        Trainee(List<String> words) {
            this.words = words;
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
            return Map.of("SYMQ_SPOOL", scratch + "/spool", "PATH", "/usr/bin:/bin");
        }

        @Override
        public Optional<String> directory() {
            return Optional.of(home());
        }

        @Override
        public User user() {
            return new User(0, "trainee");
        }

        @Override
        public String home() {
            return scratch.toString();
        }

        @Override
        public int umask() {
            return 077;
        }

        @Override
        public String machine() {
            return "trainer";
        }

        @Override
        public boolean isTerminal(Channel channel) {
            return false;
        }

        @Override
        public void write(Channel channel, byte[] bytes) {
            System.err.writeBytes(bytes);
        }

        @Override
        public void flush() {}

        @Override
        public byte[] readStdin(int maxBytes) {
            return "#PBS -r n\n#SBATCH -n 1 --time=1 --mem=8M -o %j.out\n".getBytes(UTF_8);
        }

        @Override
        public byte[] read(String path, long offset, int maxBytes) {
            return new byte[0];
        }

        @Override
        public FileFacts inspect(String path) {
            Path file = scratch.resolve(path);
            FileKind kind = Files.isDirectory(file)
                    ? FileKind.DIRECTORY
                    : Files.exists(file) ? FileKind.REGULAR : FileKind.MISSING;
            return new FileFacts(kind, true, true, 0, 0);
        }

        @Override
        public Optional<Path> socket() {
            return Optional.empty();
        }

        @Override
        public Path localDirectory() {
            return scratch;
        }

        @Override
        public Spawned spawn(List<String> mainArguments) {
            DaemonOptions options = DaemonOptions.parse(mainArguments.subList(1, mainArguments.size()));
            daemon = Daemon.start(spools.require(options.address()), options);
            return new Spawned("", OptionalInt.empty());
        }

        @Override
        public void becomeRelay(List<String> arguments) {
            throw new Gone();
        }

        @Override
        public void exec(List<String> mainArguments) {
            throw new Gone();
        }

        @Override
        public void runAlone() {}

        @Override
        public void resumeWith(String token) {}

        @Override
        public Optional<String> resumed() {
            return Optional.empty();
        }
    }
}
