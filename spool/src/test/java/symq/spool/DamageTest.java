package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import symq.model.Position;
import symq.model.User;
import symq.model.event.Event;
import symq.model.event.Learning;
import symq.model.host.Pulse;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.site.Hardware;
import symq.model.site.Site;
import symq.model.state.State;
import symq.spool.disk.RealDisk;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.recovery.Audit;
import symq.spool.recovery.Recovery;
import symq.spool.requests.Letter;
import symq.spool.store.SpoolException;

/** Harms each file of a spool in turn. It must be of no consequence, or be named with a remedy that then works. */
class DamageTest {
    private static final Event.Founded FOUNDING = new Event.Founded(Samples.ANN, false, Learning.NONE);
    private static final Set<String> REWRITTEN = Set.of("orders", "reports", "managers", "startups");

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void noJobDisappearsInSilence(Harm harm) throws IOException {
        Path model = directory.resolve("model");
        Spool spool = populate(model);
        Collection<Job> acknowledged = spool.ledger().refresh().jobs();

        var kinds = new TreeSet<String>();
        int round = 0;
        for (Path original : Samples.files(model)) {
            Path name = model.relativize(original);
            Path root = directory.resolve("copy" + round++);
            copy(model, root);
            Path file = root.resolve(name);
            harm.inflict(file);
            String kind = name.getName(0).toString();
            kinds.add(kind);

            Audit.Findings findings = examine(root);
            if (REWRITTEN.contains(kind)) {
                assertThat(findings.problems()).isEmpty();
                assertThat(messagesOf(Samples.open(root))).as("%s", name).hasSize(REWRITTEN.size() - 1);
            } else {
                String named = (kind.equals("head") ? file.getParent() : file).toString();
                assertThat(findings.problems())
                        .as("%s", name)
                        .anyMatch(problem -> problem.contains(named)
                                && problem.matches(".*(symq repair|delete it|submit it again).*"));
            }
            List<String> said = findings.callsForRepair()
                    ? new Recovery(Samples.place(root, new RealDisk(root)), "ann", FOUNDING)
                            .repair()
                            .notes()
                    : List.of();

            Spool after = Samples.open(root);
            assertThat(after.verify().callsForRepair()).as("%s", name).isFalse();
            State state = after.ledger().refresh();
            for (Job job : acknowledged) {
                if (state.job(job.id()).isEmpty()) {
                    assertThat(kind).isEqualTo("entries");
                    assertThat(said).anyMatch(note -> note.matches(".*\\b" + job.id() + "\\b.* is lost, and must.*"));
                }
            }
            assertThat(Samples.submit(after).number())
                    .isGreaterThanOrEqualTo(spool.ledger().refresh().nextJobNumber());
        }
        assertThat(kinds)
                .containsAll(REWRITTEN)
                .contains("format", "head", "entries", "history", "checkpoints", "payloads");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "1, 2", "2, 1", "2, 2", "2, 4", "3, 1"})
    void aTokenWithAWrongDigitIsNamedAndItsRepairLosesNoJob(int part, int flip) throws IOException {
        Collection<Job> acknowledged = populate(directory).ledger().refresh().jobs();
        Path token = Samples.files(directory.resolve("head")).getFirst();
        String[] parts = token.getFileName().toString().split("\\.", -1);
        int last = parts[part].length() - 1;
        parts[part] = parts[part].substring(0, last)
                + Integer.toHexString(Character.digit(parts[part].charAt(last), 16) ^ flip);
        Files.move(token, token.resolveSibling(String.join(".", parts)));

        assertThat(examine(directory).problems()).anyMatch(problem -> problem.contains("symq repair"));
        List<String> said = new Recovery(Samples.place(directory, new RealDisk(directory)), "ann", FOUNDING)
                .repair()
                .notes();

        Spool after = Samples.open(directory);
        assertThat(after.verify().problems()).isEmpty();
        assertThat(after.ledger().refresh().jobs()).as("%s", said).containsExactlyElementsOf(acknowledged);
    }

    @Test
    void noFlippedBitOfTheFormatPassesForAnotherFormatOrSegmentSize() throws IOException {
        Samples.create(directory, 1000);
        Path file = directory.resolve("format");
        byte[] sound = Files.readAllBytes(file);
        // Not the final line feed, which means nothing.
        for (int bit = 0; bit < 8 * (sound.length - 1); bit++) {
            byte[] flipped = sound.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            Files.write(file, flipped);

            assertThatThrownBy(() -> Samples.open(directory))
                    .as("bit %d", bit)
                    .hasMessageContainingAll(file + " is damaged", "symq repair");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedRequestIsNeverAcknowledgedAndItsSenderIsToldTheFile(Harm harm) throws IOException {
        Spool spool = Samples.create(directory, 1000);
        Path inbox = directory.resolve("inbox");
        Spool sender = Samples.open(directory, MeddledDisk.over(directory, (_, _, call) -> {
            for (Path file : Samples.files(inbox)) {
                if (file.toString().endsWith(".ready")) {
                    harm.inflict(file);
                    assertThat(spool.inbox().take(Site.Settings.DEFAULT)).isEmpty();
                }
            }
            return call.proceed();
        }));
        Requester requester = sender.requester(new User(1001, "bob"), Samples::accept);

        assertThatThrownBy(() -> requester.send(new Letter.Submission(Samples.SPEC, false, Samples.PAYLOAD)))
                .hasMessageEndingWith(
                        "damaged, and set it aside as " + Samples.files(inbox).getFirst());
    }

    /** With a base, a whole segment after it, a checkpoint, and loose entries that each hold a job. */
    private static Spool populate(Path root) {
        Spool spool = Samples.create(root, 4);
        var hardware = Hardware.withoutLayout(1, 1 << 30, List.of());
        Samples.commit(spool, new Event.HostEnrolled("alpha", "boot", hardware, null));
        for (int i = 0; i < 3; i++) {
            Samples.finish(spool, Samples.submit(spool));
            spool.ledger().pack();
        }
        spool.forgetHistoryBefore(Instant.MAX);
        Samples.submit(spool);
        Samples.submit(spool);
        var pulse = new Pulse(1, new Pulse.DaemonId("m", "b", 7, 0), Instant.EPOCH, false);
        spool.hostFiles()
                .publishHeartbeat(
                        "alpha", new HostFiles.Heartbeat(pulse, spool.ledger().link(), null, null));
        spool.mailbox("alpha")
                .publish(new Report(pulse, "boot", Position.NONE, hardware, List.of(), null, null, null, List.of()));
        spool.startups().remember("alpha", Startups.Role.HANDLER, Startups.Overrides.NONE);
        return spool;
    }

    /** Those that can be read. The others count as not sent yet. */
    private static List<?> messagesOf(Spool spool) {
        return Stream.of(
                        spool.mailbox("alpha").ordersAfter(Position.NONE),
                        spool.hostFiles().report("alpha"),
                        spool.hostFiles().heartbeat("alpha"),
                        spool.startups().recall("alpha", Startups.Role.HANDLER))
                .filter(Optional::isPresent)
                .toList();
    }

    private static Audit.Findings examine(Path root) {
        try {
            return Samples.open(root).verify();
        } catch (SpoolException unopenable) {
            return new Audit.Findings(0, 0, 0, List.of(unopenable.getMessage()));
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> tree = Files.walk(from)) {
            for (Path path : tree.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
