package symq.qmgr.top;

import org.jline.terminal.Terminal;
import symq.cli.Caller;
import symq.cli.Cluster;

/** Shows the cluster. */
public final class Top {
    private Top() {}

    public static void run(Terminal terminal, Caller caller, Cluster cluster) {
        terminal.flush();
        print(caller, cluster);
    }

    public static void print(Caller caller, Cluster cluster) {
        caller.print(cluster.state().jobs().size() + " unfinished job(s)\n");
        caller.flush();
    }
}
