package symq.cli.slurm.show;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.cli.slurm.command.SlurmIds;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.listing.KnownJobs;
import symq.cli.slurm.listing.StepRow;
import symq.cli.slurm.view.Partition;
import symq.cli.slurm.view.ReservationText;
import symq.cli.slurm.view.SlurmNode;
import symq.cli.slurm.view.TimeFormat;
import symq.cli.status.layout.Page;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.spool.store.SpoolException;

/** {@code scontrol show ENTITY [NAME]}, and {@code scontrol ping}. */
public final class Show {
    private enum Entity {
        JOB(1, "jobs", "jobid"),
        STEP(2, "steps"),
        NODE(1, "nodes"),
        PARTITION(2, "partitions", "partitionname"),
        RESERVATION(1, "reservations", "reservationname"),
        LICENSE(2, "licenses"),
        CONFIG(1, "config"),
        HOSTNAMES(5, "hostnames"),
        HOSTLIST(5, "hostlist"),
        HOSTLISTSORTED(9, "hostlistsorted");

        /** How many letters of one of its words name it. */
        private final int shortest;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> words;

        Entity(int shortest, String... words) {
            this.shortest = shortest;
            this.words = List.of(words);
        }

        static Optional<Entity> named(String given) {
            String start = given.toLowerCase(Locale.ROOT);
            return Stream.of(values())
                    .filter(entity -> start.length() >= entity.shortest
                            && entity.words.stream().anyMatch(word -> word.startsWith(start)))
                    .findFirst();
        }
    }

    private final Caller caller;
    private final Cluster cluster;
    private final boolean oneLine;
    private final boolean detailed;
    private final boolean quiet;
    private final Optional<String> name;
    private final Page page;

    private Show(Caller caller, Cluster cluster, Arguments arguments, Optional<String> name) {
        this.caller = caller;
        this.cluster = cluster;
        this.name = name;
        oneLine = arguments.has("--oneliner");
        detailed = arguments.has("--details");
        quiet = arguments.has("--quiet");
        page = new Page(caller);
    }

    /** @param words those after {@code show} */
    public static int run(Caller caller, Cluster cluster, Arguments arguments, List<String> words) {
        if (words.isEmpty() || words.size() > 2) {
            SlurmSyntax.say(caller, "too " + (words.isEmpty() ? "few" : "many") + " arguments for keyword:show");
            return Failure.GENERAL;
        }
        List<String> parts = words.size() == 1 ? List.of(words.getFirst().split("=", 2)) : words;
        Optional<Entity> entity = Entity.named(parts.getFirst());
        if (entity.isEmpty()) {
            SlurmSyntax.say(
                    caller,
                    "invalid entity:" + Names.brief(words.getFirst()) + " for keyword:show (there are job, step, node,"
                            + " partition, reservation, licenses, config, hostnames, hostlist and hostlistsorted)");
            return Failure.GENERAL;
        }
        var show = new Show(caller, cluster, arguments, parts.stream().skip(1).findFirst());
        int status = show.print(entity.get());
        show.page.send();
        return status;
    }

    /** There is no controller, so it is up if the spool can be read. */
    public static int ping(Caller caller, Cluster cluster) {
        try {
            var _ = cluster.state();
        } catch (SpoolException unreachable) {
            caller.print(controller(caller.machine(), "DOWN") + "\n");
            SlurmSyntax.error(caller, String.valueOf(unreachable.getMessage()));
            return Failure.GENERAL;
        }
        caller.print(controller(cluster.host(), "UP") + "\n");
        return 0;
    }

    private static String controller(String host, String state) {
        return "Slurmctld(primary) at " + host + " is " + state;
    }

    private int print(Entity entity) {
        return switch (entity) {
            case JOB -> jobs();
            case STEP -> steps();
            case NODE -> nodes();
            case PARTITION -> partitions();
            case RESERVATION -> reservations();
            case LICENSE -> licences();
            case CONFIG -> configuration();
            case HOSTNAMES -> new HostNames(caller).unfold(name);
            case HOSTLIST, HOSTLISTSORTED -> new HostNames(caller).fold(name, entity == Entity.HOSTLISTSORTED);
        };
    }

