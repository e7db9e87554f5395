package symq.spool;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import symq.model.dependency.Dependency;
import symq.model.job.Component;
import symq.model.job.Hold;
import symq.model.resource.Resources;
import symq.model.text.Sizes;
import symq.model.text.Times;
import symq.spool.json.Format;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads a fuzzer's bytes as edits to sound records. Changing the bytes of JSON mostly breaks its syntax, whereas these
 * keep its shape and make its values absurd.
 */
final class JsonEdits {
    private static final JsonMapper TREES = new JsonMapper();
    private static final long[] NUMBERS = {
        0,
        1,
        -1,
        2,
        3,
        7,
        64,
        1000,
        65_536,
        100_000,
        1_000_000,
        99_999_999,
        999_999_999,
        1L << 30,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        Sizes.MAX_BYTES,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };
    private static final List<String> INSTANTS = Stream.of(
                    Instant.MIN,
                    Instant.MAX,
                    Instant.EPOCH,
                    Instant.parse("0000-01-01T00:00:00Z"),
                    Instant.parse("9999-12-31T23:59:59.999999999Z"),
                    SampleCluster.START.plusNanos(1),
                    SampleCluster.START.plusSeconds(86_400))
            .map(Instant::toString)
            .toList();
    private static final List<String> DURATIONS = Stream.of(
                    Duration.ZERO,
                    Duration.ofNanos(1),
                    Duration.ofSeconds(-1),
                    Times.MAX,
                    Duration.ofSeconds(Long.MAX_VALUE),
                    Duration.ofSeconds(Long.MIN_VALUE))
            .map(Duration::toString)
            .toList();
    private static final List<String> TEXTS =
            List.of("", " ", "\0", "a\nb", "\ud800", "../..", "%s", "/" + "x".repeat(5000), "n1", "n2", "R1");

    private record Place(JsonNode parent, String name, int index) {
        JsonNode value() {
            return parent.isArray() ? parent.get(index) : parent.get(name);
        }

        void set(JsonNode value) {
            var _ = parent instanceof ArrayNode list ? list.set(index, value) : ((ObjectNode) parent).set(name, value);
        }
    }

    private final List<JsonNode> samples;

    /** Every value that the samples have under each name. */
    private final Map<String, List<JsonNode>> seen = new TreeMap<>();

    private final Map<String, List<String>> constants = new HashMap<>();

    JsonEdits(List<?> records) {
        samples =
                records.stream().map(Format.CURRENT::write).map(TREES::readTree).toList();
        samples.forEach(sample -> places(sample).forEach(place -> {
            List<JsonNode> values = seen.computeIfAbsent(place.name(), _ -> new ArrayList<>());
            if (!values.contains(place.value())) {
                values.add(place.value());
            }
        }));
        for (Class<?> type : List.of(
                Dependency.Kind.class,
                Hold.class,
                Resources.Arrangement.class,
                Resources.Sharing.class,
                Component.Run.class,
                Component.Granularity.class)) {
            List<String> names =
                    Stream.of(type.getEnumConstants()).map(Object::toString).toList();
            names.forEach(name -> constants.put(name, names));
        }
    }

    /** Zero once the input is used up. */
    static int next(ByteBuffer input) {
        return input.hasRemaining() ? input.get() & 0xff : 0;
    }

    /** A sample, after up to seven edits of four bytes each. */
    byte[] edited(int sample, ByteBuffer input) {
        JsonNode tree = samples.get(sample).deepCopy();
        for (int edits = next(input) % 8; edits > 0; edits--) {
            List<Place> places = places(tree);
            if (!places.isEmpty()) {
                edit(pick(places, next(input) << 8 | next(input)), next(input), next(input));
            }
        }
        return TREES.writeValueAsBytes(tree);
    }

    private void edit(Place place, int kind, int choice) {
        JsonNode value = place.value();
        switch (kind % 8) {
            case 0 -> {
                var _ = place.parent() instanceof ArrayNode list
                        ? list.remove(place.index())
                        : ((ObjectNode) place.parent()).remove(place.name());
            }
            case 1, 2 -> place.set(pick(seen.get(place.name()), choice).deepCopy());
            case 3 -> graft(value, choice);
            default -> place.set(absurd(value, choice));
        }
    }

    /** Gives a list one more item, or an object a member that others of its kind have. */
    private void graft(JsonNode value, int choice) {
        if (value instanceof ArrayNode list && !list.isEmpty()) {
            list.add(list.get(choice % list.size()).deepCopy());
        } else if (value instanceof ObjectNode object && !object.isEmpty()) {
            List<Map.Entry<String, JsonNode>> members = seen.values().stream()
                    .flatMap(List::stream)
                    .filter(other -> other.has(object.propertyNames().iterator().next()))
                    .flatMap(other -> other.properties().stream())
                    .filter(member -> !object.has(member.getKey()))
                    .toList();
            if (!members.isEmpty()) {
                Map.Entry<String, JsonNode> member = pick(members, choice);
                object.set(member.getKey(), member.getValue().deepCopy());
            }
        }
    }

    private JsonNode absurd(JsonNode value, int choice) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (value.isNumber()) {
            return nodes.numberNode(NUMBERS[choice % NUMBERS.length]);
        }
        if (value.isBoolean()) {
            return nodes.booleanNode(!value.booleanValue());
        }
        if (!value.isString()) {
            return value.isArray() ? nodes.arrayNode() : nodes.nullNode();
        }
        String text = value.stringValue();
        if (text.matches("\\d+(\\[\\d*])?")) {
            return nodes.stringNode(
                    choice % 32 + pick(List.of("", "", "[]", "[]", "[0]", "[1]", "[3]", "[999999999]"), choice / 32));
        }
        return nodes.stringNode(pick(
                text.startsWith("PT") ? DURATIONS : text.endsWith("Z") ? INSTANTS : constants.getOrDefault(text, TEXTS),
                choice));
    }

    private static <T> T pick(List<T> choices, int choice) {
        return choices.get(choice % choices.size());
    }

    private static List<Place> places(JsonNode tree) {
        var places = new ArrayList<Place>();
        collect(tree, "", places);
        return places;
    }

    private static void collect(JsonNode node, String name, List<Place> places) {
        for (int index = 0; node.isArray() && index < node.size(); index++) {
            places.add(new Place(node, name + "[]", index));
            collect(node.get(index), name + "[]", places);
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            places.add(new Place(node, member.getKey(), 0));
            collect(member.getValue(), member.getKey(), places);
        }
    }
}
