package symq.cli.option;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.model.Limits;
import symq.model.job.Labels;
import symq.model.payload.ProcessLimits;
import symq.model.request.Change;
import symq.model.resource.Features;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.OsText;

/** What options say of the resources of a job or a reservation. */
public final class ResourceOptions {
    private final Slots slots;
    private final Map<String, Slot<Long>> siteWide = new LinkedHashMap<>();
    private final Map<String, Slot<Long>> softLimits = new LinkedHashMap<>();
    private final Map<String, Slot<Long>> hardLimits = new LinkedHashMap<>();
    private final Set<String> ignored = new LinkedHashSet<>();

    /** For each chunk that does not say otherwise; but its memory is the whole job's. With no layout it is the one chunk. */
    public final ChunkOptions jobWide;

    public final Slot<Layout> layout;
    /** So many processors, each a chunk, anywhere. */
    public final Slot<Integer> looseProcessors;

    public final Slot<Placement> placement;
    public final Slot<Long> memoryPerProcessor;
    public final Slot<Duration> walltime;
    public final Slot<Duration> cpuTime;
    public final Slot<Features> features;
    public final Slot<List<String>> onlyHosts;
    public final Slot<List<String>> excludedHosts;

    /** For an alteration: resources that the job is to have none of, whatever the site says of them by now. */
    public final List<Setting> dropped = new ArrayList<>();

    /** For an alteration: features that the job is to need beside those that it does. */
    public final Slot<Features> moreFeatures;

    ResourceOptions(Slots slots) {
        this.slots = slots;
        jobWide = new ChunkOptions(slots);
        layout = slots.slot();
        looseProcessors = slots.slot();
        placement = slots.slot();
        moreFeatures = slots.slot();
        memoryPerProcessor = slots.slot();
        walltime = slots.slot(Change.Walltime::new);
        cpuTime = slots.slot(Change.CpuTime::new);
        features = slots.slot(Change.NeededFeatures::new);
        onlyHosts = slots.slot(Change.OnlyHosts::new);
        excludedHosts = slots.slot(Change.ExcludedHosts::new);
    }

    /** A slot of a front end's own, with the same precedence as these. */
    public <T> Slot<T> newSlot() {
        return slots.slot();
    }

    /** The job's of a resource that is counted over the whole site, or each chunk's of one that is counted by field. */
    public Slot<Long> amount(ResourceSpec resource) {
        return resource.isSiteWide()
                ? siteWide.computeIfAbsent(
                        resource.name(), name -> slots.slot(amount -> new Change.SiteAmount(name, amount)))
                : jobWide.amount(resource.name());
    }

    public Map<String, Slot<Long>> siteWide() {
        return Collections.unmodifiableMap(siteWide);
    }

    /** On each process, by one of {@link ProcessLimits#NAMES}. A hard limit alone is the soft one too. */
    public Slot<Long> processLimit(String name, boolean hard) {
        return (hard ? hardLimits : softLimits).computeIfAbsent(name, _ -> slots.slot());
    }

    public List<Setting> processLimitsGiven() {
        return Stream.concat(softLimits.values().stream(), hardLimits.values().stream())
                .flatMap(slot -> slot.from().stream())
                .toList();
    }

    public List<ProcessLimits.Limit> processLimits() {
        return Stream.concat(softLimits.keySet().stream(), hardLimits.keySet().stream())
                .distinct()
                .map(name -> {
                    long hard = sound(hardLimits, name).orElse(ProcessLimits.UNLIMITED);
                    return new ProcessLimits.Limit(name, sound(softLimits, name).orElse(hard), hard);
                })
                .toList();
    }

    /** Notes a request, as it was written, for a resource that the site ignores. */
    public void ignore(String request) {
        ignored.add(Names.brief(OsText.printable(request)));
    }

    public List<Labels.Foreign> ignored() {
        return ignored.stream()
                .limit(Limits.NOTES_PER_JOB)
                .map(text -> new Labels.Foreign(Labels.Foreign.Kind.RESOURCE, text))
                .toList();
    }

    Stream<Change> changes() {
        return Stream.concat(slots.changes(), ignored().stream().map(Change.Noted::new));
    }

    void reportTo(Problems problems) {
        slots.reportTo(problems);
    }

    private static Optional<Long> sound(Map<String, Slot<Long>> limits, String name) {
        return Optional.ofNullable(limits.get(name)).flatMap(Slot::sound);
    }
}
