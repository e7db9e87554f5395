package symq.spool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.host.Report;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.Hold;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.job.Recipients;
import symq.model.job.WarningSignal;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.payload.Payload;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.resource.TimeLimits;
import symq.model.site.Site;
import symq.model.staging.Staging;
import symq.runfile.RunFile;
import symq.runfile.application.ApplicationFile;
import symq.sitefile.SiteFile;
import symq.spool.requests.Letter;

/** A sound request of each kind, in an order in which a manager grants them all. */
final class SampleLetters {
    private static final Path CHECKOUT = Path.of(System.getProperty("symq.checkout"));
    static final Site SITE = SiteFile.parse(
            "site.toml",
            (new String(read("bench/seeds/site/lab.toml"), StandardCharsets.UTF_8) + "[resource.solver]\ncount = 2\n")
                    .getBytes(StandardCharsets.UTF_8));

    private static final Payload SCRIPT = new Payload(
            new Payload.Script("true\n", "/bin/sh", List.of("a"), List.of()),
            "/home",
            Map.of("A", "1"),
            List.of("job.sh"),
            new Staging(List.of("in@n1:/in"), List.of(), "/home", List.of("n1")));
    private static final Resources ONE =
            Resources.DEFAULT.withChunks(List.of(Chunk.of(1, 1))).withWalltime(Duration.ofMinutes(10));
    private static final Resources WIDE = Resources.of(new Size(
                    List.of(
                            new Chunk(
                                    1,
                                    Amounts.of(2, 1 << 20, 1),
                                    Chunk.Needs.NONE
                                            .withHost("n1")
                                            .withGpu(new GpuNeeds(List.of("a100", "h100"), 0, 0)),
                                    2,
                                    1),
                            Chunk.of(1, 1)),
                    Resources.Arrangement.SCATTER,
                    Resources.Sharing.SHARED,
                    true,
                    1 << 30,
                    1 << 20))
            .withTime(new TimeLimits(Duration.ofMinutes(20), Duration.ofHours(1)))
            .confinedTo(Confinement.ANYWHERE.toFields(List.of("n1", "n2"), "smp"));
    private static final Labels LABELS = Labels.NONE
            .with(Label.ACCOUNT, "cost")
            .with(Label.MAIL_TO, "ann")
            .withMailOn(List.of(Labels.MailOccasion.BEGIN, Labels.MailOccasion.END));

    /** The jobs that every input finds in the queue. */
    static final List<Letter> JOBS = List.of(
            job(spec(ONE)),
            job(spec(WIDE).inQueue("short").withResources(WIDE)),
            job(spec(ONE).withKind(new ArraySpec(Indices.parse("1-9:2,20-30"), 2, false))),
            job(spec(ONE).with(it -> it.depend = new Depend(List.of(after(Dependency.Kind.AFTEROK, JobId.of(1))), 1))),
            new Letter.Submission(spec(ONE), true, SCRIPT),
            job(spec(ONE).withKind(new JobKind.Recurring("*/5 * * * *"))),
            application(),
            runFile("2:master | 14,15\n1:slave +1\n"),
            runFile("#pragma streamap resource 0-1:C, 2:G\n3:solve\n"),
            job(spec(ONE.withSiteWide(Amounts.NONE.with("solver", 1))
                            .confinedTo(Confinement.ANYWHERE.withExcludedHosts(List.of("n2"))))
                    .withDemand(it -> it.queues = List.of("short", "workq"))));

    static final List<Letter> ALL = Stream.concat(JOBS.stream(), others()).toList();

    private SampleLetters() {}

