package symq.app.locate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import symq.app.session.Session;
import symq.cli.Caller;
import symq.model.Limits;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/**
 * Which spool a command means, and which host it speaks for.
 *
 * @param siteWide whether the machine's own file named it, in which case no command makes it unasked
 * @param tellUser for a word on why the command will take long
 */
public record Address(Path root, String host, boolean siteWide, SpoolNotes notes, Consumer<String> tellUser) {
    public static final String SITE_FILE = "/etc/symq/spool";

    /** For a daemon, which has been told where its spool is. */
    public Address(Path root, String host) {
        this(root, host, false, SpoolNotes.NONE, _ -> {});
    }

    public static Address of(Session caller) {
        Optional<String> named = caller.variable("SYMQ_SPOOL");
        Optional<String> siteWide = named.isPresent() ? Optional.empty() : readSiteFile(caller);
        String path = named.or(() -> siteWide)
                .orElseGet(() -> caller.variable("HOME").orElseGet(caller::home) + "/.local/state/symq");
        return new Address(
                absolute(caller, path), hostOf(caller), siteWide.isPresent(), SpoolNotes.of(caller), line -> {
                    caller.complain(line);
                    caller.flush();
                });
    }

    public SpoolException noSpool() {
        return new SpoolException("there is no spool at %s; symq init or a first qsub makes one".formatted(root));
    }

    /** For when no spool is there. Throws unless that may be because nobody has made one yet. */
    void requireFirstUse() {
        if (siteWide) {
            throw new MissingSpoolException(
                    this, "%s names %s, and no spool is there; check that it is mounted".formatted(SITE_FILE, root));
        }
        Optional<String> reason = notes.reasonToExpect(root);
        if (reason.isPresent()) {
            throw new MissingSpoolException(
                    this,
                    "the spool %s is missing: %s. Mount it or put it back; or, to start afresh with no jobs, run symq init"
                            .formatted(root, reason.get()));
        }
    }

    void rememberUse() {
        if (!siteWide) {
            notes.remember(root);
        }
    }

    private static String hostOf(Caller caller) {
        String host =
                caller.variable("SYMQ_HOST").orElseGet(() -> caller.machine().replaceFirst("\\..*", ""));
        if (!Limits.isName(host)) {
            throw new SpoolException("'%s' cannot name a host; set SYMQ_HOST to %s".formatted(host, Limits.NAME_RULE));
        }
        return host;
    }

    private static Optional<String> readSiteFile(Caller caller) {
        // The resident shares the caller's mounts, and asking the client would cost every command a round trip.
        if (Files.notExists(Path.of(SITE_FILE), LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        try {
            return Optional.of(pathIn(caller.read(SITE_FILE, 0, 1 << 16)));
        } catch (IOException failure) {
            throw new SpoolException("cannot read " + SITE_FILE + ": " + failure.getMessage(), failure);
        }
    }

    static String pathIn(byte[] siteFile) {
        List<String> lines = OsText.decode(siteFile)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
        if (lines.size() != 1 || !lines.getFirst().startsWith("/")) {
            throw new SpoolException(SITE_FILE + " must hold one line: the absolute path of the spool");
        }
        return lines.getFirst();
    }

    private static Path absolute(Caller caller, String path) {
        String whole = path.startsWith("/")
                ? path
                : caller.directory()
                                .orElseThrow(() -> new SpoolException(
                                        "the spool's path %s is relative, and the current directory is gone"
                                                .formatted(path)))
                        + "/" + path;
        if (OsText.hasEscapes(whole) || whole.indexOf('\0') >= 0) {
            throw new SpoolException("the spool's path %s is not UTF-8; name another in SYMQ_SPOOL".formatted(whole));
        }
        if (path.matches("[a-z]+://.*")) {
            throw new SpoolException("SYMQ_SPOOL must name a directory, not " + path);
        }
        return Path.of(whole);
    }
}
