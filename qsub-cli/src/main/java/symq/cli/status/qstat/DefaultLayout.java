package symq.cli.status.qstat;

import java.time.Duration;
import java.util.List;
import symq.cli.status.job.JobFacts;
import symq.cli.status.layout.Page;
import symq.model.job.Job;
import symq.model.outcome.Usage;
import symq.model.text.Times;

/** {@code qstat} with no options: a short line for each job. */
final class DefaultLayout {
    private static final int TIME_WIDTH = 8;

    private DefaultLayout() {}

    static void print(Page page, List<Job> jobs, JobFacts facts, boolean wide, boolean percent) {
        int id = facts.idWidth(jobs, wide ? 30 : 17);
        int text = wide ? 15 : 16;
        String gap = wide ? "" : " ";
        String rule = "-".repeat(text);
        page.left("Job id", id)
                .left("Name", text)
                .left("User", text)
                .add(gap)
                .add(percent ? " % done  S Queue" : "Time Use S Queue")
                .endLine();
        page.left("-".repeat(id - 1), id).left(rule, text).left(rule, text).add(gap);
        page.add("-------- - ").add(wide ? rule : "-----").endLine();
        for (Job job : jobs) {
            page.left(facts.id(job), id)
                    .left(JobFacts.nameAsOneWord(job), text)
                    .left(job.owner().name(), text)
                    .add(gap)
                    .whole(percent ? percentDone(job, facts) : cpuTime(job, facts), TIME_WIDTH)
                    .left(facts.state(job), 1)
                    .left(JobFacts.queue(job), text)
                    .endRow();
        }
    }

    private static String cpuTime(Job job, JobFacts facts) {
        return facts.usage(job).map(usage -> Times.format(usage.cpuTime())).orElse("0");
    }

    /** Of an array's tasks; for a job, of the CPU time that it asked for, or else of the walltime. */
    private static String percentDone(Job job, JobFacts facts) {
        if (job.outcome() != null) {
            return "100";
        }
        if (job.hasTasks()) {
            return percent(job.progress().ended(), job.indices().size());
        }
        Usage used = facts.usage(job).orElse(Usage.NONE);
        Duration cpuTime = job.spec().resources().cpuTime();
        Duration walltime = job.spec().resources().walltime();
        if (cpuTime != null) {
            return percent(used.cpuTime().toMillis(), cpuTime.toMillis());
        }
        return walltime == null ? "--" : percent(used.walltime().toMillis(), walltime.toMillis());
    }

    private static String percent(long part, long whole) {
        return Long.toString(Math.min(100, 100 * part / Math.max(1, whole)));
    }
}
