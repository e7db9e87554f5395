package symq.spool.migration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.model.Limits;
import symq.model.state.State;
import symq.spool.format1.Format1;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.ledger.Payloads;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.FormatFile;
import symq.spool.store.Layout;
import symq.spool.store.OlderFormatException;
import symq.spool.store.SpoolPlace;
import symq.spool.store.Store;

/** A spool or backup of format 1, as the classes that read today's format can use it. */
public final class Format1Spool {
    private static final Pattern ENVELOPE = Pattern.compile("\\{\"spool\":\"[0-9a-f]{16}\",\"crc32c\":");
    private static final int FILES_TO_TRY = 20;

    private Format1Spool() {}

    /** Goes by the entries if the format file is damaged or missing. Throws if that names a newer format. */
    public static boolean isAt(Store store, Layout layout) {
        try {
            if (FormatFile.read(store, layout).isPresent()) {
                return false;
            }
        } catch (OlderFormatException older) {
            return true;
        } catch (DamagedFileException damage) {
            // The other files tell.
        }
        if (!store.names(layout.history()).isEmpty()) {
            return store.names(layout.history()).stream().noneMatch(name -> name.matches("\\d+k|base-.*"));
        }
        // A spool of today's format may hold a few old entries that lost to the migration, but never only those.
        List<byte[]> entries = store.names(layout.entries()).stream()
                .limit(FILES_TO_TRY)
                .flatMap(name -> store.read(layout.entries().resolve(name)).stream())
                .toList();
        return entries.stream().filter(Format1Spool::hasFormat1).count() * 2 > entries.size();
    }

    /** Finds its files under today's names. */
    public static Store store(SpoolPlace place) {
        return new Store(new Format1Names(place.disk(), new Layout(place.root())), place.random());
    }

    /**
     * Opens its files into today's values. An entry is right only if those before it were opened first.
     *
     * @param named one whose store is from {@link #store}
     */
    public static Context reader(Context named) {
        var payloads = new Payloads(named);
        Envelope envelope = new Format1(named.spoolId(), ref -> named.store().read(payloads.file(ref))).envelope();
        return named.through(envelope);
    }

    /** The reports and heartbeats that daemons of format 1 have left, until their hosts are upgraded. */
    public static HostFiles hostFiles(Context context) {
        return new HostFiles(context.through(envelope(context.spoolId())));
    }

    /** For files that name no job's payload. A process that meets none of format 1 never loads their reader. */
    public static Envelope envelope(String spoolId) {
        return new Envelope(spoolId) {
            @Override
            public <T> T open(byte[] sealed, Class<T> type, Path source) {
                if (!hasFormat1(sealed)) {
                    throw new DamagedFileException(source + " is damaged, or not of format 1");
                }
                return new Format1(spoolId, _ -> Optional.empty()).envelope().open(sealed, type, source);
            }
        };
    }

    /** So that each daemon is revived as it was started. */
    public static void copyStartups(Context reader, Context target) {
        target.store().makeDirectory(target.layout().startups(), Layout.PUBLIC_DIRECTORY);
        var from = new Startups(reader);
        var to = new Startups(target);
        for (String name : reader.store().names(reader.layout().startups())) {
            for (Startups.Role role : Startups.Role.values()) {
                String host = name.replaceFirst("\\." + role.word() + "$", "");
                if (!host.equals(name) && Limits.isName(host)) {
                    from.recall(host, role).ifPresent(overrides -> to.remember(host, role, overrides));
                }
            }
        }
        target.store().force(target.layout().root());
    }

    /**
     * Withdraws the waiting requests for their senders, who could not read an answer in the new format. Each then says
     * that nothing was done, where otherwise it would have to say that it does not know.
     */
    public static void withdrawRequests(Store store, Layout layout) {
        keysAt("ready", store, layout).forEach(key -> withdraw(key, "ready", store, layout));
    }

    /** The keys of those that an old manager has taken, and has not answered in this state. */
    public static List<String> unansweredRequests(State state, Store store, Layout layout) {
        Set<String> answered = state.snapshot().answers().stream()
                .map(answer -> answer.ticket().key())
                .collect(Collectors.toSet());
        return keysAt("taken", store, layout).stream()
                .filter(key -> !answered.contains(key))
                .toList();
    }

    /** Only once the spool has switched, since until then that manager might yet answer them. */
    public static void withdrawTaken(List<String> keys, Store store, Layout layout) {
        keys.forEach(key -> withdraw(key, "taken", store, layout));
    }

    private static List<String> keysAt(String stage, Store store, Layout layout) {
        return store.names(layout.inbox()).stream()
                .filter(name -> name.matches("[0-9a-f]{16}\\." + stage))
                .map(name -> name.substring(0, name.indexOf('.')))
                .toList();
    }

    private static void withdraw(String key, String stage, Store store, Layout layout) {
        var _ = store.tryRename(
                layout.inbox().resolve(key + "." + stage), layout.inbox().resolve(key + ".withdrawn"));
    }

    /** A message about its files, with the names that they really have. */
    public static String withOwnNames(String message) {
        return message.replaceAll("/(history|payloads)/(\\d+)k/", "/$1/$2/")
                .replace("/history/base-", "/history/base.");
    }

    private static boolean hasFormat1(byte[] sealed) {
        return ENVELOPE.matcher(new String(sealed, ISO_8859_1)).lookingAt();
    }
}
