package symq.app.sim;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes nothing on the server. A proposal that the referee settles on opening the spool is settled in its own view alone. */
final class RefereesMount extends PlainMount {
    private final Map<String, String> settled = new HashMap<>();

    RefereesMount(Server server) {
        super(server, World.SERVICE);
    }

    @Override
    public List<String> list(Path directory) throws IOException {
        return super.list(directory).stream()
                .map(name -> settled.getOrDefault(name, name))
                .toList();
    }

    @Override
    public void rename(Path from, Path to) {
        if (from.getParent().endsWith("head")) {
            settled.put(from.getFileName().toString(), to.getFileName().toString());
        }
    }
}
