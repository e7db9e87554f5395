package symq.app.admin.subcommand;

import org.jspecify.annotations.Nullable;
import symq.app.daemon.Daemon;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.app.startstop.Starter;
import symq.app.startstop.UntrackedJobs;
import symq.cli.command.Failure;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.event.Event;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.text.OsText;
import symq.planner.admission.Admission;
import symq.spool.Spool;
import symq.spool.requests.Letter;

/** One of the {@code symq} command's verbs. picocli fills in its fields. */
public abstract class Subcommand {
    /** What a subcommand works with. {@code daemon} is the one in this JVM, if any. */
    public record Desk(
            Session session,
            Address address,
            OpenSpools spools,
            @Nullable Daemon daemon) {
        public Spool spool() {
            return spools.require(address);
        }

        public Starter starter(Spool spool) {
            Event.Founded founding = spool.ledger().founding();
            if (!controlsDaemons(founding)) {
                throw new Failure(
                        Failure.GENERAL,
                        "only %s starts and stops this spool's daemons"
                                .formatted(
                                        founding.shared()
                                                ? "root"
                                                : founding.owner().name()));
            }
            return new Starter(session, address, spool);
        }

        /** @param present the spool that is at the address now */
        public UntrackedJobs untrackedJobs(@Nullable Spool present) {
            return new UntrackedJobs(session, address, present);
        }

        /** Only root can run each job of a shared spool as its owner. */
        public boolean controlsDaemons(Event.Founded founding) {
            return session.user().uid()
                    == (founding.shared() ? 0 : founding.owner().uid());
        }

        /** Throws if the request is refused. */
        public void ask(Request request) {
            Answer answer = spool().requester(session.user(), Admission::decide).send(new Letter.Change(request));
            for (Refusal refusal : answer.refusals()) {
                throw new Failure(
                        Failure.GENERAL,
                        Refusals.error(refusal) == PbsError.UNKNOWN_HOST
                                ? "unknown host: " + Refusals.detail(refusal)
                                : Refusals.detail(refusal));
            }
        }

        public void say(String line) {
            session.print(OsText.printable(line) + "\n");
        }
    }

    /** Gives the exit status. */
    public abstract int run(Desk desk);
}
