package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulation can fail: each safeguard is taken out in turn, and some seed must notice. */
class SafeguardsTest {
    private static final int MOST_SEEDS = 500;

    private static final String COMMITTER = "spool:spool/ledger/Committer";
    private static final String HANDLER = "request-handler:handler/Handler";
    private static final String ADMISSION = "planner:planner/admission/";

    /**
     * @param against the faults that it guards against, on which the simulation then dwells
     * @param noticed a pattern for what the simulation must say
     */
    record Safeguard(String rule, List<Trouble> against, String noticed, List<Mutant.Edit> removal) {
        Safeguard(
                String rule, List<Trouble> against, String noticed, String file, String original, String replacement) {
            this(rule, against, noticed, List.of(new Mutant.Edit(file, original, replacement)));
        }

        @Override
        public String toString() {
            return rule;
        }
    }

    static Stream<Safeguard> safeguards() {
        return Stream.of(
                new Safeguard(
                        "a failed rename means unknown",
                        List.of(Trouble.LOST_REPLY),
                        "became two jobs",
                        COMMITTER,
                        "replica.advanceTo(chain.head());",
                        "unsettled = null; return false;"),
                new Safeguard(
                        "only proven losers are deleted",
                        List.of(Trouble.LATE_RENAME),
                        "is missing",
                        COMMITTER,
                        "replica.advanceTo(chain.head());",
                        "replica.advanceTo(chain.head());"
                                + " if (replica.link().number() < entry.link().number()) chain.discardLoser(entry.link());"),
                new Safeguard(
                        "a token is created only by renaming a directory",
                        List.of(Trouble.LOST_REPLY),
                        "each made the spool",
                        "spool:spool/ledger/Founding",
                        "var _ = store.tryRename(prepared, layout.head());",
                        "store.makeDirectory(layout.head(), 0755);"
                                + " store.createDurably(layout.head().resolve(token.name()), new byte[0], 0644);"),
                new Safeguard(
                        "a committer forces the head before it acknowledges",
                        List.of(Trouble.POWER_LOSS),
                        "is lost|has forgotten",
                        COMMITTER,
                        "chain.forceHead();",
                        ""),
                new Safeguard(
                        "a reader forces a head before it acts on it",
                        List.of(Trouble.POWER_LOSS, Trouble.LOST_REPLY),
                        "is lost|has forgotten",
                        "spool:spool/ledger/Replica",
                        "chain.forceHead();",
                        ""),
                new Safeguard(
                        "a request from below the horizon is not applied",
                        List.of(Trouble.STALLED_REQUEST),
                        "became two jobs",
                        List.of(
                                new Mutant.Edit(
                                        ADMISSION + "Admission", "ticket.seen().number() < state.horizon()", "false"),
                                new Mutant.Edit(
                                        ADMISSION + "Submissions",
                                        "submit.payload().seen() < state.horizon()",
                                        "false"))),
                new Safeguard(
                        "payloads are forgotten only below the horizon",
                        List.of(Trouble.STALLED_CALL),
                        "lost its payload|script is missing|cannot run",
                        "spool:spool/ledger/Payloads",
                        "Context.leadingNumber(name) < state.horizon()",
                        "true"),
                new Safeguard(
                        "only higher orders are obeyed",
                        List.of(Trouble.STALE_LISTING, Trouble.STALE_CONTENT),
                        "started twice|killed for no reason",
                        "spool:spool/hosts/HostFiles",
                        "highest.isAfter(obeyed)",
                        "!highest.equals(obeyed)"),
                new Safeguard(
                        "a steward publishes orders until the report catches up",
                        List.of(Trouble.CRASH, Trouble.FULL_DISK, Trouble.POWER_LOSS),
                        "does not finish",
                        "qmgr:qmgr/manager/Steward",
                        "files.publishOrders(state, host);",
                        ""),
                new Safeguard(
                        "a handler records its orders' number before it acts",
                        List.of(Trouble.CRASH, Trouble.CLEAN_STOP, Trouble.STALE_LISTING, Trouble.STALE_CONTENT),
                        "started twice|killed for no reason",
                        HANDLER,
                        "workplace.recordObeyed(later.asOf());",
                        ""),
                new Safeguard(
                        "an attempt is tied to one incarnation",
                        List.of(Trouble.REBOOT),
                        "started twice",
                        HANDLER,
                        "order.incarnation().equals(workplace.incarnation())",
                        "true"),
                new Safeguard(
                        "a processor is reused only once it is empty",
                        List.of(Trouble.PAUSE, Trouble.CRASH),
                        "share a processor",
                        HANDLER,
                        "live.claim().overlaps(wanted)",
                        "false"),
                new Safeguard(
                        "silence never ends a job that is not rerunnable",
                        List.of(Trouble.PAUSE, Trouble.CRASH),
                        "has -r n|is not rerunnable",
                        ADMISSION + "Settlement",
                        "job.spec().rerunnable() &&",
                        ""),
                new Safeguard(
                        "a host that stopped cleanly never times out",
                        List.of(Trouble.CLEAN_STOP),
                        "yet timed out",
                        List.of(
                                new Mutant.Edit(
                                        ADMISSION + "HostNews",
                                        "if (current != null && newer && current.pulse().stopped())",
                                        "if (current != null && newer && current.pulse().stopped() && known.contact() == Host.Contact.UP)"),
                                new Mutant.Edit(
                                        ADMISSION + "HostNews",
                                        "known.contact() == Host.Contact.STOPPED && !newer",
                                        "false"))));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("safeguards")
    void theSimulationNoticesItsRemoval(Safeguard safeguard, @TempDir Path scratch) throws IOException {
        try (var mutant = new Mutant(safeguard.removal(), scratch)) {
            Optional<String> failure = LongStream.rangeClosed(1, MOST_SEEDS)
                    .mapToObj(seed -> mutant.failureOf(seed, safeguard.against()))
                    .flatMap(Optional::stream)
                    .filter(Pattern.compile(safeguard.noticed()).asPredicate())
                    .findFirst();

            assertThat(failure).as("a seed that says: %s", safeguard.noticed()).isPresent();
        }
    }
}
