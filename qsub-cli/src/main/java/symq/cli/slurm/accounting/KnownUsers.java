package symq.cli.slurm.accounting;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.model.User;
import symq.model.job.Job;
import symq.model.state.State;
import symq.spool.disk.Account;
import symq.spool.disk.UserDatabase;

/** Looks up users for one command, each once. This host may lack the account of one who submitted on another. */
final class KnownUsers {
    private final User caller;
    private final State state;
    private final Map<String, Optional<User>> byName = new HashMap<>();

    KnownUsers(User caller, State state) {
        this.caller = caller;
        this.state = state;
    }

    /** By name or by uid. */
    Optional<User> find(String name) {
        return byName.computeIfAbsent(
                name,
                _ -> Optional.of(caller)
                        .filter(user -> isCalled(user, name))
                        .or(() -> UserDatabase.named(name).map(Account::user))
                        .or(() -> owners().filter(user -> isCalled(user, name)).findFirst()));
    }

    /** Of the live jobs, with repeats. */
    Stream<User> owners() {
        return state.jobs().stream().map(Job::owner);
    }

    /** 1 is the root account's, so root's own is 2, as on a new Slurm. */
    static String associationId(User user) {
        return Long.toString(Integer.toUnsignedLong(user.uid()) + 2);
    }

    private static boolean isCalled(User user, String name) {
        return name.equals(Digits.areAllOf(name) ? Integer.toUnsignedString(user.uid()) : user.name());
    }
}
