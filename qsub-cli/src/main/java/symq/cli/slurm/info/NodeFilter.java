package symq.cli.slurm.info;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.Listing;
import symq.cli.slurm.view.NodeState;
import symq.cli.slurm.view.SlurmNode;
import symq.model.text.Names;

/** The nodes that sinfo's options pick. */
final class NodeFilter {
    /** Slurm's states that no host is ever in. */
    private static final Set<String> UNUSED = Set.of("""
            cloud comp completing fail future futr npc perfctrs planned plnd power_down powered_down powering_down
            powering_up reboot reboot^ reboot_issued reboot_requested unk unknown""".split("\\s+"));

    private NodeFilter() {}

    static Predicate<SlurmNode> of(Caller caller, Arguments arguments) {
        Predicate<NodeState> inState =
                arguments.value("--states").map(list -> anyOf(caller, list)).orElse(_ -> true);
        Predicate<SlurmNode> named =
                arguments.value("--nodes").map(NodeFilter::named).orElse(_ -> true);
        boolean reasons = arguments.has("--list-reasons");
        boolean dead = arguments.has("--dead");
        boolean responding = arguments.has("--responding");
        return named.and(node -> inState.test(node.state())
                && (!reasons || !node.reason().isEmpty())
                && (node.state().down() ? !responding : !dead));
    }

    private static Predicate<SlurmNode> named(String list) {
        Set<String> names = Set.copyOf(HostList.read(
                list,
                why -> new Failure(Failure.GENERAL, "'" + Names.brief(list) + "' invalid entry for --nodes: " + why)));
        return node -> names.contains(node.name());
    }

    /** Commas separate alternatives, and {@code &} joins states that must all hold. */
    private static Predicate<NodeState> anyOf(Caller caller, String list) {
        List<List<Predicate<NodeState>>> choices = Listing.items(list).stream()
                .map(all -> Stream.of(all.split("&", -1))
                        .map(word -> meaning(caller, word))
                        .toList())
                .toList();
        return state -> choices.stream().anyMatch(all -> all.stream().allMatch(one -> one.test(state)));
    }

    private static Predicate<NodeState> meaning(Caller caller, String word) {
        String folded = word.toLowerCase(Locale.ROOT);
        return switch (folded) {
            case "all" -> _ -> true;
            case "idle" -> state -> !state.busy() && !state.down();
            case "alloc", "allocated" -> state -> state.busy() && !state.down();
            case "mix", "mixed" -> state -> state.load() == NodeState.Load.MIXED && !state.drained() && !state.down();
            case "down", "no_respond" -> NodeState::down;
            case "drain" -> NodeState::drained;
            case "drained" -> state -> state.drained() && !state.busy();
            case "drng", "draining" -> state -> state.drained() && state.busy();
            case "maint" -> NodeState::maintenance;
            case "resv", "reserved" -> state -> state.reserved() || state.maintenance();
            default -> {
                if (UNUSED.contains(folded)) {
                    yield _ -> false;
                }
                SlurmSyntax.error(caller, "Bad state string: \"" + Names.brief(word) + "\"");
                throw new Failure(
                        Failure.GENERAL,
                        "valid states: unknown,down,idle,allocated,mixed,drain,drained,draining,no_respond,reserved,maint");
            }
        };
    }
}
