package symq.accounting.metrics;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.accounting.Units;
import symq.accounting.gpus.GpuSurvey;
import symq.accounting.metrics.Exposition.Family;
import symq.model.Indices;
import symq.model.host.Report;
import symq.model.job.Application;
import symq.model.job.ArraySpec;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.Host;
import symq.model.site.Machine;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.state.Spending;
import symq.model.state.State;

/** What is measured. Series that can be 0 are given as 0, so that an alert on them never lacks data. */
public final class Metrics {
    /** The most queues, resources, modes, budgets or unavailable hosts that get series of their own. */
    static final int MOST_NAMED = 200;
    /** Neither can be the name of a site's queue. */
    private static final String RESERVATIONS = "(reservations)";

    private static final String OTHER_QUEUES = "(other)";
    private static final double HOUR = 3600;

    public enum Condition {
        ALIVE,
        SILENT,
        STOPPED
    }

    /** @param role {@code manager} or {@code handler} */
    public record Daemon(String role, Condition condition) {}

    /**
     * What the ledger does not say.
     *
     * @param mode for a user whom no calendar rule names
     * @param reports each living handler's last
     */
    public record Surroundings(
            Instant now, String mode, List<Daemon> daemons, Function<String, Optional<Report>> reports) {}

    private final Exposition out = new Exposition();
    private final State state;
    private final Instant now;
    private final List<ResourceSpec> resources;

    private Metrics(State state, Instant now) {
        this.state = state;
        this.now = now;
        resources =
                state.site().catalog().resources().stream().limit(MOST_NAMED).toList();
    }

    public static String text(State state, Surroundings surroundings) {
        var metrics = new Metrics(state, surroundings.now());
        metrics.ledger();
        metrics.jobs();
        metrics.preemptions();
        metrics.processors();
        GpuMetrics.addTo(metrics.out, state, GpuSurvey.of(state, surroundings.reports()));
        metrics.declaredResources();
        metrics.hosts();
        metrics.daemons(surroundings.daemons());
        metrics.mode(surroundings.mode());
        metrics.budgets();
        return metrics.out.text();
    }

    private void ledger() {
        out.gauge("info", "Always 1.", "site").add(1, state.site().name());
        out.gauge("metrics_timestamp_seconds", "When these figures were taken.").add(now.toEpochMilli() / 1e3);
        out.gauge("ledger_head", "The number of the last entry.")
                .add((double) state.position().number());
        out.gauge("ledger_epoch", "The epoch of the last entry.")
                .add(state.position().epoch());
        out.gauge("ledger_timestamp_seconds", "When the last entry was written, by its writer's clock.")
                .add(state.time().toEpochMilli() / 1e3);
        out.counter("jobs_submitted", "Job numbers given out. An array has one, or with sbatch one for each task.")
                .add((double) (state.nextJobNumber() - 1));
    }

