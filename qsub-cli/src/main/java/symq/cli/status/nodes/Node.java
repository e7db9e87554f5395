package symq.cli.status.nodes;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.cli.status.layout.Attributes;
import symq.cli.wording.ChunkWords;
import symq.cli.wording.GpuUseWords;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Catalog;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.state.State;

/** A host as {@code pbsnodes} shows it. */
public record Node(String name, State state) {
    /** Those with fields in the site's order, then any others that have been heard from. */
    public static Set<String> names(State state) {
        Set<String> names = new LinkedHashSet<>(state.machine().hosts());
        state.hosts().forEach(host -> names.add(host.name()));
        return names;
    }

    public boolean isDown() {
        return state.host(name)
                .filter(host -> host.contact() == Host.Contact.UP)
                .isEmpty();
    }

    /** The reason, which may be empty, if it is offline. */
    public Optional<String> offline() {
        return state.host(name).map(Host::offline);
    }

    String condition() {
        if (isDown()) {
            return offline().isPresent() ? "down,offline" : "down";
        }
        if (offline().isPresent()) {
            return "offline";
        }
        List<Slice> slices = slices().toList();
        Set<String> takenWhole =
                slices.stream().filter(Slice::whole).map(Slice::field).collect(Collectors.toSet());
        List<Field> open = state.machine().fieldsOn(name).stream()
                .filter(field -> !takenWhole.contains(field.name()))
                .toList();
        if (open.isEmpty() && !takenWhole.isEmpty()) {
            return "job-exclusive";
        }
        long taken = slices.stream()
                .filter(slice -> !takenWhole.contains(slice.field()))
                .mapToLong(slice -> slice.processors().size())
                .sum();
        return !slices.isEmpty()
                        && taken >= open.stream().mapToLong(Field::processors).sum()
                ? "job-busy"
                : "free";
    }

    public Optional<String> comment() {
        String contact = state.host(name)
                .map(host -> switch (host.contact()) {
                    case UP -> "";
                    case STOPPED -> "its daemon was stopped";
                    case SILENT -> "its daemon is not answering";
                    case LOST ->
                        "lost: its daemon has not answered within host_timeout, or symq dead has said that it is down";
                })
                .orElse("never heard from; run symq start there");
        return offline()
                .filter(reason -> !reason.isEmpty())
                .or(() -> Optional.of(contact).filter(text -> !text.isEmpty()))
                .or(this::gpusWithheld);
    }

    private Optional<String> gpusWithheld() {
        var devices = new LinkedHashMap<String, StringJoiner>();
        withheldGpus()
                .forEach((device, why) ->
                        devices.computeIfAbsent(why, _ -> new StringJoiner(",")).add(device.toString()));
        return devices.entrySet().stream()
                .map(each -> "GPU " + each.getValue() + " " + each.getKey())
                .reduce((one, other) -> one + "; " + other);
    }

    /** Why each gets no new job, by its device number. */
    private Map<Integer, String> withheldGpus() {
        var reasons = new LinkedHashMap<Integer, String>();
        for (Field field : state.machine().fieldsOn(name)) {
            for (int device : field.devices().toArray()) {
                Hardware.Gpu gpu = field.gpu(device);
                if (gpu.fault() != null) {
                    reasons.put(device, "out of service: " + gpu.fault());
                } else if (field.drainedGpus().containsKey(device)) {
                    reasons.put(device, "drained by " + field.drainedGpus().get(device));
                } else if (gpu.outsider() != null) {
                    reasons.put(device, "in use outside the queue: " + GpuUseWords.outsider(gpu.outsider()));
                }
            }
        }
        return reasons;
    }

    long freeGpus() {
        var unavailable = new HashSet<>(withheldGpus().keySet());
        slices().forEach(slice -> slice.gpus().forEach(slot -> unavailable.add(slot.device())));
        return Math.max(0, gpus() - unavailable.size());
    }

