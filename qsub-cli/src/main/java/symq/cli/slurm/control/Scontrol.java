package symq.cli.slurm.control;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.slurm.command.Clusters;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.slurm.show.BatchScript;
import symq.cli.slurm.show.Show;
import symq.model.text.Names;

/** Shows and changes jobs and nodes. */
public final class Scontrol {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "scontrol",
                    "scontrol [OPTION]... VERB [WORD]...",
                    "Shows and changes jobs and nodes. The verbs are show, ping, write, update, hold, uhold, release, requeue, requeuehold, suspend, resume and top.")
            .flag("a:all", "ignored: nothing is hidden")
            .flag("d:details", "show more of a job")
            .flag("o:oneliner", "show each record on one line")
            .flag("Q:quiet", "print no warnings")
            .flag("v:verbose", "ignored")
            .option("M:clusters", "NAME", "must be this site")
            .examples("scontrol show job 12", "scontrol show hostnames", "scontrol update JobId=12 TimeLimit=30")
            .build();

    /** The fewest letters to which these verbs may be cut. */
    private static final Map<String, Integer> SHORTEST = Map.of(
            "show",
            3,
            "update",
            1,
            "release",
            3,
            "requeue",
            3,
            "resume",
            3,
            "suspend",
            2,
            "ping",
            3,
            "version",
            4,
            "reconfigure",
            3);

    private static final Set<String> NEEDING_WORDS =
            Set.of("hold", "holdu", "uhold", "release", "requeue", "requeuehold", "suspend", "resume", "top", "update");

    private Scontrol() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> verb(caller, cluster, arguments));
    }

    private static int verb(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw Failure.usage("name a verb; there is no interactive mode");
        }
        String verb = verbOf(arguments.operands().getFirst());
        List<String> words =
                arguments.operands().subList(1, arguments.operands().size());
        if (words.isEmpty() && NEEDING_WORDS.contains(verb)) {
            SlurmSyntax.say(
                    caller, "too few arguments for " + (verb.equals("update") ? "update keyword" : "keyword:" + verb));
            return Failure.GENERAL;
        }
        arguments
                .value("--clusters")
                .ifPresent(
                        names -> Clusters.require(names, cluster.state().site().name()));
        return switch (verb) {
            case "show" -> Show.run(caller, cluster, arguments, words);
            case "ping" -> Show.ping(caller, cluster);
            case "write" -> BatchScript.write(caller, cluster, words);

            case "hold", "holdu", "uhold" -> new JobVerbs(caller, cluster, words).hold(!verb.equals("hold"));
            case "release" -> new JobVerbs(caller, cluster, words).release();
            case "requeue", "requeuehold" ->
                JobVerbs.toRequeue(caller, cluster, words).requeue(!verb.equals("requeue"));
            case "suspend", "resume" -> new JobVerbs(caller, cluster, words).suspend(verb.equals("suspend"));
            case "top" -> new JobVerbs(caller, cluster, words).top();
            case "update" -> update(caller, cluster, words);
            case "version" -> {
                caller.print("slurm " + SlurmSyntax.SLURM_VERSION + "\n");
                yield 0;
            }
            // A site file is in force from the moment that it is applied.
            case "reconfigure" -> 0;
            case "create", "delete" ->
                throw new Failure(
                        Failure.GENERAL,
                        verb
                                + " is not supported: reservations are made with pbs_rsub and deleted with pbs_rdel, and partitions are changed with symq apply or qmgr");
            default -> {
                SlurmSyntax.say(caller, "invalid keyword: " + Names.brief(verb));
                yield Failure.GENERAL;
            }
        };
    }

    /** In full. One that is not known stays as it is. */
    private static String verbOf(String typed) {
        String verb = typed.toLowerCase(Locale.ROOT);
        return SHORTEST.entrySet().stream()
                .filter(known -> known.getKey().startsWith(verb) && verb.length() >= known.getValue())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(verb);
    }

    private static int update(Caller caller, Cluster cluster, List<String> words) {
        try {
            List<Setting> settings = Assignments.read(words);
            if (JobUpdate.concerns(settings)) {
                return JobUpdate.run(caller, cluster, settings);
            }
            if (NodeUpdate.concerns(settings)) {
                return NodeUpdate.run(caller, cluster, settings);
            }
            SlurmSyntax.say(
                    caller,
                    "No valid entity in update command: give JobId or NodeName; partitions are changed with symq apply or qmgr");
        } catch (Assignments.Aborted aborted) {
            SlurmSyntax.say(caller, String.valueOf(aborted.getMessage()));
            SlurmSyntax.say(caller, "Request aborted");
        }
        return Failure.GENERAL;
    }
}
