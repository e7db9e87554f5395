package symq.app.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Shows that the simulation can fail: each safeguard is taken out in turn, and some seed must notice. {@code -Drule=WORDS} picks some. */
class SafeguardsTest {
    private static final int MOST_SEEDS = Integer.getInteger("most", 500);

    private static final String SITE = "model:model/site/Site";
    private static final String COMMITTER = "spool:spool/ledger/Committer";
    private static final String PROPOSALS = "spool:spool/ledger/Proposals";
    private static final String INTAKE = "manager:manager/RequestIntake";
    private static final String HANDLER = "request-handler:handler/Handler";
    private static final String ADMISSION = "planner:planner/admission/";
    private static final String SCHEDULING = "planner:planner/scheduling/";
    private static final String SETTLEMENT = "planner:planner/attempts/Settlement";
    private static final String STEWARD = "manager:manager/Steward";
    private static final String PERMIT_HOLDER = "request-handler:handler/PermitHolder";
    private static final String GPU_ROOM = "planner:planner/placement/free/GpuRoom";
    private static final String FIELD_ROOM = "planner:planner/placement/free/FieldRoom";

    private static final String TWO_COPIES = "are both alive";
    private static final String UNKNOWN_START = TWO_COPIES + "|has -r n";

    private static final String FORGOTTEN = "is lost|has forgotten";
    private static final String NO_SCRIPT = "lost its payload|cannot run|is damaged";
    private static final List<Safeguard> ALL = Stream.of(
                    ofTheProtocol(), ofSharedFlushes(), ofSilentHosts(), ofThePlanner())
            .flatMap(Function.identity())
            .filter(safeguard -> safeguard.rule().contains(System.getProperty("rule", "")))
            .toList();

    private static Mutant mutant;

    /**
     * @param against the faults or the contest on which the simulation then dwells; if none, runs are the usual ones
     * @param noticed a pattern for what the simulation must say
     */
    record Safeguard(String rule, List<? extends Enum<?>> against, String noticed, List<Mutant.Edit> removal) {
        Safeguard(
                String rule,
                List<? extends Enum<?>> against,
                String noticed,
                String file,
                String original,
                String replacement) {
            this(rule, against, noticed, List.of(new Mutant.Edit(file, original, replacement)));
        }

        @Override
        public String toString() {
            return rule;
        }
    }

    @BeforeAll
    static void compile(@TempDir Path scratch) throws IOException {
        mutant = new Mutant(ALL.stream().map(Safeguard::removal).toList(), scratch);
    }

    @AfterAll
    static void unload() throws IOException {
        mutant.close();
    }

    private static Stream<Safeguard> ofTheProtocol() {
        return Stream.of(
                new Safeguard(
                        "a failed rename means unknown",
                        List.of(Trouble.LOST_REPLY),
                        "became two jobs",
                        COMMITTER,
                        "catchUp();",
                        "unsettled = null; return false;"),
                new Safeguard(
                        "only proven losers are deleted",
                        List.of(Trouble.LATE_RENAME),
                        "is missing",
                        COMMITTER,
                        "catchUp();",
                        "catchUp();"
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
                        FORGOTTEN,
                        COMMITTER,
                        "chain.forceHead();",
                        ""),
                new Safeguard(
                        "a reader forces a head before it acts on it",
                        List.of(Trouble.POWER_LOSS, Trouble.LOST_REPLY),
                        FORGOTTEN,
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
                        STEWARD,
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
                        "request-handler:handler/Occupancy",
                        "isInTheWay(other.getKey(), live, wanted)",
                        "false"),
                new Safeguard(
                        "silence never ends a job that is not rerunnable",
                        List.of(Trouble.PAUSE, Trouble.CRASH),
                        "has -r n|is not rerunnable",
                        SITE,
                        "job.spec().rerunnable()",
                        "true"),
                new Safeguard(
                        "a host that stopped cleanly never times out",
                        List.of(Trouble.CLEAN_STOP),
                        "yet timed out",
                        List.of(
                                new Mutant.Edit(
                                        "planner:planner/attempts/HostNews",
                                        "current != null && newer && current.pulse().stopped()",
                                        "current != null && newer && current.pulse().stopped() && known.contact() == Host.Contact.UP"),
                                new Mutant.Edit(
                                        "planner:planner/attempts/HostNews",
                                        "known.contact() == Host.Contact.STOPPED && !newer",
                                        "false"))));
    }

