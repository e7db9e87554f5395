package symq.cli.request;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.request.Change;
import symq.model.site.Field;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.Names;
import symq.model.text.Wildcards;

/**
 * Slurm's QOS, where it names a queue or an alias, puts the job in that queue. A partition that is given too still says on
 * which hosts it runs. The default queue stands for the usual QOS, which yields to any partition.
 *
 * @param hosts the only ones that the job may use; none if its partition excludes nothing that the queue has
 */
record QosQueue(String queue, List<String> hosts) {
    /** Sets the queue and the hosts among a new job's options. */
    static void applyTo(JobOptions options, State state) {
        Optional<Setting> qos = qosOf(options);
        if (qos.isEmpty() || options.queues.isWrong() || options.resources.onlyHosts.isWrong()) {
            return;
        }
        List<String> asked = options.resources.onlyHosts.sound().orElse(List.of());
        Setting partition = options.queues.from().orElse(qos.get());
        of(qos.get(), options.queues.sound().orElse(List.of()), asked, state).ifPresent(choice -> {
            options.queues.amend(qos.get(), List.of(choice.queue));
            if (!choice.hosts.isEmpty()) {
                options.resources.onlyHosts.amend(partition, choice.hosts);
            }
        });
    }

    /** What the options' QOS means for an old job, whose queues are its partitions unless it is there by default or by its QOS. */
    static List<Change> changesTo(Job job, JobOptions options, State state) {
        Optional<Setting> qos = qosOf(options);
        if (qos.isEmpty()) {
            return List.of();
        }
        Site site = state.site();
        List<String> usual = List.of(site.defaultQueue().name());
        List<String> present = job.demand().queues();
        boolean byQos = Optional.ofNullable(job.spec().labels().get(Label.QOS))
                .flatMap(site::queueOrAlias)
                .filter(queue -> present.equals(List.of(queue.name())))
                .isPresent();
        List<String> partitions = options.queues.sound().orElse(byQos || present.equals(usual) ? List.of() : present);
        var changes = new ArrayList<Change>();
        of(qos.get(), partitions, job.spec().resources().confinement().hosts(), state)
                .or(() -> Optional.of(new QosQueue(usual.getFirst(), List.of())).filter(_ -> partitions.isEmpty()))
                .ifPresent(choice -> {
                    if (options.queues.isGiven() || !present.equals(List.of(choice.queue))) {
                        changes.add(new Change.Queues(List.of(choice.queue)));
                    }
                    if (!choice.hosts.isEmpty()) {
                        changes.add(new Change.OnlyHosts(choice.hosts));
                    }
                });
        return changes;
    }

    private static Optional<Setting> qosOf(JobOptions options) {
        return options.label(Label.QOS).from().filter(_ -> options.dialect == Dialect.SLURM);
    }

    /**
     * Empty if the partitions stand. So do a reservation, and a word that admission is to refuse.
     *
     * @param asked the hosts that the job is kept to already; none for any
     * @throws Failure if none of those is in the partitions
     */
    private static Optional<QosQueue> of(Setting qos, List<String> partitions, List<String> asked, State state) {
        Site site = state.site();
        QueueSpec queue = site.queueOrAlias(qos.value()).orElse(null);
        if (queue == null
                || (!partitions.isEmpty()
                        && queue.name().equals(site.defaultQueue().name()))
                || partitions.stream().anyMatch(word -> called(word, site).isEmpty())) {
            return Optional.empty();
        }
        List<QueueSpec> given =
                partitions.stream().flatMap(word -> called(word, site).stream()).toList();
        List<String> allowed = hostsOf(given, state);
        if (given.isEmpty() || Set.copyOf(allowed).containsAll(hostsOf(List.of(queue), state))) {
            return Optional.of(new QosQueue(queue.name(), List.of()));
        }
        List<String> hosts = asked.isEmpty()
                ? allowed
                : allowed.stream().filter(Set.copyOf(asked)::contains).toList();
        if (hosts.isEmpty()) {
            throw qos.illegal("none of the hosts that the job asks for is in partition "
                    + Names.brief(String.join(",", partitions)));
        }
        return Optional.of(new QosQueue(queue.name(), hosts));
    }

    private static List<QueueSpec> called(String word, Site site) {
        return site.usableQueues().stream()
                .filter(queue -> Wildcards.matches(word, queue.name())
                        || queue.aliases().stream().anyMatch(alias -> Wildcards.matches(word, alias)))
                .toList();
    }

    private static List<String> hostsOf(List<QueueSpec> queues, State state) {
        return state.machine().fields().stream()
                .filter(field -> queues.stream().anyMatch(queue -> queue.mayUse(field.name())))
                .map(Field::host)
                .distinct()
                .toList();
    }
}
