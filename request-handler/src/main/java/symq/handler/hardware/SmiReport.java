package symq.handler.hardware;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What only {@code nvidia-smi -q} tells: the sizes of MIG instances, and the type and instance of each process. Cards go by
 * their addresses on the bus.
 */
record SmiReport(List<Instance> instances, List<Client> clients) {
    static final SmiReport NONE = new SmiReport(List.of(), List.of());
    static final List<String> WHOLE = List.of("-q");
    static final List<String> OF_PROCESSES = List.of("-q", "-d", "PIDS");

    private static final Pattern CARD = Pattern.compile("GPU (\\p{XDigit}+:[\\p{XDigit}:.]+)\\s*");

    /**
     * @param index as {@code nvidia-smi -L} numbers it on its card
     * @param ids those of its GPU instance and compute instance, by which its processes name it
     */
    record Instance(String bus, int index, String ids, long memoryBytes) {}

    /** @param draws whether it uses the card for graphics too */
    record Client(String bus, int pid, String ids, boolean draws) {}

    static SmiReport parse(List<String> lines) {
        var reader = new Reader();
        lines.forEach(reader::read);
        return new SmiReport(List.copyOf(reader.instances), List.copyOf(reader.clients));
    }

    private static final class Reader {
        private static final int SECTION_INDENT = 4;

        private final List<Instance> instances = new ArrayList<>();
        private final List<Client> clients = new ArrayList<>();
        /** Those of the section so far, by their names in lower case, which is not the same in all sections. */
        private final Map<String, String> values = new HashMap<>();

        private String bus = "";
        private String section = "";
        private String heading = "";

        void read(String line) {
            Matcher card = CARD.matcher(line);
            String[] parts = line.split(":", 2);
            String name = parts[0].strip().toLowerCase(Locale.ROOT);
            if (card.matches()) {
                bus = card.group(1);
            } else if (line.length() - line.stripLeading().length() <= SECTION_INDENT) {
                section = name;
                values.clear();
            } else if (parts.length == 1) {
                heading = name;
            } else {
                take(name, parts[1].strip());
            }
        }

        private void take(String name, String value) {
            values.put(name, value);
            if (section.equals("mig device") && heading.endsWith("fb memory usage") && name.equals("total")) {
                Integer index = SmiRow.numberIn(values.getOrDefault("index", ""));
                if (index != null) {
                    instances.add(new Instance(bus, index, ids(), requireNonNullElse(SmiRow.bytesIn(value), 0L)));
                }
            } else if (section.equals("processes") && name.equals("type")) {
                Integer pid = SmiRow.numberIn(values.getOrDefault("process id", ""));
                if (pid != null) {
                    clients.add(new Client(bus, pid, ids(), value.contains("G")));
                }
            }
        }

        private String ids() {
            return values.get("gpu instance id") + "/" + values.get("compute instance id");
        }
    }
}
