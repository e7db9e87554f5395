package symq.app.steps;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import symq.app.cluster.SpoolCluster;
import symq.app.locate.Address;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.cli.Cluster;
import symq.cli.command.Arguments;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.slurm.SlurmErrors;
import symq.cli.slurm.command.SlurmSyntax;
import symq.cli.submit.HeldJob;
import symq.spool.Spool;

/** One run of {@code srun} or {@code salloc}, with what both take from their options and variables. */
record Call(Session session, Cluster cluster, OpenSpools spools, Arguments arguments) {
    /** Ends a command with an error, and maybe a line of news after it. */
    static final class Ended extends RuntimeException {
        private final @Nullable String news;
        private final boolean forLackOfRoom;

        private Ended(String error, @Nullable String news, boolean forLackOfRoom) {
            super(error, null, false, false);
            this.news = news;
            this.forLackOfRoom = forLackOfRoom;
        }

        /** It was told not to wait. */
        static Ended busy(String error, @Nullable String news) {
            return new Ended(error, news, true);
        }

        static Ended withoutJob(String error, String id) {
            return new Ended(error, "Check SLURM_JOB_ID environment variable. Expired or invalid job " + id, false);
        }
    }

    /** The command returns only if it starts no relay, so any other status than 0 is for an error of its own. */
    static int run(Session session, OpenSpools spools, SlurmSyntax syntax, ToIntFunction<Call> command) {
        var variable = new AtomicReference<>("SLURM_EXIT_ERROR");
        int status = syntax.run(session, arguments -> {
            var call = new Call(session, new SpoolCluster(session, spools), spools, arguments);
            try {
                return SlurmErrors.wording(HeldJob.refusal(session), () -> command.applyAsInt(call));
            } catch (Ended ended) {
                SlurmSyntax.error(session, String.valueOf(ended.getMessage()));
                Optional.ofNullable(ended.news).ifPresent(call::inform);
                if (ended.forLackOfRoom) {
                    variable.set("SLURM_EXIT_IMMEDIATE");
                }
                return Failure.GENERAL;
            }
        });
        String chosen = session.variable(String.valueOf(variable.get())).orElse("");
        return status == 0 ? 0 : Digits.between(chosen, 1, 255).orElse(status);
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
}
