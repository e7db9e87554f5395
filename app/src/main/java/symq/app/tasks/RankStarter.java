package symq.app.tasks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.model.Limits;
import symq.model.text.Names;

/**
 * {@code symq-run}: what a run file's job has for a script. It leaves a plan where all the job's hosts can read it, and
 * has a relay on each of them start the processes there, or has {@code mpiexec} start a relay for each process.
 */
public final class RankStarter {
    private static final Syntax SYNTAX = Syntax.of(
                    "symq-run", "symq-run [--mpi] COMMANDS", "Starts a run file's processes. It is not run by hand.")
            .flag("--mpi", "start them with mpiexec")
            .build();

    private RankStarter() {}

    public static int run(Session session, OpenSpools spools) {
        return SYNTAX.run(session, arguments -> {
            if (arguments.operands().size() != 1) {
                throw Failure.usage("name one file");
            }
            return RunningJob.within(session, spools, job -> {
                RankTable rankTable = job.rankTable();
                var plan = new ByteArrayOutputStream();
                plan.writeBytes(read(session, arguments.operands().getFirst()));
                plan.writeBytes(rankTable.sections());
                String name = job.share(plan.toByteArray(), rankTable.topology());
                if (arguments.has("--mpi")) {
                    session.becomeRelay(List.of(
                            "--mpiexec", Integer.toString(rankTable.places().size()), name));
                } else {
                    job.start(
                            new RunningJob.Work(List.of(RunningJob.RELAY, "--ranks", name), false, false),
                            EnumSet.of(RelayOption.FAILURE_ENDS_ALL),
                            oneOnEachHost(job));
                }
            });
        });
    }

    private static List<RunningJob.Seat> oneOnEachHost(RunningJob job) {
        Map<String, RunningJob.Seat> seats = new LinkedHashMap<>();
        job.chunks()
                .forEach(line -> seats.putIfAbsent(
                        line.host(), new RunningJob.Seat(line, 0, "the processes on " + line.host())));
        return List.copyOf(seats.values());
    }

    private static byte[] read(Session session, String file) {
        try {
            return session.read(file, 0, Limits.REQUEST_BYTES);
        } catch (IOException unreadable) {
            throw RunningJob.refusal(Names.brief(file) + ": " + unreadable.getMessage());
        }
    }
}
