package symq.app;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import symq.app.daemon.DaemonOptions;
import symq.app.daemon.DaemonProcess;
import symq.app.liveness.Liveness;
import symq.app.localfiles.LogFile;
import symq.app.locate.OpenSpools;
import symq.app.resident.Build;
import symq.app.resident.ResidentModes;

/** Starts a JVM in one of its modes. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // Notes which build this is, before a rebuild could change it.
        var _ = Build.home();
        LogFile.silence();
        List<String> rest = Stream.of(args).skip(1).toList();
        var spools = new OpenSpools();
        int status = switch (args.length == 0 ? "" : args[0]) {
            case "resident" -> {
                LogFile.start(Path.of(rest.getFirst()).resolveSibling("resident.log"), false);
                yield ResidentModes.serve(rest, new Dispatcher(spools, null));
            }
            case "once" -> ResidentModes.once(new Dispatcher(spools, null));
            case Liveness.DAEMON_MODE ->
                DaemonProcess.run(DaemonOptions.parse(rest), spools, daemon -> new Dispatcher(spools, daemon));
            default -> {
                System.err.println("symq: run the commands in " + Build.home().resolve("bin"));
                yield 2;
            }
        };
        System.exit(status);
    }
}
