package symq.cli.wording;

import static symq.cli.wording.ViolationWords.amount;
import static symq.cli.wording.ViolationWords.limit;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.resource.GpuNeeds;
import symq.model.rule.Limit;
import symq.model.text.Names;
import symq.planner.rules.Wait;
import symq.planner.rules.WaitReason;

/** Why a job is not starting, for its owner. */
public final class WaitWords {
    private static final int HOSTS_NAMED = 3;

    private record Words(String reason, String remedy) {}

    private WaitWords() {}

    /** A clause with no time in it. */
    public static String reason(Wait why) {
        return of(why.cause()).reason();
    }

    /** What the owner could change; empty if nothing. */
    public static String remedy(Wait why) {
        return of(why.cause()).remedy();
    }

    private static Words of(WaitReason why) {
        return switch (why) {
            case WaitReason.StartTime _ -> new Words("its start time has not come", "submit it without -a");
            case WaitReason.QueueGone(String queue) ->
                new Words("its queue " + queue + " is gone", "move it to another with qmove");
            case WaitReason.QueueStopped(String queue) ->
                new Words("queue " + queue + " is not started", "ask an operator to start it, or submit to another");
            case WaitReason.Violates(var rule) -> new Words(ViolationWords.reason(rule), ViolationWords.remedy(rule));
            case WaitReason.LimitReached(Limit limit, long used, long asked) -> limitReached(limit, used, asked);
            case WaitReason.BudgetSpent(var allowance, double taken, double asked) ->
                new Words(
                        "%s, of which %s are spent or kept for running jobs%s"
                                .formatted(
                                        ViolationWords.allowance(allowance),
                                        ViolationWords.hours(taken),
                                        ViolationWords.askedHours(asked)),
                        (taken < allowance.hours() ? "ask for less, or " : "") + "ask an operator for more");
            case WaitReason.AsExclusive(var cause) ->
                new Words(
                        ViolationWords.exclusiveReason(of(cause).reason()),
                        ViolationWords.exclusiveRemedy(of(cause).remedy()));
            case WaitReason.ReservationNotBegun(var own) -> new Words(own.title() + " has not begun", "");
            case WaitReason.ReservationOver(var own) ->
                new Words(own.title() + " is over", "submit it to another queue");
            case WaitReason.OutlastsReservation(var own) ->
                new Words("its walltime would pass the end of " + own.title(), "submit it with a shorter walltime");
            case WaitReason.ReservationBusy(var own) ->
                new Words("what it needs of " + own.title() + " is busy", "ask for less");
            case WaitReason.NeedsReserved(var other, boolean begun) ->
                begun
                        ? new Words(other.title() + " has resources that it needs", "")
                        : new Words(
                                "it could run into " + other.title() + ", which has resources that it needs",
                                "give it a walltime that ends before " + other.id() + " begins");
            case WaitReason.FreeIsReserved _ ->
                new Words(
                        "what is free is set aside for a reservation or for maintenance",
                        "give it a walltime that ends before that begins; see pbs_rstat");
            case WaitReason.Starting _ ->
                new Words("it can start now, and only waits for a manager", "if this lasts, see symq status");
            case WaitReason.BehindOwnJobs _ ->
                new Words("earlier jobs of its owner's are ahead of it", "delete or hold some of those");
            case WaitReason.RoomBeingCleared(var leaving) ->
                new Words(
                        "room is being cleared for it"
                                + (leaving.isEmpty() ? "" : " by " + Names.brief(String.join(", ", leaving))),
                        "");
            case WaitReason.TaskLimit _ -> new Words("as many of its tasks are running as its % allows", "");
            case WaitReason.TasksHeld _ -> new Words("the tasks that are left are held", "release them, or the array");
            case WaitReason.TasksAwaitOthers(boolean inVain) ->
                inVain
                        ? new Words("the tasks that are left wait for tasks that have failed", "delete them")
                        : new Words("the tasks that are left wait for those of another array", "");
            case WaitReason.ProcessorsKept(String job) ->
                new Words(
                        "the free processors are " + keptFor(job),
                        "ask for a shorter walltime or fewer processors, so that it is not in the way");
            case WaitReason.SiteWideKept(String resource, String job) ->
                new Words("what is free of " + resource + " is " + keptFor(job), "");
            case WaitReason.CapKept(Limit limit, String job) ->
                new Words(limit(limit) + ", and what is left is " + keptFor(job), "choose another queue");
            case WaitReason.ProcessorsBusy(long needed, long free) ->
                new Words(
                        "the processors are busy: it needs " + needed + ", and " + free + " are free",
                        free == 0 ? "" : "ask for fewer processors");
            case WaitReason.GpusBusy busy -> gpusBusy(busy);
            case WaitReason.MemoryBusy _ ->
                new Words("too little memory is free beside the free processors", "ask for less memory");
            case WaitReason.SiteWideBusy(var needed, long free, long total) ->
                new Words(
                        "%s is in use: it needs %s, and %s of %s %s free"
                                .formatted(
                                        needed.resource(),
                                        amount(needed, needed.amount()),
                                        amount(needed, free),
                                        amount(needed, total),
                                        free == 1 || needed.inBytes() ? "is" : "are"),
                        free == 0 ? "" : "ask for less " + needed.resource());
            case WaitReason.FieldResourceBusy(var needed) ->
                new Words(
                        "too little %s is free beside the free processors: it needs %s"
                                .formatted(needed.resource(), amount(needed, needed.amount())),
                        "ask for less " + needed.resource());
            case WaitReason.RunFileBusy(var what) -> new Words(MisfitWords.of(what), "");
            case WaitReason.FeaturesBusy(var needed) ->
                new Words(
                        "the fields with " + Names.brief(needed.text()) + " are busy",
                        "ask for less, or for other features");
            case WaitReason.HostsBusy(var only, var excluded) ->
                new Words(
                        only.isEmpty()
                                ? "it excludes %s, and too little is free on the other hosts"
                                        .formatted(Names.some(excluded, HOSTS_NAMED))
                                : "it is kept to %s, where too little is free"
                                        .formatted(Names.hosts(only, HOSTS_NAMED)),
                        "ask for less, or allow more hosts");
            case WaitReason.AvoidsHosts(var hosts) ->
                new Words(
                        "it keeps off %s after failing there, and too little is free elsewhere"
                                .formatted(Names.hosts(hosts, HOSTS_NAMED)),
                        "");
            case WaitReason.ConfinementBusy(var confinement) ->
                new Words(
                        "it is kept to %s, where too little is free".formatted(confinement.describe()),
                        "ask for less, or use another launch key");
            case WaitReason.OpenFieldsBusy _ ->
                new Words("the fields that are open to it are busy", "ask for less, or choose another queue");
            case WaitReason.NoClusterFree _ ->
                new Words("enough processors are free, but not within one cluster", "ask for fewer processors");
            case WaitReason.Fragmented(boolean gpus, boolean memory) ->
                new Words(
                        "enough processors are free, but not with the %s%shosts or fields that it needs"
                                .formatted(gpus ? "GPUs, " : "", memory ? "memory, " : ""),
                        "ask for less, or for smaller chunks that may spread with place=free");
            case WaitReason.SiteChanged(var misfit) ->
                new Words(
                        "the site has changed, and " + MisfitWords.of(misfit),
                        "ask for what the site has now, with qalter");
            case WaitReason.ReservationTooSmall(var own) ->
                new Words(
                        "the site has changed, and it does not fit what is left of " + own.title(),
                        "ask for less, with qalter; see pbs_rstat -f " + own.id());
            case WaitReason.OpenFieldsTooSmall _ ->
                new Words("the fields that are open to it now are too small for it", "ask for less");
            case WaitReason.HostsAway(var hosts, var gpus) ->
                new Words(
                        "it cannot run while "
                                + Stream.of(
                                                firstFew(hosts, WaitWords::absence, "hosts"),
                                                firstFew(gpus, GpuWords::absence, "GPUs"))
                                        .filter(part -> !part.isEmpty())
                                        .collect(Collectors.joining(", and ")),
                        gpus.isEmpty()
                                ? howToBringBack(hosts) + ", or ask for what the others have"
                                : "ask for less, or have the GPU freed; see symq gpus");
            case WaitReason.AwaitsComponents(var names) ->
                new Words("it waits for component " + Names.some(names, 1) + " to succeed", "");
            case WaitReason.OfComponent(String name, var cause) ->
                new Words(
                        "component " + name + ": " + of(cause).reason(),
                        of(cause).remedy());
            case WaitReason.InEachQueue(var byQueue) ->
                new Words(
                        byQueue.entrySet().stream()
                                .map(each -> "in queue " + each.getKey() + ": " + reason(each.getValue()))
                                .collect(Collectors.joining("; ")),
                        byQueue.values().stream()
                                .map(WaitWords::remedy)
                                .filter(remedy -> !remedy.isEmpty())
                                .distinct()
                                .collect(Collectors.joining("; or ")));
        };
    }

