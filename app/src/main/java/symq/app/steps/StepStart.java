package symq.app.steps;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.app.session.Session;
import symq.app.steps.StepPlacer.Part;
import symq.app.tasks.TaskChecks;
import symq.app.tasks.mpi.MpiPrefix;
import symq.cli.command.Failure;
import symq.model.JobId;
import symq.model.host.Task;
import symq.model.outcome.Step;
import symq.model.outcome.Usage;
import symq.spool.Spool;
import symq.spool.disk.SystemGroups;

/** Takes a step from its plan to tasks that are drafted, for the relay to start. */
final class StepStart {
    /** Slurm's index of a job that is no array's task. */
    private static final long NO_INDEX = 4294967294L;

    private final Call call;
    private final Session session;
    private final Spool spool;
    private final LiveJob job;
    private final StepPlan plan;
    private final StepStreams streams;
    private final StepSizer.Named hosts;
    private final JobRoom room;
    private final StepSizer.Sized sized;

    /** @param options the plan's, as they apply in this job; likewise {@code hosts} */
    StepStart(Call call, LiveJob job, StepPlan plan, SrunOptions options, StepSizer.Named hosts) {
        this.call = call;
        this.job = job;
        this.plan = plan;
        this.hosts = hosts;
        streams = job.job().carriesOn() || job.job().retried() > 0
                ? plan.streams().appending()
                : plan.streams();
        session = call.session();
        spool = call.spool();
        room = JobRoom.of(job.job(), job.attempt());
        sized = StepSizer.size(options, hosts, room, job.job().number());
    }

    /**
     * Returns the relay's words. Nothing is left held if it throws.
     *
     * @param token with which the command resumes, while it waits for room
     */
    List<String> prepare(String token) {
        if (session.resumed().isEmpty()) {
            sized.warnings().forEach(warning -> call.inform("Warning: " + warning));
        }
        // So that a slip in a file of programs takes no number.
        var _ = plan.commands(
                tasks(StepPlacer.place(sized.demand(), room, List.of()).orElseThrow()));
        var ticket = new StepTicket(call, job, room, sized.demand(), this::describe);
        try {
            StepTicket.Granted granted = ticket.await(token);
            List<String> words = job.relayWords(spool, call.quiet());
            words.add("step=" + job.job().number() + "." + granted.number());
            words.add("kill_delay="
                    + job.state()
                            .site()
                            .settings()
                            .killDelayOf(job.job().spec())
                            .toMillis());
            words.addAll(ticket.relayWords());
            words.addAll(plan.endRules());
            words.addAll(draft(granted.number(), granted.parts()));
            session.flush();
            return words;
        } catch (RuntimeException failure) {
            ticket.giveBack();
            throw failure;
        }
    }

    private Step describe(int number, List<Part> parts) {
        return new Step(
                number,
                plan.name(),
                parts.stream().map(part -> part.host().name()).toList(),
                tasks(parts),
                parts.stream().mapToInt(part -> part.processors().size()).sum(),
                parts.stream().mapToInt(part -> part.gpus().size()).sum(),
                parts.stream()
                        .mapToLong(part ->
                                plan.memoryBytes(part).orElse(part.host().memoryBytes()))
                        .sum(),
                Instant.EPOCH,
                null,
                null,
                Usage.NONE,
                null);
    }

