package symq.spool.migration;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import symq.spool.disk.Disk;
import symq.spool.store.Layout;

/**
 * Shows the files of format 1 under today's names. The names differ so that a daemon of format 1 which sleeps through
 * the migration can neither overwrite the new history nor take a new payload for a damaged one.
 */
final class Format1Names extends ForwardingDisk {
    private final Layout layout;

    Format1Names(Disk disk, Layout layout) {
        super(disk);
        this.layout = layout;
    }

    @Override
    protected Path pathFor(Path asked) {
        for (Path top : renamedIn()) {
            if (asked.startsWith(top) && !asked.equals(top)) {
                return top.resolve(top.relativize(asked)
                        .toString()
                        .replaceFirst("^(\\d+)k", "$1")
                        .replaceFirst("^base-", "base."));
            }
        }
        return asked;
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        List<String> names = super.list(directory);
        return renamedIn().contains(directory)
                ? names.stream()
                        .map(name -> name.replaceFirst("^(\\d+)$", "$1k").replaceFirst("^base\\.", "base-"))
                        .toList()
                : names;
    }

    private List<Path> renamedIn() {
        return List.of(layout.history(), layout.payloads());
    }
}
