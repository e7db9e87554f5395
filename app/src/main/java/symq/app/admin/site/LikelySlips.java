package symq.app.admin.site;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import symq.app.session.Session;
import symq.model.site.QueueSpec;
import symq.model.site.Site;
import symq.spool.disk.UserDatabase;

/** What a site file may say, and hardly means. */
final class LikelySlips {
    private static final Duration SHORTEST_LIKELY_LIMIT = Duration.ofMinutes(1);
    private static final int MOST_NAMED = 20;

    private LikelySlips() {}

    /** @param shared whether operators matter */
    static void tell(Session session, String file, Site site, boolean shared) {
        in(site, name -> !shared || UserDatabase.named(name).isPresent())
                .forEach(slip -> session.complain("warning: " + file + ": " + slip));
    }

    static List<String> in(Site site, Predicate<String> hasAccount) {
        return Stream.concat(
                        site.operators().stream()
                                .filter(hasAccount.negate())
                                .map("operator %s has no account on this host; check the spelling"::formatted),
                        site.queues().stream().flatMap(LikelySlips::shortLimit))
                .limit(MOST_NAMED)
                .toList();
    }

    private static Stream<String> shortLimit(QueueSpec queue) {
        return Stream.ofNullable(queue.perJob().walltime())
                .filter(limit -> limit.compareTo(SHORTEST_LIKELY_LIMIT) < 0)
                .map(limit -> "max_walltime of queue %s is %d seconds; for hours, write \"%2$dh\""
                        .formatted(queue.name(), limit.toSeconds()));
    }
}
