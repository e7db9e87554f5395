package symq.qmgr.console;

import java.util.ArrayList;
import java.util.List;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.Position;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.request.Rule;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.Names;
import symq.qmgr.edit.AttributeCatalog;
import symq.qmgr.edit.SiteEdit;
import symq.qmgr.listing.StrandedWork;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Verb;

/** Puts a directive's edit in force, starting again from the new site if someone else got there first. */
final class SiteChange {
    private static final int RACES = 100;

    private SiteChange() {}

    static void make(Caller caller, ConsoleContext context, Directive directive, String command) {
        Cluster cluster = context.cluster();
        if (cluster.state().position().equals(Position.NONE)) {
            // A mistake must not leave a spool behind.
            var _ = SiteEdit.apply(State.EMPTY, directive);
            context.makeSpool();
        }
        for (int race = 1; ; race++) {
            State before = race == 1 ? cluster.state() : cluster.freshState();
            Site site = SiteZone.fill(SiteEdit.apply(before, directive), caller, "the server");
            List<Refusal> refusals = cluster.ask(new Request.ApplySite(site, before.site(), Names.brief(command)))
                    .refusals();
            if (refusals.isEmpty()) {
                remark(caller, directive, before, cluster.state());
                return;
            }
            Refusal refusal = refusals.getFirst();
            if (!refusal.is(Rule.SITE_CHANGED) || race == RACES) {
                throw Refusals.error(refusal) == PbsError.UNAUTHORIZED
                        ? Failure.of(refusal)
                        : CommandErrors.of("%s", Refusals.detail(refusal));
            }
        }
    }

    /** Tells of what followed that the command did not say. */
    private static void remark(Caller caller, Directive directive, State before, State after) {
        var notes = new ArrayList<String>();
        if (directive.terms().stream()
                .anyMatch(term -> term.attribute().equalsIgnoreCase("resources_default.mem")
                        && !term.operator().isEmpty())) {
            notes.add("note: the default memory is per processor, and is shown as resources_default.pmem");
        }
        if (directive.terms().stream()
                .anyMatch(term -> term.attribute().equalsIgnoreCase("max_running")
                        && !term.operator().isEmpty())) {
            notes.add("note: as in PBS, that counts all users' jobs together; max_user_run limits each user's");
        }
        // Not refused, since some directories' login names have an @.
        if (directive.terms().stream()
                .anyMatch(term -> term.value().matches("(?s).*@[^*].*")
                        && !term.operator().equals("-=")
                        && AttributeCatalog.find(
                                        directive.noun(),
                                        term.attribute(),
                                        after.site().catalog())
                                .filter(attribute -> attribute.form().isList())
                                .isPresent())) {
            notes.add(
                    "note: symq takes NAME@HOST as one whole name; give NAME alone for that user or group on any host");
        }
        String usual = after.site().defaultQueue().name();
        if (directive.verb() == Verb.DELETE
                && !usual.equals(before.site().defaultQueue().name())) {
            notes.add("note: the default queue is now " + usual);
        }
        before.site().catalog().resources().stream()
                .filter(was -> was.isSiteWide()
                        && after.site()
                                .catalog()
                                .resource(was.name())
                                .filter(is -> !is.isSiteWide())
                                .isPresent())
                .forEach(was -> notes.add("note: " + was.name() + " is now counted by field, and no field has any"));
        if (directive.verb() == Verb.CREATE
                && directive.noun() == Noun.QUEUE
                && caller.isTerminal(Caller.Channel.STDIN)) {
            directive.names().stream()
                    .filter(name -> after.queue(name)
                            .filter(queue -> !queue.takesJobs())
                            .isPresent())
                    .forEach(name ->
                            notes.add("note: open it with: set queue " + name + " enabled = True, started = True"));
        }
        notes.addAll(StrandedWork.in(after).since(before).lines());
        notes.forEach(caller::complain);
    }
}
