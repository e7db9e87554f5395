package symq.planner.preemption;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.resource.Tally;
import symq.model.site.Field;

/** Finds victims for jobs of one request, among those up to one tier. It serves for one plan, and any number of such jobs. */
public final class VictimSearch {
    /** With more than this, only the hosts that were ranked first are searched for a better set. */
    private static final int FEW_VICTIMS = 64;

    /** @param slices where the job goes once they have gone */
    public record Choice(List<Victim> victims, List<Slice> slices) {}

    /**
     * A host, with an estimate of what it costs to gain seats there.
     *
     * @param stops and {@code loss}: for each seat gained
     */
    private record Bid(
            Prospect.Vacancy vacancy,
            List<Victim> victims,
            long seatsNow,
            long seatsAtMost,
            double stops,
            double loss) {
        static final Comparator<Bid> CHEAPEST_FIRST =
                Comparator.comparingDouble(Bid::stops).thenComparingDouble(Bid::loss);

        boolean freesAnyOf(Set<String> hosts) {
            return victims.stream()
                    .flatMap(victim -> victim.tenants().stream())
                    .anyMatch(tenant -> hosts.contains(tenant.host()));
        }
    }

    private final Prospect prospect;
    private final Resources request;
    private final Seats seats;
    private final long tier;
    private final Predicate<Victim> eligible;
    private final List<Bid> bids = new ArrayList<>();
    private final long seatsLacking;

    /** @param tier the job's */
    public VictimSearch(
            Prospect prospect, Resources request, Predicate<Field> mayUse, long tier, Predicate<Victim> eligible) {
        this.prospect = prospect;
        this.request = request;
        this.tier = tier;
        this.eligible = eligible;
        seats = Seats.of(request);
        List<Prospect.Vacancy> all = prospect.vacanciesFor(tier);
        prospect.spend(all.size());
        List<Prospect.Vacancy> vacancies = all.stream()
                .filter(vacancy ->
                        prospect.machine().fieldsOn(vacancy.host).stream().anyMatch(mayUse))
                .toList();
        seatsLacking = Math.max(
                1,
                seats.needed()
                        - vacancies.stream()
                                .mapToLong(vacancy -> seats.in(vacancy.free))
                                .sum());
        if (vacancies.stream()
                        .mapToLong(vacancy -> seats.in(vacancy.freeAtMost))
                        .sum()
                >= seats.needed()) {
            vacancies.forEach(vacancy -> bids.add(bidOf(vacancy)));
        }
    }

    /** Empty if the job could not start even with all of them gone. No victims if it needs only what is coming free. */
    public Optional<Choice> find(Need need) {
        prospect.catchUp();
        bids.replaceAll(bid -> bid.vacancy().outdated ? bidOf(prospect.vacancyOn(bid.vacancy().host, tier)) : bid);
        bids.sort(Bid.CHEAPEST_FIRST);
        prospect.spend(1 + bids.size() / 8);
        List<WhatIf.Pool> pools = need.shared().stream().map(this::poolOf).toList();
        if (pools.stream()
                .anyMatch(pool -> pool.freedBy().values().stream()
                                .mapToLong(Long::longValue)
                                .sum()
                        < pool.lacking())) {
            return Optional.empty();
        }
        var trial = new Trial(need, pools);
        return trial.hostsToClear().flatMap(trial::choose);
    }

    /** The search for one job. */
    private final class Trial {
        private final Need need;
        private final List<WhatIf.Pool> pools;
        private final List<Bid> withSeats =
                bids.stream().filter(bid -> bid.seatsNow() > 0).toList();

        Trial(Need need, List<WhatIf.Pool> pools) {
            this.need = need;
            this.pools = pools;
        }

        /** As many of the cheapest as the count calls for, and twice as many for as long as the job has no place. */
        Optional<List<Bid>> hostsToClear() {
            long lacking =
                    seats.needed() - withSeats.stream().mapToLong(Bid::seatsNow).sum();
            int count = 0;
            for (; lacking > 0 && count < bids.size(); count++) {
                lacking -= bids.get(count).seatsAtMost() - bids.get(count).seatsNow();
            }
            if (lacking > 0) {
                return Optional.empty();
            }
            for (; ; count = Math.min(bids.size(), 2 * count + 1)) {
                List<Bid> cleared = bids.subList(0, count);
                WhatIf whatIf = whatIf(cleared);
                victimsOn(cleared).forEach(whatIf::remove);
                Optional<Set<String>> used = whatIf.place().map(Slice::hostsOf);
                if (used.isPresent() || count == bids.size()) {
                    return used.map(hosts -> cleared.stream()
                            .filter(bid -> bid.freesAnyOf(hosts))
                            .toList());
                }
            }
        }

