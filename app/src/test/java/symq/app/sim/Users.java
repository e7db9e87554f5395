package symq.app.sim;

import static symq.app.sim.Scheduler.MILLISECOND;
import static symq.app.sim.Scheduler.SECOND;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import symq.model.JobId;
import symq.model.User;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.ArraySpec;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.model.resource.Resources;
import symq.model.site.Hardware;

/** What people do during a storm. */
final class Users {
    private static final ArraySpec TWO_AT_ONCE = Jobs.array("1-2", null);
    private static final ArraySpec THREE_IN_TURN = Jobs.array("1-5:2", 1).withNumbers();
    private static final ArraySpec FLOOD = Jobs.array("1-40", null);
    private static final String EVERY_FOUR_SECONDS = "0/4 * * * * ?";

    private final World world;
    /** Jobs and arrays. */
    private final List<JobId> known = new ArrayList<>();

    private int submissions;

    Users(World world) {
        this.world = world;
    }

    void act() {
        if (known.isEmpty() || !world.oneIn(6)) {
            run(anyone(), this::submit);
        } else {
            JobId job = recent();
            run(mostlyOwnerOf(job), command -> command.delete(job, world.oneIn(3)));
        }
        if (!known.isEmpty() && world.oneIn(3)) {
            JobId job = recent();
            run(mostlyOwnerOf(job), command -> change(command, job));
        }
        if (world.oneIn(12)) {
            run(world.anOperator(), this::reserve);
        }
        if (world.oneIn(4)) {
            loseHope();
        }
        if (world.oneIn(15)) {
            takeACard();
        }
    }

    /** Long jobs that give way, short ones that they give way to, and now and then a desktop's owner or the day. */
    void crowdIn() {
        if (world.oneIn(10)) {
            run(
                    world.anOperator(),
                    command -> command.ask(
                            world.oneIn(2)
                                    ? new Request.SetOffline(world.any(world.sites.hosts), "mine", true)
                                    : new Request.ForceMode(Sites.DAY, Duration.ofSeconds(3))));
            return;
        }
        boolean urgent = world.oneIn(2);
        boolean preemptible = !urgent && world.oneIn(4);
        String queue = urgent
                ? Sites.URGENT
                : world.any(List.of(Sites.SWEEP, Sites.NAP, preemptible ? Sites.CAPPED : Sites.SWEEP));
        long length = world.upTo((urgent ? 3 : 12) * SECOND);
        Resources resources = Jobs.anyForAJob(world).withWalltime(world.oneIn(2) ? Jobs.walltimeFor(length) : null);
        JobSpec spec = Jobs.spec(nextName(), queue, resources, preemptible || !world.oneIn(8))
                .withDemand(it -> it.preemptible = preemptible)
                .withKind(world.oneIn(4) ? TWO_AT_ONCE : JobKind.SINGLE);
        run(anyone(), command -> submit(command, spec, false, length));
    }

    /** Enough short tasks for a rush. */
    void flood() {
        JobSpec spec = Jobs.spec(nextName(), null, Jobs.asking(1, 1, 0, 0, Resources.Sharing.SHARED), true);
        run(anyone(), command -> submit(command, spec.withKind(FLOOD), false, 600 * MILLISECOND));
    }

    /** An operator drains it, or someone computes on it for a while outside the queue. */
    private void takeACard() {
        int device = world.random.nextInt(2);
        if (world.oneIn(2)) {
            run(
                    world.anOperator(),
                    command -> command.ask(new Request.DrainGpu(world.any(world.sites.hosts), device, true)));
        } else {
            Node node = world.anyNode();
            node.offer(world.sites.hardware().withOutsider(device, new Hardware.Outsider("eve", "python")));
            world.scheduler.after(world.upTo(8 * SECOND), () -> node.offer(world.sites.hardware()));
        }
    }

    /** Gives up a job whose host is not answering, which may well be running. */
    private void loseHope() {
        List<JobId> unheard = known.stream()
                .filter(id -> world.referee.state().job(id).stream()
                        .anyMatch(job -> job.attempt() != null
                                && !world.referee
                                        .state()
                                        .takesJobs(job.attempt().primary().host())))
                .toList();
        if (!unheard.isEmpty()) {
            JobId job = world.any(unheard);
            run(
                    mostlyOwnerOf(job),
                    world.oneIn(3) ? command -> command.rerun(job, true) : command -> command.delete(job, true));
        }
    }

