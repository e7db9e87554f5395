package symq.qmgr.top;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.accounting.gpus.GpuSurvey;
import symq.calendar.Timeline;
import symq.calendar.Timetable;
import symq.cli.Cluster;
import symq.cli.status.job.JobDescriptions;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.Mode;
import symq.model.site.ResourceSpec;
import symq.model.state.State;

/**
 * The cluster at one moment, arranged for drawing.
 *
 * @param jobs those under way first, then the rest, each by id
 * @param inks a number for each job under way, which gives its letter and colour
 * @param totals phrases, the most important first
 * @param resources a phrase for each that is counted over the whole site, those in use first
 */
record Scene(
        State state,
        ZoneId zone,
        JobDescriptions descriptions,
        List<Job> jobs,
        Map<JobId, Integer> inks,
        List<Tile> tiles,
        GpuScene gpus,
        String mode,
        List<String> totals,
        List<String> resources) {
    private static final String LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    static Scene of(Cluster cluster, State state, Instant now, User viewer, ZoneId zone) {
        List<Job> jobs = Stream.concat(
                        state.jobsUnderWay().stream().filter(Scene::isUnderWay),
                        state.jobs().stream().filter(job -> !isUnderWay(job)))
                .toList();
        GpuScene gpus = GpuScene.of(GpuSurvey.of(state, cluster::report));
        List<Tile> tiles = Tile.of(state, gpus, now);
        return new Scene(
                state,
                zone,
                new JobDescriptions(cluster, state, now, zone),
                jobs,
                inks(state),
                tiles,
                gpus,
                mode(state, viewer, now, zone),
                totals(jobs, tiles, gpus, now),
                resources(state));
    }

    static boolean isUnderWay(Job job) {
        Attempt attempt = job.attempt();
        return attempt != null && !attempt.stranded();
    }

    int ink(JobId job) {
        return inks.getOrDefault(job, 0);
    }

    String letter(JobId job) {
        return String.valueOf(LETTERS.charAt(ink(job) % LETTERS.length()));
    }

    /** An ink follows from the id, so that it stays; but no two jobs share a letter while one is unused. */
    private static Map<JobId, Integer> inks(State state) {
        var inks = new HashMap<JobId, Integer>();
        var used = new BitSet();
        for (Job job : state.jobsUnderWay()) {
            int ink = (int) ((job.id().number() - 1 + Math.max(0, job.id().index())) % (1 << 30));
            while (used.cardinality() < LETTERS.length() && used.get(ink % LETTERS.length())) {
                ink++;
            }
            used.set(ink % LETTERS.length());
            inks.put(job.id(), ink);
        }
        return inks;
    }

    private static String mode(State state, User viewer, Instant now, ZoneId zone) {
        Timeline timeline = Timetable.of(state.site()).forUser(viewer).asForced(state);
        Mode mode = timeline.at(now).mode();
        boolean forced =
                state.forcedMode().filter(force -> force.until().isAfter(now)).isPresent();
        String text = "mode " + mode.name() + (forced ? " (forced)" : "") + (mode.closed() ? " (closed)" : "");
        Instant limit = now.plus(Timeline.HORIZON);
        for (Instant at = timeline.at(now).until();
                at.isBefore(limit);
                at = timeline.at(at).until()) {
            Mode next = timeline.at(at).mode();
            if (!next.equals(mode)) {
                String pattern = at.isBefore(now.plus(Duration.ofDays(6))) ? "EEE HH:mm" : "MMM d HH:mm";
                String when = DateTimeFormatter.ofPattern(pattern, Locale.US).format(at.atZone(zone));
                return text + " until " + when + ", then " + next.name();
            }
        }
        return text;
    }

    private static List<String> totals(List<Job> jobs, List<Tile> tiles, GpuScene gpus, Instant now) {
        long suspended = jobs.stream().filter(Job::suspended).count();
        long running = jobs.stream().filter(Scene::isUnderWay).count() - suspended;
        long held =
                jobs.stream().filter(job -> job.phase(now) == Job.Phase.HELD).count();
        // An array whose tasks have all started waits for nothing.
        long waiting = jobs.stream()
                .filter(job -> !isUnderWay(job) && job.phase(now) != Job.Phase.HELD)
                .filter(job -> job.wantsStart() || job.phase(now) == Job.Phase.WAITING)
                .count();
        var totals = new ArrayList<String>();
        totals.add(running + " running, " + (suspended == 0 ? "" : suspended + " suspended, ") + waiting + " waiting"
                + (held == 0 ? "" : ", " + held + " held"));
        totals.add("CPUs " + share(tiles, Tile::processors));
        if (tiles.stream().anyMatch(tile -> !tile.gpus().isEmpty())) {
            totals.add("GPUs " + share(tiles, Tile::gpus) + gpus.remarks());
        }
        long down = hosts(tiles, tile -> tile.idle() == Tile.Use.DOWN);
        long offline = hosts(tiles, tile -> tile.idle() == Tile.Use.OFFLINE);
        totals.add("hosts " + (hosts(tiles, _ -> true) - down - offline) + " up"
                + (down == 0 ? "" : ", " + down + " down")
                + (offline == 0 ? "" : ", " + offline + " offline"));
        return totals;
    }

    private static List<String> resources(State state) {
        Catalog catalog = state.site().catalog();
        Amounts held = state.siteWideInUse();
        return catalog.resources().stream()
                .filter(ResourceSpec::isSiteWide)
                .sorted(Comparator.comparing(resource -> held.get(resource.name()) == 0))
                .map(resource -> Tile.use(resource.name(), held, requireNonNull(resource.count()), catalog))
                .toList();
    }

    private static String share(List<Tile> tiles, Function<Tile, List<Tile.Cell>> part) {
        return tiles.stream().map(part).mapToLong(Tile::taken).sum() + "/"
                + tiles.stream().map(part).mapToLong(List::size).sum();
    }

    private static long hosts(List<Tile> tiles, Predicate<Tile> test) {
        return tiles.stream()
                .filter(test)
                .map(tile -> tile.field().host())
                .distinct()
                .count();
    }
}
