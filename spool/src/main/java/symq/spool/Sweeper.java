package symq.spool;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import symq.model.State;

/**
 * Deletes what crashed or careless writers leave behind. A file goes once two sweeps in a row have seen it, which
 * needs no clock. Deleting one that is still wanted only makes its writer fail and try again.
 */
public final class Sweeper {
    private final Context context;
    private final Payloads payloads;
    private Set<Path> seenLastTime = Set.of();

    Sweeper(Context context, Payloads payloads) {
        this.context = context;
        this.payloads = payloads;
    }

    public void sweep(State state) {
        Layout layout = context.layout();
        var directories = new ArrayList<Path>();
        layout.directories().forEach(directory -> directories.add(directory.path()));
        state.hosts().forEach(host -> directories.add(layout.orders().resolve(host.name())));
        directories.add(new History(context)
                .directory(context.segmentOf(state.position().number())));

        var leftovers = new LinkedHashSet<Path>();
        for (Path directory : directories) {
            for (String name : context.store().allNames(directory)) {
                // A name that is not UTF-8 cannot be spelled again, so it stays.
                boolean leftover = directory.equals(layout.inbox()) ? !Inbox.isWaiting(name) : name.startsWith(".");
                if (leftover) {
                    leftovers.add(directory.resolve(name));
                }
            }
        }
        leftovers.addAll(new TaskFiles(context).leftovers(state));
        leftovers.stream().filter(seenLastTime::contains).forEach(context.store()::discard);
        seenLastTime = leftovers;
        payloads.sweep(state);
    }
}
