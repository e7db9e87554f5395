package symq.spool.format1;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.agenda.Firing;
import symq.model.agenda.Reservation;
import symq.model.event.Event;
import symq.model.host.Report;
import symq.model.host.Task;
import symq.model.job.ArraySpec;
import symq.model.job.Dialect;
import symq.model.job.Job;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.PayloadRef;
import symq.model.orders.Orders;
import symq.model.outcome.PartEnd;
import symq.model.payload.Payload;
import symq.model.request.Reason;
import symq.model.request.Refusal;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.state.Replay;
import symq.model.state.Snapshot;
import symq.model.state.Spending;
import symq.model.state.State;
import symq.spool.hosts.HostFiles;
import symq.spool.hosts.Startups;
import symq.spool.ledger.CheckpointCodec;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Families;
import symq.spool.ledger.History;
import symq.spool.store.Checksum;
import symq.spool.store.DamagedFileException;
import symq.spool.store.Envelope;
import symq.spool.store.Gzip;

/** The sample was written by the last symq that had format 1. */
class Format1Test {
    private static final Path WHOLE = Path.of("src/test/resources/format-1/whole");
    private static final String SPOOL = "871f9c26c9f0e384";
    private static final Path FILE = Path.of("file");

    private final Map<PayloadRef, byte[]> payloads = new HashMap<>();
    private final Envelope old = new Format1(SPOOL, ref -> Optional.ofNullable(payloads.get(ref))).envelope();

    @Test
    void theEntriesReplayToTheSavedStatesAndTheFinishedJobs() throws IOException {
        State state = State.EMPTY;
        var finished = new ArrayList<Job>();
        var saved = new ArrayList<Long>();
        for (Entry entry : Stream.concat(
                        all("history/0", "entries.gz", Entry.class).stream(), all("entries", "", Entry.class).stream())
                .toList()) {
            state = state.entering(entry.position(), entry.time());
            for (Event event : entry.events()) {
                if (event instanceof Event.Finished end) {
                    finished.add(Replay.finishedJob(state, end));
                }
                state = Replay.replay(state, event);
            }
            Path checkpoint = WHOLE.resolve("checkpoints/" + entry.position().number() + ".json.gz");
            if (Files.exists(checkpoint)) {
                saved.add(entry.position().number());
                assertSame(savedIn(checkpoint, old), state.snapshot());
            }
        }

        assertThat(saved).containsExactly(80L, 96L);
        assertThat(all("history/0", "jobs.gz", Job.class)).hasSize(14).containsExactlyInAnyOrderElementsOf(finished);
        State last = state;
        assertThat(last.jobs())
                .hasSize(20)
                .extracting(job -> job.id() + " " + job.phase(last.time()))
                .contains("3[] HELD", "6 WAITING", "2000 RUNNING", "2001 HELD", "2007[1] EXITING", "2011[0] RUNNING");
        assertThat(last.jobs())
                .extracting(job -> job.kind().getClass().getSimpleName())
                .contains("Single", "Recurring", "ArraySpec", "Application", "Task");
        assertThat(last.agenda().reservations()).extracting(Reservation::id).containsExactly("R3", "M2");
        assertThat(finished)
                .filteredOn(job -> job.id().equals(JobId.of(12)))
                .extracting(
                        job -> job.outcome().exitStatus() + " " + job.outcome().causes())
                .containsExactly("7 [Reported[text=the epilogue failed]]");
    }

    @Test
    void refusalsAndSkippedFiringsSurvive() throws IOException {
        Snapshot saved = savedIn(WHOLE.resolve("checkpoints/80.json.gz"), old);

        assertThat(saved.answers())
                .flatExtracting(answered -> answered.answer().refusals())
                .containsAll(Stream.of(Refusal.Code.values())
                        .map(code -> new Refusal(new Reason.Migrated(code, "why"), JobId.of(1)))
                        .toList());
        assertThat(saved.agenda().series().getFirst().skipped()).isInstanceOf(Firing.Overlapped.class);
    }

    @Test
    void aBaseIsRead() throws IOException {
        Envelope trimmed = new Format1("eb30d74ecf8b940d", _ -> Optional.empty()).envelope();

        Snapshot base = savedIn(WHOLE.resolveSibling("trimmed/history/base.8.json.gz"), trimmed);

        assertThat(base.jobs().getLast().kind()).isEqualTo(new ArraySpec(Indices.parse("1-3"), 1, true));
        assertThat(base.jobs().getLast().progress().succeeded()).isOne();
    }

