package symq.cli.option;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.Cluster;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.JobLookup;
import symq.cli.command.Setting;
import symq.cli.wording.DependWords;
import symq.model.Limits;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.Tasks;
import symq.model.text.Spelling;

/** Reads {@code -W depend}. */
public final class DependOption {
    private static final Pattern COLON_OUTSIDE_BRACKETS = Pattern.compile(":(?!\\d{1,18}[],])");

    /** TORQUE's {@code 12[][5]}, with the site's name before or after the count. */
    private static final Pattern COUNTED = Pattern.compile("(\\d+\\[][^\\[]*)\\[(\\d{1,9})](.*)");

    private static final List<String> TYPES = Stream.concat(
                    Stream.of(Dependency.Kind.values()).map(DependWords::of), Stream.of("on"))
            .toList();

    private final Cluster cluster;
    private final JobLookup lookup;
    private final Set<Dependency> on = new LinkedHashSet<>();
    private int awaited;

    private DependOption(Cluster cluster) {
        this.cluster = cluster;
        lookup = new JobLookup(cluster);
    }

    /** @param clauses each one {@code type:id[:id]...}. They add up, but any on the command line replace directives' */
    public static Depend read(List<Setting> clauses, Cluster cluster) {
        if (clauses.isEmpty()) {
            return Depend.NONE;
        }
        boolean typed = !clauses.getLast().source().isDirective();
        var option = new DependOption(cluster);
        clauses.stream()
                .filter(clause -> clause.source().isDirective() != typed)
                .forEach(option::add);
        return new Depend(List.copyOf(option.on), option.awaited);
    }

    private void add(Setting clause) {
        String[] typeAndRest = clause.value().replace("'", "").replace("\"", "").split(":", 2);
        String type = typeAndRest[0].strip().toLowerCase(Locale.ROOT);
        String rest = typeAndRest.length == 1 ? "" : typeAndRest[1].strip();
        if (!TYPES.contains(type)) {
            throw clause.illegal(Spelling.suggestion(type, TYPES)
                    .orElse("expected TYPE:ID, where the types are " + String.join(", ", TYPES)));
        }
        if (type.equals("on")) {
            awaited = Digits.atLeast(rest, 1)
                    .orElseThrow(
                            () -> clause.illegal("on takes the number of jobs that will name this one, as in on:2"));
            checkSize(clause, 0);
            return;
        }
        var kind = DependWords.kind(type).orElseThrow();
        for (String id : COLON_OUTSIDE_BRACKETS.split(rest, -1)) {
            add(clause, kind, id.strip());
        }
    }

    private void add(Setting clause, Dependency.Kind kind, String id) {
        if (id.isEmpty()) {
            throw clause.illegal("a job id is missing; is a shell variable unset?");
        }
        Matcher counted = COUNTED.matcher(id);
        int count = counted.matches() ? Integer.parseInt(counted.group(2)) : 0;
        if (counted.matches() && (count == 0 || !kind.countsTasks())) {
            throw clause.illegal("a count is at least 1, and goes with a type such as afterokarray");
        }
        JobLookup.Named named = find(clause, counted.matches() ? counted.group(1) + counted.group(3) : id);
        Indices range = named.range();
        checkSize(clause, range == null ? 1 : range.size());
        if (range == null) {
            on.add(new Dependency(kind, named.id(), count));
            if (kind == Dependency.Kind.AFTER_UNLESS_ERROR) {
                JobLookup.liveOrFinished(cluster, lookup.state(), named.id()).ifPresent(this::holdForTaskInError);
            }
        } else {
            range.stream()
                    .forEach(index -> on.add(new Dependency(kind, named.id().task(index), count)));
        }
    }

    /** An array keeps no task's status, so one that has already ended in error is named beside it. */
    private void holdForTaskInError(Job job) {
        Tasks tasks = job.tasks();
        if (tasks != null && tasks.failed() > 0) {
            cluster.finishedTasks(job.id()).stream()
                    .filter(Dependency::endedInError)
                    .findFirst()
                    .ifPresent(task -> on.add(Dependency.holdFor(task.id())));
        }
    }

    private JobLookup.Named find(Setting clause, String id) {
        try {
            JobLookup.Named named = lookup.named(id);
            Indices range = named.range();
            return range == null ? named : new JobLookup.Named(named.id(), lookup.tasksIn(named.id(), range));
        } catch (Failure unknown) {
            throw clause.refuse(unknown.status(), unknown.getMessage() + " in -W depend");
        }
    }

    private void checkSize(Setting clause, long more) {
        if (on.size() + more + awaited > Limits.DEPENDENCIES_PER_JOB) {
            throw clause.illegal("a job's limit is " + Limits.DEPENDENCIES_PER_JOB
                    + " dependencies; an array, as in afterok:12[], counts as one");
        }
    }
}
