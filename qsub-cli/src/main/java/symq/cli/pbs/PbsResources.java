package symq.cli.pbs;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.option.ChunkOptions;
import symq.cli.option.HostList;
import symq.cli.option.JobOptions;
import symq.cli.option.Layout;
import symq.cli.option.OptionContext;
import symq.cli.option.OptionValues;
import symq.cli.option.Placement;
import symq.cli.option.ResourceOptions;
import symq.cli.option.ResourceValues;
import symq.cli.option.Slot;
import symq.cli.wording.PbsError;
import symq.model.job.Label;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.ResourceSpec;

/** Reads the items of {@code -l} that speak of the whole job, and refuses those that do not mix. */
final class PbsResources {
    static final List<String> PER_JOB = Stream.concat(
                    Stream.of(
                            "select",
                            "place",
                            "nodes",
                            "ppn",
                            "procs",
                            "pmem",
                            "walltime",
                            "cput",
                            "hostlist",
                            "pvmem",
                            "pcput",
                            "file"),
                    PbsOptions.LABEL_RESOURCES.keySet().stream().sorted())
            .toList();

    private final JobOptions job;
    private final ResourceOptions options;
    private final ChunkOptions jobWide;
    private final OptionContext context;
    private final Purpose purpose;
    private final PbsChunks chunks;
    private final Slot<Layout> nodes;
    private final Slot<Integer> perNode;
    /** Features that are each named as if they were resources. */
    private final List<Setting> switchedOn = new ArrayList<>();

    PbsResources(JobOptions job, OptionContext context, Purpose purpose) {
        this.job = job;
        this.context = context;
        this.purpose = purpose;
        options = job.resources;
        jobWide = options.jobWide;
        chunks = new PbsChunks(options, context);
        nodes = options.newSlot();
        perNode = options.newSlot();
    }

    void read(Setting item) {
        switch (item.name()) {
            case "select" -> options.layout.read(item, chunks::select);
            case "nodes" -> nodes.read(item, chunks::nodes);
            case "ppn" -> perNode.read(item, given -> ResourceValues.count(given, 1));
            case "procs" -> options.looseProcessors.read(item, given -> ResourceValues.count(given, 1));
            case "place" -> options.placement.read(item, PbsResources::placement);
            case "pmem" -> options.memoryPerProcessor.read(item, ResourceValues::bytes);
            case "walltime" -> options.walltime.read(item, ResourceValues::time);
            case "cput" -> options.cpuTime.read(item, ResourceValues::time);
            case "feature", "features" ->
                options.features.read(item, given -> isLifted(given) ? Features.any() : PbsChunks.features(given));
            case "hostlist" -> options.onlyHosts.read(item, given -> hosts(given, given::illegalItem));
            case "pvmem" -> options.processLimit("as", true).read(item, PbsResources::sizeLimit);
            case "file" -> options.processLimit("fsize", true).read(item, PbsResources::sizeLimit);
            case "pcput" ->
                options.processLimit("cpu", true)
                        .read(item, given -> ResourceValues.time(given).toSeconds());
            default -> readOther(item);
        }
    }

    private void readOther(Setting item) {
        Label label = PbsOptions.LABEL_RESOURCES.get(item.name());
        Optional<ResourceSpec> declared = context.catalog().resource(item.name());
        if (label != null) {
            job.label(label).read(item, given -> OptionValues.label(given, label));
        } else if (purpose == Purpose.ALTERATION && item.value().equals("0")) {
            if (!PbsChunks.readBuiltIn(item, jobWide)) {
                options.dropped.add(item);
            }
        } else if (declared.isPresent()) {
            options.amount(declared.get())
                    .read(item, given -> ResourceValues.amount(given, given.value(), declared.get()));
        } else if (!PbsChunks.readBuiltIn(item, jobWide)
                && !chunks.ignores(item)
                && !PbsChunks.readSynonym(item, jobWide)) {
            if (chunks.declaredFeature(item).isEmpty()) {
                if (item.value().isEmpty() && isFurtherModel(item)) {
                    throw item.refuse(
                            PbsError.UNKNOWN_RESOURCE,
                            item.name() + "; bars go between GPU models, as in -l 'gpu_model=3090|a6000'");
                }
                throw chunks.unknown(item);
            }
            switchedOn.add(item);
        }
    }

    private boolean isFurtherModel(Setting item) {
        return jobWide.gpuModels
                        .from()
                        .filter(models -> models.source().equals(item.source()))
                        .isPresent()
                && item.name().matches("[a-z]*\\d+[a-z]*");
    }

    List<String> hosts(Setting option, Function<String, Failure> refusal) {
        return isLifted(option) ? List.of() : HostList.read(option.value(), refusal);
    }

    /** An empty value takes a condition off a job. */
    private boolean isLifted(Setting item) {
        return purpose == Purpose.ALTERATION && item.value().isEmpty();
    }

    /** With none, no program could start or write. */
    private static long sizeLimit(Setting item) {
        long bytes = ResourceValues.bytes(item);
        if (bytes == 0) {
            throw item.illegalItem("expected a size above zero; for no limit, leave it out");
        }
        return bytes;
    }

