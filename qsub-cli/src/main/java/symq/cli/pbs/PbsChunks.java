package symq.cli.pbs;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.option.ChunkOptions;
import symq.cli.option.FeatureExpression;
import symq.cli.option.Layout;
import symq.cli.option.OptionContext;
import symq.cli.option.ResourceOptions;
import symq.cli.option.ResourceValues;
import symq.cli.option.Slot;
import symq.cli.option.Slots;
import symq.model.Limits;
import symq.model.resource.Features;
import symq.model.site.ResourceSpec;

/** Reads the values of {@code select} and {@code nodes}: terms between plus signs, each of parts between colons. */
final class PbsChunks {
    private static final Pattern PART_OF_A_CARD = Pattern.compile("0?\\.\\d+|\\d+%|1/\\d+");
    private static final List<String> PER_CHUNK = List.of(
            "ncpus",
            "mem",
            "vmem",
            "ngpus",
            "gpu_model",
            "gpu_mem",
            "gpu_share",
            "host",
            "mpiprocs",
            "ompthreads",
            "feature");

    private final ResourceOptions job;
    private final OptionContext context;
    /** The site's, once one has been asked about. */
    private @Nullable Set<String> siteFeatures;

    PbsChunks(ResourceOptions job, OptionContext context) {
        this.job = job;
        this.context = context;
    }

    Layout select(Setting select) {
        return layout(select, false);
    }

    Layout nodes(Setting nodes) {
        return layout(nodes, true);
    }

    private Layout layout(Setting resource, boolean ofNodes) {
        List<List<String>> terms = resource.parts('+').stream()
                .map(term -> resource.withValue(term).parts(':'))
                .toList();
        if (terms.isEmpty() || terms.contains(List.<String>of())) {
            throw resource.illegalItem("a chunk is empty");
        }
        var problems = new Problems();
        List<Layout.Group> groups = terms.stream()
                .map(term -> group(resource, term, ofNodes, problems))
                .toList();
        problems.throwIfAny();
        return new Layout(groups, ofNodes);
    }

    /** A term may open with a count, or one of {@code nodes} with a host's name. */
    private Layout.Group group(Setting resource, List<String> term, boolean ofNodes, Problems problems) {
        var slots = new Slots();
        var own = new ChunkOptions(slots);
        String first = term.getFirst();
        boolean led = !first.contains("=");
        boolean named = ofNodes && led && !Digits.areAllOf(first) && Limits.isName(first);
        int count = led && !named
                ? problems.attempt(() -> ResourceValues.count(resource, first, 1))
                        .orElse(1)
                : 1;
        Features features = Features.any();
        Set<String> seen = new HashSet<>();
        Slot<Integer> perNode = slots.slot();
        for (String part : term.subList(led ? 1 : 0, term.size())) {
            Setting item = resource.withValue(part).items(':').getFirst();
            if (!seen.add(item.name().equals("gpus") ? "ngpus" : item.name())) {
                problems.add(item.illegalItem("it is given twice in one chunk"));
            } else if (ofNodes && item.name().equals("ppn")) {
                perNode.read(item, given -> ResourceValues.count(given, 1));
            } else {
                features = problems.attempt(() -> read(item, part, own, ofNodes))
                        .map(features::and)
                        .orElse(features);
            }
            if (seen.size() > Limits.FEATURES_PER_CONDITION) {
                throw resource.illegalItem(
                        "a chunk's limit is " + Limits.FEATURES_PER_CONDITION + " resources and features");
            }
        }
        slots.reportTo(problems);
        perNode.sound().ifPresent(processors -> own.processors.amend(resource, processors));
        if (named) {
            own.host.amend(resource, first);
        }
        return new Layout.Group(count, own, features);
    }

    /** Gives the features that the part asks for, if any. */
    private Features read(Setting item, String part, ChunkOptions own, boolean ofNodes) {
        if (item.name().equals("feature")) {
            return features(item);
        }
        if (readBuiltIn(item, own) || ignores(item)) {
            return Features.any();
        }
        Optional<ResourceSpec> declared = context.catalog().resource(item.name());
        if (PbsResources.PER_JOB.contains(item.name())
                || declared.filter(ResourceSpec::isSiteWide).isPresent()) {
            throw item.illegalItem(
                    item.name().equals("ppn")
                            ? "ppn goes with nodes; in select, write ncpus"
                            : "it applies to the whole job, so put a comma before it, not a colon");
        }
        if (declared.isPresent()) {
            own.amount(item.name()).read(item, given -> ResourceValues.amount(given, given.value(), declared.get()));
            return Features.any();
        }
        if (readSynonym(item, own)) {
            return Features.any();
        }
        // TORQUE's property, and OpenPBS's spelling of it.
        String name = part.split("=", 2)[0].strip();
        boolean property = (ofNodes && !part.contains("=")) || item.value().equalsIgnoreCase("true");
        if (property && Limits.isName(name)) {
            return siteFeatures().contains(name)
                    ? new Features.Has(name)
                    : declaredFeature(item).orElse(new Features.Has(name));
        }
        return declaredFeature(item).orElseThrow(() -> unknown(item));
    }