    /** @param byProcessor whether {@code jobs} has an item for each processor, as in text, or for each job */
    Attributes attributes(boolean byProcessor) {
        var all = new Attributes();
        all.add("Mom", name);
        all.add("ntype", "PBS");
        all.add("state", condition());
        all.add(
                "pcpus",
                state.host(name).map(host -> host.hardware().processors()).orElse(processors()));
        List<String> jobs = jobs(byProcessor);
        if (!jobs.isEmpty()) {
            all.add("jobs", new Attributes.Items(jobs));
        }
        all.addList(
                "suspended_jobs",
                state.jobsOn(name).stream()
                        .filter(job -> requireNonNull(job.attempt()).lendsProcessors())
                        .map(job -> job.id().on(state.site().name()))
                        .toList());
        all.addList("owners", state.site().ownersOf(name));
        Set<String> features = features();
        all.addList("properties", features);
        // First, so that a resource of the same name prevails.
        features.forEach(feature -> all.add("resources_available." + feature, "True"));
        all.add("resources_available.host", name);
        memoryBytes().ifPresent(bytes -> all.add("resources_available.mem", ChunkWords.kilobytes(bytes)));
        all.add("resources_available.ncpus", processors());
        all.add("resources_available.ngpus", gpus());
        Catalog catalog = state.site().catalog();
        Amounts available = state.machine().resourcesOn(name);
        Amounts assigned = Slice.pooledIn(slices());
        Set<String> declared = available.max(assigned).declared().keySet();
        declared.forEach(resource -> all.addAmount("resources_available", resource, available.get(resource), catalog));
        long shared = slices().flatMap(slice -> slice.gpus().stream())
                .distinct()
                .mapToLong(Slice.GpuSlot::shareBytes)
                .sum();
        all.add("resources_assigned.gpu_share", shared == 0 ? null : ChunkWords.kilobytes(shared));
        all.add("resources_assigned.mem", ChunkWords.kilobytes(assigned.memoryBytes()));
        all.add("resources_assigned.ncpus", takenProcessors());
        all.add("resources_assigned.ngpus", takenGpus());
        declared.forEach(resource -> all.addAmount("resources_assigned", resource, assigned.get(resource), catalog));
        all.add("comment", comment().orElse(null));
        return all;
    }

    /** Those that any of its fields has. */
    public Set<String> features() {
        return state.machine().fieldsOn(name).stream()
                .flatMap(field -> field.features().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** Empty until the host has said how much it has. */
    public OptionalLong memoryBytes() {
        List<Field> fields = state.machine().fieldsOn(name);
        return fields.stream().allMatch(field -> field.memoryBytes() < Field.UNKNOWN_MEMORY)
                ? OptionalLong.of(fields.stream().mapToLong(Field::memoryBytes).sum())
                : OptionalLong.empty();
    }

    public int processors() {
        return state.machine().processorsOn(name);
    }

    long gpus() {
        return state.machine().fieldsOn(name).stream()
                .mapToLong(field -> field.gpus().size())
                .sum();
    }

    long takenMemoryBytes() {
        return slices().mapToLong(Slice::memoryBytes).sum();
    }

    long takenProcessors() {
        return slices().mapToLong(slice -> slice.processors().size()).sum();
    }

    long takenGpus() {
        return slices().flatMap(slice -> slice.gpus().stream())
                .map(Slice.GpuSlot::device)
                .distinct()
                .count();
    }

    private List<String> jobs(boolean byProcessor) {
        return state.jobsOn(name).stream()
                .flatMap(job -> slicesOf(job)
                        .flatMap(slice -> slice.processors().stream())
                        .map(processor -> job.id().on(state.site().name()) + (byProcessor ? "/" + processor : "")))
                .distinct()
                .toList();
    }

    public Stream<Slice> slices() {
        return state.jobsOn(name).stream().flatMap(this::slicesOf);
    }

    private Stream<Slice> slicesOf(Job job) {
        return requireNonNull(job.attempt()).heldSlices().stream()
                .filter(slice -> slice.host().equals(name));
    }
}
