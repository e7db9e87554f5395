package symq.cli.resource;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.cli.command.Setting;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Spelling;
import symq.model.text.Times;

/** Resources by name, of a whole job or of one chunk, with their values read into types on demand. */
public final class ResourceList {
    private static final List<String> PER_CHUNK =
            List.of("ncpus", "mem", "vmem", "ngpus", "gpu_model", "host", "mpiprocs", "ompthreads");
    private static final List<String> PER_JOB =
            List.of("select", "place", "nodes", "ppn", "procs", "pmem", "walltime", "cput");
    private static final List<String> ALL =
            Stream.concat(PER_CHUNK.stream(), PER_JOB.stream()).toList();

    private static final long LEAST_BARE_BYTES = 1_000_000;
    private static final Pattern BARE_NUMBER = Pattern.compile("[\\d.]+");

    private final Map<String, Setting> byName = new LinkedHashMap<>();

    private ResourceList() {}

    /** Of all {@code -l} options. The command line's last value of a resource wins, else the directives' first. */
    public static ResourceList ofJob(List<Setting> options, Consumer<String> warn) {
        var list = new ResourceList();
        for (Setting option : options) {
            for (Setting item : option.items(',')) {
                Setting resource = known(item);
                Setting first = list.byName.putIfAbsent(resource.name(), resource);
                if (!resource.source().isDirective()) {
                    list.byName.put(resource.name(), resource);
                } else if (first != null && !first.value().equals(resource.value())) {
                    warn.accept(resource.assignment() + " on line "
                            + resource.source().line() + " is ignored: the" + " first value wins, " + first.assignment()
                            + " on line " + first.source().line());
                }
            }
        }
        return list;
    }

    /** @param also names that this kind of chunk allows beyond the usual */
    static ResourceList ofChunk(List<Setting> items, String... also) {
        var list = new ResourceList();
        for (Setting item : items) {
            Setting resource = known(item);
            if (!PER_CHUNK.contains(resource.name()) && !List.of(also).contains(resource.name())) {
                throw resource.illegalItem(
                        resource.name().equals("ppn")
                                ? "ppn goes with nodes; in select, write ncpus"
                                : "it applies to the whole job, so put a comma before it, not a colon");
            }
            if (list.byName.putIfAbsent(resource.name(), resource) != null) {
                throw resource.illegalItem("it is given twice in one chunk");
            }
        }
        return list;
    }

    public Optional<Setting> get(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Setting> anyOf(String... names) {
        return Stream.of(names).flatMap(name -> get(name).stream()).findFirst();
    }

    public Collection<Setting> all() {
        return byName.values();
    }

    public Optional<Integer> count(String name, int least) {
        return get(name).map(resource -> count(resource, resource.value(), least));
    }

    /** @param text the resource's value, or the part of it that is a count */
    static int count(Setting resource, String text, int least) {
        if (!Digits.areAllOf(text)) {
            throw resource.illegalItem("expected a whole number");
        }
        int count = text.length() > 9 ? Integer.MAX_VALUE : Integer.parseInt(text);
        if (count < least) {
            throw resource.illegalItem("it must be at least " + least);
        }
        if (count > Limits.PROCESSORS_PER_JOB) {
            throw resource.refuse(
                    PbsError.OVER_LIMIT, resource.assignment() + ": the limit is " + Limits.PROCESSORS_PER_JOB);
        }
        return count;
    }

    /** 0 if not given. */
    long bytes(String name, Consumer<String> warn) {
        Setting resource = byName.get(name);
        if (resource == null) {
            return 0;
        }
        long bytes = bytes(resource);
        if (bytes > 0 && bytes < 1 << 20) {
            warn.accept(resource.assignment() + " is only " + bytes + " bytes; for more, give a unit such as mb or gb");
        }
        return bytes;
    }

    /** A small number with no unit was meant as megabytes or gigabytes, and there is no telling which. */
    public static long bytes(Setting resource) {
        long bytes = Sizes.parse(resource.value())
                .orElseThrow(() -> resource.illegalItem(
                        "expected a size such as 500mb or 4gb, up to " + Sizes.format(Sizes.MAX_BYTES)));
        String number = resource.value().strip();
        if (bytes > 0 && bytes < LEAST_BARE_BYTES && BARE_NUMBER.matcher(number).matches()) {
            throw resource.illegalItem(
                    "a bare number is bytes; give a unit, as in %smb or %sgb".formatted(number, number));
        }
        return bytes;
    }

    public Optional<Duration> time(String name) {
        return get(name)
                .map(resource -> Times.parse(resource.value())
                        .filter(Duration::isPositive)
                        .orElseThrow(() -> resource.illegalItem("expected a time such as 1:30:00, above zero and up to "
                                + Times.MAX.toDays() + " days")));
    }

    Optional<String> text(String name) {
        return get(name).map(resource -> {
            if (resource.value().isEmpty() || resource.value().length() > Limits.LABEL_CHARS) {
                throw resource.illegalItem("expected a name of up to " + Limits.LABEL_CHARS + " characters");
            }
            return resource.value();
        });
    }

    private static Setting known(Setting item) {
        if (item.name().equals("gpus")) {
            return new Setting("ngpus", item.value(), item.source());
        }
        if (ALL.contains(item.name())) {
            return item;
        }
        String advice = Spelling.suggestion(item.name(), ALL).orElse("the resources are " + String.join(", ", ALL));
        throw item.refuse(PbsError.UNKNOWN_RESOURCE, Names.brief(item.name()) + "; " + advice);
    }
}
