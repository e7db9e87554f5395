package symq.cli.status;

import java.util.List;
import symq.model.job.Job;
import symq.model.text.Times;

/** {@code qstat} with no options: a short line for each job. */
final class DefaultLayout {
    private static final int TIME_WIDTH = 8;

    private DefaultLayout() {}

    static void print(Page page, List<Job> jobs, JobFacts facts, boolean wide) {
        int id = facts.idWidth(jobs, wide ? 30 : 17);
        int text = wide ? 15 : 16;
        String gap = wide ? "" : " ";
        String rule = "-".repeat(text);
        page.left("Job id", id)
                .left("Name", text)
                .left("User", text)
                .add(gap)
                .add("Time Use S Queue")
                .endLine();
        page.left("-".repeat(id - 1), id).left(rule, text).left(rule, text).add(gap);
        page.add("-------- - ").add(wide ? rule : "-----").endLine();
        for (Job job : jobs) {
            page.left(facts.id(job), id)
                    .left(job.spec().name(), text)
                    .left(job.owner().name(), text)
                    .add(gap)
                    .right(
                            facts.usage(job)
                                    .map(usage -> Times.format(usage.cpuTime()))
                                    .orElse("0"),
                            TIME_WIDTH)
                    .left(facts.state(job), 1)
                    .left(job.queue(), text)
                    .endRow();
        }
    }
}
