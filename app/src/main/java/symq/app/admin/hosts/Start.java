package symq.app.admin.hosts;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.app.admin.subcommand.Subcommand;
import symq.app.daemon.DaemonOptions;
import symq.app.doctor.CrossHostChecks;
import symq.app.doctor.MemoryOffers;
import symq.app.liveness.HostRole;
import symq.app.startstop.MigrationFollowUp;
import symq.app.startstop.Starter;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.handler.hardware.GpuChoice;
import symq.model.Limits;
import symq.model.state.State;
import symq.spool.Spool;
import symq.spool.disk.MountFlaws;
import symq.spool.hosts.Startups.Overrides;
import symq.spool.hosts.Startups.Role;

@Command(
        name = "start",
        description = "Start this host's daemon, and return when it is ready.",
        footer = {
            "  symq start",
            "  symq start --processors 8",
            "  CUDA_VISIBLE_DEVICES=2,3 symq start",
            "  symq start --enable           systemd then starts it at every boot",
            "  symq start --role manager     a host that runs no jobs"
        })
public final class Start extends Subcommand {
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

    @Option(names = "--enable", description = "Have systemd run it, so that it outlasts logout and reboot.")
    boolean enable;

    @Option(names = "--service", description = "For systemd's units: as --foreground, but never make a spool.")
    boolean service;

    @Override
    public int run(Desk desk) {
        if (Stream.of(foreground, enable, service).filter(given -> given).count() > 1) {
            throw new Failure(Failure.GENERAL, "give only one of --foreground, --enable and --service");
        }
        if (enable) {
            // The resident may be the daemon that is to be replaced.
            desk.session().runAlone();
        }
        Set<Role> roles = chosen.isEmpty() ? EnumSet.allOf(Role.class) : EnumSet.copyOf(chosen);
        var given = new Overrides(
                within("--processors", processors, Limits.PROCESSORS_PER_HOST),
                within("--gpus", gpus, Limits.GPUS_PER_HOST));
        boolean overriding = !given.equals(Overrides.NONE);
        if (overriding && !roles.contains(Role.HANDLER)) {
            throw new Failure(Failure.GENERAL, "--processors and --gpus are for a handler; a manager runs no jobs");
        }
        Spool spool = service
                ? mountedSpool(desk)
                : desk.spools().openOrCreate(desk.address(), desk.session().user());
        var _ = new MigrationFollowUp(desk.session(), desk.address(), desk.spools()).tell();
        Starter starter = desk.starter(spool);
        String host = desk.address().host();
        desk.spools().requireFitFilesystem(spool);
        CrossHostChecks.refusalToJoin(spool, host).ifPresent(refusal -> {
            throw new Failure(Failure.GENERAL, refusal);
        });
        starter.stopOlderDaemons();
        Overrides overrides = starter.withCallersGpus(given);
        if (foreground || service) {
            starter.become(roles, overrides, service ? DaemonOptions.Keeper.SYSTEMD : DaemonOptions.Keeper.CALLER);
        }
        if (enable) {
            enable(desk, spool, roles, overrides);
            return 0;
        }
        if (overriding
                && starter.running().containsKey(Role.HANDLER)
                && !spool.startups()
                        .recall(host, Role.HANDLER)
                        .map(known -> known.withVisibleGpus(null))
                        .equals(Optional.of(given))) {
            throw new Failure(
                    Failure.GENERAL,
                    "%s is running with other settings; run symq stop first, which harms no job".formatted(host));
        }
        Set<Role> started = desk.session()
                .resumed()
                .map(Start::rolesIn)
                .orElseGet(() -> startAndHandOver(desk, starter, roles, overrides));
        roles.retainAll(starter.running().keySet());
        report(desk, spool, roles, started);
        return 0;
    }

    /** The new daemon takes over the socket and has read the ledger, so it reports, and this JVM need not read it too. */
    private static Set<Role> startAndHandOver(Desk desk, Starter starter, Set<Role> roles, Overrides overrides) {
        Set<Role> started = starter.start(roles, overrides);
        if (started.isEmpty() || desk.session().socket().isEmpty()) {
            return started;
        }
        desk.session().resumeWith(started.stream().map(Role::name).collect(Collectors.joining(",")));
        throw new Caller.Gone();
    }

    private static Set<Role> rolesIn(String token) {
        return Stream.of(token.split(",", -1))
                .map(Role::valueOf)
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Role.class)));
    }

    /** One made in an empty mount point would be hidden by the real one. */
    private static Spool mountedSpool(Desk desk) {
        return desk.spools()
                .find(desk.address())
                .orElseThrow(() -> new Failure(
                        Failure.GENERAL,
                        "no spool is at %s; check that it is mounted"
                                .formatted(desk.address().root())));
    }

    private void enable(Desk desk, Spool spool, Set<Role> roles, Overrides overrides) {
        Starter starter = desk.starter(spool);
        boolean wasEnabled = starter.service().isEnabled();
        int jobs = spool.ledger().refresh().jobsOn(desk.address().host()).size();
        starter.enable(roles, overrides);
        Set<Role> started = starter.running().keySet();
        report(desk, spool, started, started);
        desk.say("%s starts it at boot; symq stop --disable undoes that"
                .formatted(starter.service().name()));
        if (!wasEnabled && jobs > 0) {
            desk.session()
                    .complain("%d running job(s) stay in the login session that started them, and may end with it"
                            .formatted(jobs));
        }
    }

    private void report(Desk desk, Spool spool, Set<Role> roles, Set<Role> started) {
        State state = spool.ledger().refresh();
        String host = desk.address().host();
        int offered = state.machine().processorsOn(host);
        desk.say("%s %s as %s%s"
                .formatted(
                        host,
                        started.isEmpty() ? "is already running" : "started",
                        HostRole.words(started.isEmpty() ? roles : started),
                        roles.contains(Role.HANDLER) ? ", with " + offered + " processor(s)" : ""));
        if (roles.contains(Role.HANDLER)) {
            warnOfSiteFile(desk, state, offered);
            MemoryOffers.excessOn(state, host).ifPresent(desk.session()::complain);
            tellOfGpus(desk, desk.starter(spool), state.shared());
        }
        MountFlaws.warning(spool.root()).ifPresent(desk.session()::complain);
        desk.untrackedJobs(spool).notice().ifPresent(desk.session()::complain);
    }

    private static void tellOfGpus(Desk desk, Starter starter, boolean shared) {
        starter.tellOfGpus();
        GpuChoice wanted = GpuChoice.in(desk.session().environment());
        if (wanted != null && !wanted.equals(starter.gpuChoice())) {
            String remedy = !starter.service().isEnabled()
                    ? "run symq stop first, which harms no job"
                    : shared ? "put it in /etc/symq/environment, and restart the service" : "add --enable";
            desk.session()
                    .complain("%s has no effect on a daemon that was started otherwise; %s".formatted(wanted, remedy));
        }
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
