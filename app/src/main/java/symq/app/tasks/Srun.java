package symq.app.tasks;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.app.tasks.mpi.MpiPrefix;
import symq.app.tasks.mpi.MpiType;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.cli.slurm.SlurmJobSyntax;
import symq.cli.slurm.command.SlurmSyntax;
import symq.spool.disk.SystemGroups;

/** A plain {@code srun}: copies of a program over the job's allocation. */
public final class Srun {
    private static final SlurmSyntax SYNTAX = SlurmSyntax.of("srun", "srun [OPTION]... PROGRAM", "Runs a step.")
            .optionsFirst()
            .with(SlurmJobSyntax::allocation)
            .option("mpi", "TYPE", "")
            .option("export", "LIST", "")
            .flag("K:kill-on-bad-exit", "")
            .flag("u:unbuffered", "")
            .flag("overlap", "")
            .option("cpu-bind", "TYPE", "")
            .build();
    private static final String HELP = """
            usage: srun [OPTION]... PROGRAM [ARGUMENT]...

            Inside a job with #SBATCH lines, runs a program once for each of the job's tasks.

              -n, --ntasks=N             this many copies
              -N, --nodes=N              on the first N of the job's hosts
                  --ntasks-per-node=N    at most N on each
              -c, --cpus-per-task=N      with room for N CPUs each
              -K, --kill-on-bad-exit     when one fails, end the others
                  --mpi=TYPE             pmi2, pmix, none or list; an MPI program needs none of them
              -u, --overlap, --cpu-bind=TYPE, --export=ALL    ignored

            Examples:
              srun hostname
              srun -n 4 sh -c 'work part$SLURM_PROCID'
            """;

    private Srun() {}

    public static int run(Session session, OpenSpools spools) {
        try {
            Arguments arguments = SYNTAX.parse(session.arguments());
            if (arguments.has("--help")) {
                session.print(HELP);
                return 0;
            }
            if (arguments.value("--mpi").orElse("").equals(MpiType.LIST)) {
                session.print(MpiType.LISTING);
                return 0;
            }
            if (arguments.operands().isEmpty()) {
                throw new Failure(Failure.USAGE, "name a program; 'srun --help' has the options");
            }
            if (!arguments.value("--export").orElse("ALL").equalsIgnoreCase("ALL")) {
                throw new Failure(Failure.USAGE, "only --export=ALL is supported; set variables before srun");
            }
            var step = new SrunStep(
                    Pbsdsh.number(arguments, "--ntasks", 1),
                    Pbsdsh.number(arguments, "--nodes", 1),
                    Pbsdsh.number(arguments, "--ntasks-per-node", 1),
                    Pbsdsh.number(arguments, "--cpus-per-task", 1));
            MpiType mpi = MpiType.parse(arguments.value("--mpi").orElse(""));
            return RunningJob.within(session, spools, job -> {
                List<SrunStep.Share> shares = step.over(job.chunks(), job.heldProcessors());
                String here = Address.of(session).host();
                long id = StepCounter.next(session, Math.max(0, job.hosts().indexOf(here)));
                var variables = new StepVariables(id, step, shares, here, session.umask(), primaryGroup(session));
                var options = EnumSet.of(
                        RelayOption.FORWARD_INPUT, RelayOption.AWAIT_END_OF_OUTPUT, RelayOption.REPORT_FAILURES);
                if (arguments.has("--kill-on-bad-exit")) {
                    options.add(RelayOption.FAILURE_ENDS_ALL);
                }
                List<RunningJob.Seat> seats = seats(variables);
                MpiPrefix prefix = job.mpiPrefix(mpi, seats);
                seats.forEach(seat -> seat.variables().putAll(prefix.variables()));
                var words = new ArrayList<>(prefix.words());
                words.addAll(arguments.operands());
                job.start(new RunningJob.Work(words, false, true), options, seats);
            });
        } catch (Failure failure) {
            return failure.report(session);
        }
    }

    /** Its number, if this host has no name for it. */
    private static String primaryGroup(Session session) {
        return SystemGroups.addedTo(session.user()).groups().stream()
                .findFirst()
                .or(() -> session.variable("SLURM_JOB_GID"))
                .orElse("nogroup");
    }

    private static List<RunningJob.Seat> seats(StepVariables step) {
        List<RunningJob.Seat> seats = new ArrayList<>();
        for (int node = 0; node < step.shares().size(); node++) {
            SrunStep.Share share = step.shares().get(node);
            Map<String, String> common = step.onNode(node, seats.size());
            for (int local = 0; local < share.tasks(); local++) {
                int rank = seats.size();
                Map<String, String> own = new HashMap<>(common);
                own.put("SLURM_PROCID", Integer.toString(rank));
                own.put("SLURM_LOCALID", Integer.toString(local));
                seats.add(new RunningJob.Seat(
                        share.node(),
                        rank,
                        "task " + rank + " on " + share.node().host(),
                        own));
            }
        }
        return seats;
    }
}
