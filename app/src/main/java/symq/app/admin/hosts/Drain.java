package symq.app.admin.hosts;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.cli.command.Failure;
import symq.model.job.Job;
import symq.model.request.Request;
import symq.spool.ledger.Ledger;
import symq.spool.store.Ticker;

@Command(
        name = "drain",
        description = "Start no new jobs on a host, or on one of its GPUs. symq undrain undoes it.",
        footer = {
            "  symq drain node3 --wait && ssh node3 symq stop",
            "  symq drain desk1 --vacate",
            "  symq drain node3 --gpu 2"
        })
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

    @Option(names = "--gpu", paramLabel = "N", description = "Only this card, by its number in symq gpus.")
    @Nullable
    Integer gpu;

    @Override
    public int run(Desk desk) {
        return gpu == null ? drainHost(desk) : drainGpu(desk, gpu);
    }

    private int drainGpu(Desk desk, int device) {
        if (vacate) {
            throw new Failure(
                    Failure.GENERAL, "--vacate is for a whole host; to clear one card, drain it and qrerun its jobs");
        }
        if (desk.session().resumed().isEmpty()) {
            desk.ask(new Request.DrainGpu(host, device, true));
        }
        desk.session().resumeWith("");
        LongSupplier left = () -> desk.spool().ledger().refresh().tenantsOn(host).stream()
                .filter(tenant -> tenant.slices().stream()
                        .flatMap(slice -> slice.gpus().stream())
                        .anyMatch(slot -> slot.device() == device))
                .count();
        await(desk, () -> left.getAsLong() == 0);
        desk.say("GPU %d of %s takes no new jobs; %d still on it".formatted(device, host, left.getAsLong()));
        return 0;
    }

    private int drainHost(Desk desk) {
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
        await(desk, () -> ledger.refresh().jobsOn(host).stream().noneMatch(this::isAwaited));
        desk.say("%s takes no new jobs; %d still on it"
                .formatted(host, ledger.refresh().jobsOn(host).size()));
        return 0;
    }

    private void await(Desk desk, BooleanSupplier empty) {
        while (wait && !empty.getAsBoolean()) {
            Ticker.SYSTEM.pause(POLL);
            desk.session().flush();
        }
    }

    /** One that a drain has suspended goes on only when the host is back, so it would be waited for in vain. */
    private boolean isAwaited(Job job) {
        return !(vacate && job.suspended());
    }
}
