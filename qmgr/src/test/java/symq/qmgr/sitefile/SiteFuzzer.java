package symq.qmgr.sitefile;

import symq.model.Event;
import symq.model.Replay;
import symq.model.State;
import symq.model.site.Site;

/** For {@code bench/fuzz}: a site file. One that is accepted must be written out and read back as the same site. */
public final class SiteFuzzer {
    private SiteFuzzer() {}

    public static void fuzzerTestOneInput(byte[] toml) {
        Site site;
        try {
            site = SiteFile.parse("site.toml", toml);
        } catch (SiteFileException refused) {
            return;
        }
        SiteFile.problemWith(site).ifPresent(problem -> {
            throw new AssertionError(problem);
        });
        var _ = Replay.replay(State.EMPTY, Event.SiteApplied.fromFile(site, "ann"));
    }
}
