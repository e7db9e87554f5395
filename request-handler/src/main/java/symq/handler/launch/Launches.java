package symq.handler.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Predicate;
import symq.handler.hardware.Discovery;
import symq.handler.shepherd.AttemptFiles;
import symq.model.AttemptId;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;
import symq.model.resource.Slice;
import symq.spool.disk.Account;

/** Joins an order with what only this host knows, such as its owner's account, into a {@link Launch}. */
public final class Launches {
    public sealed interface Outcome permits Launch, Refused {}

    public record Refused(PartEnd.LaunchFailed end) implements Outcome {}

    private final Installation installation;
    private final String incarnation;
    private final Predicate<String> onThisMachine;
    private final JobOwners owners;
    private volatile List<Integer> allowedCpus = Discovery.allowedCpus();

    public Launches(Installation installation, String incarnation, Predicate<String> onThisMachine) {
        this.installation = installation;
        this.incarnation = incarnation;
        this.onThisMachine = onThisMachine;
        this.owners = new JobOwners(installation.shared());
    }

    public void bindTo(List<Integer> cpus) {
        allowedCpus = cpus;
    }

    /** Refuses if this host does not know the owner, or may not run their jobs. */
    public Outcome describe(Orders orders, Orders.Order order, Payload payload, AttemptFiles files) {
        Account account = owners.forJobOf(order.owner()).orElse(null);
        if (account == null) {
            return new Refused(PartEnd.LaunchFailed.noAccount(order.owner()));
        }
        if (installation.shared()
                && account.uid() == 0
                && !orders.settings().safeguards().allowsRoot()) {
            return new Refused(
                    new PartEnd.LaunchFailed("the site file does not allow jobs of root's", PartEnd.Fault.JOB));
        }
        return new Launch(
                installation,
                orders,
                order,
                payload,
                account,
                files.ownersFiles(),
                files.scratch(),
                cookie(order.attempt()),
                allowedCpus,
                hostsShareMachine(order),
                Instant.now());
    }

    /** The spec with its owner's resource limits. */
    public byte[] withLimits(Launch launch, byte[] spec) {
        return owners.withLimitsOf(launch.account(), spec);
    }

    /** Unique to the attempt, and found again without its files. It is no secret. */
    public String cookie(AttemptId attempt) {
        return cookie(incarnation, attempt);
    }

    public static String cookie(String incarnation, AttemptId attempt) {
        var id = UUID.nameUUIDFromBytes((incarnation + " " + attempt).getBytes(UTF_8));
        return id.toString().replace("-", "").toUpperCase(Locale.ROOT);
    }

    private boolean hostsShareMachine(Orders.Order order) {
        List<String> others = order.slices().stream()
                .map(Slice::host)
                .filter(host -> !host.equals(installation.host()))
                .distinct()
                .toList();
        return !others.isEmpty() && others.stream().allMatch(onThisMachine);
    }
}
