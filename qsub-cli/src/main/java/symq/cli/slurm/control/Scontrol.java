package symq.cli.slurm.control;

import java.util.List;
import java.util.Locale;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.text.Names;

/** Shows and changes jobs and nodes. */
public final class Scontrol {
    public static final SlurmSyntax SYNTAX = SlurmSyntax.of(
                    "scontrol", "scontrol [OPTION]... VERB [WORD]...", "Shows and changes jobs and nodes.")
            .flag("a:all", "ignored: nothing is hidden")
            .flag("d:details", "show more of a job")
            .flag("o:oneliner", "show each record on one line")
            .flag("Q:quiet", "print no warnings")
            .flag("v:verbose", "ignored")
            .option("M:clusters", "NAME", "must be this site")
            .examples("scontrol show job 12", "scontrol show hostnames", "scontrol update JobId=12 TimeLimit=30")
            .build();

    private Scontrol() {}

    public static int run(Caller caller, Cluster cluster) {
        return SYNTAX.run(caller, arguments -> verb(caller, cluster, arguments));
    }

    private static int verb(Caller caller, Cluster cluster, Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw Failure.usage("name a verb; there is no interactive mode");
        }
        String verb = arguments.operands().getFirst().toLowerCase(Locale.ROOT);
        List<String> words =
                arguments.operands().subList(1, arguments.operands().size());
        return switch (verb) {
            // case "show" -> Show.run(caller, cluster, arguments, words);

            default -> {
                SlurmSyntax.say(caller, "invalid keyword: " + Names.brief(verb));
                yield Failure.GENERAL;
            }
        };
    }
}
