package symq.accounting.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import symq.model.AttemptId;
import symq.model.Indices;
import symq.model.JobId;
import symq.model.User;
import symq.model.event.Event;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.job.PayloadRef;
import symq.model.job.Preemption;
import symq.model.outcome.Cause;
import symq.model.outcome.MadeWayFor;
import symq.model.outcome.Setback;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.Catalog;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.Replay;
import symq.model.state.State;

class MetricsTest {
    @Test
    void aThousandAbsentHostsAreAllCountedButNotAllNamed() {
        Site site = Site.unconfigured()
                .withFields(IntStream.range(0, 1000)
                        .mapToObj(i -> FieldSpec.wholeHost("f" + i, "h" + i))
                        .toList());
        State state = Replay.replay(State.EMPTY, Event.SiteApplied.fromFile(site, "ann"));

        List<String> lines = Metrics.text(
                        state, new Metrics.Surroundings(Instant.EPOCH, "default", List.of(), _ -> Optional.empty()))
                .lines()
                .toList();

        assertThat(lines).contains("symq_hosts{state=\"absent\"} 1000", "symq_hosts{state=\"up\"} 0");
        assertThat(lines)
                .filteredOn(line -> line.startsWith("symq_host_unavailable{"))
                .hasSize(Metrics.MOST_NAMED);
    }

    @Test
    void theSitesResourcesAreBusyFreeOrUnavailable() {
        Site site = Site.unconfigured().with(it -> {
            it.fields = Stream.of("n1", "n2")
                    .map(host -> FieldSpec.wholeHost(host, host)
                            .with(field -> field.resources = Amounts.NONE.with("scratch", 1000)))
                    .toList();
            it.catalog = new Catalog(
                    List.of(
                            new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L),
                            new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
                    List.of(),
                    List.of());
            it.budgets = List.of(new Budget(
                    new Budget.Account(Budget.Kind.USER, "ann", Budget.Period.DAY),
                    Map.of("matlab", 2.0, "scratch", 1.0)));
        });
        Demand demand = Demand.DEFAULT.with(it -> {
            it.queues = List.of("workq");
            it.resources = Resources.DEFAULT.withSiteWide(Amounts.NONE.with("matlab", 2));
        });
        JobSpec spec =
                JobSpec.of("job", demand, new Output("/o", "/e", Output.Join.NONE, 0), new JobSpec.Origin("n1", "/"));
        var ann = new User(1, "ann");
        var payload = new PayloadRef(1, "a", "b");
        var slice = new Slice(0, "n1", "n1", List.of(0), Amounts.NONE.with("scratch", 300), List.of(), false);
        State state = Replay.replay(
                State.EMPTY,
                List.of(
                        Event.SiteApplied.fromFile(site, "ann"),
                        new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(8, 1L << 34, List.of()), null),
                        new Event.Submitted(JobId.of(1), ann, spec, payload, false),
                        new Event.Submitted(
                                JobId.of(2).array(),
                                ann,
                                spec.withKind(new ArraySpec(Indices.parse("1-3"), null, false)),
                                payload,
                                false),
                        new Event.Started(new AttemptId(JobId.of(1), 1), List.of(slice), "n1")));

        assertThat(Metrics.text(
                                state,
                                new Metrics.Surroundings(Instant.EPOCH, "default", List.of(), _ -> Optional.empty()))
                        .replace("\"", "")
                        .lines())
                .contains(
                        "symq_resource{resource=matlab,state=busy} 2",
                        "symq_resource{resource=matlab,state=free} 3",
                        "symq_resource{resource=scratch,state=busy} 300",
                        "symq_resource{resource=scratch,state=free} 700",
                        "symq_resource{resource=scratch,state=unavailable} 1000",
                        "symq_queued_resource{queue=workq,resource=matlab} 6",
                        "symq_budget_limit_seconds{kind=user,name=ann,per=day,resource=matlab} 7200",
                        "symq_budget_limit_seconds{kind=user,name=ann,per=day,resource=scratch} " + (3600L << 30));
    }

    @Test
    void jobsThatMakeWayAreCountedAndALentProcessorIsFree() {
        JobSpec spec = JobSpec.of(
                "job",
                Demand.DEFAULT.with(it -> it.queues = List.of("workq")),
                new Output("/o", "/e", Output.Join.NONE, 0),
                new JobSpec.Origin("n1", "/"));
        var day = new MadeWayFor.Mode("day");
        var events = new ArrayList<Event>();
        events.add(new Event.HostEnrolled("n1", "boot", Hardware.withoutLayout(8, 1L << 34, List.of()), null));
        for (int number = 1; number <= 3; number++) {
            var run = new AttemptId(JobId.of(number), 1);
            events.add(new Event.Submitted(run.job(), new User(1, "ann"), spec, new PayloadRef(1, "a", "b"), false));
            events.add(new Event.Started(
                    run, List.of(new Slice(0, "n1", "n1", List.of(number), Amounts.NONE, List.of(), false)), "n1"));
            events.add(new Event.Preempted(
                    run, day, number == 1 ? Preemption.Manner.SUSPEND : Preemption.Manner.REQUEUE, Duration.ZERO));
        }
        events.add(new Event.Requeued(
                new AttemptId(JobId.of(3), 1),
                new Setback(new Cause.Preempted(day, Duration.ofSeconds(90), true), false)));

        assertThat(Metrics.text(
                                Replay.replay(State.EMPTY, events),
                                new Metrics.Surroundings(Instant.EPOCH, "default", List.of(), _ -> Optional.empty()))
                        .replace("\"", "")
                        .lines())
                .contains(
                        "symq_preempted_jobs{state=leaving} 1",
                        "symq_preempted_jobs{state=suspended} 1",
                        "symq_preempted_jobs{state=queued} 1",
                        "symq_preempted_processor_seconds{warned=true} 90",
                        "symq_preempted_processor_seconds{warned=false} 0",
                        "symq_processors{state=busy} 1");
    }

    @Test
    void aLabelStaysOnItsLineAndASeriesAppearsOnce() {
        var out = new Exposition();
        Exposition.Family family = out.gauge("x", "Help.", "name");
        family.add(1, "a\"}\n\\");
        family.add(1e10, "a\"}\n\\");

        assertThat(out.text()).endsWith("gauge\nsymq_x{name=\"a\\\"}\\\\x0a\\\\\"} 10000000001\n");
    }
}