    @Test
    void everyOtherKindOfFileIsRead() throws IOException {
        assertThat(all("payloads/0", "", Payload.class))
                .extracting(Payload::program)
                .contains(new Payload.Script("true\n", "/bin/sh", List.of("a"), List.of()));
        assertThat(all("history/0", "index", History.Index.class)).hasSize(6);
        assertThat(all("orders/n1", "", Orders.class).getLast().orders()).isNotEmpty();
        assertThat(all("reports", "", Report.class))
                .allMatch(report -> !report.attempts().isEmpty());
        assertThat(all("managers", "", HostFiles.Heartbeat.class)).hasSize(2);
        assertThat(all("startups", "", Startups.Overrides.class)).contains(new Startups.Overrides(8, 1));
        assertThat(all("tasks/n2", "", Task.class)).extracting(Task::words).containsExactly(List.of("hostname"));
    }

    @Test
    void aJobKeepsAllThatItAskedFor() throws IOException {
        JobSpec spec = all("history/0", "jobs.gz", Job.class).stream()
                .filter(job -> job.id().equals(JobId.of(2)))
                .findFirst()
                .orElseThrow()
                .spec();

        Resources asked = spec.resources();
        assertThat(asked.size().chunks().getFirst())
                .isEqualTo(new Chunk(
                        1,
                        Amounts.of(2, 1 << 20, 1),
                        new Chunk.Needs("n1", GpuNeeds.ofModel("a100"), Features.any()),
                        2,
                        1));
        assertThat(asked.size().arrangement()).isEqualTo(Resources.Arrangement.SCATTER);
        assertThat(asked.size().virtualMemoryBytes()).isEqualTo(1 << 30);
        assertThat(asked.time().cpuTime()).isEqualTo(Duration.ofHours(1));
        assertThat(asked.confinement().fields()).containsExactly("n1", "n2");
        assertThat(spec.demand().project()).isEqualTo("ocean");
        assertThat(spec.labels().texts()).isEqualTo(Map.of(Label.ACCOUNT, "cost", Label.MAIL_TO, "ann"));
    }

    @ParameterizedTest
    @CsvSource({
        "abe,oed,'[ABORT, BEGIN, END] [STDOUT, STDERR, DIRECT]'",
        "n,n,[NEVER] []",
        "p,e,[NEVER] [STDERR]",
        "fj,o,'[FAILURE, EACH_TASK] [STDOUT]'"
    })
    void lettersBecomeWords(String mail, String keep, String words) {
        JobSpec spec = submitted("'mailPoints':'%s','keepFiles':'%s','interactive':true".formatted(mail, keep));

        assertThat(spec.labels().mailOn() + " " + spec.labels().keep()).isEqualTo(words);
        assertThat(spec.kind()).isEqualTo(JobKind.INTERACTIVE);
    }

    @Test
    void theDialectMovesFromThePayloadToTheJobAndOutlivesAnAlteration() {
        byte[] payload =
                sealed("{'program':{'type':'Command','words':['x']},'variables':{'SYMQ_DIALECT':'slurm','A':'1'}}");
        payloads.put(new PayloadRef(1, "k", "d"), payload);

        assertThat(submitted("").dialect()).isEqualTo(Dialect.SLURM);
        var altered = (Event.Altered) event("{'type':'Altered','job':'7[2]','spec':%s,'by':'ann'}".formatted(spec("")));
        assertThat(altered.spec().dialect()).isEqualTo(Dialect.SLURM);
        assertThat(altered.spec().kind()).isEqualTo(JobKind.TASK);
        assertThat(old.open(payload, Payload.class, FILE).variables()).isEqualTo(Map.of("A", "1"));
    }

    @Test
    void aDamagedPayloadDoesNotCostItsEntry() {
        payloads.put(new PayloadRef(1, "k", "d"), "rubbish".getBytes(UTF_8));

        assertThat(submitted("").dialect()).isEqualTo(Dialect.PBS);
    }

