package symq.app.steps;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.app.steps.StepDemand.ByHost;
import symq.app.steps.StepDemand.Gpus;
import symq.app.steps.StepDemand.InAll;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.slurm.view.HostRanges;
import symq.model.Limits;
import symq.model.text.Names;

/** Turns the options of {@code srun} into a demand that its job could meet if no other step ran. Pure. */
final class StepSizer {
    private static final Pattern GPUS = Pattern.compile("(?:[^:,]+:)?(\\d{1,6})");
    private static final Pattern GENERIC = Pattern.compile("(?:gres[/:])?gpu(?::(?!\\d+$)[^:]+)?(?::(\\d{1,6}))?");
    private static final Pattern SHARE = Pattern.compile("(?i)(?:gres[/:])?(?:shard|gpu_?mem)(?!.*[:=]0+$)(?:[:=].*)?");
    private static final String[] OF_GPUS = {
        "--gres", "--gpus", "--gpus-per-node", "--gpus-per-task", "--ntasks-per-gpu"
    };

    /**
     * The hosts that were named.
     *
     * @param listed with repeats, each of which is a task if the distribution is arbitrary
     */
    record Named(List<String> listed, List<String> excluded) {}

    /** @param options without the variables that did not suit it */
    record Sized(StepDemand demand, SrunOptions options, List<String> warnings) {}

    private final SrunOptions options;
    private final Named named;
    private final JobRoom job;
    private final long jobNumber;
    private final Distribution distribution;
    private final List<String> warnings = new ArrayList<>();

    private StepSizer(SrunOptions options, Named named, JobRoom job, long jobNumber) {
        this.options = options;
        this.named = named;
        this.job = job;
        this.jobNumber = jobNumber;
        distribution = options.distribution();
    }

    /** The job's variables describe a step over all of the job. Those that another step cannot have are let go. */
    static Sized size(SrunOptions given, Named named, JobRoom job, long jobNumber) {
        SrunOptions options = given.typedOnly("--gpus", "--gpus-per-node");
        if (options.typed().anyOf(OF_GPUS).isPresent()) {
            options = options.typedOnly(OF_GPUS);
        }
        boolean narrower = options.typed()
                .anyOf("--nodes", "--nodelist", "--exclude", "--relative")
                .isPresent();
        // With a count for each host, the job's count of tasks only follows from that.
        if (inherits(given, "--ntasks-per-node") && (narrower || options.typed().has("--ntasks-per-node"))) {
            options = options.typedOnly("--ntasks");
        }
        SrunOptions plainer =
                options.typedOnly("--cpus-per-task", "--cpus-per-gpu", "--gpus-per-task", "--ntasks-per-gpu");
        SrunOptions fewer = narrower ? options.typedOnly("--ntasks") : options;
        for (SrunOptions attempt : List.of(options, fewer, plainer)) {
            var sizer = new StepSizer(attempt, named, job, jobNumber);
            StepDemand demand = sizer.demand(narrower && given.has("--ntasks"));
            if (StepPlacer.place(demand, job, List.of()).isPresent()) {
                return new Sized(demand, attempt, sizer.warnings);
            }
        }
        throw new StepSizer(options, named, job, jobNumber).tooLarge();
    }

    static Failure refusal(long jobNumber, String reason) {
        return new Failure(Failure.GENERAL, "Unable to create step for job " + jobNumber + ": " + reason);
    }

    private static boolean inherits(SrunOptions options, String name) {
        return options.all().values(name).size() > options.typed().values(name).size();
    }

    /** @param asTheJob whether each host gets the tasks that the job asked for there, unless a count is given */
    private StepDemand demand(boolean asTheJob) {
        List<String> among = among();
        Gpus gpus = gpus();
        int[] range = hostRange(among);
        StepDemand.Tasks tasks = tasks(among, range, gpus, asTheJob);
        if (tasks instanceof InAll all && all.count() < range[1]) {
            if (options.typed().has("--nodes") && all.count() < range[0]) {
                warnings.add("can't run %d processes on %d nodes, setting nnodes to %d"
                        .formatted(all.count(), range[0], all.count()));
            }
            range = new int[] {Math.min(range[0], all.count()), all.count()};
        }
        if (gpus.per() == Gpus.Per.STEP && !options.typed().has("--nodes")) {
            range = new int[] {Math.min(range[0], gpus.count()), Math.min(range[1], gpus.count())};
        }
        List<String> listed = named.listed().stream().distinct().toList();
        boolean choosesFromList = listed.size() >= range[1];
        var hosts = new StepDemand.Hosts(
                choosesFromList ? listed : among, choosesFromList ? List.of() : listed, range[0], range[1]);
        boolean overlaps = options.all()
                .anyOf("--overlap", "--external-launcher", "--interactive")
                .isPresent();
        var demand = new StepDemand(hosts, tasks, cpus(), gpus, overlaps);
        return options.typed().has("--nodes") || !listed.isEmpty() ? demand : onHostsThatFit(demand);
    }

