package symq.app.tasks;

import java.util.EnumSet;
import java.util.List;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.command.Failure;
import symq.cli.command.Syntax;
import symq.handler.environment.NodeFile;
import symq.model.text.Names;

/** {@code pbs_tmrsh}: an rsh for the hosts of one job. */
public final class Tmrsh {
    public static final Syntax SYNTAX = Syntax.of(
                    "pbs_tmrsh",
                    "pbs_tmrsh HOST [-l USER] [-n] COMMAND...",
                    "Inside a job, gives a command to your shell on one of the job's hosts, as rsh does.")
            .option("-l", "USER", "must be yourself")
            .flag("-n", "forward no input")
            .optionsFirst()
            .examples("pbs_tmrsh node2 'ls $TMPDIR'", "tar c data | pbs_tmrsh node2 'tar x -C $TMPDIR'")
            .build();

    private Tmrsh() {}

    public static int run(Session session, OpenSpools spools) {
        return SYNTAX.run(session, before -> {
            List<String> rest = before.operands();
            if (rest.isEmpty()) {
                throw Failure.usage("name a host and a command");
            }
            // Options may stand on either side of the host.
            return SYNTAX.run(session, rest.subList(1, rest.size()), after -> {
                if (after.operands().isEmpty()) {
                    throw Failure.usage("give a command; there is no interactive login");
                }
                after.value("-l").or(() -> before.value("-l")).ifPresent(user -> requireSelf(session, user));
                boolean input = !before.has("-n") && !after.has("-n");
                var work = new RunningJob.Work(after.operands(), true, input);
                var options = EnumSet.of(RelayOption.AWAIT_END_OF_OUTPUT);
                if (input) {
                    options.add(RelayOption.FORWARD_INPUT);
                }
                return RunningJob.start(
                        session, spools, work, options, job -> List.of(seat(session, job, rest.getFirst())));
            });
        });
    }

    private static void requireSelf(Session session, String user) {
        if (!user.equals(session.user().name())) {
            throw RunningJob.refusal(
                    "tasks run as %s, not as %s".formatted(session.user().name(), Names.brief(user)));
        }
    }

    private static RunningJob.Seat seat(Session session, RunningJob job, String name) {
        List<String> hosts = job.hosts();
        String wanted = name.equals("localhost") && !hosts.contains(name)
                ? Address.of(session).host()
                : name;
        NodeFile.Line node = job.chunks().stream()
                .filter(chunk -> chunk.host().equals(wanted))
                .findFirst()
                .orElseThrow(() -> RunningJob.refusal("%s is not a host of this job, which has %s"
                        .formatted(Names.brief(name), Names.brief(String.join(", ", hosts)))));
        int line = job.nodeFile().stream().map(NodeFile.Line::host).toList().indexOf(wanted);
        return new RunningJob.Seat(node, Math.max(0, line), "the task on " + wanted);
    }
}
