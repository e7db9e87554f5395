package symq.app.daemon;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.app.resident.Build;
import symq.handler.hardware.GpuChoice;

/** The {@code symq start} that replaces this daemon. */
final class Successor {
    private final DaemonOptions options;
    private @Nullable Process waiting;

    Successor(DaemonOptions options) {
        this.options = options;
    }

    /** Leaves a shell with our present rights, which waits for us to end, and then runs that one command if told to. */
    void standBy() throws IOException {
        waiting = launch(List.of("/bin/sh", "-c", "read -r line && ! read -r line && exec \"$@\"", "symq-successor"));
    }

    void start() throws IOException {
        if (waiting == null) {
            var _ = launch(List.of());
            return;
        }
        OutputStream word = waiting.getOutputStream();
        word.write('\n');
        word.flush();
    }

    private Process launch(List<String> prefix) throws IOException {
        var command = new ArrayList<>(prefix);
        command.add(Build.home().resolve("bin/symq").toString());
        command.add("start");
        command.addAll(options.startOptions());
        var builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        options.directory().log(options.roles()).toFile()));
        builder.environment().put("SYMQ_SPOOL", options.address().root().toString());
        builder.environment().put("SYMQ_HOST", options.address().host());
        // This daemon may have been revived from a shell with another.
        builder.environment()
                .compute(GpuChoice.VARIABLE, (_, _) -> options.overrides().visibleGpus());
        return builder.start();
    }
}
