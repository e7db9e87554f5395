package symq.cli.submit;

import java.util.ArrayList;
import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.cli.command.Syntax;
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
        if (LaunchOption.find(site, key).isEmpty()) {
            caller.complain("no such command or launch key; " + LaunchOption.choices(site, key));
            return Failure.USAGE;
        }
        return Qsub.run(caller, cluster, syntax(key), (arguments, _) -> work(caller, arguments));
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

    private static Work work(Caller caller, Arguments typed) {
        List<String> words = typed.operands();
        if (words.isEmpty() || words.getFirst().isEmpty()) {
            throw Failure.usage("name a program to run");
        }
        List<Arguments.Option> options = new ArrayList<>();
        options.add(new Arguments.Option("--launch", caller.command()));
        for (Arguments.Option option : typed.options()) {
            switch (option.name()) {
                case "-n" -> {}
                case "-t" -> options.add(walltime(option.value()));
                default -> options.add(option);
            }
        }
        int count = typed.value("-n").map(KeyLink::count).orElse(1);
        return RunFileWork.ofCopies(caller, new Arguments(options, words, false), count);
    }

    private static Arguments.Option walltime(String time) {
        if (Times.parse(time).isEmpty()) {
            throw new Setting("-t", time, Source.COMMAND_LINE).illegal("expected a time such as 30m or 1:30:00");
        }
        return new Arguments.Option("-l", "walltime=" + time);
    }

    private static int count(String text) {
        return Digits.between(text, 1, RunFile.MOST_PROCESSES)
                .orElseThrow(() -> new Setting("-n", text, Source.COMMAND_LINE)
                        .illegal("expected 1 to " + RunFile.MOST_PROCESSES));
    }
}