    private int jobs() {
        Optional<SlurmIds.Typed> id = name.flatMap(SlurmIds::parse).filter(typed -> typed.step() == null);
        if (name.isPresent() && id.isEmpty()) {
            return complain("scontrol_print_job error: Invalid job id specified");
        }
        KnownJobs known = known(id);
        if (id.isPresent() && !known.anyNamed()) {
            return complain("slurm_load_jobs error: Invalid job id specified");
        }
        List<JobRow> rows = known.rows(true);
        // Of an array, the record with its own number comes first.
        return printAll(id.isPresent() ? rows.reversed() : rows, row -> JobEntry.of(row, detailed), "Job", "jobs");
    }

    private int steps() {
        Optional<SlurmIds.Typed> id = name.flatMap(SlurmIds::parse);
        KnownJobs known = known(id);
        if (name.isPresent() && !known.anyNamed()) {
            return complain("slurm_get_job_steps error: Invalid job id specified");
        }
        List<StepRow> steps = known.rows(false).stream()
                .flatMap(row -> StepRow.of(row, cluster))
                .filter(step -> id.map(step::isNamedBy).orElse(true))
                .toList();
        return printAll(steps, JobEntry::of, "Job step", "job steps");
    }

    private KnownJobs known(Optional<SlurmIds.Typed> id) {
        return id.map(typed -> KnownJobs.named(caller, cluster, List.of(typed)))
                .orElseGet(() -> KnownJobs.all(caller, cluster));
    }

    private int nodes() {
        SiteEntries site = site();
        List<SlurmNode> all = SlurmNode.all(site.state(), site.now());
        if (name.isEmpty()) {
            return printAll(all, node -> site.of(node, detailed), "Node", "nodes");
        }
        Map<String, SlurmNode> byName = all.stream().collect(Collectors.toMap(SlurmNode::name, node -> node));
        int status = 0;
        for (String host :
                HostList.read(name.get(), why -> new Failure(Failure.GENERAL, Names.brief(name.get()) + ": " + why))) {
            SlurmNode node = byName.get(host);
            if (node == null) {
                status = notFound("Node", host);
            } else {
                site.of(node, detailed).print(page, oneLine);
            }
        }
        return status;
    }

    private int partitions() {
        SiteEntries site = site();
        List<Partition> partitions = Partition.all(site.state(), SlurmNode.all(site.state(), site.now())).stream()
                .filter(partition -> name.map(partition::isCalled).orElse(true))
                .toList();
        return printAll(partitions, site::of, "Partition", "partitions");
    }

    private int reservations() {
        SiteEntries site = site();
        return printAll(
                site.state().agenda().reservations().stream()
                        .filter(each -> name.map(given -> ReservationText.isCalled(each, given))
                                .orElse(true))
                        .toList(),
                site::of,
                "Reservation",
                "reservations");
    }

    private int licences() {
        SiteEntries site = site();
        Set<String> all = site.state().site().catalog().siteWide().declared().keySet();
        if (all.isEmpty()) {
            page.add("No licenses configured in Slurm.").endLine();
        }
        all.stream()
                .filter(licence -> name.map(licence::equalsIgnoreCase).orElse(true))
                .forEach(licence -> page.add(String.join(oneLine ? " " : "\n    ", site.ofLicence(licence)))
                        .endLine());
        return 0;
    }

    private int configuration() {
        SiteEntries site = site();
        page.add("Configuration data as of " + site.times().text(site.now())).endLine();
        Configuration.of(site.state(), cluster.host())
                .forEach((key, value) -> page.add("%-23s = %s".formatted(key, OsText.printable(value)))
                        .endLine());
        page.add("\n" + controller(cluster.host(), "UP")).endLine();
        return 0;
    }

    private SiteEntries site() {
        State state = cluster.hostsToShow();
        Instant now = cluster.now();
        return new SiteEntries(state, now, TimeFormat.of(caller, now));
    }

    private <T> int printAll(List<T> found, Function<T, Entry> entry, String one, String many) {
        if (found.isEmpty() && name.isPresent()) {
            return notFound(one, name.get());
        }
        if (found.isEmpty() && !quiet) {
            page.add("No " + many + " in the system").endLine();
        }
        found.forEach(each -> entry.apply(each).print(page, oneLine));
        return 0;
    }

    /** Slurm says so on stdout. */
    private int notFound(String kind, String missing) {
        if (!quiet) {
            page.add(kind + " " + OsText.printable(Names.brief(missing)) + " not found")
                    .endLine();
        }
        return Failure.GENERAL;
    }

    private int complain(String line) {
        if (!quiet) {
            SlurmSyntax.say(caller, line);
        }
        return Failure.GENERAL;
    }
}