    private static Stream<Safeguard> ofSharedFlushes() {
        String flush = "Underway.all(List.of(chain::forceHead, durable)).await();";
        return Stream.of(
                new Safeguard(
                        "a proposal is forced before it is confirmed",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN,
                        COMMITTER,
                        flush,
                        "durable.await();"),
                new Safeguard(
                        "so is its entry",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN + "|is missing|is damaged",
                        COMMITTER,
                        flush,
                        "chain.forceHead();"),
                new Safeguard(
                        "so is the payload of a command that commits",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN + "|" + NO_SCRIPT,
                        "spool:spool/Requester",
                        "payload.written()",
                        "Underway.DONE"),
                new Safeguard(
                        "so is the name of a payload from the inbox",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN + "|" + NO_SCRIPT,
                        INTAKE,
                        "payloads.accept(submit.payload());",
                        ""),
                new Safeguard(
                        "a proposal that is whole is confirmed",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN,
                        PROPOSALS,
                        "whole == null",
                        "true"),
                new Safeguard(
                        "a proposal whose payload is torn is withdrawn",
                        List.of(Trouble.POWER_LOSS),
                        NO_SCRIPT,
                        PROPOSALS,
                        "finished.contains(submitted.job())",
                        "true"),
                new Safeguard(
                        "whoever confirms another's proposal makes it durable",
                        List.of(Trouble.POWER_LOSS, Trouble.CRASH),
                        FORGOTTEN + "|is missing|is damaged",
                        PROPOSALS,
                        "context.store().secure(chain.file(proposed), whole.entry().bytes());",
                        ""),
                new Safeguard(
                        "a proposal is looked for among the packed entries too",
                        List.of(Trouble.POWER_LOSS),
                        FORGOTTEN + "|does not finish",
                        PROPOSALS,
                        "new History(context).entry(proposed)",
                        "Optional.<Chain.Stored>empty()"),
                new Safeguard(
                        "a permit that covers further starts is in no report",
                        List.of(Trouble.PAUSE, Trouble.STALE_LISTING, Trouble.STALE_CONTENT),
                        UNKNOWN_START,
                        PERMIT_HOLDER,
                        "return null;",
                        "return known == null ? null : known.name();"));
    }

    private static Stream<Safeguard> ofSilentHosts() {
        return Stream.of(
                new Safeguard(
                        "silence starts a second copy only in a queue that can bear it",
                        List.of(Trouble.SLEEP),
                        TWO_COPIES,
                        List.of(
                                new Mutant.Edit(SITE, "rerunsOnSilence(job.queue())", "true"),
                                new Mutant.Edit(
                                        SCHEDULING + "Plan",
                                        "!state.site().rerunsOnSilence(waiting.queue())",
                                        "false"))),
                new Safeguard(
                        "a job ends only once its hosts that are up have ended its tasks",
                        List.of(),
                        "shows as finished",
                        SETTLEMENT,
                        "attempt.parts().stream().anyMatch(this::mustWaitFor)",
                        "mustWaitFor(attempt.primary())"),
                new Safeguard(
                        "a job is not queued again while it may run on one of its other hosts",
                        List.of(Trouble.SLEEP, Trouble.REBOOT),
                        TWO_COPIES,
                        SETTLEMENT,
                        "secondCopy && !bearsTwoCopies()",
                        "false"),
                new Safeguard(
                        "a handler renames its permit before it starts a job",
                        List.of(Trouble.PAUSE, Trouble.STALE_LISTING),
                        UNKNOWN_START,
                        HANDLER,
                        "permit.claim(current, this::giveUpUnstarted)",
                        "true"),
                new Safeguard(
                        "a job is taken back only with the host's permit",
                        List.of(Trouble.PAUSE, Trouble.STALE_LISTING),
                        UNKNOWN_START,
                        STEWARD,
                        "permits.withdraw(host.name(), report, host.revised())",
                        "true"),
                new Safeguard(
                        "a handler gives up what its withdrawn permit was for",
                        List.of(Trouble.PAUSE, Trouble.STALE_LISTING),
                        UNKNOWN_START,
                        PERMIT_HOLDER,
                        "giveUp.run();",
                        ""),
                new Safeguard(
                        "a permit's new name is forced before anything rests on it",
                        List.of(Trouble.POWER_LOSS),
                        UNKNOWN_START,
                        "spool:spool/hosts/Permits",
                        "store.force(directory);",
                        ""),
                new Safeguard(
                        "a job that a dead host never started moves on",
                        List.of(Trouble.DEATH),
                        "does not finish",
                        STEWARD,
                        "!unstarted.attempts().isEmpty()",
                        "false"),
                new Safeguard(
                        "only a reboot of the same machine ends the jobs of its name",
                        List.of(Trouble.NAMESAKE),
                        TWO_COPIES,
                        "planner:planner/attempts/HostNews",
                        "newcomer.isRebootOf(earlier)",
                        "true"));
    }

