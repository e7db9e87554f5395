package symq.planner.attempts;

import java.util.List;
import symq.model.host.Report;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;

/**
 * The ends in the last report of a handler that is gone. No manager may have read them, so they are taken before its
 * attempts are written off: otherwise a job that has finished would run again.
 */
public record ReportedEnds(String host, List<Report.Item> ends) {
    /** Empty if the report is another incarnation's. */
    public static ReportedEnds of(Host host, Report report) {
        return new ReportedEnds(
                host.name(),
                report.attempts().stream()
                        .filter(item -> report.incarnation().equals(host.incarnation()))
                        .filter(item -> item.progress() instanceof Report.Ended)
                        .toList());
    }

    public Decision decide(State state) {
        var draft = new Draft(state);
        addEventsTo(draft);
        return Decision.of(draft.events());
    }

    public void addEventsTo(Draft draft) {
        for (Report.Item item : ends) {
            if (item.progress() instanceof Report.Ended(var end)) {
                new InferredEnds(host, List.of(item.attempt()), end).addEventsTo(draft);
            }
        }
    }
}
