package symq.app.locate;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import symq.model.User;
import symq.model.site.Site;
import symq.spool.Founding;
import symq.spool.Spool;
import symq.spool.SpoolException;
import symq.spool.SpoolGoneException;
import symq.spool.Ticker;
import symq.spool.disk.Failures;
import symq.spool.disk.RealDisk;

/** The spools that this JVM has opened. Keeping one open is what makes the next command quick. */
public final class OpenSpools {
    private record Key(Path root, String host) {}

    private final Map<Key, Spool> open = new ConcurrentHashMap<>();
    private final RandomGenerator random = new SecureRandom();

    /** Empty if the spool has not been made and may be. */
    public Optional<Spool> open(Address address) {
        var key = new Key(address.root(), address.host());
        Spool known = open.get(key);
        if (known != null) {
            try {
                known.checkPresent();
                return Optional.of(known);
            } catch (SpoolGoneException gone) {
                open.remove(key, known);
            }
        }
        Optional<Spool> fresh = Spool.open(place(address));
        if (fresh.isEmpty() && address.siteWide()) {
            throw address.noSpool();
        }
        return fresh.map(spool -> requireNonNullElse(open.putIfAbsent(key, spool), spool));
    }

    public Spool require(Address address) {
        return open(address).orElseThrow(address::noSpool);
    }

    /** Makes a personal spool if there is none. */
    public Spool openOrCreate(Address address, User user) {
        return open(address).orElseGet(() -> {
            var _ = create(address, new Founding(user, false, Site.unconfigured()));
            return require(address);
        });
    }

    /** False if there is a spool already. */
    public boolean create(Address address, Founding founding) {
        Path parent = requireNonNullElse(address.root().getParent(), address.root());
        try {
            Files.createDirectories(parent);
        } catch (IOException failure) {
            throw new SpoolException(
                    "cannot create %s: %s; name another place in SYMQ_SPOOL"
                            .formatted(parent, Failures.reason(failure)),
                    failure);
        }
        return founding.create(place(address));
    }

    private Spool.Place place(Address address) {
        return new Spool.Place(address.root(), address.host(), new RealDisk(address.root()), Ticker.SYSTEM, random);
    }
}
