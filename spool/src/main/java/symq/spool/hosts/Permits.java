package symq.spool.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.Position;
import symq.model.host.Report;
import symq.model.state.State;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;

/**
 * Launch permits, which prove that a silent host has not started a job and never will.
 *
 * <p>A handler renames its permit before it starts anything, and a later report has the new name and all that it started.
 * A manager withdraws the permit by renaming the name in a report. One of the two renames fails, so a manager whose
 * rename worked knows that the report tells of every start. No name is used twice, only a rename that is known to have
 * worked counts, and it is forced before anything rests on it.
 */
public final class Permits {
    private static final Pattern DIRECTORY = Pattern.compile(".*\\.[0-9a-f-]{16,36}");

    private final Store store;
    private final Layout layout;

    public Permits(Context context) {
        store = context.store();
        layout = context.layout();
    }

    /** May be out of date, in which case it cannot be renamed. */
    public Optional<Permit> find(String host, String incarnation) {
        return in(directory(host, incarnation)).stream().findFirst();
    }

    /** Does nothing to a handler that has one: a directory with a file in it cannot be replaced. */
    public void issue(String host, String incarnation, boolean withdrawn) {
        store.makeDirectory(layout.permits(), Layout.PUBLIC_DIRECTORY);
        store.force(layout.root());
        var permit =
                new Permit(store.uniqueId(), withdrawn ? new Permit.Withdrawal(Position.NONE, store.uniqueId()) : null);
        Path prepared = layout.permits().resolve("." + store.uniqueId());
        store.makeDirectory(prepared, Layout.PUBLIC_DIRECTORY);
        store.createDurably(prepared.resolve(permit.file()), new byte[0], Layout.PUBLIC_FILE);
        if (!store.tryRename(prepared, directory(host, incarnation))) {
            store.discard(prepared.resolve(permit.file()));
            store.discard(prepared);
        }
        store.force(layout.permits());
    }

    /** Empty unless this call is known to have done it. */
    public Optional<Permit> renew(String host, String incarnation, Permit permit) {
        var renewed = new Permit(store.uniqueId(), null);
        return rename(directory(host, incarnation), permit, renewed) ? Optional.of(renewed) : Optional.empty();
    }

    /** Whether the handler has started nothing since this report, and will start nothing that these orders list. */
    public boolean withdraw(String host, Report report, Position orders) {
        Path directory = directory(host, report.incarnation());
        for (Permit permit : in(directory)) {
            // One that is withdrawn already is renamed again, since the handler may be taking it back.
            Permit.Withdrawal earlier = permit.withdrawal();
            Position latest = earlier != null && earlier.orders().isAfter(orders) ? earlier.orders() : orders;
            if (permit.name().equals(report.permit())
                    && rename(
                            directory,
                            permit,
                            new Permit(permit.name(), new Permit.Withdrawal(latest, store.uniqueId())))) {
                return true;
            }
        }
        return false;
    }

    /** What belongs to no enrolled handler, each directory after its files. */
    public List<Path> leftovers(State state) {
        Set<Path> wanted = state.hosts().stream()
                .map(host -> directory(host.name(), host.incarnation()))
                .collect(Collectors.toSet());
        return store.allNames(layout.permits()).stream()
                .filter(name -> DIRECTORY.matcher(name).matches())
                .map(layout.permits()::resolve)
                .filter(directory -> !wanted.contains(directory))
                .flatMap(directory -> Stream.concat(
                        in(directory).stream().map(Permit::file).map(directory::resolve), Stream.of(directory)))
                .toList();
    }

    private boolean rename(Path directory, Permit from, Permit to) {
        if (!store.tryRename(directory.resolve(from.file()), directory.resolve(to.file()))) {
            return false;
        }
        store.force(directory);
        return true;
    }

    private List<Permit> in(Path directory) {
        return store.names(directory).stream()
                .flatMap(name -> Permit.parse(name).stream())
                .toList();
    }

    private Path directory(String host, String incarnation) {
        return layout.permits().resolve(host + "." + UUID.nameUUIDFromBytes(incarnation.getBytes(UTF_8)));
    }
}