    private static Words gpusBusy(WaitReason.GpusBusy busy) {
        GpuNeeds each = busy.each();
        return new Words(
                "the GPUs that it could use are busy: it needs "
                        + (each.isAny() ? String.valueOf(busy.needed()) : GpuWords.asked(busy.needed(), each))
                        + (busy.away().isEmpty() ? "" : "; " + firstFew(busy.away(), GpuWords::absence, "GPUs")),
                busy.needed() > 1
                        ? "ask for fewer GPUs"
                        : each.isShare()
                                ? "ask for a smaller share"
                                : each.isAny() ? "" : "allow other cards; see symq gpus");
    }

    private static <T> String firstFew(List<T> away, Function<T, String> words, String plural) {
        return away.stream().limit(HOSTS_NAMED).map(words).collect(Collectors.joining(", "))
                + (away.size() > HOSTS_NAMED
                        ? " and %d more %s are away".formatted(away.size() - HOSTS_NAMED, plural)
                        : "");
    }

    private static Words limitReached(Limit limit, long used, long asked) {
        String held = amount(limit.most(), used);
        return limit.scope() == Limit.Scope.ALL_IN_QUEUE
                ? new Words(
                        limit(limit) + ", and they have " + held
                                + (limit.most().resource().equals(Limit.JOBS)
                                        ? ""
                                        : "; it needs " + amount(limit.most(), asked)),
                        "choose another queue")
                : new Words(
                        limit(limit) + ", and its owner has " + held,
                        "let one of your running jobs end, or delete one");
    }

    private static String keptFor(String job) {
        return "kept for job " + job + ", which is ahead of it";
    }

    private static String howToBringBack(List<WaitReason.Absence> hosts) {
        boolean lackDaemons = hosts.stream()
                .map(WaitReason.Absence::kind)
                .allMatch(kind ->
                        kind == WaitReason.Absence.Kind.STOPPED || kind == WaitReason.Absence.Kind.NEVER_STARTED);
        return lackDaemons ? "have symq start run there" : "have the host brought back (see pbsnodes -l)";
    }

    private static String absence(WaitReason.Absence away) {
        String host = "host " + away.host();
        return switch (away.kind()) {
            case NEVER_STARTED -> host + " has never started";
            case OFFLINE -> host + " is offline";
            case STOPPED -> host + " is stopped";
            case DOWN -> host + " is down";
        };
    }
}
