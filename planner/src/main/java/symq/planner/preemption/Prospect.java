package symq.planner.preemption;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import symq.model.JobId;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Preemption;
import symq.model.resource.Amounts;
import symq.model.resource.Tally;
import symq.model.site.Field;
import symq.model.site.Host;
import symq.model.site.Machine;
import symq.model.state.State;
import symq.model.state.Tenant;
import symq.planner.placement.Room;
import symq.planner.rules.PreemptionRules;

/** The hosts as they will be once the attempts that are on their way out have gone, with all that one plan adds and removes. */
public final class Prospect {
    /** One host, as a job of some tier finds it. It is replaced when the plan changes that host. */
    static final class Vacancy {
        final String host;
        final List<Victim> victims = new ArrayList<>();
        final Amounts free;

        /** With all its victims gone. */
        Amounts freeAtMost;

        boolean outdated;

        private Vacancy(String host, Amounts free) {
            this.host = host;
            this.free = free;
            freeAtMost = free;
        }
    }

    /** What gives way to jobs of one tier. */
    private static final class View {
        final Map<String, Vacancy> vacancies = new HashMap<>();
        final Map<JobId, Victim> acrossHosts = new HashMap<>();
        final NavigableSet<Long> tiers = new TreeSet<>();
        long processorsAtMost;
    }

    /** One that is still there this long after it should have gone may be stuck, and is no longer waited for. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final State state;
    private final long nowMillis;
    private final PreemptionRules rules;
    private final List<Tenant> planned;
    private final Map<String, List<Tenant>> staying = new HashMap<>();
    private final Map<Long, View> views = new HashMap<>();
    private final Set<JobId> sentAway = new HashSet<>();
    private int plannedSeen;
    private long effort;

    /** Jobs whose walltimes will have ended them by then count as leaving. */
    private long horizonMillis;

    /** @param planned those that the plan has given a place, which it goes on adding to */
    public Prospect(State state, Instant now, PreemptionRules rules, List<Tenant> planned) {
        this.state = state;
        this.nowMillis = now.toEpochMilli();
        this.rules = rules;
        this.planned = planned;
        horizonMillis = state.keptRooms().values().stream()
                .mapToLong(room -> room.clearBy().toEpochMilli())
                .max()
                .orElse(0);
    }

    /** How many hosts, tenants and sets of them have been looked at, by which a plan bounds its cost. */
    public long effort() {
        return effort;
    }

    void spend(long more) {
        effort += more;
    }

    Machine machine() {
        return state.machine();
    }

    /** Whether all that the tenant holds is about to come free. */
    public boolean isLeaving(Tenant tenant) {
        if (tenant.standing() == Tenant.Standing.LEAVES) {
            return isAwaited(tenant, rules.dueToBeGone(tenant.job()).toEpochMilli());
        }
        return expiresBy(tenant, horizonMillis)
                || (!sentAway.isEmpty() && sentAway.contains(tenant.job().id()));
    }

    private boolean isAwaited(Tenant tenant, long dueMillis) {
        return dueMillis + PATIENCE.toMillis() > nowMillis
                && rules.isHeard(requireNonNull(tenant.job().attempt()));
    }

    private boolean expiresBy(Tenant tenant, long millis) {
        long end = tenant.startedMillis() + tenant.askedSeconds() * 1000;
        if (tenant.askedSeconds() == 0 || end > millis) {
            return false;
        }
        Job job = tenant.job();
        long gone = end + state.site().settings().killDelayOf(job.spec()).toMillis();
        return gone <= millis && job.attempt() != null && !job.suspended() && isAwaited(tenant, gone);
    }

    /** The end of the longest grace that has been looked ahead to, by this plan or for a room that is still kept. */
    public Instant horizon() {
        return Instant.ofEpochMilli(horizonMillis);
    }

    /** From now on, counts as leaving the jobs that their walltimes will have ended by then. False if there are no more. */
    public boolean lookAheadTo(Instant then) {
        long millis = then.toEpochMilli();
        if (millis <= horizonMillis) {
            return false;
        }
        var hosts = new LinkedHashSet<String>();
        state.forEachTenant(tenant -> {
            if (expiresBy(tenant, millis) && !isLeaving(tenant)) {
                hosts.add(tenant.host());
            }
        });
        horizonMillis = millis;
        hosts.forEach(host -> changing(host).removeIf(tenant -> expiresBy(tenant, millis)));
        return !hosts.isEmpty();
    }

    /** No job of that tier can come by more, even with all gone that give way to it; 0 if none does. */
    public long processorsWithinReach(long tier) {
        View view = viewOf(tier);
        return view.tiers.isEmpty() ? 0 : view.processorsAtMost;
    }

    /** Whether those that give way to a job of that tier hold enough of it, which costs far less to see than a search. */
    public boolean couldFree(Need.Shared shared, long tier) {
        effort += shared.holdings().size();
        return shared.holdings().stream()
                        .filter(holding -> rules.mannerOf(holding.tenant().job(), tier) == Preemption.Manner.REQUEUE)
                        .mapToLong(Need.Holding::amount)
                        .sum()
                >= shared.lacking();
    }

    /** The tiers of the jobs that give way to this one, lowest first. */
    public NavigableSet<Long> tiersBelow(long tier) {
        return viewOf(tier).tiers;
    }

