package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import symq.model.staging.Staging;
import symq.model.staging.Storage;
import symq.model.staging.Transfer;
import symq.model.text.OsText;
import symq.spool.disk.Failures;
import symq.spool.store.Ticker;

/**
 * The program that stages one job's files in one direction. It reads an {@link StagerInput} as words that end in NUL.
 * Its arguments say whether the script succeeded, and when the attempt began. If it fails it prints one line, and exits
 * with 1. Its stderr is the job's.
 */
public final class Stager {
    /** How long a server may say nothing. */
    static final Duration SILENCE = Duration.ofSeconds(60);

    private static final List<Duration> PAUSES = List.of(Duration.ofSeconds(2), Duration.ofSeconds(10));

    private interface Copy {
        void run() throws IOException;
    }

    private record Account(Storage.@Nullable Login login, String host, int port) {}

    private final StagerInput input;
    private final List<Duration> pauses;
    private final Delivery delivery;
    private final Placement placement;
    private final LocalFiles local;
    private final Map<Account, SftpServer> servers = new HashMap<>();

    /** @param pauses before each further try */
    Stager(StagerInput input, Delivery delivery, List<Duration> pauses) {
        this.delivery = delivery;
        this.placement = input.direction() == Staging.Direction.IN ? FileNames::replace : delivery;
        this.local = new LocalFiles(placement);
        this.input = input;
        this.pauses = pauses;
    }

