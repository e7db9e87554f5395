package symq.cli.slurm.accounting;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.HostList;
import symq.cli.slurm.SlurmValues;
import symq.cli.slurm.listing.JobDetails;
import symq.cli.slurm.view.JobRequest;
import symq.cli.slurm.view.JobSize;
import symq.cli.slurm.view.JobState;
import symq.cli.status.job.JobFacts;
import symq.model.User;
import symq.model.job.Label;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.text.Names;

/** The options of {@code sacct} that choose runs by anything but their id and time. */
final class Filter {
    private static final Pattern RANGE = Pattern.compile("(?i)(\\d{1,9})(k?)(?:-(\\d{1,9})(k?))?");
    private static final List<String> FLAGS = List.of("SchedSubmit", "SchedMain", "SchedBackfill", "StartReceived");

    private final Arguments arguments;
    private final List<Predicate<Run>> tests = new ArrayList<>();
    private final Set<Integer> owners;
    private final Set<JobState> states;

    /** @param everyones whether to show all users' jobs unless some users are named */
    Filter(Arguments arguments, JobDetails details, KnownUsers users, User caller, boolean everyones) {
        this.arguments = arguments;
        Site site = details.state.site();
        states = Lists.of(arguments, "--state").stream().map(Filter::state).collect(Collectors.toUnmodifiableSet());
        owners = owners(users, caller, everyones);
        tests.add(run -> owners.isEmpty() || owners.contains(run.job().owner().uid()));
        anyOf("--name", run -> Stream.of(run.job().spec().name()));
        anyOf("--accounts", run -> Stream.of(run.account()));
        anyOf("--qos", run -> Stream.of(JobRequest.qos(run.job())));
        anyOf("--wckeys", run -> Stream.of(JobRequest.label(run.job(), Label.WCKEY)));
        anyOf("--reason", run -> Stream.of(JobFields.reason(run)));
        anyOf("--flags", run -> Stream.of(JobFields.flags(run)));
        anyOf(
                "--associations",
                run -> Stream.of(KnownUsers.associationId(run.job().owner())));
        anyOf("--group", run -> Stream.of(JobDetails.groupName(run.job()), details.groupId(run.job())));
        anyOf("--partition", run -> JobFacts.queues(run.job()).stream().flatMap(queue -> namesOf(queue, site)));
        requireKnownQos(site);
        requireKnownFlags();
        byCluster(site);
        byHost();
        byFeature();
        byTimeLimit();
        arguments
                .value("--nnodes")
                .map(text -> range(text, "node"))
                .ifPresent(range ->
                        tests.add(run -> range.test(JobSize.hosts(run.job()).size())));
        arguments
                .value("--ncpus")
                .map(text -> range(text, "cpu"))
                .ifPresent(range -> tests.add(run -> run.start() != null && range.test(JobSize.cpus(run.job()))));
    }

    /** Uids; empty for everyone's. */
    Set<Integer> owners() {
        return owners;
    }

    /** Empty for any. */
    Set<JobState> states() {
        return states;
    }

    boolean admits(Run run) {
        return tests.stream().allMatch(test -> test.test(run));
    }

    private Set<Integer> owners(KnownUsers users, User caller, boolean everyones) {
        List<String> named = Lists.of(arguments, "--user");
        if (arguments.has("--allusers") || named.contains("-1") || (named.isEmpty() && everyones)) {
            return Set.of();
        }
        return named.isEmpty()
                ? Set.of(caller.uid())
                : named.stream()
                        .map(name -> users.find(name)
                                .orElseThrow(
                                        () -> new Failure(Failure.GENERAL, "Invalid user id: " + Names.brief(name)))
                                .uid())
                        .collect(Collectors.toUnmodifiableSet());
    }

    private void anyOf(String option, Function<Run, Stream<String>> values) {
        Set<String> wanted = Lists.inLowerCase(Lists.of(arguments, option));
        if (!wanted.isEmpty()) {
            tests.add(run -> values.apply(run).anyMatch(value -> Lists.admits(wanted, value)));
        }
    }

