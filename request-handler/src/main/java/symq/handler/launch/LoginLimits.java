package symq.handler.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import symq.model.text.OsText;
import symq.spool.disk.Account;
import symq.spool.disk.Failures;

/** The resource limits that {@code pam_limits} gives an account at login. Like it, we skip a line that we cannot read. */
record LoginLimits(List<String> lines) {
    private static final Logger LOG = LoggerFactory.getLogger(LoginLimits.class);
    private static final long UNLIMITED = -1;
    private static final long UNCHANGED = -2;
    private static final Pattern RANGE = Pattern.compile("(\\d{0,10}):(\\d{0,10})");
    private static final Set<String> IN_KILOBYTES = Set.of("as", "core", "data", "fsize", "memlock", "rss", "stack");
    private static final Set<String> AS_WRITTEN =
            Set.of("locks", "msgqueue", "nofile", "nproc", "rtprio", "rttime", "sigpending");

    /** How a line names the account. A later kind wins, and within a kind, a later line. */
    private enum Match {
        NONE,
        EVERYONE,
        GROUP,
        USER
    }

    private record Bound(Match match, long value) {
        static final Bound NONE = new Bound(Match.NONE, UNCHANGED);

        Bound or(Bound later) {
            return later.match.compareTo(match) >= 0 ? later : this;
        }
    }

    /** Reads {@code limits.conf} and then {@code limits.d/*.conf} in a directory like {@code /etc/security}. */
    static LoginLimits readFrom(Path directory) {
        var files = new ArrayList<>(List.of(directory.resolve("limits.conf")));
        try (Stream<Path> more = Files.list(directory.resolve("limits.d"))) {
            more.filter(file -> file.toString().endsWith(".conf")).sorted().forEach(files::add);
        } catch (IOException absent) {
            // A host need not have it.
        }
        return new LoginLimits(files.stream().flatMap(LoginLimits::linesOf).toList());
    }

    private static Stream<String> linesOf(Path file) {
        try {
            return OsText.decode(Files.readAllBytes(file)).replace("\uFEFF", "").lines();
        } catch (NoSuchFileException absent) {
            return Stream.empty();
        } catch (IOException failure) {
            LOG.warn("jobs do not get the limits in {}: {}", file, Failures.reason(failure));
            return Stream.empty();
        }
    }

    /** Each as {@code native/shepherd/rlimits.c} reads it. */
    List<String> of(Account account, List<String> groups) {
        var soft = new TreeMap<String, Bound>();
        var hard = new TreeMap<String, Bound>();
        for (String line : lines) {
            String[] words = line.replaceFirst("#.*", "").strip().split("\\s+", -1);
            Match match = words.length < 2 ? Match.NONE : match(words[0], account, groups);
            if (match.compareTo(Match.GROUP) >= 0 && words.length == 2 && words[1].equals("-")) {
                return List.of();
            }
            if (match == Match.NONE || words.length < 4) {
                continue;
            }
            String type = words[1].toLowerCase(Locale.ROOT);
            String item = words[2].toLowerCase(Locale.ROOT);
            value(item, words[3].toLowerCase(Locale.ROOT)).ifPresent(value -> {
                if (type.equals("soft") || type.equals("-")) {
                    soft.merge(item, new Bound(match, value), Bound::or);
                }
                if (type.equals("hard") || type.equals("-")) {
                    hard.merge(item, new Bound(match, value), Bound::or);
                }
            });
        }
        return Stream.concat(soft.keySet().stream(), hard.keySet().stream())
                .distinct()
                .sorted()
                .map(item -> item + " " + soft.getOrDefault(item, Bound.NONE).value() + " "
                        + hard.getOrDefault(item, Bound.NONE).value())
                .toList();
    }

    /** Only its own name or number reaches root. */
    private static Match match(String domain, Account account, List<String> groups) {
        if (domain.equals(account.name()) || isIn(domain, account.uid())) {
            return Match.USER;
        }
        if (account.uid() == 0) {
            return Match.NONE;
        }
        if (domain.startsWith("@")
                && (groups.contains(domain.substring(1)) || isIn(domain.substring(1), account.gid()))) {
            return Match.GROUP;
        }
        return domain.equals("*") ? Match.EVERYONE : Match.NONE;
    }

    /** A range is {@code MIN:MAX}, {@code MIN:} or {@code :EXACTLY}. */
    private static boolean isIn(String range, int id) {
        Matcher ends = RANGE.matcher(range);
        if (!ends.matches() || range.equals(":")) {
            return false;
        }
        long most = ends.group(2).isEmpty() ? Long.MAX_VALUE : Long.parseLong(ends.group(2));
        long least = ends.group(1).isEmpty() ? most : Long.parseLong(ends.group(1));
        return least <= Integer.toUnsignedLong(id) && Integer.toUnsignedLong(id) <= most;
    }

    private static OptionalLong value(String item, String text) {
        if (item.equals("nice")) {
            return text.matches("-?\\d{1,9}")
                    ? OptionalLong.of(20L - Math.clamp(Long.parseLong(text), -20, 19))
                    : OptionalLong.empty();
        }
        long unit = IN_KILOBYTES.contains(item) ? 1024 : item.equals("cpu") ? 60 : AS_WRITTEN.contains(item) ? 1 : 0;
        if (unit == 0 || !text.matches("-1|unlimited|infinity|\\d+")) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(text.matches("\\d{1,15}") ? Long.parseLong(text) * unit : UNLIMITED);
    }
}
