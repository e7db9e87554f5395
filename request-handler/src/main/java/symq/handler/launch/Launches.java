package symq.handler.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import symq.handler.Claim;
import symq.handler.hardware.Discovery;
import symq.handler.hardware.GpuOrder;
import symq.handler.hardware.GpuSight;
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

    /**
     * Refuses if this host does not know the owner, or may not run their jobs.
     *
     * @param scope what the attempt was started with, for a task of it; null for the attempt itself
     */
    public Outcome describe(
            Orders orders, Orders.Order order, Payload payload, AttemptFiles files, GpuSight.@Nullable Scope scope) {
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
        Optional<String> obstacle = order.spec().checksMessages() ? obstacleToMessageCheck() : Optional.empty();
        if (obstacle.isPresent()) {
            return new Refused(new PartEnd.LaunchFailed(
                    "its messages cannot be checked, since " + obstacle.get(), PartEnd.Fault.JOB));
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
                sight(orders, order, scope),
                Instant.now());
    }

    /** The dynamic linker would only warn, and run the program without it. */
    private Optional<String> obstacleToMessageCheck() {
        Path library = installation.messageCheck();
        if (library.toString().matches("(?s).*[ :].*")) {
            return Optional.of("LD_PRELOAD cannot name " + library + "; install symq in a path with no blank or colon");
        }
        return Files.isReadable(library) ? Optional.empty() : Optional.of(library + " is missing; install symq again");
    }

    private GpuSight sight(Orders orders, Orders.Order order, GpuSight.@Nullable Scope settled) {
        GpuOrder cards = installation.gpuOrder().get();
        if (settled != null) {
            return new GpuSight(settled, List.of(), cards);
        }
        List<String> offered = orders.gpus().stream()
                .map(gpu -> requireNonNullElse(gpu.uuid(), ""))
                .toList();
        List<String> held = Claim.of(order, installation.host()).gpus().stream()
                .map(slot -> slot.device() < offered.size() ? offered.get(slot.device()) : "")
                .toList();
        return GpuSight.atStart(installation.cgroups().get(), cards, offered, held);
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
