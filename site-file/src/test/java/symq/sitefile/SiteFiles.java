package symq.sitefile;

import static java.nio.charset.StandardCharsets.UTF_8;

import symq.model.event.Event;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

/** What the tests of the site file share. */
final class SiteFiles {
    private SiteFiles() {}

    static Site parse(String text) {
        return SiteFile.parse("site.toml", text.getBytes(UTF_8));
    }

    static State stateOf(Site site) {
        return Replay.replay(State.EMPTY, Event.SiteApplied.fromFile(site, "ops"));
    }

    static Site printedAndRead(Site site) {
        return parse(SiteText.render(stateOf(site)));
    }
}
