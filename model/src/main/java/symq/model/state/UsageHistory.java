package symq.model.state;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.pcollections.TreePMap;
import symq.model.User;
import symq.model.event.Learning;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.outcome.Outcome;
import symq.model.outcome.PartEnd;
import symq.model.site.Site;

/**
 * What the planner learns from jobs that have ended. It grows with the number of users, never with the number of jobs.
 *
 * @param runs each user's latest, newest first, by uid
 * @param use decaying use of the machine, under {@link #EVERYONE}, {@link #userKey} and {@link #groupKey}
 * @param turnTaken whether the last start was that of an overdue job, so that the next goes by cost
 * @param turns when each user last had an overdue job started, by uid
 * @param paces of each user's latest components, newest first, by uid
 */
public record UsageHistory(
        Map<Integer, List<Run>> runs,
        Map<String, Use> use,
        Lengths lengths,
        boolean turnTaken,
        Map<Integer, Instant> turns,
        Map<Integer, List<ComponentPace>> paces) {
    public static final UsageHistory NONE =
            new UsageHistory(Map.of(), Map.of(), Lengths.NONE, false, Map.of(), Map.of());
    public static final String EVERYONE = "all";

    /** @param askedSeconds its walltime; 0 if it had none */
    public record Run(long seconds, long askedSeconds) {}

    /** Seconds of the whole machine, as of an instant. */
    public record Use(double seconds, Instant asOf) {
        double at(Instant now, Duration halfLife) {
            double halfLives =
                    Math.max(0, now.getEpochSecond() - asOf.getEpochSecond()) / (double) halfLife.toSeconds();
            // Strict, so that every host replays to the same state.
            return seconds * StrictMath.pow(0.5, halfLives);
        }
    }

    /**
     * Moving means over the site's latest jobs. The last two weigh each job by its work, so a swarm of tiny jobs hardly moves them.
     *
     * @param meanLog of their seconds
     * @param work in seconds of the whole machine
     * @param workLog of work times the logarithm of the job's seconds
     * @param workWait of work times the seconds from the job's submission to its start
     */
    public record Lengths(int jobs, double meanLog, double work, double workLog, double workWait) {
        static final Lengths NONE = new Lengths(0, 0, 0, 0, 0);

        /** The length of the job that a busy processor is typically running; 0 until a job has ended. */
        public double typicalRunSeconds() {
            return work == 0 ? 0 : Math.exp(workLog / work);
        }

        /** How long that job waited, on average. */
        public double typicalWaitSeconds() {
            return work == 0 ? 0 : workWait / work;
        }

        Lengths with(double seconds, double waitedSeconds, double share, int window) {
            int count = Math.min(jobs + 1, window);
            double log = StrictMath.log(seconds);
            double done = seconds * share;
            return new Lengths(
                    count,
                    meanLog + (log - meanLog) / count,
                    work + (done - work) / count,
                    workLog + (done * log - workLog) / count,
                    workWait + (done * waitedSeconds - workWait) / count);
        }
    }

    public UsageHistory {
        runs = runs instanceof TreePMap<Integer, List<Run>> ? runs : TreePMap.from(runs);
        use = use instanceof TreePMap<String, Use> ? use : TreePMap.from(use);
        turns = turns instanceof TreePMap<Integer, Instant> ? turns : TreePMap.from(turns);
        paces = paces instanceof TreePMap<Integer, List<ComponentPace>> ? paces : TreePMap.from(paces);
    }

    public static String userKey(User user) {
        return "user " + user.uid();
    }

    public static String groupKey(Site site, User user) {
        return "group " + site.chargedGroupOf(user);
    }

    public List<Run> runsOf(int uid) {
        return runs.getOrDefault(uid, List.of());
    }

    public List<ComponentPace> pacesOf(int uid) {
        return paces.getOrDefault(uid, List.of());
    }

    double useAt(String key, Instant now, Learning learning) {
        Use found = use.get(key);
        return found == null ? 0 : found.at(now, learning.halfLife());
    }

    UsageHistory afterStart() {
        return turnTaken ? new UsageHistory(runs, use, lengths, false, turns, paces) : this;
    }

    UsageHistory afterTurn(int uid, Instant at) {
        return new UsageHistory(runs, use, lengths, true, ((TreePMap<Integer, Instant>) turns).plus(uid, at), paces);
    }

    /** Charges an attempt that held its resources for so long. */
    UsageHistory charged(State state, Job job, Duration held) {
        double seconds = shareOf(state, job) * Math.max(1, held.toMillis()) / 1000;
        var after = (TreePMap<String, Use>) use;
        for (String key : List.of(EVERYONE, userKey(job.owner()), groupKey(state.site(), job.owner()))) {
            after = after.plus(
                    key, new Use(useAt(key, state.time(), state.founding.learning()) + seconds, state.time()));
        }
        return new UsageHistory(runs, after, lengths, turnTaken, turns, paces);
    }

    private static double shareOf(State state, Job job) {
        return state.machine()
                .dominantShare(
                        job.spec().resources(), requireNonNull(job.attempt()).slices());
    }

    /** Learns from a job that ran to an end of its own, or to its walltime. */
    private UsageHistory taught(State state, Job job, Duration ran) {
        Learning learning = state.founding.learning();
        Duration walltime = job.spec().resources().walltime();
        var run = new Run(Math.max(1, ran.toSeconds()), walltime == null ? 0 : walltime.toSeconds());
        List<Run> latest = Stream.concat(Stream.of(run), runsOf(job.owner().uid()).stream())
                .limit(learning.runsKept())
                .toList();
        long waited = Math.max(
                0,
                Duration.between(job.submitted(), requireNonNull(job.attempt()).started())
                        .toSeconds());
        return new UsageHistory(
                ((TreePMap<Integer, List<Run>>) runs).plus(job.owner().uid(), latest),
                use,
                lengths.with((double) run.seconds(), (double) waited, shareOf(state, job), learning.lengthsWindow()),
                turnTaken,
                turns,
                paces);
    }

    UsageHistory afterFinish(State state, Job job, Outcome outcome) {
        Attempt attempt = job.attempt();
        if (attempt == null || outcome.exitStatus() == null) {
            return this;
        }
        Learning learning = state.founding.learning();
        Duration ran = outcome.usage().walltime();
        UsageHistory charged = charged(state, job, ran);
        UsageHistory paid = !outcome.succeeded()
                ? charged
                : ComponentPace.of(state, job, ran)
                        .map(pace -> charged.paced(job.owner().uid(), pace, learning))
                        .orElse(charged);
        return attempt.stop() == null && attempt.primary().end() instanceof PartEnd.Exited
                ? paid.taught(state, job, ran)
                : paid;
    }

    private UsageHistory paced(int uid, ComponentPace pace, Learning learning) {
        return new UsageHistory(
                runs,
                use,
                lengths,
                turnTaken,
                turns,
                ((TreePMap<Integer, List<ComponentPace>>) paces).plus(uid, pace.joining(pacesOf(uid), learning)));
    }
}
