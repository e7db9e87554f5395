package symq.app.discover;

import symq.cli.command.Failure;

/** For {@code bench/fuzz}: hwloc's XML, as far as the site file that it becomes. */
public final class LstopoFuzzer {
    private LstopoFuzzer() {}

    public static void fuzzerTestOneInput(byte[] xml) {
        Lstopo.Saved saved;
        try {
            saved = Lstopo.parse("host.xml", xml);
        } catch (Failure refused) {
            return;
        }
        var _ = HostText.render("n1", saved.hardware(), saved.cpuNumbers(), 1.0);
    }
}
