package symq.app.doctor;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import symq.model.User;

/** Whether this host knows the people whose jobs it may be given. */
public final class AccountChecks {
    private static final int MOST_NAMED = 10;

    private AccountChecks() {}

    /** @param known whether this host has an account with a uid */
    public static List<Finding> of(Stream<User> owners, IntPredicate known) {
        return owners.distinct()
                .filter(owner -> !known.test(owner.uid()))
                .limit(MOST_NAMED)
                .map(owner -> new Finding(
                        Finding.Level.WARN,
                        "accounts",
                        "%s has jobs, and cannot run them here; make the account on this host, with uid %d"
                                .formatted(owner.name(), owner.uid())))
                .toList();
    }
}
