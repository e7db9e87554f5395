package symq.cli.gridengine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Setting;
import symq.cli.option.JobOptions;
import symq.cli.option.OptionContext;
import symq.cli.option.Placement;
import symq.cli.option.ResourceOptions;
import symq.cli.option.ResourceValues;
import symq.cli.option.Slot;
import symq.cli.option.WarningSignals;
import symq.model.job.Dialect;
import symq.model.job.Recipients;
import symq.model.job.Signals;
import symq.model.job.WarningSignal;
import symq.model.payload.ProcessLimits;
import symq.model.resource.Resources;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.model.text.Sizes;

/** Reads {@code -pe}, and Grid Engine's own items of {@code -l}. */
final class GridEngineResources {
    private static final Set<String> MEMORY_PER_SLOT =
            Set.of("h_vmem", "h_data", "h_rss", "s_rss", "mem_free", "m_mem_free", "virtual_free", "vf", "mf");
    /** Sites' own names for the same. A site here may use them for something else. */
    private static final Set<String> SITES_MEMORY =
            Set.of("mem", "tmem", "rmem", "mem_req", "mem_per_core", "mfree", "ram_free");
    /** Soft limits that are multiplied by the job's slots. */
    private static final Map<String, String> LIMITS_PER_SLOT = Map.of("s_vmem", "as", "s_data", "data");
    /** After {@code s_} for the soft limit, and {@code h_} for the hard one. */
    private static final Map<String, String> SIZE_LIMITS =
            Map.of("fsize", "fsize", "stack", "stack", "core", "core", "memorylocked", "memlock");

    private static final Map<String, String> COUNT_LIMITS =
            Map.of("descriptors", "nofile", "maxproc", "nproc", "locks", "locks");
    private static final Pattern CLOCK = Pattern.compile("(\\d{0,9}):(\\d{0,9}):(\\d{0,9})");

    private final JobOptions job;
    private final ResourceOptions options;
    private final OptionContext context;
    private final Map<String, Slot<Long>> perSlot = new LinkedHashMap<>();
    private final Slot<ParallelEnvironment> parallel;
    private final Slot<Duration> softWalltime;
    private final Slot<HostExpression> hosts;
    private final Slot<HostExpression> queuesHosts;

    GridEngineResources(JobOptions job, OptionContext context) {
        this.job = job;
        this.context = context;
        options = job.resources;
        parallel = job.newSlot();
        softWalltime = options.newSlot();
        hosts = options.newSlot();
        queuesHosts = job.newSlot();
    }

    void readParallel(Setting option) {
        parallel.read(option, ParallelEnvironment::parse);
    }

    /** @param names of the hosts, or patterns, that come with the job's queues */
    void keepTo(Setting option, List<String> names) {
        queuesHosts.read(
                option,
                _ -> names.contains("*")
                        ? HostExpression.ANY
                        : HostExpression.anyOf(names, context.state(), option::illegal));
    }

    boolean read(Setting item) {
        String name = item.name();
        switch (name) {
            case "h_rt" -> options.walltime.read(item, GridEngineResources::time);
            case "s_rt" -> softWalltime.read(item, GridEngineResources::time);
            case "h_cpu" -> options.cpuTime.read(item, GridEngineResources::time);
            case "s_cpu" ->
                options.processLimit("cpu", false)
                        .read(item, given -> limit(given, _ -> time(given).toSeconds()));
            case "gpu" -> options.jobWide.gpus.read(item, GridEngineResources::gpus);
            case "h", "hostname" ->
                hosts.read(item, given -> HostExpression.read(given.value(), context.state(), given::illegalItem));
            case "exclusive", "excl" ->
                options.placement.read(
                        item,
                        given -> new Placement(
                                null, isTrue(given) ? Resources.Sharing.EXCLHOST : Resources.Sharing.SHARED));
            default -> {
                if (!isMemoryPerSlot(item) && !LIMITS_PER_SLOT.containsKey(name)) {
                    return readLimit(item);
                }
                perSlot.computeIfAbsent(name, _ -> job.newSlot())
                        .read(item, given -> limit(given, ResourceValues::bytes));
            }
        }
        return true;
    }

    private boolean isMemoryPerSlot(Setting item) {
        String name = item.name();
        boolean inItsLines = job.dialect == Dialect.GRID_ENGINE && item.source().isDirective();
        return MEMORY_PER_SLOT.contains(name)
                || (inItsLines
                        && SITES_MEMORY.contains(name)
                        && context.catalog().resource(name).isEmpty()
                        && !context.catalog().ignored().contains(name));
    }

    /** At some sites it is a switch. */
    private static int gpus(Setting item) {
        return switch (item.value().toLowerCase(Locale.ROOT)) {
            case "true" -> 1;
            case "false" -> 0;
            default -> ResourceValues.count(item, 0);
        };
    }

