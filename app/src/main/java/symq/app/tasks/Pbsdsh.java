package symq.app.tasks;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.handler.environment.NodeFile;
import symq.model.Limits;
import symq.model.text.Names;

/** Runs a program once for each line of the job's node file. */
public final class Pbsdsh {
    public static final Syntax SYNTAX = Syntax.of(
                    "pbsdsh",
                    "pbsdsh [-c COPIES | -n INDEX] [-s] [-v] [-o] [--] PROGRAM [ARGUMENT...]",
                    "Inside a job, runs a program once for each line of $PBS_NODEFILE.")
            .option("-c", "COPIES", "run this many, going round the lines")
            .option("-n", "INDEX", "run one, on this line, counted from 0")
            .flag("-s", "run them one after another")
            .flag("-v", "say how every task ended, not only those that failed")
            .flag("-o", "do not wait for them")
            .optionsFirst()
            .examples("pbsdsh hostname", "pbsdsh -- sh -c 'work part$PBS_VNODENUM'")
            .build();

    private static final Map<String, RelayOption> RELAY_FLAGS = Map.of(
            "-s", RelayOption.ONE_AFTER_ANOTHER, "-v", RelayOption.REPORT_EVERY_END, "-o", RelayOption.AWAIT_NOTHING);

    private Pbsdsh() {}

    public static int run(Session session, OpenSpools spools) {
        return SYNTAX.run(session, arguments -> {
            if (arguments.operands().isEmpty()) {
                throw Failure.usage("name a program");
            }
            if (arguments.has("-c") && arguments.has("-n")) {
                throw Failure.usage("-c and -n cannot be used together");
            }
            Optional<Integer> copies = number(arguments, "-c", 1);
            Optional<Integer> index = number(arguments, "-n", 0);
            var options = EnumSet.of(RelayOption.REPORT_FAILURES);
            RELAY_FLAGS.forEach((flag, option) -> {
                if (arguments.has(flag)) {
                    options.add(option);
                }
            });
            var work = new RunningJob.Work(arguments.operands(), false, false);
            return RunningJob.start(session, spools, work, options, job -> {
                List<NodeFile.Line> lines = job.nodeFile();
                return seats(lines, index.orElse(0), index.isPresent() ? 1 : copies.orElse(lines.size()));
            });
        });
    }

    private static List<RunningJob.Seat> seats(List<NodeFile.Line> lines, int first, int count) {
        if (first >= lines.size()) {
            throw RunningJob.refusal("$PBS_NODEFILE has %d lines, counted from 0, so there is no line %d"
                    .formatted(lines.size(), first));
        }
        if (count > Limits.TASKS_PER_COMMAND) {
            throw RunningJob.refusal("one command may start %d tasks, not %d; give fewer with -c"
                    .formatted(Limits.TASKS_PER_COMMAND, count));
        }
        return IntStream.range(first, first + count)
                .mapToObj(task -> {
                    NodeFile.Line line = lines.get(task % lines.size());
                    return new RunningJob.Seat(line, task % lines.size(), "task " + task + " on " + line.host());
                })
                .toList();
    }

    static Optional<Integer> number(Arguments arguments, String option, int least) {
        return arguments.value(option).map(text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
                throw new Failure(
                        Failure.USAGE,
                        "illegal %s value '%s': give a whole number from %d"
                                .formatted(option, Names.brief(text), least));
            }
            return Integer.valueOf(text);
        });
    }
}