    private void jobs() {
        Family jobs = out.gauge("jobs", "Unfinished jobs. Each task of an array is one.", "queue", "state");
        Family wanted = out.gauge("queued_processors", "Processors that queued jobs ask for.", "queue");
        Family gpus = out.gauge("queued_gpus", "GPUs that queued jobs ask for. A share is one.", "queue");
        Family declared = out.gauge(
                "queued_resource", "What queued jobs ask for of the site's own resources.", "queue", "resource");
        Family longest =
                out.gauge("queued_longest_wait_seconds", "How long the oldest queued job has waited.", "queue");
        Family sum = out.gauge("queued_wait_seconds", "How long the queued jobs have waited, added up.", "queue");
        Set<String> named = state.site().usableQueues().stream()
                .limit(MOST_NAMED)
                .map(QueueSpec::name)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        for (String queue : named) {
            EnumSet.complementOf(EnumSet.of(Job.Phase.FINISHED)).forEach(phase -> jobs.add(0, queue, word(phase)));
            List.of(wanted, gpus, longest, sum).forEach(family -> family.add(0, queue));
            resources.forEach(resource -> declared.add(0, queue, resource.name()));
        }
        for (Job live : state.jobs()) {
            // An array stands for its unstarted tasks. The others are jobs of their own.
            Indices unstarted = live.progress().unstarted();
            double count = live.hasTasks() ? (double) unstarted.size() : 1;
            if (count == 0) {
                continue;
            }
            Job job = live.hasTasks() ? live.task(unstarted.lowest(1).getFirst()) : live;
            // One that waits in several queues counts in the first, so that the series add up.
            String queue = named.contains(job.queue())
                    ? job.queue()
                    : state.agenda().behind(job.queue()).isPresent() ? RESERVATIONS : OTHER_QUEUES;
            Job.Phase phase = live.spec().isRecurring() && live.holds().isEmpty() ? Job.Phase.WAITING : job.phase(now);
            jobs.add(count, queue, word(phase));
            if (phase == Job.Phase.QUEUED) {
                Instant notBefore = job.spec().demand().notBefore();
                double waited = secondsSince(
                        notBefore != null && notBefore.isAfter(job.submitted()) ? notBefore : job.submitted());
                Amounts asked = wanted(live);
                wanted.add((double) asked.processors(), queue);
                gpus.add((double) asked.gpus(), queue);
                resources.forEach(
                        resource -> declared.add((double) asked.get(resource.name()), queue, resource.name()));
                longest.raise(waited, queue);
                sum.add(count * waited, queue);
            }
        }
    }

    /** The state keeps no sums over finished jobs; the index does. */
    private void preemptions() {
        Family jobs = out.gauge("preempted_jobs", "Jobs that are making way, or have and wait to run again.", "state");
        Family work = out.gauge(
                "preempted_processor_seconds",
                "Processor time of unfinished jobs' runs that ended to make way. A warned run may have saved it.",
                "warned");
        List.of("leaving", "suspended", "queued").forEach(word -> jobs.add(0, word));
        List.of("false", "true").forEach(word -> work.add(0, word));
        for (Job job : state.jobs()) {
            Attempt attempt = job.attempt();
            if (attempt != null && attempt.preemption() != null) {
                jobs.add(1, attempt.inGrace() ? "leaving" : "suspended");
            }
            if (job.setbacks().isEmpty()) {
                continue;
            }
            if (attempt == null && job.wasJustPreempted()) {
                jobs.add(1, "queued");
            }
            for (Cause.Preempted each : job.preemptions()) {
                work.add(
                        each.ran().toMillis() / 1e3 * job.spec().resources().processors(),
                        String.valueOf(each.warned()));
            }
        }
        out.gauge("preempting_jobs", "Jobs for which room is being cleared.")
                .add(state.keptRooms().size());
    }

    /** An application's components differ in size. */
    private static Amounts wanted(Job job) {
        Indices unstarted = job.progress().unstarted();
        return switch (job.kind()) {
            case Application _ ->
                unstarted.stream()
                        .mapToObj(index -> job.task(index).spec().resources().total())
                        .reduce(Amounts.NONE, Amounts::plus);
            case ArraySpec _ -> job.spec().resources().total().times(unstarted.size());
            default -> job.spec().resources().total();
        };
    }

    private void processors() {
        Family processors =
                out.gauge("processors", "Processors. Unavailable ones are idle on a host that takes no jobs.", "state");

        for (String use : List.of("busy", "free", "unavailable")) {
            processors.add(0, use);
        }
        Machine machine = state.machine();
        for (String host : machine.hosts()) {
            List<Slice> held = state.tenantsOn(host).stream()
                    .flatMap(tenant -> tenant.slices().stream())
                    .toList();
            long busy = machine.processorsHeld(held);
            processors.add((double) busy, "busy");
            processors.add(
                    (double) Math.max(0, machine.processorsOn(host) - busy),
                    state.takesJobs(host) ? "free" : "unavailable");
        }
    }

