package symq.cli.slurm.queue;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.listing.JobRow;
import symq.cli.slurm.listing.Listing;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.cli.slurm.view.ReservationText;
import symq.cli.status.nodes.Node;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.Labels;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Names;
import symq.spool.disk.Account;
import symq.spool.disk.UserDatabase;

/**
 * The rows that squeue's options pick, ids apart.
 *
 * @param host this one's name in the cluster
 */
record JobFilter(Caller caller, Arguments arguments, State state, String host) {
    static Set<JobState> states(Caller caller, Arguments arguments) {
        List<String> named = arguments.value("--states").map(Listing::items).orElse(null);
        if (named == null) {
            return arguments.has("--start")
                    ? EnumSet.of(JobState.PENDING)
                    : EnumSet.of(JobState.PENDING, JobState.RUNNING, JobState.SUSPENDED, JobState.COMPLETING);
        }
        Set<JobState> states = EnumSet.noneOf(JobState.class);
        for (String name : named) {
            if (name.equalsIgnoreCase("all")) {
                return EnumSet.allOf(JobState.class);
            }
            states.add(JobState.parse(name).orElseThrow(() -> {
                SlurmSyntax.error(caller, "Invalid job state specified: " + Names.brief(name));
                return new Failure(
                        Failure.GENERAL,
                        Stream.of(JobState.values())
                                .map(JobState::name)
                                .collect(joining(",", "Valid job states include: ", "")));
            }));
        }
        return states;
    }

    Predicate<JobRow> picks(Set<JobState> states) {
        return Stream.of(
                        users(),
                        anyOf("--name", row -> row.job().spec().name()),
                        anyOf("--account", row -> JobRequest.account(row.job())),
                        anyOf("--qos", row -> JobRequest.qos(row.job())),
                        arguments.value("--partition").map(this::inPartitions),
                        arguments.value("--reservation").map(this::inReservation),
                        arguments.value("--licenses").map(JobFilter::usingLicences),
                        arguments.value("--nodelist").map(this::onHosts))
                .flatMap(Optional::stream)
                .reduce(row -> states.contains(row.state()), Predicate::and);
    }

    private Optional<Predicate<JobRow>> anyOf(String option, Function<JobRow, String> text) {
        return arguments.value(option).map(JobFilter::inAnyCase).map(wanted -> row -> wanted.contains(text.apply(row)));
    }

    private static Set<String> inAnyCase(String list) {
        var items = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        items.addAll(Listing.items(list));
        return items;
    }

    /** The later of {@code --me} and {@code --user} counts. */
    private Optional<Predicate<JobRow>> users() {
        return arguments.options().reversed().stream()
                .filter(option -> option.name().equals("--me") || option.name().equals("--user"))
                .findFirst()
                .map(option -> option.name().equals("--me")
                        ? Set.of(caller.user().uid())
                        : Listing.items(option.value()).stream()
                                .flatMap(name -> uid(name).stream())
                                .collect(Collectors.toSet()))
                .map(uids -> row -> uids.contains(row.job().owner().uid()));
    }

    /** A job's owner counts even if this host does not know the account. */
    private Optional<Integer> uid(String given) {
        Predicate<User> meant = user -> user.name().equals(given);
        Optional<Integer> uid = Optional.of(caller.user())
                .filter(meant)
                .or(() -> UserDatabase.named(given).map(Account::user))
                .or(() -> state.jobs().stream().map(Job::owner).filter(meant).findFirst())
                .map(User::uid);
        if (uid.isEmpty()) {
            SlurmSyntax.error(caller, "Invalid user: " + Names.brief(given));
        }
        return uid;
    }

    /** A tool must find its job under the name that it gave, whatever queue the job was put in for that. */
    private Predicate<JobRow> inPartitions(String list) {
        Set<String> wanted = Listing.items(list).stream()
                .map(name ->
                        state.site().queueOrAlias(name).map(QueueSpec::name).orElse(name))
                .collect(Collectors.toSet());
        return row -> Listing.items(row.partition()).stream().anyMatch(wanted::contains)
                || JobRequest.foreign(row.job(), Labels.Foreign.Kind.QUEUE).anyMatch(wanted::contains)
                || !row.details().reservation(row.job()).isEmpty();
    }

    private Predicate<JobRow> inReservation(String given) {
        return row -> state.agenda()
                .behind(row.job().queue())
                .filter(reservation -> ReservationText.isCalled(reservation, given))
                .isPresent();
    }

    private static Predicate<JobRow> usingLicences(String list) {
        Set<String> wanted = inAnyCase(list);
        return row -> row.job().spec().resources().siteWide().declared().keySet().stream()
                .anyMatch(wanted::contains);
    }

    private Predicate<JobRow> onHosts(String list) {
        Set<String> known = Node.names(state);
        Set<String> wanted = HostList.read(list, why -> invalidNode(list + ": " + why)).stream()
                .map(name -> name.equals("localhost") && !known.contains(name) ? host : name)
                .collect(Collectors.toSet());
        for (String name : wanted) {
            if (!known.contains(name) && !name.equals(host)) {
                throw invalidNode(name);
            }
        }
        return row -> JobSize.hosts(row.job()).stream().anyMatch(wanted::contains);
    }

    private static Failure invalidNode(String text) {
        return new Failure(Failure.GENERAL, "Invalid node name " + Names.brief(text));
    }
}
