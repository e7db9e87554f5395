package symq.app.sim;

import static symq.app.sim.Scheduler.SECOND;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import symq.model.State;
import symq.model.User;
import symq.model.job.ArraySpec;
import symq.model.job.Chunk;
import symq.model.job.Depend;
import symq.model.job.Dependency;
import symq.model.job.Indices;
import symq.model.job.Job;
import symq.model.job.JobId;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.Payload;
import symq.model.job.Resources;
import symq.model.request.Alteration;
import symq.model.request.Answer;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.planner.admission.Admission;
import symq.spool.Spool;
import symq.spool.requests.Letter;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/** Commands, each a process that opens the spool, asks once and tells the referee what it was told. */
final class Users {
    private static final User ANN = new User(1000, "ann");

    private static final ArraySpec TWO_AT_ONCE = new ArraySpec(Indices.parse("1-2"), null, null, null);
    private static final ArraySpec THREE_IN_TURN = new ArraySpec(Indices.parse("1-5:2"), 1, null, null);

    private final World world;
    /** Jobs and arrays. */
    private final List<JobId> known = new ArrayList<>();

    private int submissions;

    Users(World world) {
        this.world = world;
    }

    void act() {
        Node node = world.any(world.nodes);
        if (known.isEmpty() || world.random.nextInt(5) > 0) {
            run(node, this::submit);
        } else {
            JobId job = recent();
            run(node, (spool, user) -> delete(spool, user, job));
        }
        if (!known.isEmpty() && world.random.nextInt(4) == 0) {
            Request change = changeOf(List.of(recent()));
            run(node, (spool, user) -> send(spool, user, new Letter.Change(change)));
        }
    }

    private Request changeOf(List<JobId> job) {
        return switch (world.random.nextInt(4)) {
            case 0 -> new Request.Alter(job, Alteration.ofWalltime(Duration.ofMinutes(1 + world.random.nextInt(9))));
            case 1 -> new Request.Rerun(job, false);
            default -> new Request.Suspend(job, world.random.nextBoolean());
        };
    }

    /** What an operator does once the trouble is over. */
    void putRight(State state) {
        List<JobId> suspended = state.jobsUnderWay().stream()
                .filter(Job::suspended)
                .map(Job::id)
                .toList();
        if (!suspended.isEmpty()) {
            run(
                    world.nodes.getFirst(),
                    (spool, _) -> send(spool, World.SERVICE, new Letter.Change(new Request.Suspend(suspended, false))));
        }
        for (Host host : state.hosts()) {
            if (host.offline() != null) {
                run(
                        world.nodes.getFirst(),
                        (spool, _) -> send(
                                spool, World.SERVICE, new Letter.Change(new Request.SetOffline(host.name(), null))));
            }
        }
    }

    /** A job, an array, or the task that every array has. */
    private JobId recent() {
        JobId job = known.get(Math.max(0, known.size() - 1 - world.random.nextInt(4)));
        return job.isArray() && world.random.nextInt(3) == 0 ? job.task(1) : job;
    }

    /** The service commits for itself, and Ann goes through the inbox. */
    private void run(Node node, BiConsumer<Spool, User> command) {
        User user = world.random.nextBoolean() ? World.SERVICE : ANN;
        world.commands.add(world.scheduler.spawn(() -> {
            try {
                command.accept(world.open(node.name, user, node), user);
            } catch (SpoolException failure) {
                world.referee.tolerate(failure);
            }
        }));
    }

    private void submit(Spool spool, User user) {
        String name = "job" + submissions++;
        ArraySpec array = world.random.nextInt(7) == 0 ? world.any(List.of(TWO_AT_ONCE, THREE_IN_TURN)) : null;
        Dependency dependency = known.isEmpty() || world.random.nextInt(4) > 0
                ? null
                : new Dependency(world.any(List.of(Dependency.Kind.AFTEROK, Dependency.Kind.AFTERANY)), recent(), 0);
        var spec = new JobSpec(
                        name,
                        null,
                        resources(),
                        new Output("/o", "/e", Output.Join.NONE, 077),
                        new JobSpec.Origin("login", "/"),
                        JobSpec.Labels.NONE,
                        0,
                        world.random.nextInt(3) > 0,
                        null,
                        null,
                        null,
                        null)
                .with(array, dependency == null ? null : new Depend(List.of(dependency), 0));
        world.referee.submitting(spec);
        var payload = new Payload(
                new Payload.Command(List.of(
                        Long.toString(world.upTo((array == null && world.random.nextInt(4) == 0 ? 25 : 4) * SECOND)))),
                null,
                Map.of(),
                List.of(),
                null);
        try {
            JobId id = send(spool, user, new Letter.Submission(spec, false, payload))
                    .job();
            if (id == null) {
                world.referee.refused(name);
            } else {
                known.add(id);
                world.referee.accepted(name, id);
            }
        } catch (OutcomeUnknownException unknown) {
            world.referee.tolerate(unknown);
        } catch (SpoolException failure) {
            world.referee.tolerate(failure);
            world.referee.refused(name);
        }
    }

    private void delete(Spool spool, User user, JobId job) {
        world.referee.deleting(job);
        if (send(spool, user, new Letter.Change(new Request.Delete(List.of(job), false)))
                .refusals()
                .isEmpty()) {
            world.referee.deleted(job);
        }
    }

    private static Answer send(Spool spool, User user, Letter letter) {
        return spool.requester(user, Admission::decide).send(letter);
    }

    private Resources resources() {
        int hosts = world.random.nextInt(4) == 0 ? 2 : 1;
        List<Chunk> chunks = List.of(Chunk.of(hosts, 1 + world.random.nextInt(2)));
        return Resources.of(chunks, Resources.Arrangement.SCATTER);
    }
}