    private static Stream<Letter> others() {
        List<JobId> running = List.of(JobId.of(1));
        List<JobId> held = List.of(JobId.of(5));
        JobId array = JobId.of(3).array();
        Instant later = SampleCluster.START.plus(Duration.ofDays(2));
        var ties = new Depend(
                List.of(
                        after(Dependency.Kind.BEFOREOK, JobId.of(4)),
                        new Dependency(Dependency.Kind.AFTEROKARRAY, array, 2)),
                0);
        var everything = new Alteration(List.of(
                new Change.Name("new"),
                new Change.Walltime(Duration.ofMinutes(5)),
                new Change.Queues(List.of("short")),
                new Change.Room(WIDE.size()),
                new Change.CpuTime(Duration.ofMinutes(9)),
                new Change.SiteAmount("solver", 1),
                new Change.OnlyHosts(List.of("n1", "n2")),
                new Change.Project("ocean"),
                new Change.Priority(3),
                new Change.NotBefore(SampleCluster.START),
                new Change.Labelled(Label.ACCOUNT, "other"),
                new Change.Rerunnable(false),
                new Change.Warning(new WarningSignal(10, Duration.ofSeconds(90), Recipients.STEPS)),
                new Change.Notified(true),
                new Change.Stdout("/out"),
                new Change.Holds(List.of(Hold.USER))));
        Stream<Request> changes = Stream.of(
                new Request.Alter(held, everything),
                new Request.Alter(List.of(array), new Alteration(List.of(new Change.Walltime(Duration.ofMinutes(1))))),
                new Request.AddHolds(List.of(array), List.of(Hold.USER)),
                new Request.ReleaseHolds(held, List.of(Hold.USER)),
                new Request.Signal(List.of(JobId.of(8)), 10, new Recipients.Rank(1)),
                new Request.Suspend(running, true),
                new Request.Suspend(running, false),
                new Request.Rerun(running, false),
                new Request.DeleteTasks(array, Indices.parse("21-27:3"), false),
                new Request.Delete(List.of(JobId.of(2), array.task(30)), true),
                new Request.Hide(SampleCluster.OPERATOR.uid(), List.of(JobId.of(2))),
                new Request.Reserve(
                        "demo", later, later.plusSeconds(3600), new Request.Reserve.ForJobs(List.of("ann"), ONE)),
                new Request.Reserve(
                        null,
                        later.plusSeconds(7200),
                        later.plusSeconds(9000),
                        new Request.Reserve.ForMaintenance(List.of("n2"))),
                new Request.CancelReservation("R1"),
                new Request.ForceMode("day", Duration.ofHours(1)),
                new Request.SetOffline("n2", "new disk", false),
                new Request.DrainGpu("n1", 0, false),
                new Request.ApplySite(SITE, null, "set server"),
                new Request.DeclareDead(
                        "old",
                        "boot",
                        1,
                        List.of(new Report.Item(
                                new AttemptId(JobId.of(1), 1),
                                new Report.Ended(new PartEnd.Exited(3, Usage.NONE, 4242, null))))),
                new Request.RemoveHost("old"));
        return Stream.concat(Stream.of(job(spec(ONE).with(it -> it.depend = ties))), changes.map(Letter.Change::new));
    }

    private static Dependency after(Dependency.Kind kind, JobId job) {
        return new Dependency(kind, job, 0);
    }

    static Letter job(JobSpec spec) {
        return new Letter.Submission(spec, false, SCRIPT);
    }

    private static Letter application() {
        ApplicationFile file = ApplicationFile.parse("app.xml", read("bench/seeds/application/pair.xml"));
        return new Letter.Submission(
                spec(ONE).withKind(file.application()), false, SCRIPT.with(new Payload.Components(file.commands())));
    }

    private static Letter runFile(String text) {
        RunFile file = RunFile.parse("job.run", text.getBytes(StandardCharsets.UTF_8));
        List<Payload.Processes.Line> lines = file.lines().stream()
                .map(line -> new Payload.Processes.Line("/bin/" + line.words().getFirst(), List.of()))
                .toList();
        return new Letter.Submission(
                spec(file.resources()), false, SCRIPT.with(new Payload.Processes(lines, List.of(), false)));
    }

    static JobSpec spec(Resources resources) {
        var output = new Output("/o." + Output.JOB_NUMBER, "/e", Output.Join.NONE, 077);
        return JobSpec.of(
                        "job",
                        new Demand(List.of(), resources, "ocean", 0, null, true, false),
                        output,
                        new JobSpec.Origin("n1", "/"))
                .with(it -> it.labels = LABELS);
    }

    private static byte[] read(String path) {
        try {
            return Files.readAllBytes(CHECKOUT.resolve(path));
        } catch (IOException missing) {
            throw new UncheckedIOException(missing);
        }
    }
}