        Optional<Choice> choose(List<Bid> cleared) {
            WhatIf whatIf = whatIf(cleared);
            List<Victim> victims = FewestVictims.needed(whatIf, victimsOn(cleared));
            boolean few = bids.size() <= FEW_VICTIMS
                    || bids.get(FEW_VICTIMS).victims().isEmpty();
            List<Bid> searched = few && victimsOn(bids).size() <= FEW_VICTIMS ? bids : cleared;
            Set<Victim> among = victimsOn(searched);
            if (!victims.isEmpty() && among.size() <= FEW_VICTIMS) {
                whatIf = whatIf(searched);
                victims = FewestVictims.best(whatIf, among, victims);
                victims.forEach(whatIf::remove);
            }
            List<Victim> chosen = victims.stream()
                    .sorted(Comparator.comparing(victim -> victim.job().id()))
                    .toList();
            return whatIf.place().map(slices -> new Choice(chosen, slices));
        }

        private WhatIf whatIf(List<Bid> cleared) {
            return new WhatIf(
                    prospect,
                    seats,
                    need,
                    pools,
                    Stream.concat(withSeats.stream(), cleared.stream())
                            .map(Bid::vacancy)
                            .distinct()
                            .toList());
        }

        /** With all that hold what the job lacks of the pools, wherever they are. */
        private Set<Victim> victimsOn(List<Bid> hosts) {
            var victims = new LinkedHashSet<Victim>();
            hosts.forEach(bid -> victims.addAll(bid.victims()));
            pools.forEach(pool -> victims.addAll(pool.freedBy().keySet()));
            return victims;
        }
    }

    private WhatIf.Pool poolOf(Need.Shared shared) {
        var freedBy = new LinkedHashMap<Victim, Long>();
        for (Need.Holding holding : shared.holdings()) {
            JobId holder = holding.tenant().job().id();
            for (Victim victim : prospect.vacancyOn(holding.tenant().host(), tier).victims) {
                if (!victim.suspends() && victim.job().id().equals(holder) && eligible.test(victim)) {
                    freedBy.put(victim, holding.amount());
                }
            }
        }
        prospect.spend(shared.holdings().size());
        return new WhatIf.Pool(shared.lacking(), freedBy);
    }

    private Bid bidOf(Prospect.Vacancy vacancy) {
        prospect.spend(vacancy.victims.size());
        var victims = new ArrayList<Victim>(vacancy.victims.size());
        var all = new Tally();
        all.add(vacancy.free);
        double loss = 0;
        for (Victim victim : vacancy.victims) {
            if (eligible.test(victim)) {
                victims.add(victim);
                all.add(victim.freesOn(vacancy.host));
                loss += victim.loss();
            }
        }
        long now = seats.in(vacancy.free);
        long most = seats.in(all.sum());
        long gain = Math.min(seatsLacking, most - now);
        if (victims.isEmpty() || most == 0) {
            return new Bid(vacancy, List.of(), now, most, Double.POSITIVE_INFINITY, 0);
        }
        if (gain == 0 || goesWhole(vacancy)) {
            double seatsThen = (double) Math.max(1, Math.min(seats.needed(), most));
            return new Bid(vacancy, victims, now, most, victims.size() / seatsThen, loss / seatsThen);
        }
        List<Victim> picked = cover(seats.each().times(now + gain).less(vacancy.free), victims, vacancy.host);
        return new Bid(
                vacancy,
                victims,
                now,
                most,
                (double) picked.size() / gain,
                picked.stream().mapToDouble(Victim::loss).sum() / gain);
    }

    private boolean goesWhole(Prospect.Vacancy vacancy) {
        return request.sharing() != Resources.Sharing.SHARED
                || prospect.machine().fieldsOn(vacancy.host).getFirst().spec().exclusive();
    }

    /** Each time, the victim that makes up the most of what is still lacking. */
    private static List<Victim> cover(Amounts lacking, List<Victim> victims, String host) {
        var left = new ArrayList<>(victims);
        var picked = new ArrayList<Victim>();
        while (!lacking.none() && !left.isEmpty()) {
            int best = 0;
            double most = -1;
            for (int i = 0; i < left.size(); i++) {
                double covered = Seats.coverage(left.get(i).freesOn(host), lacking);
                if (covered > most
                        || (covered == most
                                && left.get(i).loss() < left.get(best).loss())) {
                    best = i;
                    most = covered;
                }
            }
            picked.add(left.remove(best));
            lacking = lacking.less(picked.getLast().freesOn(host));
        }
        return picked;
    }
}
