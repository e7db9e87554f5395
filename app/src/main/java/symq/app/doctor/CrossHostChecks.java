package symq.app.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.app.doctor.Finding.Level;
import symq.app.liveness.HostRole;
import symq.model.text.Names;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.VisibilityCheck.Outcome;

/** Whether this host and the others see each other's changes to the spool. Only for those who may write it. */
public final class CrossHostChecks {
    private static final String TOPIC = "other hosts";
    private static final String REMEDY = "mount the spool with no caching of directories, or move it to NFS";

    /** Beyond the time between a daemon's looks. Above the second that FUSE caches for, and well below sshfs's twenty. */
    private static final Duration PATIENCE = Duration.ofSeconds(6);

    private static final int MOST_NAMED = 10;
    private static final int CALLED_ON_JOINING = 3;

    private CrossHostChecks() {}

    /** @param others the hosts whose daemons are known to be alive */
    static List<Finding> of(Spool spool, Collection<String> others) {
        if (others.isEmpty()) {
            return List.of(new Finding(Level.NOTE, TOPIC, "not tried, since no other host's daemon can be heard"));
        }
        Map<String, Outcome> outcomes = call(spool, others);
        var findings = new ArrayList<Finding>();
        staleHere(spool, outcomes).ifPresent(flaw -> findings.add(new Finding(Level.FAIL, TOPIC, flaw)));
        named(outcomes, Outcome.UNANSWERED)
                .ifPresent(hosts -> findings.add(new Finding(
                        Level.FAIL,
                        TOPIC,
                        "%s did not see a new file within %d s; there, %s, or upgrade symq if it is older"
                                .formatted(hosts, patience(spool).toSeconds(), REMEDY))));
        return findings.isEmpty()
                ? List.of(new Finding(
                        Level.OK,
                        TOPIC,
                        "%d saw a new file from here, and their answers were seen".formatted(others.size())))
                : findings;
    }

    /** Why a host that has never had a daemon must not join. It takes proof, since another host may simply be down. */
    public static Optional<String> refusalToJoin(Spool spool, String host) {
        var disk = new RealDisk(spool.root());
        if (disk.isLocal() || disk.type().startsWith("nfs")) {
            return Optional.empty();
        }
        if (spool.hostFiles().report(host).isPresent()
                || spool.hostFiles().heartbeat(host).isPresent()) {
            return Optional.empty();
        }
        List<String> others = HostRole.pulses(spool.hostFiles()).entrySet().stream()
                .filter(seat -> !seat.getValue().stopped())
                .map(seat -> seat.getKey().host())
                .distinct()
                .limit(CALLED_ON_JOINING)
                .toList();
        return staleHere(spool, call(spool, others));
    }

    private static Optional<String> staleHere(Spool spool, Map<String, Outcome> outcomes) {
        return named(outcomes, Outcome.ANSWER_NOT_LISTED)
                .map(hosts ->
                        "this host's listings of %s lack what %s wrote seconds ago, so its commands would fail; %s"
                                .formatted(spool.root(), hosts, REMEDY));
    }

    private static Map<String, Outcome> call(Spool spool, Collection<String> hosts) {
        return spool.visibilityCheck().call(hosts, patience(spool));
    }

    private static Duration patience(Spool spool) {
        return spool.hostFiles().intervals().check().plus(PATIENCE);
    }

    private static Optional<String> named(Map<String, Outcome> outcomes, Outcome wanted) {
        List<String> hosts = outcomes.keySet().stream()
                .filter(host -> outcomes.get(host) == wanted)
                .toList();

        return hosts.isEmpty() ? Optional.empty() : Optional.of(Names.some(hosts, MOST_NAMED));
    }
}
