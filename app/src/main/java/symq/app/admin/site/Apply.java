package symq.app.admin.site;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.SiteArgument;
import symq.app.admin.subcommand.Subcommand;
import symq.app.doctor.MemoryOffers;
import symq.cli.command.Failure;
import symq.model.request.Request;
import symq.model.site.ConsoleChanges;
import symq.model.site.FieldSpec;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.planner.admission.Admission;
import symq.qmgr.listing.StrandedWork;
import symq.sitefile.UndoneChanges;
import symq.spool.Spool;

@Command(
        name = "apply",
        description =
                "Check a site file and put it in force on every host. Names the jobs and reservations that it strands.",
        footer = {"  symq config > site.toml; $EDITOR site.toml; symq apply site.toml"})
public final class Apply extends Subcommand {
    private static final int MOST_NAMED = 50;

    @Parameters(paramLabel = "FILE", description = "The site file, or - for stdin.")
    String file = "";

    @Option(names = "--force", description = "Go on even if the file undoes changes made in qmgr.")
    boolean force;

    @Option(names = "--yes", description = "Go on even if the file drops every queue, or all that is declared.")
    boolean yes;

    @Option(names = "--check", description = "Change nothing: check the file, and say what it would drop.")
    boolean check;

    @Override
    public int run(Desk desk) {
        Site site = SiteArgument.read(desk.session(), file);
        if (check) {
            tryOut(desk, site);
            return 0;
        }
        Spool spool = desk.spools().openOrCreate(desk.address(), desk.session().user());
        State read = spool.ledger().refresh();
        Site before = read.site();
        read.amendments().ifPresent(amendments -> guard(desk, read, amendments, site));
        List<String> dropped = dropped(before, site);
        if (!yes
                && dropsAll(before, site)
                && Admission.isOperator(read, desk.session().user())) {
            throw refusalToDrop(read, site, dropped);
        }
        desk.ask(new Request.ApplySite(site, before, null));
        State state = spool.ledger().refresh();
        desk.say("%s is in force: %d field(s), %d queue(s)"
                .formatted(
                        file,
                        state.machine().fields().size(),
                        site.usableQueues().size()));
        dropped.forEach(names -> desk.say("no longer declared: " + names));
        if (!site.calendar().isEmpty() || !site.budgets().isEmpty()) {
            desk.say("its calendar and budgets go by the time zone " + site.zone());
        }
        tellOfUnheard(desk, state, state.machine().hosts().stream());
        LikelySlips.tell(desk.session(), file, site, state.shared());
        state.machine().hosts().stream()
                .flatMap(host -> MemoryOffers.excessOn(state, host).stream())
                .limit(MOST_NAMED)
                .forEach(desk.session()::complain);
        StrandedWork.in(state).lines().forEach(desk::say);
        return 0;
    }

    private void tryOut(Desk desk, Site site) {
        Optional<State> found =
                desk.spools().find(desk.address()).map(spool -> spool.ledger().refresh());
        found.ifPresent(state -> {
            state.amendments().ifPresent(amendments -> guard(desk, state, amendments, site));
            dropped(state.site(), site).forEach(names -> desk.say(file + " would drop " + names));
            tellOfUnheard(desk, state, site.fields().stream().map(FieldSpec::host));
        });
        LikelySlips.tell(desk.session(), file, site, found.filter(State::shared).isPresent());
        desk.say(file + " is a valid site file; nothing was changed");
    }

    private static void tellOfUnheard(Desk desk, State state, Stream<String> hosts) {
        List<String> unheard =
                hosts.distinct().filter(host -> state.host(host).isEmpty()).toList();
        if (!unheard.isEmpty()) {
            desk.say("never started, so their fields take no jobs until symq start is run there: %s (this host is %s)"
                    .formatted(String.join(", ", unheard), desk.address().host()));
        }
    }

    private void guard(Desk desk, State state, ConsoleChanges amendments, Site site) {
        List<String> undone = amendments
                .earlier(state.site())
                .map(earlier -> UndoneChanges.of(earlier, state.site(), site))
                .filter(changes -> !changes.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (undone.isEmpty() || !Admission.isOperator(state, desk.session().user())) {
            return;
        }
        var lines = new ArrayList<String>();
        lines.add("%s %s %d change(s) made in qmgr by %s:"
                .formatted(
                        file,
                        force && !check ? "undoes" : "would undo",
                        undone.size(),
                        String.join(", ", amendments.by())));
        undone.stream().limit(MOST_NAMED).forEach(change -> lines.add("  " + change));
        if (undone.size() > MOST_NAMED) {
            lines.add("  and " + (undone.size() - MOST_NAMED) + " more");
        }
        if (!force) {
            lines.add("nothing was changed; continue from symq config > site.toml, or undo them with --force");
            throw new Failure(Failure.GENERAL, String.join("\n", lines));
        }
        lines.forEach(desk::say);
    }

    /** An empty file is a valid site, and is what a failed {@code symq config > FILE} leaves. */
    private static boolean dropsAll(Site before, Site after) {
        boolean everyQueue = !before.queues().isEmpty()
                && gone(before.queues(), after.queues(), QueueSpec::name).size()
                        == before.queues().size();
        return everyQueue || (declaresNothing(after) && !declaresNothing(before));
    }

    private static boolean declaresNothing(Site site) {
        return dropped(site, Site.unconfigured()).isEmpty();
    }

    private Failure refusalToDrop(State state, Site site, List<String> dropped) {
        var lines = new ArrayList<String>();
        dropped.forEach(names -> lines.add(file + " would drop " + names));
        long jobs = state.jobs().stream()
                .filter(job -> job.demand().queues().stream()
                        .allMatch(queue -> site.queue(queue).isEmpty()))
                .count();
        if (jobs > 0) {
            lines.add(jobs + " unfinished job(s) are in those queues");
        }
        lines.add("nothing was changed; continue from symq config > site.toml, or drop them with --yes");
        return new Failure(Failure.GENERAL, String.join("\n", lines));
    }

    /** A line for each kind. A file that was cut short is still a valid site, and this is how its author finds out. */
    private static List<String> dropped(Site before, Site after) {
        return Stream.of(
                        named(
                                "resource",
                                gone(
                                        before.catalog().resources(),
                                        after.catalog().resources(),
                                        ResourceSpec::name)),
                        named("field", gone(before.fields(), after.fields(), FieldSpec::name)),
                        named("queue", gone(before.queues(), after.queues(), QueueSpec::name)),
                        named("mode", gone(before.modes(), after.modes(), Mode::name)),
                        named(
                                "budget",
                                gone(
                                        before.budgets(),
                                        after.budgets(),
                                        budget -> budget.account().name())))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> named(String kind, Set<String> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(kind + "(s) " + String.join(", ", names));
    }

    private static <T> Set<String> gone(List<T> before, List<T> after, Function<T, String> name) {
        var gone = new LinkedHashSet<>(before.stream().map(name).toList());
        after.stream().map(name).forEach(gone::remove);
        return gone;
    }
}
