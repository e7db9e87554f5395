package symq.cli.status.site;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.ReservationIds;
import symq.cli.command.Syntax;
import symq.cli.status.job.RequestAttributes;
import symq.cli.status.layout.Attributes;
import symq.cli.status.layout.Dates;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.ShortfallWords;
import symq.model.agenda.Reservation;
import symq.model.site.Catalog;
import symq.model.state.State;
import symq.model.text.OsText;

/** Lists reservations and maintenance windows. */
public final class Rstat {
    public static final Syntax SYNTAX = Syntax.of(
                    "pbs_rstat", "pbs_rstat [-B | -f] [ID]...", "Lists reservations and maintenance windows.")
            .flag("-B", "only the ids")
            .flag("-f", "every attribute")
            .flag("-F", "the same as -f")
            .flag("-S", "a line each, which is the default")
            .examples("pbs_rstat", "pbs_rstat -f R13")
            .build();
    private static final String ROW = "%-15s %-8s %-8s %-5s %s\n";
    private static final DateTimeFormatter WHEN = DateTimeFormatter.ofPattern("MMM dd HH:mm", Locale.US);

    private final Caller caller;
    private final State state;
    private final Instant now;
    private final Dates dates;

    private Rstat(Caller caller, Cluster cluster) {
        this.caller = caller;
        state = cluster.state();
        now = cluster.now();
        dates = Dates.of(caller);
    }

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> {
            var picked = new LinkedHashSet<Reservation>();
            if (arguments.operands().isEmpty()) {
                picked.addAll(cluster.state().agenda().reservations());
            }
            int status = Failure.tryEach(
                    caller, arguments.operands(), operand -> picked.add(ReservationIds.find(cluster, operand)));
            new Rstat(caller, cluster).print(picked, arguments);
            return status;
        });
    }

    private void print(Set<Reservation> picked, Arguments arguments) {
        if (arguments.anyOf("-f", "-F").isPresent()) {
            picked.forEach(this::printFull);
        } else if (arguments.has("-B")) {
            picked.forEach(each -> caller.print("Name: " + id(each) + "\n"));
        } else if (!picked.isEmpty()) {
            caller.print(ROW.formatted("Resv ID", "Queue", "User", "State", "Start / Duration / End"));
            caller.print("-".repeat(79) + "\n");
            picked.forEach(this::printRow);
        }
    }

    private void printRow(Reservation reservation) {
        caller.print(ROW.formatted(
                id(reservation),
                reservation.forMaintenance() ? "--" : reservation.id(),
                OsText.printable(reservation.owner().name()),
                hasBegun(reservation) ? "RN" : "CO",
                WHEN.format(reservation.start().atZone(dates.zone())) + " / " + seconds(reservation) + " / "
                        + WHEN.format(reservation.end().atZone(dates.zone()))));
    }

    private void printFull(Reservation reservation) {
        Catalog catalog = state.site().catalog();
        var all = new Attributes();
        all.add("Reserve_Name", requireNonNullElse(reservation.name(), "NULL"));
        all.add("Reserve_Owner", reservation.owner().name());
        all.add("reserve_state", hasBegun(reservation) ? "RESV_RUNNING" : "RESV_CONFIRMED");
        all.add("reserve_start", dates.ctime(reservation.start()));
        all.add("reserve_end", dates.ctime(reservation.end()));
        all.add("reserve_duration", seconds(reservation));
        switch (reservation.purpose()) {
            case Reservation.ForMaintenance(var hosts) -> all.add("resv_nodes", String.join("+", hosts));
            case Reservation.ForJobs(var users, var resources, var slices) -> {
                all.add("queue", reservation.id());
                all.add("Resource_List.ncpus", resources.processors());
                all.add("Resource_List.select", ChunkWords.select(resources, catalog));
                all.add("Resource_List.place", ChunkWords.place(resources));
                RequestAttributes.addSiteSpecific(all, resources, catalog);
                all.add("resv_nodes", ChunkWords.execVnode(slices, catalog));
                all.addList(
                        "Authorized_Users",
                        Stream.concat(Stream.of(reservation.owner().name()), users.stream())
                                .distinct()
                                .toList());
            }
        }
        ShortfallWords.of(state, reservation).ifPresent(words -> all.add("comment", words));
        caller.print("Resv ID: " + id(reservation) + "\n");
        all.forEach((name, value) -> caller.print(name + " = " + OsText.printable(value.text()) + "\n"));
        caller.print("\n");
    }

    private String id(Reservation reservation) {
        return reservation.id() + "." + state.site().name();
    }

    private boolean hasBegun(Reservation reservation) {
        return !now.isBefore(reservation.start());
    }

    private static long seconds(Reservation reservation) {
        return Math.ceilDiv(
                Duration.between(reservation.start(), reservation.end()).toMillis(), 1000);
    }
}