    private static Stream<String> namesOf(String queue, Site site) {
        return Stream.concat(Stream.of(queue), site.queue(queue).map(QueueSpec::aliases).orElse(List.of()).stream());
    }

    /** A site that declares none takes any. */
    private void requireKnownQos(Site site) {
        List<String> declared = Associations.qosNames(site);
        for (String qos : Lists.of(arguments, "--qos")) {
            if (!site.catalog().qos().isEmpty()
                    && site.queueOrAlias(qos).isEmpty()
                    && !Lists.admits(Lists.inLowerCase(declared), qos)) {
                throw new Failure(
                        Failure.GENERAL,
                        "You gave a bad qos '%s'. Valid QOS's are %s"
                                .formatted(Names.brief(qos), String.join(",", declared)));
            }
        }
    }

    private void requireKnownFlags() {
        for (String flag : Lists.of(arguments, "--flags")) {
            if (FLAGS.stream().noneMatch(flag::equalsIgnoreCase)) {
                throw new Failure(
                        Failure.GENERAL,
                        "str_2_job_flags: Invalid job flag %s; there are %s"
                                .formatted(Names.brief(flag), String.join(", ", FLAGS)));
            }
        }
    }

    private void byCluster(Site site) {
        Set<String> named = Lists.inLowerCase(Lists.of(arguments, "--clusters"));
        if (Stream.of(site.name(), "all", "-1").noneMatch(name -> Lists.admits(named, name))) {
            tests.add(_ -> false);
        }
    }

    private void byHost() {
        arguments.value("--nodelist").ifPresent(list -> {
            Set<String> hosts = Set.copyOf(HostList.read(
                    list, why -> new Failure(Failure.GENERAL, "--nodelist " + Names.brief(list) + ": " + why)));
            tests.add(run -> JobSize.hosts(run.job()).stream().anyMatch(hosts::contains));
        });
    }

    private void byFeature() {
        List<String> wanted = Lists.of(arguments, "--constraints");
        if (!wanted.isEmpty()) {
            tests.add(run -> wanted.stream().allMatch(JobRequest.features(run.job())::contains));
        }
    }

    /** The lower bound alone asks for that very limit, and the upper alone for nothing. */
    private void byTimeLimit() {
        arguments.setting("--timelimit-min").map(Filter::minutes).ifPresent(least -> {
            long most =
                    arguments.setting("--timelimit-max").map(Filter::minutes).orElse(least);
            tests.add(run -> {
                long limit = minutes(run.job().spec().resources().walltime());
                return least <= limit && limit <= most;
            });
        });
    }

    private static long minutes(Setting limit) {
        try {
            return minutes(SlurmValues.time(limit).orElse(null));
        } catch (Failure malformed) {
            throw Fatal.of("Invalid time limit specification: " + malformed.getMessage());
        }
    }

    private static long minutes(@Nullable Duration limit) {
        return limit == null ? Long.MAX_VALUE : Math.ceilDiv(limit.toSeconds(), 60);
    }

    private static LongPredicate range(String text, String what) {
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw new Failure(
                    Failure.GENERAL,
                    "Invalid numeric value \"%s\" for requested %s range. Give N or N-M."
                            .formatted(Names.brief(text), what));
        }
        long least = count(range, 1);
        long most = range.group(3) == null ? least : count(range, 3);
        return count -> least <= count && count <= most;
    }

    private static long count(Matcher range, int group) {
        return Long.parseLong(range.group(group)) * (range.group(group + 1).isEmpty() ? 1 : 1024);
    }

    private static JobState state(String text) {
        JobState state = JobState.parse(text)
                .orElseThrow(() -> Fatal.of("unrecognized job state value '" + Names.brief(text) + "'"));
        return switch (state) {
            case PENDING, RUNNING, SUSPENDED, REQUEUED, RESIZING, REVOKED -> state;
            default -> {
                if (!state.isFinal()) {
                    throw Fatal.of("job state " + text + " is not supported / accounted");
                }
                yield state;
            }
        };
    }
}
