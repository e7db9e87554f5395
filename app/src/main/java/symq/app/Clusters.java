package symq.app;

import symq.app.locate.OpenSpools;
import symq.app.resident.Session;
import symq.cli.Cluster;

/** Gives other packages' commands the cluster that the PBS commands see. */
public final class Clusters {
    private Clusters() {}

    public static Cluster behind(Session session, OpenSpools spools) {
        return new SpoolCluster(session, spools);
    }
}
