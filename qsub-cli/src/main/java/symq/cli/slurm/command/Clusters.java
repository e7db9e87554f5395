package symq.cli.slurm.command;

import java.util.List;
import java.util.stream.Stream;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.Names;

/** The value of {@code --clusters}. A site is the only cluster that it knows. */
public final class Clusters {
    private Clusters() {}

    public static boolean include(String names, String site) {
        return Stream.of(names.split(",", -1))
                .anyMatch(name -> name.equalsIgnoreCase(site) || name.equalsIgnoreCase("all"));
    }

    /** @throws Failure if the option is given, and leaves this site out */
    public static void require(Arguments arguments, String site) {
        arguments.value("--clusters").ifPresent(names -> require(names, site));
    }

    public static void require(String names, String site) {
        if (!include(names, site)) {
            String given = Names.brief(names);
            throw Failure.ofAll(List.of(
                    new Failure(
                            Failure.GENERAL,
                            "No cluster '" + given + "' known by database. This site is " + site + "."),
                    new Failure(
                            Failure.GENERAL,
                            "'" + given + "' can't be reached now, or it is an invalid entry for --cluster.  Use"
                                    + " 'sacctmgr list clusters' to see available clusters.")));
        }
    }
}
