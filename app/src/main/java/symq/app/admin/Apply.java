package symq.app.admin;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import symq.cli.command.Failure;
import symq.model.State;
import symq.model.request.Request;
import symq.model.site.Amendments;
import symq.model.site.FieldSpec;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.planner.admission.Admission;
import symq.qmgr.sitefile.Stranded;
import symq.qmgr.sitefile.Undoing;
import symq.spool.Spool;

@Command(
        name = "apply",
        description = "Check a site file and put it in force on every host. Names the waiting jobs that it strands.",
        footer = {"  symq config > site.toml; $EDITOR site.toml; symq apply site.toml"})
final class Apply extends Subcommand {
    private static final int MOST_NAMED = 50;

    @Parameters(paramLabel = "FILE", description = "The site file, or - for stdin.")
    String file = "";

    @Option(names = "--force", description = "Go on even if the file undoes changes made in qmgr.")
    boolean force;

    @Override
    int run(Desk desk) {
        Site site = SiteArgument.read(desk.session(), file);
        Spool spool = desk.spools().openOrCreate(desk.address(), desk.session().user());
        State read = spool.ledger().refresh();
        Site before = read.site();
        read.amendments().ifPresent(amendments -> guard(desk, read, amendments, site));
        desk.ask(new Request.ApplySite(site, before, null));
        State state = spool.ledger().refresh();
        desk.say("%s is in force: %d field(s), %d queue(s)"
                .formatted(
                        file,
                        state.machine().fields().size(),
                        site.usableQueues().size()));
        sayWhatWent(desk, "field", before.fields(), site.fields(), FieldSpec::name);
        sayWhatWent(desk, "queue", before.queues(), site.queues(), QueueSpec::name);
        sayWhatWent(desk, "mode", before.modes(), site.modes(), Mode::name);
        sayWhatWent(
                desk,
                "budget",
                before.budgets(),
                site.budgets(),
                budget -> budget.account().name());
        if (!site.calendar().isEmpty() || !site.budgets().isEmpty()) {
            desk.say("its times are those of " + site.zone());
        }
        List<String> unheard = state.machine().hosts().stream()
                .filter(host -> state.host(host).isEmpty())
                .toList();
        if (!unheard.isEmpty()) {
            desk.say("never started, so their fields take no jobs until symq start is run there: %s (this host is %s)"
                    .formatted(String.join(", ", unheard), desk.address().host()));
        }
        Stranded.report(Stranded.in(state)).forEach(desk::say);
        return 0;
    }

    private void guard(Desk desk, State state, Amendments amendments, Site site) {
        List<String> undone = amendments
                .earlier(state.site())
                .map(earlier -> Undoing.of(earlier, state.site(), site))
                .filter(changes -> !changes.isEmpty())
                .findFirst()
                .orElse(List.of());
        if (undone.isEmpty() || !Admission.isOperator(state, desk.session().user())) {
            return;
        }
        var lines = new ArrayList<String>();
        lines.add("%s %s %d change(s) made in qmgr by %s:"
                .formatted(file, force ? "undoes" : "would undo", undone.size(), String.join(", ", amendments.by())));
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

    /** A file that was cut short is still a valid site, and this is how its author finds out. */
    private static <T> void sayWhatWent(
            Desk desk, String kind, List<T> before, List<T> after, Function<T, String> name) {
        var gone = new LinkedHashSet<>(before.stream().map(name).toList());
        after.stream().map(name).forEach(gone::remove);
        if (!gone.isEmpty()) {
            desk.say("no longer declared: %s(s) %s".formatted(kind, String.join(", ", gone)));
        }
    }
}