    /** Of those of the hosts that take jobs, with these victims gone too. */
    public Room roomOn(Collection<String> hosts, Collection<Victim> gone) {
        Room room = Room.none(state.machine());
        refill(
                room,
                hosts.stream().filter(state::takesJobs).toList(),
                gone.stream().collect(Collectors.toMap(victim -> victim.job().id(), victim -> victim)));
        return room;
    }

    void refill(Room room, Collection<String> hosts, Map<JobId, Victim> gone) {
        catchUp();
        for (String host : hosts) {
            List<Tenant> all = tenantsOn(host);
            var left = new ArrayList<Tenant>(all.size());
            for (Tenant tenant : all) {
                Victim victim = gone.get(tenant.job().id());
                if (victim == null) {
                    left.add(tenant);
                } else if (victim.suspends()) {
                    left.add(tenant.lending());
                }
            }
            room.keepOnly(host, left);
            effort += all.size();
        }
    }

    /** The plan has the job make way. */
    public void remove(Victim victim) {
        JobId id = victim.job().id();
        for (Tenant tenant : victim.tenants()) {
            List<Tenant> there = changing(tenant.host());
            there.removeIf(other -> other.job().id().equals(id));
            if (victim.suspends()) {
                there.add(tenant.lending());
            }
        }
        if (!victim.suspends()) {
            sentAway.add(id);
        }
    }

    /** Takes in the places that the plan has given since, and marks the vacancies that they outdate. */
    void catchUp() {
        while (plannedSeen < planned.size()) {
            Tenant tenant = planned.get(plannedSeen++);
            changing(tenant.host()).add(tenant);
        }
    }

    List<Vacancy> vacanciesFor(long tier) {
        return state.machine().hosts().stream()
                .filter(state::takesJobs)
                .map(host -> vacancyOn(host, tier))
                .toList();
    }

    Vacancy vacancyOn(String host, long tier) {
        catchUp();
        View view = viewOf(tier);
        return view.vacancies.computeIfAbsent(host, _ -> survey(host, tier, view));
    }

    private List<Tenant> changing(String host) {
        for (View view : views.values()) {
            Vacancy vacancy = view.vacancies.remove(host);
            if (vacancy != null) {
                vacancy.outdated = true;
            }
        }
        return tenantsOn(host);
    }

    private List<Tenant> tenantsOn(String host) {
        return staying.computeIfAbsent(host, _ -> {
            var tenants = new ArrayList<>(state.tenantsOn(host));
            tenants.removeIf(this::isLeaving);
            return tenants;
        });
    }

    private View viewOf(long tier) {
        View view = views.get(tier);
        if (view == null) {
            catchUp();
            view = new View();
            views.put(tier, view);
            for (Host host : state.hosts()) {
                // A job on a drained host may still hold a licence.
                if (host.contact() == Host.Contact.UP) {
                    Vacancy vacancy = survey(host.name(), tier, view);
                    view.vacancies.put(host.name(), vacancy);
                    view.processorsAtMost += Math.max(0, vacancy.freeAtMost.processors());
                }
            }
        }
        return view;
    }

    private Vacancy survey(String host, long tier, View view) {
        List<Tenant> tenants = tenantsOn(host);
        effort += 1 + tenants.size();
        var held = new Tally();
        tenants.forEach(tenant -> held.add(tenant.amounts()));
        Amounts capacity = Amounts.NONE;
        for (Field field : state.machine().fieldsOn(host)) {
            capacity = capacity.plus(field.capacity());
        }
        var vacancy = new Vacancy(host, capacity.minus(held.sum()));
        var freed = new Tally();
        for (Tenant tenant :
                state.host(host).orElseThrow().contact() == Host.Contact.UP ? tenants : List.<Tenant>of()) {
            Victim victim = victimOf(tenant, tier, view);
            if (victim != null) {
                if (vacancy.victims.isEmpty() || vacancy.victims.getLast().tier() != victim.tier()) {
                    view.tiers.add(victim.tier());
                }
                vacancy.victims.add(victim);
                freed.add(victim.freesOn(host));
            }
        }
        vacancy.freeAtMost = vacancy.free.plus(freed.sum());
        return vacancy;
    }

    /** A queue's grace counts as more of the run, so that of two equal victims the one that goes sooner is taken. */
    private long lossEndsAt(Job job) {
        Duration grace = rules.graceSetFor(job.queue());
        return grace == null ? nowMillis : nowMillis + grace.toMillis();
    }

    private @Nullable Victim victimOf(Tenant tenant, long tier, View view) {
        Job job = tenant.job();
        Attempt attempt = job.attempt();
        if (attempt == null || tenant.standing() != Tenant.Standing.STAYS || attempt.lendsProcessors()) {
            return null;
        }
        Preemption.Manner manner = rules.mannerOf(job, tier);
        if (manner == null || attempt.suspendedBy() != null || attempt.stranded()) {
            return null;
        }
        if (tenant.hosts() == 1) {
            return new Victim(List.of(tenant), manner, rules.tierOf(job), state.machine(), lossEndsAt(job));
        }
        return !rules.isHeard(attempt)
                ? null
                : view.acrossHosts.computeIfAbsent(
                        job.id(),
                        _ -> new Victim(
                                Tenant.of(job, attempt), manner, rules.tierOf(job), state.machine(), lossEndsAt(job)));
    }
}