    /** Where no count was typed, a host with too little for one task is passed over. */
    private StepDemand onHostsThatFit(StepDemand demand) {
        StepDemand.Hosts hosts = demand.hosts();
        var loose = new StepDemand(
                new StepDemand.Hosts(hosts.among(), List.of(), 1, hosts.most()),
                demand.tasks(),
                demand.cpus(),
                demand.gpus(),
                demand.overlaps());
        int fitting = StepPlacer.place(loose, job, List.of()).map(List::size).orElse(hosts.least());
        return new StepDemand(
                new StepDemand.Hosts(hosts.among(), List.of(), fitting, hosts.most()),
                demand.tasks(),
                demand.cpus(),
                demand.gpus(),
                demand.overlaps());
    }

    private List<String> among() {
        Set<String> all = Set.copyOf(job.names());
        named.listed().stream().filter(host -> !all.contains(host)).findFirst().ifPresent(host -> {
            throw refusal(
                    jobNumber,
                    "Requested node configuration is not available: %s is not among the job's hosts, %s"
                            .formatted(Names.brief(host), HostRanges.fold(job.names())));
        });
        int first = options.setting("--relative")
                .map(option -> SrunOptions.number(option, 0))
                .orElse(0);
        if (options.has("--relative")
                && !(named.listed().isEmpty() && named.excluded().isEmpty())) {
            throw new Failure(Failure.GENERAL, "-r,--relative not allowed with -w,--nodelist or -x,--exclude.");
        }
        if (first >= all.size()) {
            throw new Failure(
                    Failure.GENERAL,
                    "--relative and SLURM_JOB_NUM_NODES option incompatible with count of allocated nodes (%d+1>%d)"
                            .formatted(first, all.size()));
        }
        Set<String> excluded = Set.copyOf(named.excluded());
        List<String> among = job.names().stream()
                .skip(first)
                .filter(host -> !excluded.contains(host))
                .toList();
        if (among.isEmpty() || named.listed().stream().anyMatch(excluded::contains)) {
            throw new Failure(Failure.GENERAL, "Hostlist is empty!  Can't run job. Leave a host out of --exclude");
        }
        return among;
    }

    /** The least and the most. */
    private int[] hostRange(List<String> among) {
        int listed = Set.copyOf(named.listed()).size();
        Setting option = options.setting("--nodes").orElse(null);
        if (listed > 0 && (distribution.arbitrary() || !options.typed().has("--nodes"))) {
            return new int[] {listed, listed};
        }
        if (option == null) {
            return new int[] {among.size(), among.size()};
        }
        int[] ends = Stream.of(option.value().split("-", 2))
                .mapToInt(end -> SrunOptions.number(option.withValue(end), 1))
                .toArray();
        if (ends[0] > ends[ends.length - 1]) {
            throw option.illegal("it runs backwards");
        }
        if (ends[0] > among.size() && options.typed().has("--nodes")) {
            throw new Failure(Failure.GENERAL, "Only allocated %d nodes asked for %d".formatted(among.size(), ends[0]));
        }
        return new int[] {Math.min(ends[0], among.size()), Math.min(ends[ends.length - 1], among.size())};
    }

    private StepDemand.Tasks tasks(List<String> among, int[] range, Gpus gpus, boolean asTheJob) {
        if (distribution.arbitrary() && !named.listed().isEmpty()) {
            return new ByHost(named.listed().stream()
                    .limit(
                            options.typed().has("--ntasks")
                                    ? options.count("--ntasks").orElseThrow()
                                    : Integer.MAX_VALUE)
                    .collect(Collectors.toMap(host -> host, _ -> 1, Integer::sum)));
        }
        Optional<Integer> perHost = options.count("--ntasks-per-node");
        Optional<Integer> perGpu = options.count("--ntasks-per-gpu");
        Optional<Integer> count = options.count("--ntasks")
                .or(() -> perGpu.filter(_ -> gpus.per() == Gpus.Per.STEP).map(each -> product(each, gpus.count())))
                .or(() -> gpuCount("--gpus")
                        .filter(all -> gpus.per() == Gpus.Per.TASK && all >= gpus.count())
                        .map(all -> all / gpus.count()));
        if (count.isEmpty()) {
            return byHost(
                    among,
                    host -> perHost.or(() -> perGpu.map(
                                    each -> product(each, gpus.per() == Gpus.Per.HOST ? gpus.count() : host.gpus())))
                            .orElse(asTheJob ? Math.max(1, host.tasks()) : 1));
        }
        int tasks = count.orElseThrow();
        Optional<Integer> tooFew = perHost.filter(each -> product(each, range[1]) < tasks);
        tooFew.ifPresent(
                each -> warnings.add(("can't honor --ntasks-per-node set to %d which doesn't match the requested"
                                + " tasks %d with the number of requested nodes %d. Ignoring --ntasks-per-node.")
                        .formatted(each, tasks, range[1])));
        return new InAll(tasks, perHost.filter(_ -> tooFew.isEmpty()).orElse(tasks), distribution.packs());
    }