    private static Stream<Safeguard> ofThePlanner() {
        return Stream.of(
                new Safeguard(
                        "room is kept for the first job that does not fit",
                        List.of(Scenario.CONTEST, Contest.Prize.PROCESSORS),
                        "starves",
                        SCHEDULING + "Booking",
                        "times.endsBy(later.job(), at)",
                        "true"),
                new Safeguard(
                        "a job that has waited too long goes first",
                        List.of(Scenario.CONTEST),
                        "starves",
                        SCHEDULING + "FairPolicy",
                        "waits.isOverdue(job)",
                        "false"),
                new Safeguard(
                        "a booking for a whole host covers its other fields",
                        List.of(Scenario.CONTEST, Contest.Prize.HOST_WITH_ANOTHER_FIELD),
                        "starves",
                        SCHEDULING + "Booking",
                        "candidate.takesWholeHosts()",
                        "false"),
                new Safeguard(
                        "a job that takes a whole host does not pass a booking on its other fields",
                        List.of(Scenario.CONTEST, Contest.Prize.FIELD_ON_A_HOST_THAT_OTHERS_TAKE_WHOLE),
                        "starves",
                        SCHEDULING + "Booking",
                        "later.takesWholeHosts()",
                        "false"),
                new Safeguard(
                        "a lower queue keeps off what a higher one waits for",
                        List.of(Scenario.CONTEST, Contest.Prize.GPUS_OF_A_LOWER_QUEUE),
                        "starves",
                        SCHEDULING + "Precedence",
                        "higher.isEmpty()",
                        "true"),
                new Safeguard(
                        "room that jobs have left for another is kept for it",
                        List.of(Scenario.URGENCY),
                        "in vain",
                        SCHEDULING + "KeptRooms",
                        "willBeClear(claimant)",
                        "false"),
                new Safeguard(
                        "a suspended job resumes only on processors that are free",
                        List.of(Scenario.URGENCY),
                        "verify",
                        SCHEDULING + "Resumptions",
                        "inTheWay.isEmpty()",
                        "true"),
                new Safeguard(
                        "a GPU slot is given once",
                        List.of(),
                        "given a GPU slot twice",
                        GPU_ROOM,
                        "taken.contains(number)",
                        "false"),
                new Safeguard(
                        "the shares of a GPU fit its memory",
                        List.of(),
                        "given GPU memory twice",
                        GPU_ROOM,
                        "gpu.shareableBytes() - sharedBytes",
                        "gpu.shareableBytes()"),
                new Safeguard(
                        "memory is given once", List.of(), "given memory twice", FIELD_ROOM, "held.add(pooled);", ""),
                new Safeguard(
                        "memory is given once when fields are redrawn",
                        List.of(Trouble.SITE_CHANGE),
                        "given memory twice",
                        "planner:planner/placement/Room",
                        "field.isOverdrawn()",
                        "false"),
                new Safeguard(
                        "a field's resource is given once",
                        List.of(),
                        "given scratch twice",
                        FIELD_ROOM,
                        "held.add(pooled);",
                        "held.add(Amounts.of(0, pooled.memoryBytes(), 0));"),
                new Safeguard(
                        "a queue's cap holds",
                        List.of(),
                        "beyond its queue's cap",
                        SCHEDULING + "SharedPools",
                        "cap.jobs() != null",
                        "false"),
                new Safeguard(
                        "a field is taken whole only if it is empty",
                        List.of(),
                        "to itself",
                        FIELD_ROOM,
                        "!goesWhole(sharing)",
                        "true"),
                new Safeguard(
                        "a held job does not start",
                        List.of(),
                        "while it was held",
                        "model:model/job/Job",
                        "holds.isEmpty() && !spec.isRecurring()",
                        "!spec.isRecurring()"),
                new Safeguard(
                        "other jobs keep out of a reservation",
                        List.of(),
                        "may run into",
                        "planner:planner/rules/ReservedRoom",
                        "met < obstacles.size()",
                        "false"),
                new Safeguard(
                        "other jobs keep off a reservation's memory and scratch",
                        List.of(),
                        "was given reserved",
                        "planner:planner/placement/Footprint",
                        "Reservation.peak(all, Claim::reservation, Claim::amounts)",
                        "Amounts.NONE"),
                new Safeguard(
                        "a reservation's job waits for it",
                        List.of(),
                        "outside its reservation",
                        "planner:planner/rules/ReservationGate",
                        "now.isBefore(home.start())",
                        "false"),
                new Safeguard(
                        "a firing waits for the one before",
                        List.of(),
                        "fired again",
                        ADMISSION + "Firings",
                        "state.job(latest).isPresent()",
                        "false"),
                new Safeguard(
                        "only its owner and operators change a job",
                        List.of(),
                        "another user's",
                        ADMISSION + "JobRequests",
                        "job.owner().uid() != sender.uid()",
                        "false"));
    }

    @ParameterizedTest(name = "{0}")
    @FieldSource("ALL")
    void theSimulationNoticesItsRemoval(Safeguard safeguard) {
        var notices = new ConcurrentLinkedQueue<String>();
        // findAny would let each other thread search on to the end of its share.
        LongStream.rangeClosed(1, MOST_SEEDS)
                .parallel()
                .filter(_ -> notices.isEmpty())
                .mapToObj(seed -> mutant.failureOf(ALL.indexOf(safeguard), seed, safeguard.against()))
                .flatMap(Optional::stream)
                .filter(Pattern.compile(safeguard.noticed()).asPredicate())
                .forEach(notices::add);

        assertThat(notices).as("a seed that says: %s", safeguard.noticed()).isNotEmpty();
        System.out.printf("%s: %.100s%n", safeguard, notices.peek());
    }
}
