package symq.cli.slurm.cancel;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.option.HostList;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.model.User;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.site.QueueSpec;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.spool.disk.Account;
import symq.spool.disk.UserDatabase;

/** The options that narrow the jobs down. A job must match them all, and none but the hosts takes a list. */
final class Filter implements Predicate<Target> {
    private static final int HOST_FILE_BYTES = 1 << 20;

    private final Caller caller;
    private final State state;

    /** By Slurm's words for each, as in {@code job_name=fit}. */
    private final Map<String, Predicate<Target>> tests = new LinkedHashMap<>();

    Filter(Caller caller, State state, Arguments arguments) {
        this.caller = caller;
        this.state = state;
        add(
                "account",
                arguments.value("--account"),
                text -> ofJob(job -> text.equalsIgnoreCase(JobRequest.account(job))));
        add(
                "job_name",
                arguments.value("--name"),
                text -> ofJob(job -> text.equals(job.spec().name())));
        add("nodelist", arguments.value("--nodelist"), this::onHosts);
        add("partition", arguments.value("--partition"), this::inQueue);
        add("qos", arguments.value("--qos"), text -> ofJob(job -> text.equalsIgnoreCase(JobRequest.qos(job))));
        add("reservation", arguments.value("--reservation"), this::inReservation);
        add(
                "state",
                arguments.value("--state").flatMap(JobState::parse).map(JobState::name),
                text -> part -> text.equals(part.state().name()));
        add(
                "user_name",
                arguments.has("--me") ? Optional.of(caller.user().name()) : arguments.value("--user"),
                this::ownedBy);
        add(
                "wckey",
                arguments.value("--wckey"),
                text -> ofJob(job -> text.equals(job.spec().labels().get(Label.WCKEY))));
    }

    boolean isEmpty() {
        return tests.isEmpty();
    }

    /** For one of a target's {@link Target#parts}. */
    @Override
    public boolean test(Target part) {
        return tests.values().stream().allMatch(test -> test.test(part));
    }

    String words() {
        return tests.keySet().stream().map(each -> each + " ").collect(Collectors.joining());
    }

    private void add(String name, Optional<String> value, Function<String, Predicate<Target>> test) {
        value.ifPresent(text -> tests.put(name + "=" + Names.brief(text), test.apply(text)));
    }

    private static Predicate<Target> ofJob(Predicate<Job> test) {
        return part -> test.test(part.job());
    }

    private static List<String> queues(Job job) {
        return job.attempt() == null ? job.demand().queues() : List.of(job.queue());
    }

    private Predicate<Target> inQueue(String name) {
        String queue = state.site().queueOrAlias(name).map(QueueSpec::name).orElse(name);
        return ofJob(job -> queues(job).contains(queue)
                || JobRequest.foreign(job, Labels.Foreign.Kind.QUEUE).anyMatch(name::equals));
    }

    private Predicate<Target> inReservation(String name) {
        return ofJob(job -> state.agenda()
                .behind(job.queue())
                .filter(reservation -> name.equals(reservation.id()) || name.equals(reservation.name()))
                .isPresent());
    }

    private Predicate<Target> onHosts(String value) {
        Set<String> hosts = Set.copyOf(HostList.read(
                value.contains("/") ? hostsIn(value) : value,
                why -> new Failure(Failure.GENERAL, "Invalid node list " + Names.brief(value) + ": " + why)));
        return ofJob(job -> JobSize.hosts(job).stream().anyMatch(hosts::contains));
    }

    private String hostsIn(String file) {
        try {
            byte[] bytes = caller.read(file, 0, HOST_FILE_BYTES + 1);
            if (bytes.length > HOST_FILE_BYTES) {
                throw new IOException("the limit is " + HOST_FILE_BYTES + " bytes");
            }
            return OsText.decode(bytes).replaceAll("#.*", "").replaceAll("\\s+", " ");
        } catch (IOException unreadable) {
            throw new Failure(
                    Failure.GENERAL, "cannot read the hosts in " + Names.brief(file) + ": " + unreadable.getMessage());
        }
    }

    /** An owner may have no account on this host. */
    private Predicate<Target> ownedBy(String name) {
        int number = Digits.atLeast(name, 0).orElse(-1);
        int uid = Stream.concat(Stream.of(caller.user()), state.jobs().stream().map(Job::owner))
                .filter(user -> user.name().equals(name) || user.uid() == number)
                .findFirst()
                .or(() -> (number < 0 ? UserDatabase.named(name) : UserDatabase.withUid(number)).map(Account::user))
                .map(User::uid)
                .orElseThrow(() -> new Failure(Failure.GENERAL, "Invalid user name: " + Names.brief(name)));
        return ofJob(job -> job.owner().uid() == uid);
    }
}
