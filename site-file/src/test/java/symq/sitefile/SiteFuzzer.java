package symq.sitefile;

import symq.model.event.Event;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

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