    private List<String> draft(int step, List<Part> parts) {
        List<Integer> nodes = nodesByRank(parts);
        int tasks = nodes.size();
        List<List<String>> commands = plan.commands(tasks);
        MpiPrefix mpi = MpiPrefix.of(
                plan.mpi(),
                job.attempt().id(),
                nodes.stream().map(node -> parts.get(node).host().name()).toList(),
                session.environment(),
                spool.tasks()::newKey);
        Map<String, String> passed = passed();
        var variables = new StepVariables(
                step,
                parts,
                sized.options(),
                new StepVariables.Origin(call.cluster().host(), session.umask(), group()));
        Bindings bindings = Bindings.read(sized.options());
        String directory = directory();
        StepStreams.Names names = names(step, directory);
        String[] lines = new String[tasks];
        for (int node = 0; node < parts.size(); node++) {
            Part part = parts.get(node);
            List<Integer> ranks = ranksOn(node, nodes);
            Map<String, String> onHost = variables.onHost(part, node, ranks);
            onHost.putAll(mpi.variables());
            onHost.put("PBS_NODENUM", Integer.toString(room.hosts().indexOf(part.host())));
            for (int local = 0; local < ranks.size(); local++) {
                int rank = ranks.get(local);
                var seat = new StepStreams.Seat(rank, node, part.host().name(), ranks.size());
                boolean fed = streams.feeds(seat, names, tasks);
                var member = new Task.Member(
                        step,
                        StepVariables.ofTask(onHost, rank, local),
                        mpi.words(),
                        bindings.processors(sized.demand(), part, local),
                        bindings.gpus(part, local),
                        streams.of(seat, names, tasks));
                TaskChecks.requireFits(commands.get(rank), passed);
                var task = new Task(
                        job.attempt().id(),
                        spool.tasks().newKey(),
                        commands.get(rank),
                        false,
                        directory,
                        passed,
                        session.umask(),
                        fed,
                        member);
                spool.tasks().draft(seat.host(), task);
                lines[rank] = "task=%d %s %s %d".formatted(node, seat.host(), task.name(), fed ? 1 : 0);
            }
        }
        var words = new ArrayList<>(List.of(lines));
        words.addAll(streamWords(names, tasks));
        return words;
    }

    private List<String> streamWords(StepStreams.Names names, int tasks) {
        var words = new ArrayList<String>();
        Map.of("stdin", streams.stdin(), "stdout", streams.stdout(), "stderr", streams.stderr())
                .forEach((stream, target) ->
                        StepStreams.ownFile(target, names, tasks).ifPresent(path -> words.add(stream + "=" + path)));
        if (streams.append()) {
            words.add("append");
        }
        if (streams.terminal()) {
            words.add("terminal");
        }
        return words;
    }

    private List<Integer> nodesByRank(List<Part> parts) {
        Distribution distribution = sized.options().distribution();
        List<String> names = parts.stream().map(part -> part.host().name()).toList();
        return distribution.arbitrary() && !hosts.listed().isEmpty()
                ? hosts.listed().stream()
                        .limit(tasks(parts))
                        .map(names::indexOf)
                        .toList()
                : distribution.ranks(parts.stream().map(Part::tasks).toList());
    }

    private static List<Integer> ranksOn(int node, List<Integer> nodesByRank) {
        return IntStream.range(0, nodesByRank.size())
                .filter(rank -> nodesByRank.get(rank) == node)
                .boxed()
                .toList();
    }

    /** The task's host fills in what describes the job, so what describes another must go. */
    private Map<String, String> passed() {
        Map<String, String> own = new LinkedHashMap<>(session.environment());
        if (job.isForeignTo(session)) {
            own.keySet().removeIf(name -> name.startsWith("SLURM_"));
        }
        if (LiveJob.surrounding(session)
                .filter(id -> !id.equals(job.job().id()))
                .isPresent()) {
            own.keySet().removeIf(name -> name.startsWith("PBS_") || name.equals("SYMQ_ATTEMPT"));
        }
        return StepVariables.exported(sized.options().all().value("--export").orElse("ALL"), own);
    }

    /** Null for each host's own {@code TMPDIR}. */
    private @Nullable String directory() {
        Optional<String> asked = sized.options().all().value("--chdir");
        return asked.isEmpty()
                ? TaskChecks.directory(session)
                : asked.map(path -> path.startsWith("/") ? path : here() + "/" + path)
                        .orElseThrow();
    }

    private String here() {
        return session.directory().orElseThrow(() -> new Failure(Failure.GENERAL, "the current directory is gone"));
    }

    private StepStreams.Names names(int step, @Nullable String directory) {
        JobId id = job.job().id();
        long number = job.job().number();
        Map<Character, Object> values = new HashMap<>(Map.of('j', number, 'J', number + "." + step, 's', step));
        values.put('A', id.number());
        values.put('a', id.isTask() ? id.index() : NO_INDEX);
        values.put('u', job.job().owner().name());
        values.put('x', job.job().spec().name());
        return new StepStreams.Names(directory == null ? here() : directory, values);
    }

    /** Its number, if this host has no name for it. */
    private String group() {
        return SystemGroups.addedTo(session.user()).groups().stream()
                .findFirst()
                .or(() -> session.variable("SLURM_JOB_GID"))
                .orElse("nogroup");
    }

    private static int tasks(List<Part> parts) {
        return parts.stream().mapToInt(Part::tasks).sum();
    }
}
