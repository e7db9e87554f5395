package symq.qmgr.console;

import java.time.ZoneId;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.command.Zones;
import symq.model.site.Site;
import symq.spool.store.Ticker;

/** Records the caller's time zone in a site that needs one, since managers whose hosts are in different zones must agree. */
public final class SiteZone {
    private SiteZone() {}

    /** @param source what to call the site in a message */
    public static Site fill(Site site, Caller caller, String source) {
        if (site.timezone() != null
                || (site.calendar().isEmpty() && site.budgets().isEmpty())) {
            return site;
        }
        ZoneId zone = Zones.of(caller)
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        source + " has no timezone, and TZ names none; add one, as in timezone = \"Europe/Berlin\""));
        return site.withTimezone(
                ZoneId.getAvailableZoneIds().contains(zone.getId())
                        ? zone.getId()
                        : zone.getRules().getOffset(Ticker.SYSTEM.now()).getId().replace("Z", "UTC"));
    }
}
