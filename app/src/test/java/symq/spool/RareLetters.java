package symq.spool;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import symq.model.JobId;
import symq.model.dependency.Depend;
import symq.model.dependency.Dependency;
import symq.model.job.Application;
import symq.model.job.Component;
import symq.model.job.Demand;
import symq.model.job.JobKind;
import symq.model.job.JobSpec;
import symq.model.job.Labels;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.payload.PayloadChanges;
import symq.model.payload.ProcessLimits;
import symq.model.request.Alteration;
import symq.model.request.Change;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import symq.model.resource.Chunk;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.model.site.Budget;
import symq.model.site.CalendarRule;
import symq.model.site.Catalog;
import symq.model.site.ComponentRules;
import symq.model.site.Hooks;
import symq.model.site.JobLimits;
import symq.model.site.LaunchKey;
import symq.model.site.Mode;
import symq.model.site.Policy;
import symq.model.site.QueueSpec;
import symq.model.site.RunLimits;
import symq.model.site.Safeguards;
import symq.model.site.Site;
import symq.model.staging.Staging;
import symq.model.text.OsText;
import symq.spool.requests.Letter;

/** Requests that wait in a {@link FormatSample}'s inbox, with the attributes and settings that its other files lack. */
final class RareLetters {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final RunLimits LIMITS =
            new RunLimits(4, new Caps(Map.of(Amounts.PROCESSORS, 8L, Amounts.GPUS, 1L)));

    private RareLetters() {}

    static Stream<Letter> all() {
        return Stream.of(
                interactive(),
                dependent(),
                runFile(),
                application(),
                again(),
                new Letter.Change(new Request.Alter(List.of(JobId.of(3).array()), throttle())),
                new Letter.Change(new Request.ApplySite(site(), Site.unconfigured(), "set server")));
    }

    private static Letter again() {
        var changes = new PayloadChanges(
                List.of("--again", "1"),
                Map.of("A", "2"),
                List.of("B"),
                "/scratch",
                "/bin/bash",
                new PayloadChanges.ScriptArguments(List.of("x")),
                List.of(new ProcessLimits.Limit("as", 1, 2)),
                1 << 30);
        return new Letter.Change(
                new Request.SubmitAgain(JobId.of(1), SampleLetters.spec(Resources.DEFAULT), true, changes));
    }

    private static Letter interactive() {
        var spec = JobSpec.of(
                        "STDIN",
                        new Demand(
                                List.of("short"),
                                resources(Resources.Arrangement.VSCATTER, Resources.Sharing.EXCL),
                                null,
                                0,
                                null,
                                true,
                                false),
                        new Output("/o", "/e", Output.Join.INTO_STDOUT, 077),
                        new JobSpec.Origin("n1", "/home", List.of("line 3 is ignored"), "/scratch", JobId.of(1)))
                .with(it -> {
                    it.kind = JobKind.INTERACTIVE;
                    it.demand = it.demand.with(demand -> demand.rerunnable = false);
                });
        return submission(spec, new Payload.Script("", "/bin/bash", List.of(), List.of("valgrind")));
    }

    private static Letter dependent() {
        List<Dependency> all = Stream.of(Dependency.Kind.values())
                .map(kind -> new Dependency(kind, JobId.of(3).array(), 0))
                .toList();
        JobSpec spec = SampleLetters.spec(resources(Resources.Arrangement.FREE, Resources.Sharing.EXCLHOST))
                .withOutput(new Output("/o", "/e", Output.Join.INTO_STDERR, 077))
                .with(it -> it.depend = new Depend(all, 0));
        return submission(spec, new Payload.Command(List.of("ls", OsText.decode(new byte[] {(byte) 0xff, '\n'}))));
    }

    private static Letter runFile() {
        var ranks = new Ranks(List.of(new Ranks.Line(1, 2, List.of(), new Ranks.Wish(1, 0))), List.of(), null);
        return submission(
                SampleLetters.spec(resources(Resources.Arrangement.FREE, Resources.Sharing.SHARED)
                        .withRanks(ranks)),
                new Payload.Processes(
                        List.of(new Payload.Processes.Line("solve", List.of("-n"))), List.of("valgrind"), true));
    }

    private static Letter application() {
        var threads = new Component(
                "mix", Component.Run.SHARED_MEMORY, "C+OpenMP", Component.Granularity.MEDIUM, 2, HOUR, true, List.of());
        return submission(
                SampleLetters.spec(Resources.DEFAULT).withKind(new Application(List.of(threads))),
                new Payload.Components(List.of("./mix")));
    }

