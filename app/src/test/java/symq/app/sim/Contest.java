package symq.app.sim;

import static symq.app.sim.Scheduler.SECOND;
import static symq.model.resource.Resources.Sharing.EXCLHOST;
import static symq.model.resource.Resources.Sharing.SHARED;

import java.util.List;
import java.util.function.Consumer;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.resource.Resources;
import symq.model.site.Policy;

/**
 * Checks that no job starves. Small jobs fill the site, a job that needs more arrives, and behind it comes a stream of small
 * ones that lasts until it has started. Only a stream can starve a job, and only with no host in trouble is there a time by
 * which it must start.
 */
final class Contest {
    /** Faults that cost no more than a moment. */
    private static final List<Trouble> SLIGHT =
            List.of(Trouble.STALE_LISTING, Trouble.STALE_CONTENT, Trouble.VANISHING_NAME, Trouble.LOST_REPLY);

    private static final long LENGTH = 4 * SECOND;
    /** When {@code fair} calls a job overdue, among jobs so short. */
    private static final long PATIENCE = 30 * SECOND;
    /** For the first small jobs, those that were running when its turn came, and delays. */
    private static final long TIME_TO_DRAIN = 5 * LENGTH;

    /** What the job needs, and what the stream would keep from it. */
    @SuppressWarnings("ImmutableEnumChecker")
    enum Prize {
        PROCESSORS(Sites.USUAL, Jobs.asking(2, 6, 0, 0, SHARED), Sites.USUAL, Jobs.asking(1, 2, 0, 0, SHARED), 6),
        GPUS(Sites.USUAL, Jobs.asking(2, 2, 0, 2, SHARED), Sites.USUAL, Jobs.asking(1, 1, 0, 1, SHARED), 4),
        MEMORY(Sites.USUAL, Jobs.asking(2, 2, 4, 0, SHARED), Sites.USUAL, Jobs.asking(1, 1, 2, 0, SHARED), 4),
        LICENCES(
                Sites.USUAL,
                Jobs.withLicences(Jobs.asking(1, 1, 0, 0, SHARED), 3),
                Sites.USUAL,
                Jobs.withLicences(Jobs.asking(1, 1, 0, 0, SHARED), 1),
                3),
        SCRATCH(
                Sites.USUAL,
                Jobs.withScratch(Jobs.asking(2, 2, 0, 0, SHARED), 4),
                Sites.USUAL,
                Jobs.withScratch(Jobs.asking(1, 1, 0, 0, SHARED), 2),
                4),
        HOST_WITH_ANOTHER_FIELD(
                Sites.FRONT, Jobs.asking(2, 1, 0, 0, EXCLHOST), Sites.BACK, Jobs.asking(1, 1, 0, 0, SHARED), 6),
        FIELD_ON_A_HOST_THAT_OTHERS_TAKE_WHOLE(
                Sites.FRONT, Jobs.asking(2, 1, 0, 0, SHARED), Sites.BACK, Jobs.asking(1, 1, 0, 0, EXCLHOST), 2),
        GPUS_OF_A_LOWER_QUEUE(
                Sites.URGENT, Jobs.asking(2, 2, 0, 2, SHARED), Sites.USUAL, Jobs.asking(1, 1, 0, 1, SHARED), 4);

        private final String queue;
        private final Resources big;
        private final String streamQueue;
        private final Resources small;
        private final int smallAtOnce;

        Prize(String queue, Resources big, String streamQueue, Resources small, int smallAtOnce) {
            this.queue = queue;
            this.big = big;
            this.streamQueue = streamQueue;
            this.small = small;
            this.smallAtOnce = smallAtOnce;
        }
    }

    private final World world;
    private final Prize prize;
    private final boolean timed;
    private final User streamer;
    private JobId big;
    private JobId stream;
    private long deadline = Long.MAX_VALUE;

    Contest(World world, Prize prize) {
        this.world = world;
        this.prize = prize;
        timed = world.random.nextBoolean();
        streamer = world.any(List.of(World.ANN, World.BOB));
    }

    void begin() {
        submit(
                streamer,
                small("first", prize.smallAtOnce),
                _ -> submit(World.ANN, big(), id -> {
                    big = id;
                    boolean waitsUntilOverdue = !prize.queue.equals(Sites.URGENT)
                            && world.referee.state().site().modes().getFirst().policy() == Policy.FAIR;
                    deadline = world.scheduler.now() + TIME_TO_DRAIN + (waitsUntilOverdue ? PATIENCE : 0);
                    submit(streamer, small("stream", 200), array -> {
                        stream = array;
                        SLIGHT.stream().filter(_ -> world.oneIn(2)).forEach(world.enabled::add);
                    });
                }));
    }

    boolean isWon() {
        boolean started = big != null && world.processes.hasLaunched(big);
        Referee.require(started || world.scheduler.now() < deadline, "job %s starves for %s", big, prize);
        return started && stream != null;
    }

    void end() {
        if (world.referee.state().job(stream).isPresent()) {
            world.reached(Feature.START_AGAINST_A_STREAM);
        }
        Command.run(world, world.nodes.getFirst(), World.SERVICE, command -> command.delete(stream, false));
    }

    /** It asks for longer than the stream's jobs do, so that among its owner's it is the last by cost. */
    private JobSpec big() {
        return spec("big", prize.queue, prize.big, 10 * LENGTH);
    }

    private JobSpec small(String name, int tasks) {
        return spec(name, prize.streamQueue, prize.small, LENGTH).withKind(Jobs.array("1-" + tasks, null));
    }

    private JobSpec spec(String name, String queue, Resources resources, long asked) {
        return Jobs.spec(name, queue, resources.withWalltime(timed ? Jobs.walltimeFor(asked) : null), true);
    }

    private void submit(User user, JobSpec spec, Consumer<JobId> then) {
        Command.run(
                world,
                world.any(world.nodes),
                user,
                command -> then.accept(command.submit(Jobs.submission(spec, false, LENGTH))
                        .orElseThrow(() -> new AssertionError(spec.name() + " was refused, for " + prize))));
    }
}
