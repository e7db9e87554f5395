package symq.cli.control;

import java.util.List;
import java.util.function.BiFunction;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.HoldLetters;
import symq.cli.command.Syntax;
import symq.model.JobId;
import symq.model.job.Hold;
import symq.model.request.Request;
import symq.model.text.Names;

/** {@code qhold} and {@code qrls}. */
public final class Holds {
    public static final Syntax QHOLD =
            syntax("qhold", "Keeps jobs from starting. A job that is already running runs on.");
    public static final Syntax QRLS = syntax("qrls", "Releases holds, so that jobs can start.");

    private Holds() {}

    public static int add(Caller caller, Cluster cluster) {
        return QHOLD.run(caller, arguments -> change(caller, cluster, arguments, Request.AddHolds::new));
    }

    public static int release(Caller caller, Cluster cluster) {
        return QRLS.run(caller, arguments -> change(caller, cluster, arguments, Request.ReleaseHolds::new));
    }

    private static int change(
            Caller caller, Cluster cluster, Arguments arguments, BiFunction<List<JobId>, List<Hold>, Request> request) {
        List<Hold> holds = parse(arguments.value("-h").orElse("u"));
        var targets = new Targets(caller, cluster, arguments.operands());
        targets.askOfRanges(range -> {
            throw range.badState("holds are on the whole array, " + range.array());
        });
        return targets.ask(jobs -> request.apply(jobs, holds));
    }

    private static List<Hold> parse(String letters) {
        return HoldLetters.parse(letters)
                .filter(holds -> !holds.isEmpty())
                .orElseThrow(() ->
                        Failure.usage("illegal -h value '" + Names.brief(letters) + "': use the letters u, o and s"));
    }

    private static Syntax syntax(String name, String summary) {
        return Syntax.of(name, name + " [-h uos] ID...", summary)
                .option("-h", "uos", "which holds: user (the default), operator, system; the last two need an operator")
                .examples(name + " 12 13", name + " -h o 12")
                .build();
    }
}