    private boolean readLimit(Setting item) {
        boolean hard = item.name().startsWith("h_");
        String kind = hard || item.name().startsWith("s_") ? item.name().substring(2) : "";
        String size = SIZE_LIMITS.get(kind);
        String count = COUNT_LIMITS.get(kind);
        if (size != null) {
            options.processLimit(size, hard).read(item, given -> limit(given, ResourceValues::bytes));
        } else if (count != null) {
            options.processLimit(count, hard)
                    .read(item, given -> limit(given, _ -> ResourceValues.wholeNumber(given, given.value())));
        }
        return size != null || count != null;
    }

    void finish() {
        parallel.sound().ifPresent(this::addSlots);
        softWalltime.sound().ifPresent(this::warnAfter);
        Slot.firstGiven(hosts, queuesHosts)
                .ifPresent(option -> context.problems()
                        .check(() -> hosts.sound()
                                .orElse(HostExpression.ANY)
                                .and(queuesHosts.sound().orElse(HostExpression.ANY), option::illegalItem)
                                .addTo(options, option)));
        perSlot.entrySet().stream()
                .filter(each -> !LIMITS_PER_SLOT.containsKey(each.getKey()))
                .map(Map.Entry::getValue)
                .filter(memory -> memory.sound()
                        .filter(bytes -> bytes != ProcessLimits.UNLIMITED)
                        .isPresent())
                .max(Comparator.comparingLong(memory -> memory.sound().orElseThrow()))
                .ifPresent(most -> options.memoryPerProcessor.set(
                        most.from().orElseThrow(), most.sound().orElseThrow()));
        int slots = parallel.sound().map(ParallelEnvironment::slots).orElse(1);
        perSlot.forEach((name, each) -> each.sound()
                .filter(_ -> LIMITS_PER_SLOT.containsKey(name))
                .ifPresent(bytes -> options.processLimit(requireNonNull(LIMITS_PER_SLOT.get(name)), false)
                        .set(
                                each.from().orElseThrow(),
                                bytes == ProcessLimits.UNLIMITED
                                        ? bytes
                                        : Math.min(bytes, Sizes.MAX_BYTES / slots) * slots)));
    }

    /** With no hard limit, the job is ended when its notice has run out. */
    private void warnAfter(Duration soft) {
        Setting option = softWalltime.from().orElseThrow();
        Duration notice = WarningSignals.USUAL_NOTICE;
        if (options.walltime.isGiven()) {
            notice = options.walltime.sound().orElse(soft).minus(soft);
        } else {
            options.walltime.set(option, withinQueues(soft, soft.plus(notice)));
        }
        if (notice.isPositive()) {
            job.warningSignal.setIfAbsent(option, new WarningSignal(Signals.USR1, notice, Recipients.ALL));
        }
    }

    /** Our addition must not shut a job out of a queue that allows what it asked for. */
    private Duration withinQueues(Duration asked, Duration wanted) {
        Site site = context.state().site();
        List<String> named = job.queues.sound().orElse(List.of());
        Stream<QueueSpec> queues = named.isEmpty()
                ? Stream.of(site.defaultQueue())
                : named.stream().flatMap(name -> context.state().queue(name).stream());
        return queues.flatMap(queue -> Stream.ofNullable(queue.perJob().walltime()))
                .filter(most -> most.compareTo(asked) >= 0 && most.compareTo(wanted) < 0)
                .min(Comparator.naturalOrder())
                .orElse(wanted);
    }

    private void addSlots(ParallelEnvironment environment) {
        Setting option = parallel.from().orElseThrow();
        if (environment.isOnOneHost()) {
            options.jobWide.processors.set(option, environment.slots());
            options.jobWide.mpiProcesses.set(option, environment.slots());
        } else {
            options.looseProcessors.set(option, environment.slots());
        }
        job.dialectVariables.put("PE", environment.name());
        job.dialectVariables.put("NSLOTS", Integer.toString(environment.slots()));
    }

    private static long limit(Setting item, ToLongFunction<Setting> finite) {
        return item.value().equalsIgnoreCase("infinity") ? ProcessLimits.UNLIMITED : finite.applyAsLong(item);
    }

    private static boolean isTrue(Setting item) {
        if (!item.value().matches("(?i)|true|false|[01]")) {
            throw item.illegalItem("expected true or false");
        }
        return !item.value().matches("(?i)false|0");
    }

    /** Seconds, or {@code h:m:s} in which a part may be empty. */
    private static Duration time(Setting item) {
        if (item.value().split(":", -1).length == 2) {
            throw item.illegalItem("it could be hours or minutes; write hours:minutes:seconds");
        }
        Matcher clock = CLOCK.matcher(item.value());
        if (!clock.matches()) {
            return ResourceValues.time(item);
        }
        long seconds = 0;
        for (int part = 1; part <= 3; part++) {
            seconds = 60 * seconds + Long.parseLong("0" + clock.group(part));
        }
        return ResourceValues.time(item, Optional.of(Duration.ofSeconds(seconds)));
    }
}