    private void declaredResources() {
        if (resources.isEmpty()) {
            return;
        }
        Amounts busy = state.siteWideInUse();
        Amounts free = state.site().catalog().siteWide().less(busy);
        Amounts unavailable = Amounts.NONE;
        for (String host : state.machine().hosts()) {
            Amounts held = Slice.pooledIn(state.tenantsOn(host).stream().flatMap(tenant -> tenant.slices().stream()));
            Amounts idle = state.machine().resourcesOn(host).less(held);
            busy = busy.plus(held);
            if (state.takesJobs(host)) {
                free = free.plus(idle);
            } else {
                unavailable = unavailable.plus(idle);
            }
        }
        Family family = out.gauge("resource", "The site's own resources, in pieces or bytes.", "resource", "state");
        for (ResourceSpec resource : resources) {
            String name = resource.name();
            family.add((double) busy.get(name), name, "busy");
            family.add((double) free.get(name), name, "free");
            family.add((double) unavailable.get(name), name, "unavailable");
        }
    }

    private void hosts() {
        Family hosts = out.gauge("hosts", "Hosts, as the managers last judged them.", "state");
        Family named = out.gauge(
                "host_unavailable", "1 for each host that takes no jobs, up to " + MOST_NAMED + ".", "host", "state");
        Stream.concat(Arrays.stream(Host.Contact.values()).map(Metrics::word), Stream.of("offline", "absent"))
                .forEach(word -> hosts.add(0, word));
        var names = new TreeSet<>(state.machine().hosts());
        state.hosts().forEach(host -> names.add(host.name()));
        int listed = 0;
        for (String name : names) {
            String word = state.host(name)
                    .map(host -> host.offline() != null ? "offline" : word(host.contact()))
                    .orElse("absent");
            hosts.add(1, word);
            if (!word.equals("up") && listed++ < MOST_NAMED) {
                named.add(1, name, word);
            }
        }
    }

    private void daemons(List<Daemon> seen) {
        Family daemons = out.gauge("daemons", "Managers and handlers, as seen just now.", "role", "state");
        for (String role : List.of("manager", "handler")) {
            EnumSet.allOf(Condition.class).forEach(condition -> daemons.add(0, role, word(condition)));
        }
        seen.forEach(daemon -> daemons.add(1, daemon.role(), word(daemon.condition())));
    }

    private void mode(String present) {
        Family modes = out.gauge("mode", "1 for the mode that holds for users whom no calendar rule names.", "mode");
        modes.add(1, present);
        state.site().modes().stream().limit(MOST_NAMED).forEach(mode -> modes.add(0, mode.name()));
        out.gauge("mode_forced", "1 while an operator's mode overrides the calendar.")
                .add(
                        state.forcedMode()
                                        .filter(forced -> forced.until().isAfter(now))
                                        .isPresent()
                                ? 1
                                : 0);
    }

    private void budgets() {
        String[] labels = {"kind", "name", "per", "resource"};
        Family limits = out.gauge("budget_limit_seconds", "Amount times time allowed in a period.", labels);
        Family spent = out.gauge("budget_spent_seconds", "What ended runs have cost in this period.", labels);
        for (Budget budget : state.site().budgets().stream().limit(MOST_NAMED).toList()) {
            Budget.Account account = budget.account();
            Spending.Cost cost = state.spending()
                    .since(account, account.per().start(now, state.site().zone()));
            budget.hours().forEach((resource, hours) -> {
                String[] values = {word(account.kind()), account.name(), word(account.per()), Units.singular(resource)};
                limits.raise(hours * HOUR * state.site().catalog().chargingUnit(resource), values);
                spent.raise(cost.in(resource), values);
            });
        }
    }

    private double secondsSince(Instant then) {
        return Math.max(0, Duration.between(then, now).toMillis()) / 1e3;
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
