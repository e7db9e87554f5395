package symq.app.admin;

import java.io.IOException;
import java.time.LocalDate;
import symq.app.resident.Session;
import symq.calendar.Timetable;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.site.Site;
import symq.qmgr.sitefile.SiteFile;
import symq.qmgr.sitefile.SiteFileException;
import symq.qmgr.sitefile.SiteZone;
import symq.spool.store.Ticker;

/** Reads a site file that the user names; {@code -} is stdin. */
final class SiteArgument {
    private static final int MOST_WARNINGS = 20;

    private SiteArgument() {}

    static Site read(Session session, String file) {
        // One byte more, so that the parser can tell that the limit is passed.
        int most = Limits.SITE_FILE_BYTES + 1;
        try {
            Site site = SiteFile.parse(file, file.equals("-") ? session.readStdin(most) : session.read(file, 0, most));
            Site zoned = SiteZone.fill(site, session, file);
            warnOfHiddenRules(session, file, zoned);
            return zoned;
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot read " + file + ": " + failure.getMessage());
        } catch (SiteFileException malformed) {
            throw new Failure(Failure.GENERAL, String.valueOf(malformed.getMessage()));
        }
    }

    /** Not an error, since a rule that is put first to hide the rest is how a site is closed for a while. */
    private static void warnOfHiddenRules(Session session, String file, Site site) {
        LocalDate today = LocalDate.ofInstant(Ticker.SYSTEM.now(), site.zone());
        Timetable.of(site).hiddenRules(today).stream()
                .limit(MOST_WARNINGS)
                .forEach(index -> session.complain(
                        "warning: %s: [[calendar]] rule %d (mode %s) has no effect in the coming year, as earlier rules match first; move it above them"
                                .formatted(
                                        file,
                                        index + 1,
                                        site.calendar().get(index).mode())));
    }
}
