package symq.model.site;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far apart physical processors are: the fewest hops over the fields' {@code links} and the {@code [[link]]} tables.
 *
 * <p>Where there is no such path, it is the first level that the two share: 1 for a cache, 2 for a NUMA node, 3 for a host,
 * 4 for a cluster, else 5. To that is added the diameter of the wider wired field of the two, so that leaving a mesh by no link
 * never looks shorter than crossing it. On a host whose layout is unknown, a field counts as one cache.
 *
 * <p>Immutable. It keeps no table of pairs, so a row costs time in proportion to the site.
 */
public final class Distances {
    private static final int CACHE = 1;
    private static final int NODE = 2;
    private static final int HOST = 3;
    private static final int CLUSTER = 4;
    private static final int BEYOND = 5;

    /** @param cpus those of the field's host; none if they are not known for all its processors */
    private record Part(Field field, @Nullable FieldLinks fieldLinks, List<Hardware.Cpu> cpus, String cluster) {
        int diameter() {
            return fieldLinks == null ? 0 : fieldLinks.diameter();
        }

        Hardware.Cpu cpu(int physical) {
            return cpus.get(physical - field.firstPhysical() + field.firstProcessor());
        }
    }

    private final List<Part> parts = new ArrayList<>();
    private final int[] firsts;
    private final int size;
    private final BitSet linked = new BitSet();
    private final Map<Integer, List<Integer>> links = new HashMap<>();

    private Distances(List<Field> fields, List<Site.Link> declared, Function<String, List<Hardware.Cpu>> cpusOn) {
        Map<String, Integer> onHost =
                fields.stream().collect(Collectors.toMap(Field::host, Field::processors, Integer::sum));
        for (Field field : fields) {
            List<Hardware.Cpu> cpus = cpusOn.apply(field.host());
            if (field.processors() > 0) {
                parts.add(new Part(
                        field,
                        FieldLinks.of(field),
                        cpus.size() < onHost.getOrDefault(field.host(), 0) ? List.of() : cpus,
                        ComponentRules.clusterOf(field)));
            }
        }
        firsts = parts.stream().mapToInt(part -> part.field().firstPhysical()).toArray();
        size = fields.stream().mapToInt(Field::processors).sum();
        for (Site.Link link : declared) {
            if (Math.max(link.from(), link.to()) < size) {
                join(link.from(), link.to());
                join(link.to(), link.from());
            }
        }
    }

    /**
     * See also {@link Machine#distances}.
     *
     * @param fields all the site's, in order
     * @param cpusOn a host's {@link Hardware#cpus}; none if they are unknown
     */
    public static Distances of(List<Field> fields, List<Site.Link> links, Function<String, List<Hardware.Cpu>> cpusOn) {
        return new Distances(fields, links, cpusOn);
    }

    /** How many physical processors there are. */
    public int size() {
        return size;
    }

    /** The field of a physical processor, which must exist. */
    public Field fieldOf(int physical) {
        return partOf(physical).field();
    }

    /** The physical number of a processor that is numbered within its host, as a slice's are. */
    public static int physical(Field field, int ofHost) {
        return field.firstPhysical() + ofHost - field.firstProcessor();
    }

    /** The distance to every physical processor. */
    public int[] from(int origin) {
        Part home = partOf(origin);
        int[] row = new int[size];
        for (Part part : parts) {
            int first = part.field().firstPhysical();
            int end = first + part.field().processors();
            if (part.cpus().isEmpty()
                    || !part.field().host().equals(home.field().host())) {
                Arrays.fill(row, first, end, byLevel(home, origin, part, first));
            } else {
                for (int other = first; other < end; other++) {
                    row[other] = byLevel(home, origin, part, other);
                }
            }
        }
        row[origin] = 0;
        if (isWired(origin)) {
            new Walk(row).from(origin);
        }
        return row;
    }

    /** Two processors of equal likeness are equally far from every third. */
    public record Likeness(int first, int node, int cache) {}

    public Likeness likenessOf(int physical) {
        Part part = partOf(physical);
        if (isWired(physical)) {
            return new Likeness(physical, -1, -1);
        }
        int first = part.field().firstPhysical();
        return part.cpus().isEmpty()
                ? new Likeness(first, 0, 0)
                : new Likeness(
                        first, part.cpu(physical).node(), part.cpu(physical).cache());
    }

    private boolean isWired(int physical) {
        return partOf(physical).fieldLinks() != null || linked.get(physical);
    }

    private static int byLevel(Part here, int one, Part there, int other) {
        return level(here, one, there, other) + Math.max(here.diameter(), there.diameter());
    }

    private static int level(Part here, int one, Part there, int other) {
        if (!here.field().host().equals(there.field().host())) {
            return here.cluster().equals(there.cluster()) ? CLUSTER : BEYOND;
        }
        if (here.cpus().isEmpty()) {
            return here.field().firstPhysical() == there.field().firstPhysical() ? CACHE : HOST;
        }
        Hardware.Cpu a = here.cpu(one);
        Hardware.Cpu b = there.cpu(other);
        // A cache may span several nodes, and then they are the nearer level.
        return a.node() != b.node() ? HOST : a.cache() == b.cache() ? CACHE : NODE;
    }

    private Part partOf(int physical) {
        int found = Arrays.binarySearch(firsts, Objects.checkIndex(physical, size));
        return parts.get(found >= 0 ? found : -found - 2);
    }

    private void join(int from, int to) {
        linked.set(from);
        links.computeIfAbsent(from, _ -> new ArrayList<>()).add(to);
    }

    /** Goes breadth first, and writes the hops to all that it reaches into the row. */
    private final class Walk {
        private final int[] row;
        private final int[] queue = new int[size];
        private final boolean[] seen = new boolean[size];
        private int queued;

        Walk(int[] row) {
            this.row = row;
        }

        void from(int origin) {
            reach(origin, 0);
            for (int next = 0; next < queued; next++) {
                int at = queue[next];
                int hops = row[at] + 1;
                Part part = partOf(at);
                int first = part.field().firstPhysical();
                FieldLinks fieldLinks = part.fieldLinks();
                if (fieldLinks != null) {
                    fieldLinks.forEachNeighbour(at - first, neighbour -> reach(first + neighbour, hops));
                }
                if (linked.get(at)) {
                    links.getOrDefault(at, List.of()).forEach(neighbour -> reach(neighbour, hops));
                }
            }
        }

        private void reach(int physical, int hops) {
            if (!seen[physical]) {
                seen[physical] = true;
                row[physical] = hops;
                queue[queued++] = physical;
            }
        }
    }
}
