package symq.app.service;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import symq.app.locate.Address;
import symq.app.session.Session;
import symq.spool.store.SpoolException;

/** {@code etc/symq.service}, which serves the machine's own spool under the machine's own name. */
record SiteService(Session session, Address address) implements Service {
    private static final Path LINK = Path.of("/etc/systemd/system/multi-user.target.wants/symq.service");

    @Override
    public String name() {
        return "symq.service";
    }

    @Override
    public boolean isEnabled() {
        return servesCaller() && Files.exists(LINK);
    }

    @Override
    public void enable(List<String> options) {
        if (!servesCaller()) {
            throw new SpoolException("%s serves the spool that %s names; unset SYMQ_SPOOL and SYMQ_HOST"
                    .formatted(name(), Address.SITE_FILE));
        }
        if (!options.isEmpty()) {
            throw new SpoolException("%s takes no options from here; %s".formatted(name(), howToChange()));
        }
        try {
            // Enabling only makes a link, which succeeds even where nothing would ever follow it.
            systemd().control("show-environment");
        } catch (SpoolException absent) {
            throw new SpoolException(
                    "nothing was enabled, since systemd does not answer (%s); run plain symq start, now and at each boot"
                            .formatted(absent.getMessage()),
                    absent);
        }
        try {
            systemd().control("enable", name());
        } catch (SpoolException failure) {
            throw new SpoolException(
                    "cannot enable %s; without the package, copy symq's etc/*.service to /etc/systemd/system. %s"
                            .formatted(name(), failure.getMessage()),
                    failure);
        }
    }

    @Override
    public boolean disable() {
        boolean enabled = isEnabled();
        if (enabled) {
            systemd().control("disable", "--now", name());
        }
        return enabled;
    }

    @Override
    public void start() {
        systemd().startDaemon(name());
    }

    @Override
    public void stop() {
        systemd().control("stop", name());
    }

    @Override
    public String howToChange() {
        return "put them in /etc/symq/environment, as in SYMQ_OPTIONS=\"--role handler\"";
    }

    private boolean servesCaller() {
        return address.siteWide() && session.variable("SYMQ_HOST").isEmpty();
    }

    private Systemd systemd() {
        return new Systemd(session, false);
    }
}
