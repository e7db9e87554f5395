package symq.cli.submit;

import java.time.Duration;
import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Syntax;
import symq.cli.option.JobOptions;
import symq.cli.option.LaunchKeys;
import symq.cli.option.OptionContext;
import symq.cli.pbs.Purpose;
import symq.cli.script.QsubOptions;
import symq.cli.script.QsubSyntax;
import symq.model.site.Site;
import symq.model.text.Times;
import symq.runfile.RunFile;

/** {@code qsub}, when a link named for a launch key runs it: {@code oldrun -n 8 -t 30m prog}. */
public final class KeyLink {
    private KeyLink() {}

    public static int run(Caller caller, Cluster cluster) {
        String key = caller.command();
        Site site = cluster.state().site();
        if (LaunchKeys.find(site, key).isEmpty()) {
            caller.complain("no such command or launch key; " + LaunchKeys.choices(site, key));
            return Failure.USAGE;
        }
        return Qsub.run(caller, cluster, syntax(key), KeyLink::read);
    }

    private static Syntax syntax(String key) {
        Syntax.Builder own = Syntax.of(
                        key,
                        key + " [-n PROCESSES] [-t TIME] [OPTION]... PROGRAM [ARGUMENT]...",
                        "Submits copies of a program under this launch key, and prints the job's id.")
                .option("-n", "PROCESSES", "how many copies, each with a processor; 1 by default")
                .option("-t", "TIME", "the walltime: 30m, 1:30:00");
        return QsubSyntax.withSharedOptions(own)
                .examples(key + " -n 8 -t 30m prog input.dat")
                .build();
    }

    private static Submitter.Asked read(Arguments typed, OptionContext context) {
        List<String> words = typed.operands();
        if (words.isEmpty() || words.getFirst().isEmpty()) {
            throw Failure.usage("name a program to run");
        }
        String key = context.caller().command();
        JobOptions options = QsubOptions.read(
                Purpose.RUN_FILE,
                typed.settings().stream()
                        .filter(option ->
                                !option.name().equals("-n") && !option.name().equals("-t"))
                        .toList(),
                context);
        options.launchKey.setIfAbsent(
                Setting.typed(key, ""),
                LaunchKeys.read(Setting.typed("--launch", key), context.state().site()));
        typed.setting("-t")
                .ifPresent(option ->
                        context.problems().check(() -> options.resources.walltime.set(option, walltime(option))));
        int count = typed.value("-n")
                .flatMap(text -> context.problems().attempt(() -> count(text)))
                .orElse(1);
        return new Submitter.Asked(options, RunFileWorkload.ofCopies(words, count, options, context));
    }

    private static Duration walltime(Setting option) {
        return Times.parse(option.value())
                .filter(Duration::isPositive)
                .orElseThrow(() -> option.illegal("expected a time such as 30m or 1:30:00"));
    }

    private static int count(String text) {
        return Digits.between(text, 1, RunFile.MOST_PROCESSES)
                .orElseThrow(() -> Setting.typed("-n", text).illegal("expected 1 to " + RunFile.MOST_PROCESSES));
    }
}