    private void change(Command command, JobId job) {
        List<JobId> named = List.of(job);
        switch (world.random.nextInt(6)) {
            case 0 ->
                command.change(
                        job,
                        new Request.Alter(
                                named,
                                new Alteration(List.of(
                                        new Change.Walltime(Duration.ofMinutes(1 + world.random.nextInt(9)))))));
            case 1 -> command.rerun(job, false);
            case 2 -> command.hold(job);
            case 3 -> command.release(job);
            default -> command.change(job, new Request.Suspend(named, world.random.nextBoolean()));
        }
    }

    private void submit(Command command) {
        boolean recurs = world.oneIn(25);
        ArraySpec array = !recurs && world.oneIn(7) ? world.any(List.of(TWO_AT_ONCE, THREE_IN_TURN)) : null;
        Depend depend = recurs || known.isEmpty() || !world.oneIn(4)
                ? Depend.NONE
                : new Depend(
                        List.of(new Dependency(
                                world.any(List.of(Dependency.Kind.AFTEROK, Dependency.Kind.AFTERANY)), recent(), 0)),
                        0);
        long length = world.upTo((array == null && world.oneIn(4) ? 25 : 4) * SECOND);
        Resources resources = Jobs.anyForAJob(world).withWalltime(world.oneIn(2) ? Jobs.walltimeFor(length) : null);
        String queue = world.oneIn(2)
                ? world.any(List.of(Sites.URGENT, Sites.HARDY, Sites.FRONT, Sites.BACK, Sites.CAPPED))
                : null;
        JobSpec spec = Jobs.spec(nextName(), queue, resources, !world.oneIn(3))
                .with(it -> {
                    it.kind =
                            recurs ? new JobKind.Recurring(EVERY_FOUR_SECONDS) : array == null ? JobKind.SINGLE : array;
                    it.depend = array == null ? depend : forOneTask(depend);
                    it.retries = it.demand.rerunnable() && world.oneIn(6) ? 2 : 0;
                })
                .withDemand(it -> it.queues = world.oneIn(6) ? List.of(Sites.CAPPED, Sites.BACK) : it.queues);
        submit(command, spec, world.oneIn(15), length);
    }

    /** Where an array waits for another job to succeed, only its own first task does. */
    private static Depend forOneTask(Depend depend) {
        return new Depend(
                depend.on().stream()
                        .map(each -> each.kind() == Dependency.Kind.AFTEROK
                                ? new Dependency(Dependency.Kind.AFTER_COUNTERPART, each.job(), 1)
                                : each)
                        .toList(),
                0);
    }

    private void submit(Command command, JobSpec spec, boolean held, long length) {
        command.submit(Jobs.submission(spec, held, length)).ifPresent(known::add);
    }

    /** A maintenance window, or a reservation and two jobs for it, which may outlast it. */
    private void reserve(Command command) {
        Instant start = world.any(world.nodes).now().plusMillis(world.random.nextInt(4000));
        Instant end = start.plusMillis(2000 + world.random.nextInt(6000));
        if (world.oneIn(4)) {
            command.ask(new Request.Reserve(
                    null, start, end, new Request.Reserve.ForMaintenance(List.of(world.any(world.sites.hosts)))));
            return;
        }
        Resources resources = Jobs.anyResources(world);
        String queue = command.ask(new Request.Reserve(
                        null, start, end, new Request.Reserve.ForJobs(List.of(World.ANN.name()), resources)))
                .reservation();
        for (int i = 0; queue != null && i < 2; i++) {
            JobSpec spec = Jobs.spec(nextName(), queue, resources, true);
            run(World.ANN, guest -> submit(guest, spec, false, world.upTo(6 * SECOND)));
        }
    }

    /** A job, an array, or the task that every array has. */
    private JobId recent() {
        JobId job = known.get(Math.max(0, known.size() - 1 - world.random.nextInt(4)));
        return job.isArray() && world.oneIn(3) ? job.task(1) : job;
    }

    private User anyone() {
        return world.any(List.of(World.SERVICE, World.SERVICE, World.ANN, World.BOB));
    }

    private User mostlyOwnerOf(JobId job) {
        return switch (world.random.nextInt(5)) {
            case 0 -> world.any(List.of(World.ANN, World.BOB));
            case 1, 2 -> world.anOperator();
            default -> world.wishes.behind(job).owner();
        };
    }

    private String nextName() {
        return "job" + submissions++;
    }

    private void run(User user, Consumer<Command> body) {
        Node node = world.anyNode();
        if (!user.equals(World.SERVICE) || !node.hosts(spool -> new Command(world, spool, user).carryOut(body))) {
            Command.run(world, node, user, body);
        }
    }
}
