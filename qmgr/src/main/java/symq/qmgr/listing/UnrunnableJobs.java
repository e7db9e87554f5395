package symq.qmgr.listing;

import java.util.ArrayList;
import java.util.List;
import symq.cli.wording.Refusals;
import symq.model.state.State;
import symq.planner.admission.Admission;

/** Names the waiting jobs that the site in force could never run. */
public final class UnrunnableJobs {
    private static final int MOST_NAMED = 50;

    private UnrunnableJobs() {}

    /** A line for each job, with the reason. */
    public static List<String> in(State state) {
        return state.jobs().stream()
                .filter(job -> job.attempt() == null)
                .flatMap(job -> Admission.strandedBy(state, job)
                        .map(Refusals::clause)
                        .map(why -> "  " + job.id().on(state.site().name()) + ": " + why)
                        .stream())
                .toList();
    }

    /** Those lines under a heading, cut short if they are many. */
    public static List<String> report(List<String> jobs) {
        var lines = new ArrayList<String>();
        if (!jobs.isEmpty()) {
            lines.add(jobs.size() + " job(s) cannot run on this site, and wait for another or for qdel:");
            jobs.stream().limit(MOST_NAMED).forEach(lines::add);
        }
        if (jobs.size() > MOST_NAMED) {
            lines.add("  and " + (jobs.size() - MOST_NAMED) + " more");
        }
        return lines;
    }
}
