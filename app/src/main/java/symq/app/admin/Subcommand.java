package symq.app.admin;

import org.jspecify.annotations.Nullable;
import symq.app.daemon.Daemon;
import symq.app.daemon.Starter;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.resident.Session;
import symq.cli.command.Failure;
import symq.model.request.Answer;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.text.OsText;
import symq.planner.admission.Admission;
import symq.spool.Letter;
import symq.spool.Spool;

/** One of the {@code symq} command's verbs. picocli fills in its fields. */
abstract class Subcommand {
    /** What a subcommand works with. {@code daemon} is the one in this JVM, if any. */
    record Desk(
            Session session,
            Address address,
            OpenSpools spools,
            @Nullable Daemon daemon) {
        Spool spool() {
            return spools.require(address);
        }

        Starter starter(Spool spool) {
            if (spool.ledger().refresh().owner().uid() != session.user().uid()) {
                throw new Failure(
                        Failure.GENERAL,
                        "only %s, who owns the spool, starts and stops its daemons"
                                .formatted(spool.ledger().refresh().owner().name()));
            }
            return new Starter(session, address, spool);
        }

        /** Throws if the request is refused. */
        void ask(Request request) {
            Answer answer = spool().requester(session.user(), Admission::decide).send(new Letter.Change(request));
            for (Refusal refusal : answer.refusals()) {
                throw new Failure(
                        Failure.GENERAL,
                        refusal.code() == Refusal.Code.UNKNOWN_HOST
                                ? "unknown host: " + refusal.detail()
                                : refusal.detail());
            }
        }

        void say(String line) {
            session.print(OsText.printable(line) + "\n");
        }
    }

    /** Gives the exit status. */
    abstract int run(Desk desk);
}
