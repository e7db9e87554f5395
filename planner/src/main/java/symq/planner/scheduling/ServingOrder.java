package symq.planner.scheduling;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Job;
import symq.model.state.State;
import symq.planner.components.ComponentOrder;

/** Hands out the line's groups in a policy's order, one start at a time, since each start can change that order. */
final class ServingOrder {
    /** @param cost and then {@code job}: the lower goes first */
    private record Rank(double cost, JobId job) implements Comparable<Rank> {
        @Override
        public int compareTo(Rank other) {
            return cost != other.cost ? Double.compare(cost, other.cost) : job.compareTo(other.job);
        }
    }

    private record Ranked(Rank rank, JobGroup group) {}

    /**
     * One user's groups. They earn places in the line, and the priority that the user gave each says which fills the next.
     * Components share their places out among themselves.
     */
    private final class Own {
        final User user;
        final PriorityQueue<Rank> places = new PriorityQueue<>();
        final PriorityQueue<Ranked> byWish = new PriorityQueue<>(
                Comparator.comparingInt((Ranked ranked) -> -ranked.group().ownPriority())
                        .thenComparing(Ranked::rank));
        final Queue<JobGroup> components;
        Rank place = new Rank(0, JobId.of(0));

        Own(List<JobGroup> groups) {
            user = groups.getFirst().owner();
            groups.forEach(this::offer);
            components = componentsInOrder(groups);
        }

        void offer(JobGroup group) {
            Job first = group.first();
            if (first != null) {
                var ranked = new Ranked(
                        new Rank(fairShare == null ? -group.priority() : fairShare.costOf(group), first.id()), group);
                places.add(ranked.rank());
                byWish.add(ranked);
            }
        }

        void stand() {
            Rank best = places.peek();
            if (best != null) {
                place = new Rank(best.cost() + (fairShare == null ? 0 : fairShare.costOf(user)), best.job());
                users.add(this);
            }
        }
    }

    private final State state;
    private final @Nullable FairShareCost fairShare;
    private final PriorityQueue<Own> users = new PriorityQueue<>(Comparator.comparing((Own own) -> own.place));
    private @Nullable Own serving;

    /** Without fair share, the order is by priority and then by submission. */
    ServingOrder(State state, List<List<JobGroup>> line, @Nullable FairShareCost fairShare) {
        this.state = state;
        this.fairShare = fairShare;
        for (List<JobGroup> groups : line) {
            if (!groups.isEmpty()) {
                new Own(groups).stand();
            }
        }
    }

    private Queue<JobGroup> componentsInOrder(List<JobGroup> groups) {
        var ready = new ArrayList<JobGroup>(0);
        for (JobGroup group : groups) {
            if (group.isComponent() && group.first() != null) {
                ready.add(group);
            }
        }
        if (ready.size() > 1) {
            Function<JobGroup, Job> job = group -> requireNonNull(group.first());
            var order = new ComponentOrder(state, ready.stream().map(job).toList());
            ready.sort(Comparator.comparingInt(JobGroup::ownPriority)
                    .thenComparingInt(JobGroup::priority)
                    .reversed()
                    .thenComparing(job, fairShare == null ? order.bySubmission() : order.soonestDone()));
        }
        return new ArrayDeque<>(ready);
    }

    /** The next group to try, which leaves the line unless it is given {@link #again}. */
    @Nullable
    JobGroup next() {
        if (serving != null) {
            serving.stand();
        }
        serving = users.poll();
        if (serving == null) {
            return null;
        }
        serving.places.remove();
        JobGroup group = serving.byWish.remove().group();
        return group.isComponent() ? serving.components.remove() : group;
    }

    /** Puts back the group that {@link #next} gave, whose first job has gone. */
    void again(JobGroup group) {
        requireNonNull(serving).offer(group);
    }
}