    @ParameterizedTest
    @CsvSource({
        "no space,true,HOST",
        "no such file,false,JOB",
        "this host has no account with uid 7 (ann),false,NO_ACCOUNT"
    })
    void aFailedLaunchKeepsItsBlame(String reason, boolean hostAtFault, PartEnd.Fault fault) {
        var ended = (Event.PartEnded) event(
                "{'type':'PartEnded','attempt':'1-1','host':'n1','end':{'type':'LaunchFailed','reason':'%s','hostAtFault':%s}}"
                        .formatted(reason, hostAtFault));

        assertThat(ended.end()).isEqualTo(new PartEnd.LaunchFailed(reason, fault));
    }

    @Test
    void eachFormatFindsTheOthersFilesDamaged() {
        var current = new Envelope(SPOOL);

        assertThatThrownBy(() -> current.open(sealed("{}"), Startups.Overrides.class, FILE))
                .isInstanceOf(DamagedFileException.class);
        assertThatThrownBy(() -> old.open(old.seal(Startups.Overrides.NONE), Startups.Overrides.class, FILE))
                .isInstanceOf(DamagedFileException.class);
    }

    /** Only processors and GPUs were totalled then, and the lengths of jobs were not weighed by their work. An array knew nothing of its hosts, or of which tasks had failed. */
    private static void assertSame(Snapshot saved, Snapshot replayed) {
        assertThat(saved)
                .usingRecursiveComparison()
                .ignoringFields("spending")
                .ignoringFieldsMatchingRegexes("usageHistory\\.lengths\\.work.*", ".*progress\\.(failures|hosts).*")
                .isEqualTo(replayed);
        Function<Spending.Total, List<?>> figures = total -> List.of(
                total.account(),
                total.since(),
                total.cost().in("processors"),
                total.cost().in("gpus"));
        assertThat(saved.spending().stream().map(figures).toList())
                .isNotEmpty()
                .isEqualTo(replayed.spending().stream().map(figures).toList());
    }

    private static Snapshot savedIn(Path file, Envelope envelope) throws IOException {
        List<byte[]> lines = Gzip.lines(Files.readAllBytes(file), file);
        return envelope.open(lines.getFirst(), CheckpointCodec.Heading.class, file)
                .state()
                .withJobs(lines.stream()
                        .skip(1)
                        .flatMap(line -> envelope.open(line, Families.class, file).families().stream())
                        .map(Families.Family::first)
                        .sorted(Comparator.comparing(Job::id))
                        .toList());
    }

    private <T> List<T> all(String directory, String ending, Class<T> type) throws IOException {
        var values = new ArrayList<T>();
        for (Path file : files(directory, ending)) {
            byte[] bytes = Files.readAllBytes(file);
            for (byte[] line : ending.endsWith(".gz") ? Gzip.lines(bytes, file) : List.of(bytes)) {
                values.add(old.open(line, type, file));
            }
        }
        return values;
    }

    private static List<Path> files(String directory, String ending) throws IOException {
        try (Stream<Path> files = Files.list(WHOLE.resolve(directory))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }

    private JobSpec submitted(String labels) {
        String json = "{'type':'Submitted','job':'7','owner':{'uid':1,'name':'ann'},'spec':" + spec(labels)
                + ",'payload':{'seen':1,'key':'k','digest':'d'},'held':false}";
        return ((Event.Submitted) event(json)).spec();
    }

    private static String spec(String labels) {
        return "{'name':'j','queue':'q','resources':{'chunks':[{'count':1,'processors':1}]},"
                + "'output':{'stdout':'o','stderr':'e','umask':0},'origin':{'host':'h','directory':'/'},"
                + "'labels':{" + labels + "}}";
    }

    private Event event(String json) {
        String entry = "{'position':{'epoch':1,'number':1},'id':'1','parent':'','time':'2027-01-01T00:00:00Z',"
                + "'writer':'n1','events':[" + json + "]}";
        return old.open(sealed(entry), Entry.class, FILE).events().getFirst();
    }

    private static byte[] sealed(String json) {
        return wrapped(json.replace('\'', '"'));
    }

    private static byte[] wrapped(String json) {
        byte[] body = json.getBytes(UTF_8);
        return "{\"spool\":\"%s\",\"crc32c\":\"%s\",\"body\":%s}\n"
                .formatted(SPOOL, Checksum.of(body, 0, body.length), json)
                .getBytes(UTF_8);
    }
}
