package symq.cli.dialect;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Setting;
import symq.cli.resource.ResourceList;
import symq.model.text.Sizes;

/** Gathers {@code -l} and {@code -pe}, and gives Grid Engine's resources their PBS names. */
final class GridEngineResources {
    private static final Set<String> MEMORY_PER_SLOT =
            Set.of("h_vmem", "h_data", "h_rss", "mem_free", "m_mem_free", "virtual_free", "vf", "mf");
    private static final Map<String, String> RENAMED =
            Map.of("h_rt", "walltime", "h_cpu", "cput", "hostname", "host", "h", "host", "gpu", "ngpus");

    private final boolean lastWins;
    private final List<Setting> items = new ArrayList<>();
    private final Map<String, Setting> memory = new LinkedHashMap<>();
    private @Nullable Setting parallel;

    /** @param lastWins among directives, where under PBS the first does */
    GridEngineResources(boolean lastWins) {
        this.lastWins = lastWins;
    }

    void setParallel(Setting option) {
        parallel = option.as("-l", ParallelEnvironment.parse(option).resources());
    }

    void add(Setting option) {
        if (option.parts(',').isEmpty()) {
            items.add(option);
        }
        for (Setting item : option.items(',')) {
            if (item.name().equals("exclusive") || item.name().equals("excl")) {
                items.add(item.as("-l", isTrue(item) ? "place=exclhost" : "place=shared"));
            } else if (MEMORY_PER_SLOT.contains(item.name())) {
                memory.put(item.name(), item);
            } else {
                items.add(item.as("-l", RENAMED.getOrDefault(item.name(), item.name()) + "=" + value(item)));
            }
        }
    }

    List<Setting> settings() {
        List<Setting> all = new ArrayList<>(items);
        memory.values().stream()
                .max(Comparator.comparingLong(ResourceList::bytes))
                .ifPresent(most -> all.add(most.as("-l", "pmem=" + Sizes.format(ResourceList.bytes(most)))));
        if (parallel != null) {
            all.add(parallel);
        }
        if (!lastWins) {
            return all;
        }
        Map<String, Setting> last = new LinkedHashMap<>();
        all.forEach(option -> option.items(',')
                .forEach(item -> last.merge(
                        item.name(),
                        item.as("-l", item.name() + "=" + item.value()),
                        (old, later) ->
                                later.source().isDirective() && !old.source().isDirective() ? old : later)));
        return List.copyOf(last.values());
    }

    private static boolean isTrue(Setting item) {
        if (!item.value().matches("(?i)|true|false|[01]")) {
            throw item.illegalItem("expected true or false");
        }
        return !item.value().matches("(?i)false|0");
    }

    /** A time is seconds, or {@code h:m:s} in which a part may be empty. */
    private static String value(Setting item) {
        if (!item.name().equals("h_rt") && !item.name().equals("h_cpu")) {
            return item.value();
        }
        String[] parts = item.value().split(":", -1);
        if (parts.length == 2) {
            throw item.illegalItem("it could be hours or minutes; write hours:minutes:seconds");
        }
        return Stream.of(parts).map(part -> part.isEmpty() ? "0" : part).collect(Collectors.joining(":"));
    }
}
