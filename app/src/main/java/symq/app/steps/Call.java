package symq.app.steps;

import java.time.Duration;
import java.util.Optional;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.spool.Spool;

/** One run of {@code srun} or {@code salloc}, with what both take from their options and variables. */
record Call(Session session, Cluster cluster, OpenSpools spools, Arguments arguments) {
    /** Ends a command that was told not to wait. */
    static final class Busy extends RuntimeException {
        Busy(String message) {
            super(message, null, false, false);
        }
    }

    Spool spool() {
        Address address = Address.of(session);
        return spools.open(address).orElseThrow(address::noSpool);
    }

    boolean quiet() {
        return arguments.has("--quiet");
    }

    void inform(String news) {
        if (!quiet()) {
            session.complain(news);
        }
    }

    /** How long it may wait for room; empty for ever. To Slurm, one second means not at all. */
    Optional<Duration> patience() {
        return arguments
                .setting("--immediate")
                .map(option -> option.value().isEmpty() ? 1 : SrunOptions.number(option, 0))
                .filter(seconds -> seconds > 0)
                .map(seconds -> Duration.ofSeconds(seconds == 1 ? 0 : seconds));
    }

    /** The status for a failure, which the user may choose in this variable. */
    int status(String variable) {
        return Digits.between(session.variable(variable).orElse(""), 1, 255).orElse(1);
    }
}
