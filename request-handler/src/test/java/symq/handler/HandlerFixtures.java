package symq.handler;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.User;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.orders.Orders;
import symq.model.outcome.MadeWayFor;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Hooks;
import symq.model.site.Safeguards;
import symq.model.site.Site;

/** Orders for the host {@code alpha} of the site {@code lab}. */
public final class HandlerFixtures {
    public static final String HOST = "alpha";
    public static final User OWNER = new User(1000, "owner");
    public static final Output DISCARD = new Output("/dev/null", "/dev/null", Output.Join.NONE, 077);

    private HandlerFixtures() {}

    public static AttemptId attempt(long job) {
        return new AttemptId(JobId.of(job), 1);
    }

    public static Slice slice(int chunk, String host, List<Integer> processors, Slice.GpuSlot... gpus) {
        return new Slice(chunk, host, host, processors, Amounts.NONE, List.of(gpus), false);
    }

    public static JobSpec spec(Resources resources, Output output) {
        var origin = new JobSpec.Origin(HOST, "/");
        return JobSpec.of("job", new Demand(List.of("batch"), resources, null, 0, null, true, false), output, origin);
    }

    public static Site.Settings settings(boolean loginShell, Duration killDelay) {
        return new Site.Settings(
                Duration.ofSeconds(10),
                Duration.ofMinutes(5),
                killDelay,
                loginShell,
                null,
                4,
                5,
                Hooks.NONE,
                Safeguards.NONE);
    }

    public static Orders.Order run(AttemptId attempt, User owner, JobSpec spec, List<Slice> slices) {
        var payload = new PayloadRef(0, "key", "digest");
        return new Orders.Order(
                attempt,
                "any",
                Orders.Intent.RUN,
                owner,
                spec,
                payload,
                slices,
                List.of(),
                null,
                null,
                null,
                null,
                false);
    }

    /** @param grace null for a suspension */
    public static Orders.Order preempted(Orders.Order order, Duration grace) {
        var manner = grace == null ? Preemption.Manner.SUSPEND : Preemption.Manner.REQUEUE;
        var occasion = new MadeWayFor.Mode("day");
        return copy(
                order, new Preemption(occasion, manner, grace == null ? Duration.ZERO : grace, Instant.EPOCH), false);
    }

    public static Orders.Order carryingOn(Orders.Order order) {
        return copy(order, null, true);
    }

    private static Orders.Order copy(Orders.Order order, Preemption preemption, boolean carriesOn) {
        return new Orders.Order(
                order.attempt(),
                order.incarnation(),
                order.intent(),
                order.owner(),
                order.spec(),
                order.payload(),
                order.slices(),
                order.signals(),
                order.suspendedBy(),
                order.submitted(),
                order.stoppedFor(),
                preemption,
                carriesOn);
    }
}
