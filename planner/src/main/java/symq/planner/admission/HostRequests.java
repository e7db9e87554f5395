package symq.planner.admission;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import symq.model.Limits;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.Job;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.site.Host;
import symq.model.state.Decision;
import symq.model.state.Draft;
import symq.model.state.State;
import symq.model.text.Spelling;

/** Decides an operator's request about a host. */
final class HostRequests {
    private HostRequests() {}

    static Decision setOffline(State state, User sender, Request.SetOffline request) {
        String reason = request.reason();
        if (state.host(request.host()).isEmpty()) {
            return unknownHost(state, request.host());
        }
        if (reason != null && reason.length() > Limits.COMMENT_CHARS) {
            return Decision.refused(
                    Refusal.Code.ILLEGAL_VALUE, "a comment may have " + Limits.COMMENT_CHARS + " characters");
        }
        return Decision.of(List.of(new Event.OfflineChanged(request.host(), reason, sender.name())));
    }

    /** The ledger may still have it as up, as when the only manager died with it. */
    static Decision declareDead(State state, User sender, Request.DeclareDead request) {
        Host host = state.host(request.host()).orElse(null);
        if (host == null) {
            return unknownHost(state, request.host());
        }
        // The request may have waited for a manager while the host restarted and got new jobs.
        if (!host.incarnation().equals(request.incarnation())
                || (host.contact() == Host.Contact.UP && host.beat() > request.beat())) {
            return Decision.refused(
                    Refusal.Code.BAD_STATE, host.name() + " has just been heard from, so it is not dead");
        }
        var draft = new Draft(state);
        if (host.contact() == Host.Contact.UP || host.contact() == Host.Contact.SILENT) {
            draft.add(new Event.ContactChanged(
                    host.name(),
                    Host.Contact.LOST,
                    Math.max(host.beat(), request.beat()),
                    requireNonNullElse(host.silentSince(), state.time())));
        }
        new LastWord(host.name(), request.ends()).addEventsTo(draft);
        draft.add(new Event.DeclaredDead(host.name(), sender.name()));
        WriteOff.ofAll(state, host.name(), "declared dead by " + sender.name()).addEventsTo(draft);
        return Decision.of(draft.events());
    }

    static Decision remove(State state, User sender, String name) {
        Host host = state.host(name).orElse(null);
        if (state.site().declares(name)) {
            return Decision.refused(
                    Refusal.Code.BAD_STATE,
                    "the site file has fields on %s; take them out and run symq apply first".formatted(name));
        }
        if (host == null) {
            return unknownHost(state, name);
        }
        if (host.contact() == Host.Contact.UP) {
            return Decision.refused(
                    Refusal.Code.BAD_STATE, "%s is up and would join again; run symq stop there first".formatted(name));
        }
        List<Job> left = state.jobsOn(name);
        if (!left.isEmpty()) {
            return Decision.refused(
                    Refusal.Code.BAD_STATE,
                    "%d job(s) are still on %s, such as %s; let them end, or if it is down, run symq dead %2$s"
                            .formatted(
                                    left.size(),
                                    name,
                                    left.getFirst().id().on(state.site().name())));
        }
        return Decision.of(List.of(new Event.HostRemoved(name, sender.name())));
    }

    static Decision unknownHost(State state, String name) {
        String hint = state.site().declares(name)
                ? " has never been started, so it takes no jobs"
                : Spelling.nearest(name, state.hosts().stream().map(Host::name).toList())
                        .map(near -> "; did you mean " + near + "?")
                        .orElse("; pbsnodes -a lists the hosts");
        return Decision.refused(Refusal.Code.UNKNOWN_HOST, Submissions.brief(name) + hint);
    }
}
