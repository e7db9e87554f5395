package symq.runfile.application;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import symq.model.Limits;
import symq.model.text.Sizes;
import symq.runfile.SourceException;

/** The components and what connects them, with composites opened out. Components are numbered as they were written. */
final class Graph {
    record Edge(int from, int to, long bytes, Element written) {}

    /** A component or a composite, which is the components from {@code first} up to {@code end}. */
    private record Group(int first, int end) {
        boolean has(int component) {
            return component >= first && component < end;
        }
    }

    private record Connection(Group from, Group to, Element written) {}

    private final List<Element> components = new ArrayList<>();
    private final List<Element> connects = new ArrayList<>();
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final Set<String> names = new HashSet<>();
    private final Map<List<Integer>, Edge> edges = new LinkedHashMap<>();
    private int connections;

    Graph(Element application) {
        gather(application);
        // Inner connections come first, since they decide where a composite is entered and left.
        connects.stream()
                .map(this::resolve)
                .sorted(Comparator.comparingInt(this::span))
                .forEachOrdered(this::connect);
    }

    Element component(int index) {
        return components.get(index);
    }

    List<Edge> edgesInto(int component) {
        return edges.values().stream().filter(edge -> edge.to() == component).toList();
    }

    /** Each after its inputs, and otherwise as written. */
    List<Integer> order() {
        List<List<Edge>> inputs =
                IntStream.range(0, components.size()).mapToObj(this::edgesInto).toList();
        var order = new LinkedHashSet<Integer>();
        for (int component = 0; component < components.size(); component++) {
            visit(component, inputs, new ArrayList<>(), order);
        }
        return List.copyOf(order);
    }

    /** @param path the edges by which it was reached, against their direction */
    private void visit(int component, List<List<Edge>> inputs, List<Edge> path, Set<Integer> order) {
        if (order.contains(component)) {
            return;
        }
        for (int step = 0; step < path.size(); step++) {
            if (path.get(step).to() == component) {
                throw cycle(path.subList(step, path.size()).reversed());
            }
        }
        for (Edge edge : inputs.get(component)) {
            path.add(edge);
            visit(edge.from(), inputs, path, order);
            path.removeLast();
        }
        order.add(component);
    }

    /** Blames the connection that was written last, which is the one that closed it. */
    private SourceException cycle(List<Edge> round) {
        String through =
                round.stream().limit(10).map(edge -> nameOf(edge.from())).collect(Collectors.joining(" -> "));
        return Collections.max(
                        round, Comparator.comparingInt(edge -> edge.written().start()))
                .written()
                .fault("this closes a cycle, %s -> %s%s; remove one of its connections"
                        .formatted(
                                through,
                                round.size() > 10 ? "... -> " : "",
                                nameOf(round.getFirst().from())));
    }

    private void gather(Element parent) {
        parent.allowAttributes("name");
        parent.allowChildren("component", "composite", "connect");
        int before = components.size();
        for (Element child : parent.children()) {
            if (child.tag().equals("connect")) {
                child.allowAttributes("from", "to", "data");
                child.allowChildren();
                connects.add(child);
                continue;
            }
            int first = components.size();
            boolean composite = child.tag().equals("composite");
            if (composite) {
                gather(child);
            } else {
                add(child);
            }
            if (!composite || child.text("name").isPresent()) {
                groups.put(claimName(child), new Group(first, components.size()));
            }
        }
        if (components.size() == before) {
            throw parent.fault("<" + parent.tag() + "> holds no <component>; add one");
        }
    }

    private void add(Element component) {
        component.allowAttributes("name", "run", "paradigm", "granularity", "processors", "work", "urgent", "command");
        component.allowChildren();
        if (components.size() == Limits.COMPONENTS) {
            throw component.fault("an application's limit is " + Limits.COMPONENTS + " components");
        }
        components.add(component);
    }

    private String claimName(Element element) {
        String name = element.required("name");
        if (!Limits.isName(name)) {
            throw element.fault("name", "this name goes into file names, so give " + Limits.NAME_RULE);
        }
        if (!names.add(name)) {
            throw element.fault("name", "the name " + name + " is used twice; rename one");
        }
        return name;
    }

    private Connection resolve(Element connect) {
        Group from = named(connect, "from");
        Group to = named(connect, "to");
        if (from.has(to.first()) || to.has(from.first())) {
            throw connect.fault(
                    "this is a cycle, since it connects something to itself or to a part of itself; remove it");
        }
        return new Connection(from, to, connect);
    }

    private Group named(Element connect, String attribute) {
        String name = connect.required(attribute);
        Group group = groups.get(name);
        if (group == null) {
            throw connect.fault(
                    attribute,
                    "nothing is named " + Element.quote(name) + "; " + Element.advice(name, groups.keySet()));
        }
        return group;
    }

    /** The size of the smallest composite that holds both ends. */
    private int span(Connection connection) {
        return groups.values().stream()
                .filter(group -> group.has(connection.from().first())
                        && group.has(connection.to().first()))
                .mapToInt(group -> group.end() - group.first())
                .min()
                .orElse(Integer.MAX_VALUE);
    }

    private void connect(Connection connection) {
        Element written = connection.written();
        long bytes = written.read(
                        "data",
                        "a size such as 500mb",
                        text -> Sizes.parse(text).stream().boxed().findFirst())
                .orElse(0L);
        List<Integer> entries = without(connection.to(), Edge::to);
        for (int from : without(connection.from(), Edge::from)) {
            for (int to : entries) {
                if (++connections > Limits.CONNECTIONS) {
                    throw written.fault(
                            "an application's limit is " + Limits.CONNECTIONS + " connections between components");
                }
                edges.merge(
                        List.of(from, to),
                        new Edge(from, to, bytes, written),
                        (earlier, _) ->
                                new Edge(from, to, Math.min(Sizes.MAX_BYTES, earlier.bytes() + bytes), written));
            }
        }
    }

    /** A group's components that are not at this end of any connection within it. */
    private List<Integer> without(Group group, ToIntFunction<Edge> end) {
        var inner = new BitSet();
        if (group.end() - group.first() > 1) {
            edges.values().stream()
                    .filter(edge -> group.has(edge.from()) && group.has(edge.to()))
                    .mapToInt(end)
                    .forEach(inner::set);
        }
        return IntStream.range(group.first(), group.end())
                .filter(index -> !inner.get(index))
                .boxed()
                .toList();
    }

    private String nameOf(int component) {
        return components.get(component).required("name");
    }
}
