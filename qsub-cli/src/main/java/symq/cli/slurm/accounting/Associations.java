package symq.cli.slurm.accounting;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.User;
import symq.model.site.Site;
import symq.model.state.State;

/**
 * The site in the shape of Slurm's tree of accounts. symq registers neither users nor accounts, so each user who is known
 * here has the account that their jobs get if they name none, which has the user's name.
 */
final class Associations {
    static final String ROOT = "root";
    private static final String USUAL_QOS = "normal";

    /** @param user null for the account as a whole */
    record Association(String account, @Nullable User user) {
        String userName() {
            return user == null ? "" : user.name();
        }

        boolean isTop() {
            return user == null && account.equals(ROOT);
        }

        String id() {
            return user == null ? (isTop() ? "1" : "") : KnownUsers.associationId(user);
        }

        /** With a blank for each level of the tree above it. */
        String indentedAccount() {
            return " ".repeat((account.equals(ROOT) ? 0 : 1) + (user == null ? 0 : 1)) + account;
        }
    }

    private Associations() {}

    /** By name: the caller, those named, and those whom the site file names or who have had jobs. */
    static List<User> users(User caller, State state, Collection<String> named) {
        var known = new KnownUsers(caller, state);
        Site site = state.site();
        Stream<String> others = Stream.of(
                        named.stream(),
                        site.operators().stream(),
                        site.groups().values().stream().flatMap(List::stream),
                        state.usageHistory().runs().keySet().stream().map(Integer::toUnsignedString))
                .flatMap(names -> names);
        var byName = new TreeMap<String, User>();
        Stream.of(Stream.of(caller), known.owners(), others.map(known::find).flatMap(Optional::stream))
                .flatMap(users -> users)
                .forEach(user -> byName.putIfAbsent(user.name(), user));
        return List.copyOf(byName.values());
    }

    /** From the top of the tree down. */
    static List<Association> of(List<User> users) {
        var all = new ArrayList<>(List.of(new Association(ROOT, null)));
        for (User user : users) {
            if (user.name().equals(ROOT)) {
                all.add(1, new Association(ROOT, user));
            } else {
                all.add(new Association(user.name(), null));
                all.add(new Association(user.name(), user));
            }
        }
        return all;
    }

    /**
     * Whether these columns ask only which accounts a user may name. Any will do, and tools such as Snakemake take no
     * answer to mean that, but would refuse a job whose account a list left out.
     */
    static boolean asksForAllowedAccounts(List<Column> columns) {
        return columns.size() == 1 && columns.getFirst().name().equals("Account");
    }

    static long processors(State state) {
        return state.machine().hosts().stream()
                .mapToLong(state.machine()::processorsOn)
                .sum();
    }

    /** The usual one stands for the default queue. */
    static List<String> qosNames(Site site) {
        Stream<String> queues = site.queues().stream()
                .filter(queue -> !queue.equals(site.defaultQueue()))
                .flatMap(queue -> Stream.concat(Stream.of(queue.name()), queue.aliases().stream()));
        return Stream.concat(Stream.concat(Stream.of(USUAL_QOS), site.catalog().qos().stream()), queues)
                .distinct()
                .toList();
    }
}
