package symq.app.admin;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.daemon.DaemonOptions;
import symq.app.daemon.Starter;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.State;
import symq.spool.Spool;
import symq.spool.hosts.Startups.Overrides;
import symq.spool.hosts.Startups.Role;

@Command(
        name = "start",
        description = "Start this host's daemon, and return when it is ready.",
        footer = {
            "  symq start",
            "  symq start --processors 8",
            "  symq start --role manager     a host that runs no jobs"
        })
final class Start extends Subcommand {
    @Option(names = "--role", paramLabel = "manager|handler", split = ",", description = "Default: both.")
    List<Role> chosen = new ArrayList<>();

    @Option(names = "--processors", paramLabel = "N", description = "Offer N, not as many as there are CPUs.")
    @Nullable
    Integer processors;

    @Option(names = "--gpus", paramLabel = "N", description = "Offer N, not as many as nvidia-smi lists.")
    @Nullable
    Integer gpus;

    @Option(names = "--foreground", description = "Become the daemon, and log to stderr too.")
    boolean foreground;

    @Override
    int run(Desk desk) {
        Set<Role> roles = chosen.isEmpty() ? EnumSet.allOf(Role.class) : EnumSet.copyOf(chosen);
        var overrides = new Overrides(
                within("--processors", processors, Limits.PROCESSORS_PER_HOST),
                within("--gpus", gpus, Limits.GPUS_PER_HOST));
        boolean overriding = !overrides.equals(Overrides.NONE);
        if (overriding && !roles.contains(Role.HANDLER)) {
            throw new Failure(Failure.GENERAL, "--processors and --gpus are for a handler; a manager runs no jobs");
        }
        Spool spool = desk.spools().openOrCreate(desk.address(), desk.session().user());
        Starter starter = desk.starter(spool);
        String host = desk.address().host();
        if (foreground) {
            starter.become(roles, overrides);
        }
        if (overriding
                && starter.running().containsKey(Role.HANDLER)
                && !spool.startups().recall(host, Role.HANDLER).equals(Optional.of(overrides))) {
            throw new Failure(
                    Failure.GENERAL,
                    "%s is running with other settings; run symq stop first, which harms no job".formatted(host));
        }
        Set<Role> started = starter.start(roles, overrides);
        State state = spool.ledger().refresh();
        int offered = state.machine().processorsOn(host);
        desk.say("%s %s as %s%s"
                .formatted(
                        host,
                        started.isEmpty() ? "is already running" : "started",
                        DaemonOptions.words(started.isEmpty() ? roles : started),
                        roles.contains(Role.HANDLER) ? ", with " + offered + " processor(s)" : ""));
        if (roles.contains(Role.HANDLER)) {
            warnOfSiteFile(desk, state, offered);
        }
        return 0;
    }

    private void warnOfSiteFile(Desk desk, State state, int offered) {
        String host = desk.address().host();
        if (!state.site().declares(host) && !state.autoJoin()) {
            desk.session()
                    .complain("the site file has no field on %s and auto_join is off, so it gets no jobs"
                            .formatted(host));
        } else if (processors != null && processors != offered) {
            desk.session()
                    .complain("the site file gives %s %d processor(s), which overrides --processors"
                            .formatted(host, offered));
        }
    }

    private static @Nullable Integer within(String option, @Nullable Integer value, int limit) {
        if (value != null && (value < 0 || value > limit)) {
            throw new Failure(Failure.GENERAL, "%s must be from 0 to %d, not %d".formatted(option, limit, value));
        }
        return value;
    }
}
