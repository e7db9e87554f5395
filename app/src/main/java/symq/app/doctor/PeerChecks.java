package symq.app.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import symq.app.doctor.Finding.Level;
import symq.app.liveness.HostRole;
import symq.model.host.Pulse;
import symq.model.site.Host;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;

/** Watches every daemon's heartbeat from this host: who can be heard, and whose clock is off. */
public final class PeerChecks {
    /** Well above the time that a heartbeat takes to arrive. */
    private static final Duration NOTABLE_SKEW = Duration.ofSeconds(5);

    private PeerChecks() {}

    /** @param mayWrite whether the caller can write the spool, and so call on the other hosts */
    public static List<Finding> of(Spool spool, State state, String host, boolean mayWrite) {
        HostFiles files = spool.hostFiles();
        Map<HostRole, Pulse> pulses = HostRole.pulses(files);
        Map<HostRole, Duration> ahead =
                HostRole.beating(pulses, files, state.site().settings());
        var findings = new ArrayList<Finding>();
        long managers = ahead.keySet().stream()
                .filter(seat -> seat.role() == Startups.Role.MANAGER)
                .count();
        long handlers = ahead.size() - managers;
        findings.add(Finding.of(
                managers > 0 && handlers > 0,
                Level.FAIL,
                "daemons",
                "%d manager(s) and %d handler(s) can be heard".formatted(managers, handlers),
                "no job starts without a %s; run symq start".formatted(managers == 0 ? "manager" : "handler")));
        var silent = new TreeMap<String, String>();
        pulses.forEach((seat, pulse) -> {
            if (!pulse.stopped() && !ahead.containsKey(seat)) {
                silent.merge(seat.host(), seat.role().word(), (_, _) -> "daemon");
            }
        });
        silent.forEach((name, role) -> findings.add(new Finding(
                Level.WARN,
                "daemons",
                "the %s of %s is silent; run symq start there. %s".formatted(role, name, ifDown(name, state)))));
        if (mayWrite) {
            findings.addAll(CrossHostChecks.of(
                    spool,
                    ahead.keySet().stream()
                            .map(HostRole::host)
                            .filter(other -> !other.equals(host))
                            .distinct()
                            .toList()));
        }
        findings.addAll(hosts(state));
        findings.addAll(clocks(ahead));
        return findings;
    }

    private static String ifDown(String host, State state) {
        return (state.jobsOn(host).isEmpty() ? "" : "If it is really down, symq dead " + host + " moves its jobs. ")
                + "If it is gone for good, "
                + (state.site().declares(host) ? "take its fields out of the site file and " : "")
                + "run symq remove " + host;
    }

    private static List<Finding> hosts(State state) {
        var findings = new ArrayList<Finding>();
        for (String name : state.machine().hosts()) {
            Host host = state.host(name).orElse(null);
            if (host == null) {
                findings.add(new Finding(
                        Level.WARN, "hosts", name + " has fields and has never started; run symq start there"));
            } else if (host.contact() == Host.Contact.STOPPED) {
                int jobs = state.jobsOn(name).size();
                findings.add(new Finding(
                        jobs == 0 ? Level.NOTE : Level.WARN,
                        "hosts",
                        "%s is stopped%s; run symq start there"
                                .formatted(name, jobs == 0 ? "" : ", so " + jobs + " job(s) cannot finish")));
            } else if (host.offline() != null) {
                findings.add(new Finding(
                        Level.WARN,
                        "hosts",
                        "%s is offline (%s); pbsnodes -r %1$s clears that".formatted(name, host.offline())));
            }
        }
        return findings;
    }

    private static List<Finding> clocks(Map<HostRole, Duration> ahead) {
        var skewed = new TreeMap<String, Duration>();
        ahead.forEach((seat, skew) -> {
            if (skew.abs().compareTo(NOTABLE_SKEW) >= 0) {
                skewed.put(seat.host(), skew);
            }
        });
        if (skewed.isEmpty()) {
            return ahead.isEmpty()
                    ? List.of()
                    : List.of(new Finding(
                            Level.OK, "clocks", "no skew of %d s or more".formatted(NOTABLE_SKEW.toSeconds())));
        }
        return skewed.entrySet().stream()
                .map(host -> new Finding(
                        Level.WARN,
                        "clocks",
                        "clock skew: %s is %d s %s this host, which shifts qsub -a and the times in qstat; run NTP"
                                .formatted(
                                        host.getKey(),
                                        host.getValue().abs().plusMillis(500).toSeconds(),
                                        host.getValue().isNegative() ? "behind" : "ahead of")))
                .toList();
    }
}
