package symq.cli.slurm.view;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.cli.status.nodes.Node;
import symq.model.agenda.Reservation;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.State;

/**
 * A host as Slurm shows a node, with all its fields together.
 *
 * @param total with no memory until the host has said how much it has
 * @param reason why it is down or drained; empty if it is neither
 * @param since about when it fell silent, if it has
 */
public record SlurmNode(
        String name,
        NodeState state,
        Amounts total,
        Amounts taken,
        Cores cores,
        String features,
        String gres,
        String gresUsed,
        String reason,
        @Nullable Instant since) {

    /** Sockets, cores in each, and threads in each of those. */
    public record Cores(int sockets, int perSocket, int threads) {
        /** A socket for each CPU, as in Slurm, where their places are not known or not regular. */
        static Cores of(int processors, List<Hardware.Cpu> cpus) {
            int sockets = distinct(cpus, Hardware.Cpu::node);
            int cores = distinct(cpus, Hardware.Cpu::core);
            return processors > 0 && cpus.size() == processors && processors % cores == 0 && cores % sockets == 0
                    ? new Cores(sockets, cores / sockets, processors / cores)
                    : new Cores(processors, 1, 1);
        }

        private static int distinct(List<Hardware.Cpu> cpus, Function<Hardware.Cpu, Integer> part) {
            return (int) cpus.stream().map(part).distinct().count();
        }
    }

    /** In the order of their names. */
    public static List<SlurmNode> all(State state, Instant now) {
        List<Reservation> current = state.agenda().reservations().stream()
                .filter(reservation -> reservation.covers(now))
                .toList();
        return Node.names(state).stream()
                .sorted(HostRanges.ORDER)
                .map(name -> of(new Node(name, state), current))
                .toList();
    }

    private static SlurmNode of(Node node, List<Reservation> current) {
        State site = node.state();
        List<Slice> slices = node.slices().toList();
        var gres = new Gres(site.machine(), node.name());
        Amounts total = site.machine()
                .resourcesOn(node.name())
                .plus(Amounts.of(node.processors(), node.memoryBytes().orElse(0), gres.gpus()))
                .plus(Amounts.NONE.with(Shards.NAME, gres.shards(slices)));
        Amounts taken = Slice.pooledIn(slices.stream())
                .plus(Amounts.of(
                        site.machine().processorsHeld(slices),
                        0,
                        Gres.devices(slices).size()))
                .plus(Amounts.NONE.with(Shards.NAME, Shards.in(slices)));
        NodeState state = state(node, taken.processors(), current);
        return new SlurmNode(
                node.name(),
                state,
                total,
                taken,
                Cores.of(
                        node.processors(),
                        site.host(node.name())
                                .map(host -> host.hardware().cpus())
                                .orElse(List.of())),
                String.join(",", node.features()),
                gres.all(slices),
                gres.held(slices),
                state.down() || state.drained() ? node.comment().orElse("offline") : "",
                site.host(node.name()).map(Host::silentSince).orElse(null));
    }

    private static NodeState state(Node node, long taken, List<Reservation> current) {
        List<Slice> reserved = current.stream()
                .flatMap(reservation -> reservation.slices().stream())
                .filter(slice -> slice.host().equals(node.name()))
                .toList();
        return new NodeState(
                taken == 0
                        ? NodeState.Load.IDLE
                        : taken < node.processors() ? NodeState.Load.MIXED : NodeState.Load.ALLOCATED,
                node.offline().isPresent(),
                node.isDown(),
                current.stream().anyMatch(window -> window.hosts().contains(node.name())),
                !reserved.isEmpty() && node.state().machine().processorsHeld(reserved) >= node.processors());
    }
}
