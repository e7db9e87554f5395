package symq.app.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.Hooks;
import symq.model.site.JobLimits;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.RunLimits;
import symq.model.site.Safeguards;
import symq.model.site.Site;

/** The site files of one run. All hosts are alike, and a site draws each as one field or as two halves. */
final class Sites {
    static final long MEMORY = 12L << 30;
    static final Duration HOST_TIMEOUT = Duration.ofSeconds(3);

    static final String USUAL = "usual";
    static final String URGENT = "urgent";
    /** Its jobs can bear two copies, under most sites. */
    static final String HARDY = "hardy";
    /** Has each host's first field. */
    static final String FRONT = "front";
    /** Has the second fields, if there are any. */
    static final String BACK = "back";

    /** At most {@link #CAP} of its jobs run at once. */
    static final String CAPPED = "capped";

    static final int CAP = 2;

    /** Its jobs give way by being queued again. */
    static final String SWEEP = "sweep";

    /** Its jobs give way by being suspended. */
    static final String NAP = "nap";

    /** A mode that vacates all but the first host, while an operator forces it. */
    static final String DAY = "day";

    /** Counted over the whole site. */
    static final String LICENCE = "solver";

    static final int LICENCES = 3;

    /** Counted by field. */
    static final String SCRATCH = "scratch";

    static final int SCRATCH_PER_HOST = 4;

    /** Most hosts have this feature. */
    static final String FAST = "fast";

    static final long GPU_MEMORY = 4L << 30;
    private static final List<Hardware.Gpu> GPUS = List.of(
            new Hardware.Gpu("GPU-0", "a100").withMemory(GPU_MEMORY),
            new Hardware.Gpu("GPU-1", "a100").withMemory(GPU_MEMORY));

    final List<String> hosts;
    final int processors;
    private final World world;

    Sites(World world) {
        this.world = world;
        hosts = List.of("alpha", "beta", "gamma", "kappa", "omega")
                .subList(
                        0,
                        switch (world.scenario) {
                            case PLAIN, RUSH, URGENCY -> 3;
                            case CROWD -> 5;
                            case CONTEST -> 2;
                        });
        processors = switch (world.scenario) {
            case PLAIN -> world.any(List.of(2, 2, 4));
            case CROWD, URGENCY -> 2;
            case RUSH -> 8;
            case CONTEST -> 6;
        };
    }

    Hardware hardware() {
        return Hardware.withoutLayout(processors, MEMORY, GPUS);
    }

    Site any() {
        return site(world.oneIn(4) ? LICENCES - 1 : LICENCES, host -> {
            int slots = 1 + world.random.nextInt(2);
            List<String> features = host.equals(hosts.getFirst()) || !world.oneIn(3) ? List.of(FAST) : List.of();
            return (world.random.nextBoolean() ? whole(host, slots) : halves(host, slots, world.oneIn(6)))
                    .stream()
                            .map(field -> field.with(it -> it.features = features))
                            .toList();
        });
    }

    /** Two hosts of it can run whatever any other site has admitted. */
    Site roomy() {
        return site(LICENCES, host -> whole(host, 2));
    }

    Site halved() {
        return site(LICENCES, host -> halves(host, 1, false));
    }

    private List<FieldSpec> whole(String host, int slots) {
        return List.of(field(host, host, 1, null, slots));
    }

    private List<FieldSpec> halves(String host, int slots, boolean secondIsExclusive) {
        return List.of(
                field(host, host, 2, 1, slots),
                field(host + "2", host, 2, 1, slots).with(it -> it.exclusive = secondIsExclusive));
    }

    private FieldSpec field(String name, String host, int fieldsOfHost, Integer gpus, int slots) {
        return FieldSpec.wholeHost(name, host).with(it -> {
            it.stated = new FieldSpec.Stated(processors / fieldsOfHost, null, gpus, null, null);
            it.gpuSlots = slots;
            it.resources = Amounts.NONE.with(SCRATCH, SCRATCH_PER_HOST / fieldsOfHost);
            it.features = List.of(FAST);
        });
    }

    private Site site(long licences, Function<String, List<FieldSpec>> drawing) {
        var fields = new ArrayList<FieldSpec>();
        hosts.forEach(host -> fields.addAll(drawing.apply(host)));
        List<String> seconds = fields.stream()
                .map(FieldSpec::name)
                .filter(name -> !hosts.contains(name))
                .toList();
        int managers = (world.scenario == Scenario.CROWD ? 1 : 2) + world.random.nextInt(2);
        Policy policy = world.any(List.of(Policy.FAIR, Policy.FAIR, Policy.EASY, Policy.EASY, Policy.FIFO));
        return new Site(
                "sim",
                null,
                List.of(World.OPERATOR.name()),
                new Site.Settings(
                        Duration.ofSeconds(1),
                        HOST_TIMEOUT,
                        Duration.ofSeconds(3),
                        false,
                        null,
                        managers,
                        3,
                        Hooks.NONE,
                        Safeguards.NONE),
                List.copyOf(fields),
                List.of(),
                List.of(
                        queue(USUAL, List.of(), 0, null),
                        queue(URGENT, List.of(), 100, null),
                        queue(HARDY, List.of(), 0, !world.oneIn(4)),
                        queue(CAPPED, List.of(), 0, null).with(it -> it.total = new RunLimits(CAP, Caps.NONE)),
                        yielding(SWEEP, -10, Preemption.Manner.REQUEUE),
                        yielding(NAP, -20, Preemption.Manner.SUSPEND),
                        queue(FRONT, hosts, 0, null),
                        queue(BACK, seconds, 0, null)),
                Map.of(),
                List.of(
                        new Mode(
                                Mode.DEFAULT.name(),
                                policy,
                                0,
                                List.of(),
                                false,
                                false,
                                JobLimits.NONE,
                                RunLimits.NONE,
                                false),
                        new Mode(
                                DAY,
                                policy,
                                0,
                                List.of(hosts.getFirst()),
                                false,
                                false,
                                JobLimits.NONE,
                                RunLimits.NONE,
                                true)),
                List.of(),
                List.of(),
                List.of(),
                null,
                new Catalog(
                        List.of(
                                new ResourceSpec(SCRATCH, ResourceSpec.Unit.PIECES, null),
                                new ResourceSpec(LICENCE, ResourceSpec.Unit.PIECES, licences)),
                        List.of(),
                        List.of()));
    }

    private static QueueSpec yielding(String name, int priority, Preemption.Manner manner) {
        return queue(name, List.of(), priority, null)
                .with(it -> it.givingWay = new QueueSpec.GivingWay(manner, Duration.ofSeconds(1)));
    }

    private static QueueSpec queue(String name, List<String> fields, int priority, Boolean rerunOnSilence) {
        return QueueSpec.unlimited(name).with(it -> {
            it.isDefault = name.equals(USUAL);
            it.fields = fields;
            it.priority = priority;
            it.rerunOnSilence = rerunOnSilence;
        });
    }
}