    private static Alteration throttle() {
        return new Alteration(List.of(
                new Change.MostRunning(1),
                new Change.Retries(2),
                new Change.Room(Resources.DEFAULT
                        .size()
                        .withChunks(List.of(new Chunk(
                                1,
                                Amounts.of(1, 0, 1),
                                Chunk.Needs.NONE.withGpu(new GpuNeeds(List.of(), 1L << 34, 1L << 32)),
                                1,
                                1)))),
                new Change.NeededFeatures(new Features.OneOf(List.of(new Features.Has("ib"), new Features.Has("avx")))),
                new Change.Keep(List.of(Labels.KeptFile.values())),
                new Change.Noted(new Labels.Foreign(Labels.Foreign.Kind.QOS, "high"))));
    }

    private static Site site() {
        var settings = new Site.Settings(
                Duration.ofSeconds(10),
                HOUR,
                Duration.ofSeconds(5),
                false,
                true,
                2,
                3,
                new Hooks(
                        "/etc/symq/prologue",
                        "/etc/symq/epilogue",
                        HOUR,
                        HOUR,
                        "/usr/sbin/sendmail",
                        "/etc/symq/fence"),
                new Safeguards(false, 512, Duration.ofDays(90), 1000, 50, false, Duration.ofDays(3), 027));
        var queue = QueueSpec.unlimited("long").with(it -> {
            it.isDefault = true;
            it.fields = List.of("n1");
            it.defaults = new QueueSpec.Defaults(HOUR, 1L << 30);
            it.perJob = new JobLimits(new Caps(Map.of(Amounts.PROCESSORS, 8L)), HOUR);
            it.priority = 1;
            it.access = new QueueSpec.Access(List.of("ann"), List.of("physics"));
            it.perUser = LIMITS;
            it.takesJobs = false;
            it.startsJobs = false;
            it.rerunOnSilence = true;
        });
        List<Mode> modes = Stream.of(Policy.values())
                .map(policy -> new Mode(
                        policy.name().toLowerCase(Locale.ROOT),
                        policy,
                        1,
                        List.of("n1"),
                        false,
                        true,
                        new JobLimits(new Caps(Map.of(Amounts.PROCESSORS, 8L)), HOUR),
                        LIMITS,
                        false))
                .toList();
        var rule = new CalendarRule(
                "fifo",
                "* * 1 * *",
                "mon-fri",
                "09:00-18:00",
                List.of("01-01..06-30"),
                List.of("05-01"),
                List.of("ann"),
                List.of("physics"));
        List<Budget> budgets = List.of(
                new Budget(
                        new Budget.Account(Budget.Kind.USER, "ann", Budget.Period.DAY),
                        Map.of(Amounts.PROCESSORS, 10.0, Amounts.GPUS, 1.5)),
                new Budget(
                        new Budget.Account(Budget.Kind.GROUP, "physics", Budget.Period.MONTH),
                        Map.of(Amounts.PROCESSORS, 500.0)));
        var key = new LaunchKey("old", null, List.of(), "smp", "long", Map.of(), List.of(), true);
        var preference = new ComponentRules.Preference(List.of(), List.of(), List.of("GPU"), true, List.of("smp"));
        return new Site(
                "lab",
                "Europe/Berlin",
                List.of(),
                settings,
                SampleLetters.SITE.fields(),
                List.of(),
                List.of(queue),
                Map.of(),
                modes,
                List.of(rule),
                budgets,
                List.of(key),
                new ComponentRules(null, List.of(preference)),
                Catalog.EMPTY);
    }

    private static Resources resources(Resources.Arrangement arrangement, Resources.Sharing sharing) {
        return Resources.of(new Size(List.of(Chunk.of(2, 1)), arrangement, sharing, true, 0, 0));
    }

    private static Letter submission(JobSpec spec, Payload.Program program) {
        var staging = new Staging(List.of(), List.of("out@n1:/out"), "/home", List.of("n1"));
        return new Letter.Submission(
                spec,
                false,
                new Payload(
                        program,
                        null,
                        Map.of(),
                        List.of(),
                        staging,
                        List.of("/home/job.sh"),
                        new ProcessLimits(List.of(new ProcessLimits.Limit("cpu", 60, ProcessLimits.UNLIMITED)), 5)));
    }
}
