package symq.planner.placement.ranks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A greatest flow of least cost, found a unit at a time along the cheapest path. For small graphs. */
final class MinCostFlow {
    static final class Node {
        private final List<Edge> edges = new ArrayList<>();
        private long cost;
        private boolean queued;
        private @Nullable Edge reachedBy;
    }

    static final class Edge {
        private final Node from;
        private final Node to;
        private final long cost;
        private int room;
        private @Nullable Edge back;

        private Edge(Node from, Node to, int room, long cost) {
            this.from = from;
            this.to = to;
            this.room = room;
            this.cost = cost;
        }

        boolean isFull() {
            return room == 0;
        }
    }

    private final StepLimit steps;
    private final Node source = new Node();
    private final Node sink = new Node();
    private final List<Node> nodes = new ArrayList<>(List.of(source, sink));

    /** The steps are charged, but the flow is always finished. */
    MinCostFlow(StepLimit steps) {
        this.steps = steps;
    }

    Node sink() {
        return sink;
    }

    /** A new node at which this much enters. */
    Node supplying(int amount) {
        nodes.add(new Node());
        join(source, nodes.getLast(), amount, 0);
        return nodes.getLast();
    }

    /** A new node from which this much can go on to {@code next}. */
    Node leadingTo(Node next, int room) {
        nodes.add(new Node());
        join(nodes.getLast(), next, room, 0);
        return nodes.getLast();
    }

    Edge join(Node from, Node to, int room, long cost) {
        var edge = new Edge(from, to, room, cost);
        var back = new Edge(to, from, 0, -cost);
        edge.back = back;
        back.back = edge;
        from.edges.add(edge);
        to.edges.add(back);
        return edge;
    }

    void fill() {
        while (findCheapestPath()) {
            for (Edge edge = sink.reachedBy; edge != null; edge = edge.from.reachedBy) {
                edge.room--;
                requireNonNull(edge.back).room++;
            }
        }
    }

    /** Bellman and Ford's way, since edges that undo flow cost less than nothing. */
    private boolean findCheapestPath() {
        for (Node node : nodes) {
            node.cost = Long.MAX_VALUE;
            node.reachedBy = null;
        }
        source.cost = 0;
        var queue = new ArrayDeque<>(List.of(source));
        while (!queue.isEmpty()) {
            Node node = queue.remove();
            node.queued = false;
            steps.spend(node.edges.size());
            for (Edge edge : node.edges) {
                if (edge.room > 0 && node.cost + edge.cost < edge.to.cost) {
                    edge.to.cost = node.cost + edge.cost;
                    edge.to.reachedBy = edge;
                    if (!edge.to.queued) {
                        edge.to.queued = true;
                        queue.add(edge.to);
                    }
                }
            }
        }
        return sink.reachedBy != null;
    }
}
