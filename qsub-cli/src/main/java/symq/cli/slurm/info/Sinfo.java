package symq.cli.slurm.info;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.Fields;
import symq.cli.slurm.listing.Listing;
import symq.cli.slurm.listing.RowFormat;
import symq.cli.slurm.view.HostRanges;
import symq.cli.slurm.view.Partition;
import symq.cli.slurm.view.ReservationText;
import symq.cli.slurm.view.SlurmNode;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.status.layout.Page;
import symq.model.agenda.Reservation;
import symq.model.state.State;

/** Lists queues and hosts, or reservations. */
public final class Sinfo {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "sinfo",
                    "sinfo [OPTION]...",
                    "Lists the queues, as partitions, and their hosts by state: idle, mix (partly busy), alloc (busy), drng and"
                            + " drain (offline, with and without jobs), down* (not heard), resv and maint.")
            .option("p:partition", "QUEUES", "only these queues")
            .option("n:nodes", "HOSTS", "only these hosts")
            .option("t:states", "STATES", "only hosts in these states")
            .flag("d:dead", "only hosts that are not heard")
            .flag("r:responding", "only hosts that are")
            .flag("N:Node", "a row for each host in each queue")
            .flag("s:summarize", "a row for each queue")
            .flag("R:list-reasons", "why hosts are down or drained")
            .flag("T:reservation", "the reservations")
            .flag("e:exact", "put hosts on one row only if their CPUs and memory are the same")
            .with(Listing::declare)
            .flag("noconvert", "ignored: memory is always in megabytes")
            .flag("F:future", "ignored")
            .variable("SINFO_PARTITION", "partition")
            .variable("SINFO_SORT", "sort")
            .onOutage("slurm_load_partitions: ")
            .examples("sinfo", "sinfo -Nl", "sinfo -o '%P %G %c %m'", "sinfo -N -O NodeHost,GresUsed:40")
            .build();

    /** Of the columns that grow with the longest name. */
    private static final int LEAST_WIDTH = 9;

    private static final Fields<NodeGroup> FIELDS = NodeFields.ALL.fields;

    private final Caller caller;
    private final Cluster cluster;
    private final Arguments arguments;
    private final Listing listing;
    private final Predicate<SlurmNode> wanted;

    private Sinfo(Caller caller, Cluster cluster, Arguments arguments) {
        this.caller = caller;
        this.cluster = cluster;
        this.arguments = arguments;
        listing = new Listing(caller, cluster, arguments);
        wanted = NodeFilter.of(caller, arguments);
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            var sinfo = new Sinfo(caller, cluster, arguments);
            return sinfo.listing.run(sinfo::listOnce);
        });
    }

    private int listOnce() {
        State state = cluster.hostsToShow();
        Instant now = cluster.now();
        TimeFormat times = TimeFormat.of(caller, now);
        Page page = listing.open(state, times);
        if (arguments.has("--reservation")) {
            printReservations(page, state.agenda().reservations(), now, times);
            return 0;
        }
        List<Partition> partitions =
                Partition.all(
                                state,
                                SlurmNode.all(state, now).stream()
                                        .filter(wanted)
                                        .toList())
                        .stream()
                        .filter(partition -> arguments
                                .value("--partition")
                                .map(names -> Listing.items(names).stream().anyMatch(partition::isCalled))
                                .orElse(true))
                        .toList();
        RowFormat<NodeGroup> format = format(partitions);
        listing.print(
                page, format, () -> rows(partitions, format, times).stream().sorted(order()));
        return 0;
    }

    private List<NodeGroup> rows(List<Partition> partitions, RowFormat<NodeGroup> format, TimeFormat times) {
        if (arguments.has("--Node")) {
            return NodeGroup.singly(partitions, times);
        }
        List<NodeGroup> rows = new ArrayList<>(
                NodeGroup.gathered(partitions, NodeFields.ALL.alike(format.shown(), arguments.has("--exact")), times));
        if (NodeFields.ALL.namesPartition(format.shown())) {
            partitions.stream()
                    .filter(partition -> partition.nodes().isEmpty())
                    .forEach(partition -> rows.add(new NodeGroup(partition, List.of(), times)));
        }
        return rows;
    }

    /** As in Slurm, a letter that is no field's is passed over. */
    private Comparator<NodeGroup> order() {
        return FIELDS.order(
                arguments.value("--sort").orElse(arguments.has("--Node") ? "N" : "#P,-t"),
                Map.of('P', Comparator.comparingInt(row -> row.partition().place())),
                _ -> {});
    }

    private RowFormat<NodeGroup> format(List<Partition> partitions) {
        Optional<String> names = arguments.value("--Format");
        if (names.filter(list -> !list.equalsIgnoreCase("all")).isPresent()) {
            return RowFormat.ofNames(
                    names.get(),
                    FIELDS,
                    name -> SlurmSyntax.error(caller, "Invalid job format specification: " + name));
        }
        String text = names.isPresent() ? "%all" : arguments.value("--format").orElseGet(() -> implied(partitions));
        return RowFormat.ofLetters(
                text.equalsIgnoreCase("%all") ? everyLetter() : text,
                FIELDS,
                letter -> SlurmSyntax.say(caller, "Invalid node format specification: " + letter));
    }

    /** Slurm puts a blank after each capital's field. */
    private static String everyLetter() {
        return FIELDS.letters().stream()
                .map(letter -> Character.isUpperCase(letter.charAt(1)) ? letter + " " : letter)
                .collect(Collectors.joining("|"));
    }

    private String implied(List<Partition> partitions) {
        boolean wide = arguments.has("--long");
        int queueWidth = width(partitions.stream().map(NodeFields::marked));
        if (arguments.has("--summarize")) {
            return "%" + queueWidth + "P %.5a %.10l %.16F %N";
        }
        if (arguments.has("--Node")) {
            int hostWidth = width(partitions.stream()
                    .flatMap(partition -> partition.nodes().stream())
                    .map(SlurmNode::name));
            return "%" + hostWidth + "N %.6D %." + queueWidth + "P "
                    + (wide ? "%.11T %4c %.8z %.6m %.8d %.6w %.8f %20E" : "%6t");
        }
        if (arguments.has("--list-reasons")) {
            return wide ? "%20E %12U %19H %6t %N" : "%20E %9u %19H %N";
        }
        return caller.variable("SINFO_FORMAT")
                .orElse("%" + queueWidth + "P %.5a %.10l "
                        + (wide ? "%.10s %.4r %.8h %.10g %.6D %.11T %N" : "%.6D %.6t %N"));
    }

    private static int width(Stream<String> names) {
        return names.mapToInt(String::length).reduce(LEAST_WIDTH, Math::max);
    }

    private void printReservations(Page page, List<Reservation> reservations, Instant now, TimeFormat times) {
        String line = "%-" + width(reservations.stream().map(ReservationText::name)) + "s  %8s  %19s  %19s  %11s  %s";
        if (reservations.isEmpty()) {
            page.add("No reservations in the system").endLine();
        } else if (!arguments.has("--noheader")) {
            page.add(line.formatted("RESV_NAME", "STATE", "START_TIME", "END_TIME", "DURATION", "NODELIST"))
                    .endLine();
        }
        for (Reservation reservation : reservations) {
            page.add(line.formatted(
                            ReservationText.name(reservation),
                            ReservationText.state(reservation, now),
                            times.text(reservation.start()),
                            times.text(reservation.end()),
                            ReservationText.duration(reservation),
                            HostRanges.sortAndFold(ReservationText.hosts(reservation))))
                    .endLine();
        }
        page.send();
    }
}
