package symq.app.admin.hosts;

import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.model.job.Job;
import symq.model.request.Request;
import symq.spool.ledger.Ledger;
import symq.spool.store.Ticker;

@Command(
        name = "drain",
        description = "Start no new jobs on a host. symq undrain undoes it.",
        footer = {"  symq drain node3 --wait && ssh node3 symq stop", "  symq drain desk1 --vacate"})
public final class Drain extends Subcommand {
    private static final Duration POLL = Duration.ofMillis(100);

    @Parameters(paramLabel = "HOST")
    String host = "";

    @Option(names = "--wait", description = "Return only when its jobs have ended.")
    boolean wait;

    @Option(
            names = "--vacate",
            description = "Send away the jobs that can give way. With --wait, those that are suspended count as gone.")
    boolean vacate;

    @Override
    public int run(Desk desk) {
        Ledger ledger = desk.spool().ledger();
        if (desk.session().resumed().isEmpty()) {
            List<Job> before = ledger.refresh().jobsOn(host);
            desk.ask(new Request.SetOffline(
                    host, "drained by " + desk.session().user().name(), vacate));
            if (vacate) {
                VacatingText.lines(ledger.refresh(), host, before).forEach(desk::say);
            }
        }
        desk.session().resumeWith("");
        while (wait && ledger.refresh().jobsOn(host).stream().anyMatch(this::isAwaited)) {
            Ticker.SYSTEM.pause(POLL);
            desk.session().flush();
        }
        desk.say("%s takes no new jobs; %d still on it"
                .formatted(host, ledger.refresh().jobsOn(host).size()));
        return 0;
    }

    /** One that a drain has suspended goes on only when the host is back, so it would be waited for in vain. */
    private boolean isAwaited(Job job) {
        return !(vacate && job.suspended());
    }
}
