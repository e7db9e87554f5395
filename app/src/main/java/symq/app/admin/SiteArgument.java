package symq.app.admin;

import java.io.IOException;
import symq.app.resident.Session;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.site.Site;
import symq.qmgr.sitefile.SiteFile;
import symq.qmgr.sitefile.SiteFileException;

/** Reads a site file that the user names; {@code -} is stdin. */
final class SiteArgument {
    private SiteArgument() {}

    static Site read(Session session, String file) {
        // One byte more, so that the parser can tell that the limit is passed.
        int most = Limits.SITE_FILE_BYTES + 1;
        try {
            return SiteFile.parse(file, file.equals("-") ? session.readStdin(most) : session.read(file, 0, most));
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot read " + file + ": " + failure.getMessage());
        } catch (SiteFileException malformed) {
            throw new Failure(Failure.GENERAL, String.valueOf(malformed.getMessage()));
        }
    }
}