    private ByHost byHost(List<String> among, ToIntFunction<JobRoom.Host> count) {
        Set<String> names = Set.copyOf(among);
        Map<String, Integer> counts = job.hosts().stream()
                .filter(host -> names.contains(host.name()))
                .collect(Collectors.toMap(JobRoom.Host::name, count::applyAsInt));
        return new ByHost(counts);
    }

    private StepDemand.Cpus cpus() {
        boolean exact = options.all()
                .anyOf("--exact", "--exclusive", "--cpus-per-task", "--cpus-per-gpu")
                .isPresent();
        Optional<Integer> perTask = options.count("--cpus-per-task");
        return new StepDemand.Cpus(
                perTask.orElse(1),
                perTask.isPresent() ? 0 : options.count("--cpus-per-gpu").orElse(0),
                exact && !options.has("--whole"),
                options.has("--overcommit") || options.has("--external-launcher"));
    }

    private Gpus gpus() {
        return Stream.of(
                        gpuCount("--gpus-per-task").map(count -> new Gpus(Gpus.Per.TASK, count)),
                        gpuCount("--gpus").map(count -> new Gpus(Gpus.Per.STEP, count)),
                        gpuCount("--gpus-per-node")
                                .or(() -> options.setting("--gres").map(StepSizer::genericGpus))
                                .map(count -> new Gpus(Gpus.Per.HOST, count)),
                        options.count("--ntasks-per-gpu").map(count -> new Gpus(Gpus.Per.TASKS, count)))
                .flatMap(Optional::stream)
                .map(gpus -> gpus.count() == 0 ? new Gpus(Gpus.Per.HOST, 0) : gpus)
                .findFirst()
                .orElse(Gpus.ALL);
    }

    private Optional<Integer> gpuCount(String name) {
        return options.setting(name).map(option -> {
            Matcher parts = GPUS.matcher(option.value());
            if (!parts.matches()) {
                throw option.illegal("expected one number of GPUs, with MODEL: before it if need be");
            }
            return Integer.parseInt(parts.group(1));
        });
    }

    /** Steps do not divide a job's other resources, nor a card: part of one stands for the card. */
    private static int genericGpus(Setting option) {
        int count = 0;
        boolean share = false;
        for (String item : option.parts(',')) {
            share |= SHARE.matcher(item).matches();
            Matcher gpus = GENERIC.matcher(item.toLowerCase(Locale.ROOT));
            if (gpus.matches()) {
                count += gpus.group(1) == null ? 1 : Integer.parseInt(gpus.group(1));
            } else if (item.startsWith("gpu:")) {
                throw option.illegal("expected gpu:N or gpu:MODEL:N");
            }
        }
        return Math.clamp(count, share ? 1 : 0, Limits.PROCESSORS_PER_JOB);
    }

    private Failure tooLarge() {
        StepDemand asked = demand(false);
        var withoutGpus = new StepDemand(asked.hosts(), asked.tasks(), asked.cpus(), Gpus.ALL, true);
        if (StepPlacer.place(withoutGpus, job, List.of()).isPresent()) {
            return refusal(
                    jobNumber,
                    "Invalid generic resource (gres) specification: the job's GPUs are " + amounts(JobRoom.Host::gpus));
        }
        return refusal(
                jobNumber,
                "More processors requested than permitted: the job's CPUs are " + amounts(JobRoom.Host::processors)
                        + (asked.cpus().overcommits() || job.tasks() > Limits.TASKS_PER_COMMAND
                                ? "; a step may have " + Limits.TASKS_PER_COMMAND
                                        + " tasks, and 512 on an overcommitted host"
                                : "; lower -n or -c, or give --overcommit"));
    }

    private String amounts(ToIntFunction<JobRoom.Host> amount) {
        return Names.brief(job.hosts().stream()
                .map(host -> amount.applyAsInt(host) + " on " + host.name())
                .collect(Collectors.joining(", ")));
    }

    private static int product(int one, int other) {
        return Math.clamp((long) one * other, 0, Integer.MAX_VALUE);
    }
}
