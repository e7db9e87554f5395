package symq.model.orders;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.Position;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.JobSpec;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.resource.Slice;
import symq.model.site.Hardware;
import symq.model.site.Host;
import symq.model.site.Site;
import symq.model.state.State;

/**
 * All that a host should hold and run as of one ledger entry. An attempt that is not listed is to be killed.
 *
 * @param incarnation the handler that the ledger knows as this host
 * @param processors how many the site gives this host
 * @param gpus the host's own, by device number, as far as they are known
 * @param knownStopped whether the ledger has the host as stopped, and so sends it nothing new
 * @param knownSilent whether the ledger has it as silent, so that its launch permit may have been withdrawn
 * @param knownBeat the latest that the ledger has of the host; only a report with a higher one counts as news of it
 */
public record Orders(
        Position asOf,
        String incarnation,
        String siteName,
        Site.Settings settings,
        int processors,
        List<Hardware.Gpu> gpus,
        boolean knownStopped,
        List<Order> orders,
        boolean knownSilent,
        long knownBeat) {

    public enum Intent {
        /** Keep the processors for the attempt, and say so. A job's other hosts stay here while it runs. */
        RESERVE,
        /** Start the script, unless it has been started. */
        RUN,
        KILL
    }

    /**
     * @param incarnation the only one that may act on it; any other reports it lost
     * @param slices the whole attempt's, on all hosts
     * @param submitted when the job was; null if the writer did not say
     * @param stoppedFor null unless it is being ended from outside
     * @param preemption null unless it is to end within a grace, or is suspended and its processors may be another's
     * @param carriesOn whether it adds to the output of an earlier attempt
     */
    public record Order(
            AttemptId attempt,
            String incarnation,
            Intent intent,
            User owner,
            JobSpec spec,
            PayloadRef payload,
            List<Slice> slices,
            List<Integer> signals,
            @Nullable String suspendedBy,
            @Nullable Instant submitted,
            Attempt.@Nullable Cause stoppedFor,
            @Nullable Preemption preemption,
            boolean carriesOn) {

        /** Null unless it is to make way by ending. */
        public @Nullable Duration grace() {
            return preemption != null && preemption.manner() == Preemption.Manner.REQUEUE ? preemption.grace() : null;
        }

        /** One that is being ended runs again, to hear of it. */
        public boolean lendsProcessors() {
            return preemption != null && preemption.manner() == Preemption.Manner.SUSPEND && intent != Intent.KILL;
        }

        /** A grace overrides an operator's suspension, since the job must run to save its work. */
        public boolean suspended() {
            return lendsProcessors() || (suspendedBy != null && grace() == null);
        }
    }

    /** A pure function of the state, so anyone may write a host's orders. */
    public static Orders of(State state, Host host) {
        var orders = new ArrayList<Order>();
        for (Job job : state.jobsOn(host.name())) {
            Attempt attempt = requireNonNull(job.attempt());
            Attempt.Part part = attempt.partOn(host.name()).orElseThrow();
            if (part.end() == null) {
                orders.add(new Order(
                        attempt.id(),
                        part.incarnation(),
                        intent(attempt, part),
                        job.owner(),
                        job.spec().inQueue(attempt.queue()).withOutput(job.output()),
                        job.payload(),
                        attempt.slices(),
                        attempt.signals(),
                        attempt.suspendedBy(),
                        job.submitted(),
                        attempt.stop() == null ? null : attempt.stop().cause(),
                        attempt.preemption(),
                        job.carriesOn()));
            }
        }
        return new Orders(
                host.revised(),
                host.incarnation(),
                state.site().name(),
                state.site().settings(),
                state.machine().processorsOn(host.name()),
                host.hardware().gpus(),
                host.contact() == Host.Contact.STOPPED,
                List.copyOf(orders),
                host.isSilent(),
                host.beat());
    }

    private static Intent intent(Attempt attempt, Attempt.Part part) {
        if (attempt.ending()) {
            return Intent.KILL;
        }
        return attempt.launched() && part.equals(attempt.primary()) ? Intent.RUN : Intent.RESERVE;
    }
}
