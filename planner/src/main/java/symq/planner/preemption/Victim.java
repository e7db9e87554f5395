package symq.planner.preemption;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.site.Machine;
import symq.model.state.Tenant;

/** A running job that would give way. Two are equal only if they are the same object. */
public final class Victim {
    /** The job that was submitted last settles a tie. */
    static final Comparator<Victim> LEAST_LOSS_FIRST = Comparator.comparingDouble(Victim::loss)
            .thenComparing(victim -> victim.job().id(), Comparator.reverseOrder());

    private final List<Tenant> tenants;
    private final Preemption.Manner manner;
    private final long tier;
    private final double loss;

    /** Null if it is on several hosts. A search asks for this of every victim, many times. */
    private final @Nullable Amounts frees;

    /**
     * @param tenants one for each of its hosts
     * @param endMillis when its run would end
     */
    Victim(List<Tenant> tenants, Preemption.Manner manner, long tier, Machine machine, long endMillis) {
        this.tenants = tenants;
        this.manner = manner;
        this.tier = tier;
        frees = tenants.size() == 1 ? freedBy(tenants.getFirst()) : null;
        double share = 0;
        for (Tenant tenant : tenants) {
            share += machine.dominantShare(tenant.amounts(), tenant.gpus());
        }
        loss = suspends()
                ? 0
                : share * Math.max(1, endMillis - tenants.getFirst().startedMillis());
    }

    public Job job() {
        return tenants.getFirst().job();
    }

    public Preemption.Manner manner() {
        return manner;
    }

    boolean suspends() {
        return manner == Preemption.Manner.SUSPEND;
    }

    List<Tenant> tenants() {
        return tenants;
    }

    public long tier() {
        return tier;
    }

    /** Its run, in milliseconds of the whole machine. Nobody can tell how much of that it would save. */
    double loss() {
        return loss;
    }

    /** @param host one of its own */
    Amounts freesOn(String host) {
        return frees != null
                ? frees
                : freedBy(tenants.stream()
                        .filter(tenant -> tenant.host().equals(host))
                        .findFirst()
                        .orElseThrow());
    }

    private Amounts freedBy(Tenant tenant) {
        return suspends() ? Amounts.of(tenant.processors(), 0, 0) : tenant.amounts();
    }
}
