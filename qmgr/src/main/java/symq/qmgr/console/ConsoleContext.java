package symq.qmgr.console;

import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.model.host.Pulse;
import symq.spool.Spool;
import symq.spool.hosts.Startups;

/** What the console needs of the program that runs it. */
public interface ConsoleContext {
    Cluster cluster();

    /** Throws, saying how to make one, if there is none. */
    Spool spool();

    /** Makes a personal spool if there is none yet. */
    void makeSpool();

    /** Runs {@code symq} with the subcommand's arguments, and gives its exit status. */
    int symq(Caller subcommand);

    /** Whether this JVM has the user's terminal. It may start the command again, so it must be called first. */
    boolean takeTerminal();

    record Worker(String host, Startups.Role role, Pulse pulse, boolean alive) {}

    /** By host. May watch other machines' daemons for a few heartbeats. */
    List<Worker> daemons();
}