    /** Whether it is one of the resources that every site's chunks have. */
    static boolean readBuiltIn(Setting item, ChunkOptions chunk) {
        switch (item.name()) {
            case "ncpus" -> chunk.processors.read(item, given -> ResourceValues.count(given, 1));
            case "mem" -> chunk.memory.read(item, ResourceValues::bytes);
            case "vmem" -> chunk.virtualMemory.read(item, ResourceValues::bytes);
            case "ngpus", "gpus" -> chunk.gpus.read(item, PbsChunks::gpuCount);
            case "gpu_model" -> chunk.gpuModels.read(item, given -> ResourceValues.gpuModels(given, given.value()));
            case "gpu_mem" -> chunk.gpuMemory.read(item, ResourceValues::bytes);
            case "gpu_share" -> chunk.gpuShare.read(item, PbsChunks::gpuShare);
            case "host" -> chunk.host.read(item, ResourceValues::name);
            case "mpiprocs" -> chunk.mpiProcesses.read(item, given -> ResourceValues.count(given, 0));
            case "ompthreads" -> chunk.threads.read(item, given -> ResourceValues.count(given, 1));
            default -> {
                return false;
            }
        }
        return true;
    }

    private static int gpuCount(Setting item) {
        if (PART_OF_A_CARD.matcher(item.value()).matches()) {
            throw item.illegalItem("cards are whole; for part of one, ask for its memory, as in gpu_share=12gb");
        }
        return ResourceValues.count(item, 0);
    }

    private static long gpuShare(Setting item) {
        if (PART_OF_A_CARD.matcher(item.value()).matches()) {
            throw item.illegalItem("a share is an amount of the card's memory, as in gpu_share=12gb");
        }
        return ResourceValues.gpuShare(item, ResourceValues.bytes(item));
    }

    /** Moab writes a colon for "and". */
    static Features features(Setting item) {
        return FeatureExpression.read(item.value(), ':', item::illegalItem);
    }

    /** Whether the site ignores it, which is then noted. */
    boolean ignores(Setting item) {
        boolean ignored = context.catalog().ignored().contains(item.name());
        if (ignored) {
            job.ignore(item.value().isEmpty() ? item.name() : item.name() + "=" + item.value());
        }
        return ignored;
    }

    /** Whether it is many sites' name for a GPU's model or memory. For a name that this site has no word on. */
    static boolean readSynonym(Setting item, ChunkOptions chunk) {
        switch (item.name()) {
            case "gpu_type" -> chunk.gpuModels.read(item, given -> ResourceValues.gpuModels(given, given.value()));
            case "gpu_memory", "gpumem" -> chunk.gpuMemory.read(item, ResourceValues::bytes);
            default -> {
                return false;
            }
        }
        return true;
    }

    /** For {@code ib} or {@code ib=true}, if the site has that feature. */
    Optional<Features> declaredFeature(Setting item) {
        boolean on = item.value().isEmpty() || PbsOptions.truth(item.value()).orElse(false);
        return siteFeatures().stream()
                .filter(name -> on && name.equalsIgnoreCase(item.name()))
                .findFirst()
                .map(Features.Has::new);
    }

    Failure unknown(Setting item) {
        if (siteFeatures().stream().anyMatch(item.name()::equalsIgnoreCase)) {
            return item.illegalItem("it is a feature, which a job can only ask for; to avoid its hosts, use --exclude");
        }
        return ResourceValues.unknown(
                item,
                item.name(),
                Stream.concat(PER_CHUNK.stream(), PbsResources.PER_JOB.stream()).toList(),
                context.catalog());
    }

    private Set<String> siteFeatures() {
        if (siteFeatures == null) {
            siteFeatures = context.state().site().features();
        }
        return siteFeatures;
    }
}
