package symq.app.admin.subcommand;

import java.time.LocalDate;
import symq.app.session.Session;
import symq.calendar.Timetable;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import symq.qmgr.console.SiteZone;
import symq.sitefile.SiteFile;
import symq.sitefile.SiteFileException;
import symq.spool.store.Ticker;

/** Reads a site file that the user names; {@code -} is stdin. */
public final class SiteArgument {
    private static final int MOST_WARNINGS = 20;

    private SiteArgument() {}

    public static Site read(Session session, String file) {
        try {
            Site site = SiteFile.parse(file, NamedFiles.readOrStdin(session, file, Limits.SITE_FILE_BYTES));
            Site zoned = SiteZone.fill(site, session, file);
            warnOfHiddenRules(session, file, zoned);
            return zoned;
        } catch (SiteFileException malformed) {
            throw new Failure(Failure.GENERAL, String.valueOf(malformed.getMessage()));
        }
    }

    /** For a site that is only imagined, and so has no hosts to report their sizes. */
    public static long declaredProcessors(Site site, String file) {
        long declared = 0;
        for (FieldSpec field : site.fields()) {
            Integer size = field.stated().processors();
            if (size == null) {
                throw new Failure(
                        Failure.GENERAL,
                        "%s: field %s needs processors, since there is no host to ask".formatted(file, field.name()));
            }
            declared += size;
        }
        return declared;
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
