package symq.manager;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import symq.model.host.Pulse;
import symq.spool.hosts.HostFiles;

/**
 * The watch of a manager that is too far down the line to be needed soon. It writes nothing and reads no entry, and
 * only makes sure now and then that an active manager is alive and has enough company.
 */
final class IdleStandby {
    private static final int LOOKS_PER_TIMEOUT = 2;

    /** A heartbeat that was lost or torn is written again after so many looks. */
    private static final int MOST_LOOKS = 120;

    private final HostFiles files;
    private final Map<String, Pulse> heard = new HashMap<>();
    private HostFiles.View view;
    private int looks;

    IdleStandby(HostFiles files, HostFiles.View view) {
        this.files = files;
        this.view = view;
    }

    /** The last that it has heard. */
    HostFiles.View view() {
        return view;
    }

    Duration period() {
        return view.settings().managerTimeout().dividedBy(LOOKS_PER_TIMEOUT);
    }

    /** What a living manager sees now. Empty if none has been heard since the last look, or the rest has lasted long. */
    Optional<HostFiles.View> look() {
        if (++looks > MOST_LOOKS) {
            return Optional.empty();
        }
        HostFiles.View found = null;
        boolean doubt = false;
        for (String witness : view.active()) {
            HostFiles.Heartbeat heartbeat = files.heartbeat(witness).orElse(null);
            boolean moved = heartbeat != null
                    && !heartbeat.pulse().stopped()
                    && !heartbeat.pulse().equals(heard.put(witness, heartbeat.pulse()));
            if (moved && found == null) {
                found = requireNonNull(heartbeat).view();
            }
            // Once one has failed, all are read, so that the next look can tell which of them still move.
            doubt |= found == null;
            if (!doubt) {
                break;
            }
        }
        if (found != null) {
            view = found;
            heard.keySet().retainAll(found.active());
        }
        return Optional.ofNullable(found);
    }
}