    public static void main(String[] facts) throws IOException {
        // The libraries' logs are not for the job's stderr.
        PrintStream jobsErrors = System.err;
        System.setErr(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
        Runtime.getRuntime().addShutdownHook(new Thread(PartialFiles::removeLatest));
        List<String> words = List.of(OsText.decode(System.in.readAllBytes()).split("\0", -1));
        words = words.subList(0, words.size() - 1);
        // A job that began before an upgrade in place tells no facts, so no file that is there may go.
        boolean told = facts.length > 0;
        StagerInput input = told ? StagerInput.fromWords(words) : StagerInput.fromWordsWithoutJob(words);
        Delivery delivery = told
                ? new Delivery(
                        input.job(), Boolean.parseBoolean(facts[0]), Instant.ofEpochMilli(Long.parseLong(facts[1])))
                : new Delivery(input.job(), true, Instant.MIN);
        Optional<String> failure = new Stager(input, delivery, PAUSES).run();
        delivery.notes().forEach(note -> jobsErrors.println("symq: stage-out: " + OsText.printable(note)));
        failure.map(OsText::printable).ifPresent(System.out::println);
        System.exit(failure.isPresent() ? 1 : 0);
    }

    /** Says what failed. Stage-in stops there, while stage-out delivers all that it can. */
    Optional<String> run() {
        var failures = new ArrayList<String>();
        boolean in = input.direction() == Staging.Direction.IN;
        for (String text : input.staging().texts(input.direction())) {
            if (!in || failures.isEmpty()) {
                carryOut(text, in).ifPresent(failures::add);
            }
        }
        disconnect();
        String count = failures.size() > 1 ? failures.size() + " transfers, first " : "";
        return failures.stream().findFirst().map(first -> count + first);
    }

    private Optional<String> carryOut(String text, boolean in) {
        Transfer transfer;
        try {
            transfer = input.staging().read(Staging.ofJob(text, input.job(), input.site()), input.direction());
        } catch (IllegalArgumentException bad) {
            return Optional.of(String.valueOf(bad.getMessage()));
        }
        String shown = transfer.inScratch() ? "$TMPDIR/" + transfer.execPath() : transfer.execPath();
        String what = in ? transfer.shownStorage() : shown + " to " + transfer.shownStorage();
        Copy copy = in
                ? () -> stageIn(transfer)
                : () -> stageOut(transfer, Staging.keepsTasksApart(text, Staging.Direction.OUT));
        return persist(copy, !(transfer.storage() instanceof Storage.Local))
                .map(why -> what + ": " + why.replace(" (" + what + ")", ""));
    }

    private Optional<String> persist(Copy copy, boolean remote) {
        for (int tries = 1; ; tries++) {
            try {
                copy.run();
                return Optional.empty();
            } catch (IOException | RuntimeException failure) {
                List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                        .toList();
                Optional<String> lasting = causes.stream()
                        .flatMap(cause -> lastingCause(cause).stream())
                        .findFirst();
                if (lasting.isPresent()) {
                    return lasting;
                }
                disconnect();
                if (!remote || tries > pauses.size()) {
                    Throwable last = causes.getLast();
                    String why = requireNonNullElse(
                            last.getMessage(), last.getClass().getSimpleName());
                    return Optional.of((last instanceof java.net.UnknownHostException ? "unknown host " : "")
                            + why
                            + (tries > 1 ? " (tried " + tries + " times)" : ""));
                }
                Ticker.SYSTEM.pause(pauses.get(tries - 1));
            }
        }
    }

    private static Optional<String> lastingCause(Throwable cause) {
        return switch (cause) {
            case Hopeless _ -> Optional.ofNullable(cause.getMessage());
            case java.nio.file.FileSystemLoopException loop -> Optional.of("a loop of links at " + loop.getFile());
            case FileSystemException local -> Optional.of(Failures.reason(local) + " (" + local.getFile() + ")");
            case CertificateException _, CertPathBuilderException _ ->
                Optional.of("the server's certificate is not trusted for that name, by this host or by ~/"
                        + Authorities.OWNERS);
            default -> SftpServer.lastingCause(cause);
        };
    }

    private void stageIn(Transfer transfer) throws IOException {
        Source source = switch (transfer.storage()) {
            case Storage.Local(String path) -> new LocalFiles.Tree(Path.of(path));
            case Storage.Sftp place -> server(place).source(place.path());
            case Storage.Web place -> new WebFile(place, Path.of(input.home()));
        };
        boolean into = transfer.execPath().isEmpty() || transfer.execPath().endsWith("/");
        String path = input.jobSideOf(transfer) + (into ? "/" : "");
        Transfer.Member member = transfer.member();
        if (member == null) {
            copy(source, local, path);
        } else if (source.isDirectory()) {
            throw new Hopeless("it is a directory, and no archive");
        } else if (source instanceof LocalFiles.Tree(Path file)) {
            unpack(file, member, path);
        } else {
            Path fetched = Path.of(input.scratch(), PartialFiles.newName());
            try {
                source.copyTo(local, fetched.toString());
                unpack(fetched, member, path);
            } finally {
                Files.deleteIfExists(fetched);
            }
        }
    }

    private void unpack(Path file, Transfer.Member member, String path) throws IOException {
        String name = member.path().substring(member.path().lastIndexOf('/') + 1);
        try {
            Archive.unpack(
                    file,
                    member,
                    Path.of(destination(name, false, local, path)),
                    Path.of(destination(name, true, local, path)));
        } catch (Hopeless | FileSystemException clear) {
            throw clear;
        } catch (IOException failure) {
            throw new Hopeless("cannot unpack it: " + requireNonNullElse(failure.getMessage(), "it is cut short"));
        }
    }

    private void stageOut(Transfer transfer, boolean keepsTasksApart) throws IOException {
        Path pattern = input.jobSideOf(transfer);
        boolean wild = transfer.execPath().matches(".*[*?][^/]*");
        for (Path file : wild ? matches(pattern) : List.of(pattern)) {
            var source = new LocalFiles.Tree(file);
            delivery.begin(file, keepsTasksApart);
            String into = wild ? "/" : "";
            switch (transfer.storage()) {
                case Storage.Local(String path) -> copy(source, local, path + into);
                case Storage.Sftp place -> copy(source, server(place), place.path() + into);
                case Storage.Web _ -> throw new Hopeless("http can only be read");
            }
        }
    }

    /** As in a shell, with only '*' and '?' special. */
    private static List<Path> matches(Path pattern) throws IOException {
        String glob = requireNonNull(pattern.getFileName()).toString().replaceAll("[\\[\\]{}]", "\\\\$0");
        try (DirectoryStream<Path> files = Files.newDirectoryStream(requireNonNull(pattern.getParent()), glob)) {
            List<Path> found = StreamSupport.stream(files.spliterator(), false)
                    .filter(file -> glob.startsWith(".")
                            || !String.valueOf(file.getFileName()).startsWith("."))
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new Hopeless("no file matches");
            }
            return found;
        }
    }

    private static void copy(Source source, Target target, String path) throws IOException {
        source.copyTo(target, destination(source.name(), source.isDirectory(), target, path));
    }

    /**
     * As {@code cp -r} has it, except that a directory merges with one of its own name, so that a rerun does not nest
     * the two.
     */
    private static String destination(String name, boolean directory, Target target, String path) throws IOException {
        if (name.isEmpty()) {
            return path;
        }
        if (path.endsWith("/")) {
            return path + name;
        }
        boolean namesake = directory && ("/" + path).endsWith("/" + name);
        return !namesake && target.isDirectory(path) ? (path.isEmpty() ? name : path + "/" + name) : path;
    }

    private SftpServer server(Storage.Sftp place) throws IOException {
        var account = new Account(place.login(), place.host(), place.port());
        SftpServer server = servers.get(account);
        if (server == null) {
            server = new SftpServer(place, input, placement);
            servers.put(account, server);
        }
        return server;
    }

    private void disconnect() {
        servers.values().forEach(SftpServer::close);
        servers.clear();
    }
}