    void finish() {
        if (!switchedOn.isEmpty() && !options.features.isWrong()) {
            boolean adds = purpose == Purpose.ALTERATION && !options.features.isGiven();
            (adds ? options.moreFeatures : options.features)
                    .amend(
                            switchedOn.getFirst(),
                            switchedOn.stream()
                                    .flatMap(item -> chunks.declaredFeature(item).stream())
                                    .reduce(options.features.sound().orElse(Features.any()), Features::and));
        }
        try {
            if (purpose != Purpose.RUN_FILE) {
                refuseMixtures();
            }
            if (nodes.isGiven()) {
                options.layout.amend(
                        nodes.from().orElseThrow(), ofNodes(nodes.from().orElseThrow()));
            } else if (perNode.isGiven()) {
                ofOneNode(perNode.from().orElseThrow());
            }
        } catch (Failure wrong) {
            options.layout.spoil(wrong);
        }
    }

    private void refuseMixtures() {
        refuseMixture(
                options.layout,
                nodes,
                perNode,
                options.looseProcessors,
                jobWide.processors,
                jobWide.memory,
                jobWide.gpus,
                jobWide.gpuModels,
                jobWide.gpuMemory,
                jobWide.gpuShare,
                jobWide.host,
                jobWide.mpiProcesses,
                jobWide.threads);
        boolean editsOldChunks = purpose == Purpose.ALTERATION
                && Slot.firstGiven(nodes, options.looseProcessors).isEmpty();
        if (!editsOldChunks
                && options.placement.sound().map(Placement::arrangement).isPresent()) {
            refuseMixture(
                    options.placement, nodes, perNode, options.looseProcessors, jobWide.processors, jobWide.memory);
        }
        refuseMixture(
                options.looseProcessors,
                nodes,
                perNode,
                jobWide.processors,
                jobWide.gpus,
                jobWide.gpuShare,
                jobWide.mpiProcesses);
    }

    private static void refuseMixture(Slot<?> slot, Slot<?>... others) {
        Setting one = slot.from().orElse(null);
        Setting other = Slot.firstGiven(others).orElse(null);
        if (one != null && other != null) {
            String detail = one.assignment() + " cannot be combined with a job-wide " + other.assignment()
                    + "; ask for it all in select, as in select=2:ncpus=4:mem=8gb";
            throw Source.blame(Failure.of(PbsError.ILLEGAL_VALUE, detail), List.of(one.source(), other.source()));
        }
    }

    /** Gives each node its processors, from {@code ppn} or a share of {@code ncpus}, and an MPI process for each. */
    private Layout ofNodes(Setting written) {
        Layout layout = nodes.value().orElseThrow();
        long nodeCount = layout.groups().stream().mapToLong(Layout.Group::count).sum();
        Optional<Integer> total = jobWide.processors.value();
        Optional<Integer> usual = perNode.value().or(() -> total.map(all -> (int) Math.ceilDiv(all, nodeCount)));
        long processors = 0;
        for (Layout.Group group : layout.groups()) {
            ChunkOptions own = group.options();
            usual.ifPresent(count -> own.processors.setIfAbsent(written, count));
            int each = own.processors.value().orElse(1);
            if (!jobWide.mpiProcesses.isGiven()) {
                own.mpiProcesses.setIfAbsent(written, each);
            }
            if (own.memory.sound().orElse(0L) > 0 && jobWide.memory.sound().orElse(0L) > 0) {
                throw jobWide.memory.from().orElseThrow().illegalItem("mem is also given within nodes; keep one");
            }
            processors += (long) group.count() * each;
        }
        checkTotal(processors, written);
        return layout;
    }

    private void ofOneNode(Setting written) {
        int processors = perNode.value().orElseThrow();
        checkTotal(processors, written);
        jobWide.processors.setIfAbsent(written, processors);
        jobWide.mpiProcesses.setIfAbsent(written, processors);
    }

    private void checkTotal(long processors, Setting written) {
        if (jobWide.processors.value().filter(total -> total != processors).isPresent()) {
            throw jobWide.processors
                    .from()
                    .orElseThrow()
                    .illegalItem("it does not agree with " + written.assignment() + "; give only ppn");
        }
    }

    private static Placement placement(Setting place) {
        Set<Resources.Arrangement> arrangements = EnumSet.noneOf(Resources.Arrangement.class);
        Set<Resources.Sharing> sharings = EnumSet.noneOf(Resources.Sharing.class);
        for (Setting word : place.items(':')) {
            switch (word.name()) {
                case "free" -> arrangements.add(Resources.Arrangement.FREE);
                case "pack" -> arrangements.add(Resources.Arrangement.PACK);
                case "scatter" -> arrangements.add(Resources.Arrangement.SCATTER);
                case "vscatter" -> arrangements.add(Resources.Arrangement.VSCATTER);
                case "shared" -> sharings.add(Resources.Sharing.SHARED);
                case "excl" -> sharings.add(Resources.Sharing.EXCL);
                case "exclhost" -> sharings.add(Resources.Sharing.EXCLHOST);
                case "group" -> throw place.illegalItem("group= is not supported");
                default -> throw malformed(place);
            }
        }
        if (arrangements.size() > 1 || sharings.size() > 1 || (arrangements.isEmpty() && sharings.isEmpty())) {
            throw malformed(place);
        }
        return new Placement(
                arrangements.stream().findAny().orElse(null),
                sharings.stream().findAny().orElse(Resources.Sharing.SHARED));
    }

    private static Failure malformed(Setting place) {
        return place.illegalItem(
                "expected one of free, pack, scatter and vscatter, one of shared, excl and exclhost, or both");
    }
}
