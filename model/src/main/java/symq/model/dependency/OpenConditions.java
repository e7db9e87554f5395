package symq.model.dependency;

import static java.util.Objects.requireNonNull;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.ConsPStack;
import org.pcollections.HashTreePBag;
import org.pcollections.PBag;
import org.pcollections.PStack;
import org.pcollections.TreePMap;
import symq.model.JobId;

/**
 * The conditions that one job waits for, as an immutable list. Adding one, or taking out those on one job, costs the
 * logarithm of its length, so that the ends of 10,000 jobs do not each copy it.
 */
public final class OpenConditions extends AbstractList<Dependency> implements RandomAccess {
    private static final OpenConditions NONE =
            new OpenConditions(TreePMap.empty(), TreePMap.empty(), 0, HashTreePBag.empty());

    private final TreePMap<Long, Dependency> byPlace;
    private final TreePMap<JobId, PStack<Long>> placesByTarget;
    private final int holding;

    /** The index of each task that a condition holds back, once for each. */
    private final PBag<Integer> tasksHeldBack;

    /** Made when it is first read as a list. Threads that race to do so make the same. */
    private @Nullable List<Dependency> flat;

    private OpenConditions(
            TreePMap<Long, Dependency> byPlace,
            TreePMap<JobId, PStack<Long>> placesByTarget,
            int holding,
            PBag<Integer> tasksHeldBack) {
        this.byPlace = byPlace;
        this.placesByTarget = placesByTarget;
        this.holding = holding;
        this.tasksHeldBack = tasksHeldBack;
    }

    public static OpenConditions of(List<Dependency> conditions) {
        return conditions instanceof OpenConditions indexed ? indexed : NONE.plus(conditions);
    }

    public OpenConditions plus(List<Dependency> added) {
        TreePMap<Long, Dependency> all = byPlace;
        TreePMap<JobId, PStack<Long>> index = placesByTarget;
        int count = holding;
        PBag<Integer> tasks = tasksHeldBack;
        long place = all.isEmpty() ? 0 : all.lastKey();
        for (Dependency condition : added) {
            all = all.plus(++place, condition);
            index = index.plus(
                    condition.job(),
                    index.getOrDefault(condition.job(), ConsPStack.empty()).plus(place));
            count += holds(condition);
            tasks = condition.isForOneTask() ? tasks.plus(condition.count()) : tasks;
        }
        return new OpenConditions(all, index, count, tasks);
    }

    /** Less those on this job that are met. It is the same object if none is. */
    public OpenConditions minus(JobId target, Predicate<Dependency> met) {
        TreePMap<Long, Dependency> all = byPlace;
        PStack<Long> kept = ConsPStack.empty();
        int count = holding;
        PBag<Integer> tasks = tasksHeldBack;
        for (long place : places(target)) {
            Dependency condition = requireNonNull(byPlace.get(place));
            if (met.test(condition)) {
                all = all.minus(place);
                count -= holds(condition);
                tasks = condition.isForOneTask() ? tasks.minus(condition.count()) : tasks;
            } else {
                kept = kept.plus(place);
            }
        }
        if (all.size() == size()) {
            return this;
        }
        return new OpenConditions(
                all, kept.isEmpty() ? placesByTarget.minus(target) : placesByTarget.plus(target, kept), count, tasks);
    }

    /** Those that name this job, in order. */
    public List<Dependency> on(JobId target) {
        return places(target).stream()
                .map(place -> requireNonNull(byPlace.get(place)))
                .toList();
    }

    public boolean holdBackTask(int index) {
        return tasksHeldBack.contains(index);
    }

    /** Whether they hold back the whole job. */
    public boolean holdBack() {
        return holding > 0;
    }

    @Override
    public Dependency get(int index) {
        List<Dependency> known = flat;
        if (known == null) {
            known = List.copyOf(byPlace.values());
            flat = known;
        }
        return known.get(index);
    }

    @Override
    public Dependency getLast() {
        return requireNonNull(byPlace.get(byPlace.lastKey()));
    }

    @Override
    public int size() {
        return byPlace.size();
    }

    /** Ascending. */
    private List<Long> places(JobId target) {
        return List.copyOf(placesByTarget.getOrDefault(target, ConsPStack.empty()))
                .reversed();
    }

    private static int holds(Dependency condition) {
        return condition.kind() == Dependency.Kind.RUNONE || condition.isForOneTask() ? 0 : 1;
    }
}
