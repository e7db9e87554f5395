package symq.app;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import symq.app.admin.SymqCommand;
import symq.app.daemon.Daemon;
import symq.app.liveness.HostRole;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.model.host.Pulse;
import symq.qmgr.console.ConsoleContext;
import symq.qmgr.console.DelegatingCaller;
import symq.spool.Spool;
import symq.spool.hosts.HostFiles;

/** Gives {@code qmgr} the spool, the daemons and the {@code symq} command. */
record SpoolConsoleContext(
        Session session, OpenSpools spools, @Nullable Daemon daemon, Cluster cluster) implements ConsoleContext {
    @Override
    public Spool spool() {
        return spools.require(Address.of(session));
    }

    @Override
    public void makeSpool() {
        var _ = spools.openOrCreate(Address.of(session), session.user());
    }

    @Override
    public int symq(Caller subcommand) {
        return SymqCommand.run(new SubcommandSession(subcommand, session), spools, daemon);
    }

    @Override
    public boolean takeTerminal() {
        return session.takeTerminal();
    }

    @Override
    public List<ConsoleContext.Worker> daemons() {
        HostFiles files = spool().hostFiles();
        Map<HostRole, Pulse> pulses = HostRole.pulses(files);
        Set<HostRole> alive =
                HostRole.alive(pulses, files, cluster.state().site().settings());
        // Read again, since watching them took time.
        return HostRole.pulses(files).entrySet().stream()
                .map(entry -> new ConsoleContext.Worker(
                        entry.getKey().host(), entry.getKey().role(), entry.getValue(), alive.contains(entry.getKey())))
                .toList();
    }

    /** The console runs no subcommand that would take its process over. */
    private static final class SubcommandSession extends DelegatingCaller implements Session {
        private final Session session;

        SubcommandSession(Caller subcommand, Session session) {
            super(subcommand, subcommand.command(), subcommand.arguments());
            this.session = session;
        }

        @Override
        public Optional<Path> socket() {
            return session.socket();
        }

        @Override
        public Path localDirectory() throws IOException {
            return session.localDirectory();
        }

        @Override
        public Spawned spawn(List<String> mainArguments) {
            return session.spawn(mainArguments);
        }

        @Override
        public void exec(List<String> mainArguments) {
            throw notFromConsole();
        }

        @Override
        public void becomeRelay(List<String> arguments) {
            throw notFromConsole();
        }

        @Override
        public void runAlone() {
            throw notFromConsole();
        }

        private static Failure notFromConsole() {
            return new Failure(Failure.GENERAL, "run this from a shell, not from qmgr");
        }
    }
}
