package symq.spool.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.JobId;
import symq.model.Position;
import symq.model.event.Event;
import symq.model.request.Ticket;
import symq.model.state.Decision;
import symq.spool.MeddledDisk;
import symq.spool.Samples;
import symq.spool.Spool;
import symq.spool.disk.RealDisk;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;
import symq.spool.store.SpoolPlace;

class CommitTest {
    private static final class Crash extends Error {}

    @TempDir
    Path root;

    @Test
    void racingCommittersNeverGiveAnIdTwice() throws Exception {
        Samples.create(root, 16);
        List<Spool> hosts = List.of(Samples.open(root), Samples.open(root), Samples.open(root));
        var ids = new ArrayList<Future<JobId>>();
        try (ExecutorService pool = Executors.newFixedThreadPool(9)) {
            for (int i = 0; i < 180; i++) {
                Spool host = hosts.get(i % hosts.size());
                ids.add(pool.submit(() -> {
                    host.ledger().pack();
                    return Samples.submit(host);
                }));
            }
        }

        assertThat(ids.stream().map(id -> id.resultNow().number()))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.rangeClosed(1, 180).boxed().toList());
        assertThat(Samples.open(root).verify().problems()).isEmpty();
    }

    @Test
    void onlyASubmissionCarriesAPassenger() {
        Spool spool = Samples.create(root, 1000);
        var boarded = new ArrayList<Long>();
        spool.ledger().carry(state -> {
            boarded.add(state.position().number());
            return List.of();
        });

        Samples.finish(spool, Samples.submit(spool));

        assertThat(boarded).containsExactly(2L);
    }

    @Test
    void aLookAtTheHeadIsTrustedOnlyForAMoment() {
        Spool writer = Samples.create(root, 1000);
        var clock = new Samples.Impatient();
        Ledger reader = Spool.open(new SpoolPlace(root, "beta", new RealDisk(root), clock, new Random()))
                .orElseThrow()
                .ledger();
        JobId job = Samples.submit(writer);

        assertThat(reader.asLastSeen().job(job)).isEmpty();
        clock.pause(Duration.ofSeconds(1));
        assertThat(reader.asLastSeen().job(job)).isPresent();
    }

    @Test
    void changesThatArriveDuringACommitShareTheNextEntry() throws Exception {
        Samples.create(root, 1000);
        var threads = new ArrayList<Thread>();
        var spool = new AtomicReference<Spool>();
        spool.set(Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (MeddledDisk.isTokenRename(operation, path) && threads.isEmpty()) {
                for (int i = 0; i < 10; i++) {
                    threads.add(
                            Thread.ofPlatform().start(() -> Samples.commit(spool.get(), new Event.HorizonAdvanced(0))));
                }
                org.awaitility.Awaitility.await()
                        .until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
            }
            return call.proceed();
        })));

        Samples.submit(spool.get());
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(spool.get().ledger().refresh().position().number()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"false, false", "false, true", "true, false", "true, true"})
    void aCrashAtAnyStepLeavesTheJobWholeOrAbsent(boolean local, boolean afterTheStep) {
        var outcomes = new HashSet<Integer>();
        for (int crashAt = 0; ; crashAt++) {
            Path spool = root.resolve("crash" + crashAt);
            Samples.create(spool, 1000);
            var stepsLeft = new AtomicInteger(Integer.MAX_VALUE);
            Spool doomed = Samples.open(spool, MeddledDisk.over(spool, local, (_, _, call) -> {
                int left = stepsLeft.getAndDecrement();
                Object result = left > 0 || (left == 0 && afterTheStep) ? call.proceed() : null;
                if (left <= 0) {
                    throw new Crash();
                }
                return result;
            }));
            stepsLeft.set(crashAt);
            try {
                Samples.submit(doomed);
                break;
            } catch (Crash expected) {
                Spool survivor = Samples.open(spool);
                int jobs = survivor.ledger().refresh().jobs().size();
                outcomes.add(jobs);
                assertThat(Samples.submit(survivor)).isEqualTo(JobId.of(jobs + 1));
                assertThat(survivor.verify().problems()).isEmpty();
            }
        }
        assertThat(outcomes).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void onANetworkTheTokenIsRenamedOnceAfterPayloadAndEntryAreForced() {
        Samples.create(root, 1000);
        var steps = new ArrayList<String>();
        Spool spool = Samples.open(root, MeddledDisk.over(root, false, (operation, path, call) -> {
            if (!Set.of("list", "read", "surelyHas").contains(operation)) {
                steps.add(operation + " " + root.relativize(path).getName(0));
            }
            return call.proceed();
        }));
        steps.clear();
        spool.ledger().refresh();
        assertThat(steps).as("a reader forces a head before it trusts it").containsExactly("force head");
        steps.clear();

        Samples.submit(spool);

        assertThat(steps)
                .containsExactly(
                        "makeDirectory payloads",
                        "force payloads",
                        "create payloads",
                        "force payloads",
                        "create entries",
                        "force entries",
                        "rename head",
                        "force head");
        steps.clear();
        Samples.submit(spool);
        assertThat(steps).as("a directory of payloads is made once").hasSize(6);
    }

    @ParameterizedTest
    @CsvSource({"false, 0", "false, 1", "false, 30", "true, 0", "true, 1", "true, 30"})
    void aRenameWhoseReplyIsLostCountsOnceHoweverFarOthersGoMeanwhile(boolean local, int othersMeanwhile) {
        Spool other = Samples.create(root, 4);
        Spool unlucky = Samples.open(root, MeddledDisk.over(root, local, (operation, path, call) -> {
            Object result = call.proceed();
            if (MeddledDisk.isTokenRename(operation, path)) {
                IntStream.range(0, othersMeanwhile).forEach(_ -> Samples.submit(other));
                other.ledger().pack();
                throw new NoSuchFileException(path.toString());
            }
            return result;
        }));

        assertThat(Samples.submit(unlucky)).isEqualTo(JobId.of(1));

        assertThat(other.ledger().refresh().jobs()).hasSize(1 + othersMeanwhile);
        assertThat(other.verify().problems()).isEmpty();
    }

    @Test
    void aRenameThatLandsAfterItsCommitterGaveUpFindsItsEntry() throws IOException {
        Spool other = Samples.create(root, 1000);
        var late = new AtomicReference<MeddledDisk.Call>();
        Spool unlucky = Samples.open(root, MeddledDisk.over(root, false, (operation, path, call) -> {
            if (MeddledDisk.isTokenRename(operation, path)) {
                late.set(call);
                throw new IOException("Input/output error");
            }
            return call.proceed();
        }));

        assertThatThrownBy(() -> Samples.submit(unlucky)).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(() -> Samples.submit(unlucky)).isNotInstanceOf(OutcomeUnknownException.class);
        late.get().proceed();

        assertThat(other.ledger().refresh().jobs()).hasSize(1);
        assertThat(other.verify().problems()).isEmpty();
    }

    @Test
    void aLoserDecidesAgainAndLeavesNoEntry() throws IOException {
        Spool winner = Samples.create(root, 1000);
        var first = new AtomicBoolean(true);
        Spool loser = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (MeddledDisk.isTokenRename(operation, path) && first.getAndSet(false)) {
                Samples.submit(winner);
            }
            return call.proceed();
        }));

        assertThat(Samples.submit(loser)).isEqualTo(JobId.of(2));
        assertThat(Samples.files(root.resolve("entries"))).hasSize(3);
    }

    @Test
    void aFullDiskGivesAClearErrorAndWorkResumesWhenItClears() {
        Samples.create(root, 1000);
        var full = new AtomicBoolean(true);
        Spool spool = Samples.open(root, MeddledDisk.over(root, (operation, path, call) -> {
            if (full.get() && operation.equals("create") && path.getParent().endsWith("entries")) {
                Files.createFile(path);
                throw new IOException("No space left on device");
            }
            return call.proceed();
        }));

        assertThatThrownBy(() -> Samples.submit(spool))
                .isExactlyInstanceOf(SpoolException.class)
                .hasMessageContainingAll(root.toString(), "No space left", "free some space");
        full.set(false);

        assertThat(Samples.submit(spool)).isEqualTo(JobId.of(1));
        assertThat(spool.verify().problems()).isEmpty();
    }

    @Test
    void onANetworkAPayloadThatCannotBeWrittenFailsItsJobAlone() throws Exception {
        Samples.create(root, 1000);
        var spool = new AtomicReference<Spool>();
        var others = new ArrayList<FutureTask<?>>();
        spool.set(Samples.open(root, MeddledDisk.over(root, false, (operation, path, call) -> {
            if (operation.equals("create") && path.startsWith(root.resolve("payloads"))) {
                throw new IOException("Disk quota exceeded");
            }
            if (MeddledDisk.isTokenRename(operation, path) && others.isEmpty()) {
                others.add(new FutureTask<>(() -> Samples.commit(spool.get(), new Event.HorizonAdvanced(1)), null));
                others.add(new FutureTask<>(() -> spool.get()
                        .ledger()
                        .commit(
                                _ -> Decision.of(List.of(new Event.HorizonAdvanced(2))),
                                spool.get()
                                        .payloads()
                                        .storeOwn(new Ticket(Samples.ANN, "ab", Position.NONE), Samples.PAYLOAD)
                                        .written())));
                List<Thread> threads =
                        others.stream().map(Thread.ofPlatform()::start).toList();
                org.awaitility.Awaitility.await()
                        .until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
            }
            return call.proceed();
        })));

        Samples.commit(spool.get(), new Event.HorizonAdvanced(0));

        others.getFirst().get();
        assertThatThrownBy(others.getLast()::get)
                .cause()
                .isExactlyInstanceOf(SpoolException.class)
                .hasMessageContaining("quota");
        assertThat(spool.get().ledger().refresh().horizon()).isEqualTo(1);
    }

    @Test
    void anEventThatDoesNotFitNeverReachesTheLedger() {
        Spool spool = Samples.create(root, 1000);

        assertThatThrownBy(() -> Samples.finish(spool, JobId.of(7))).hasMessageContaining("no live job 7");

        assertThat(Samples.open(root).ledger().refresh().position().number()).isEqualTo(1);
    }
}
