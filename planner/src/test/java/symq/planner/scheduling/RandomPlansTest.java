package symq.planner.scheduling;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static symq.planner.scheduling.Bench.GB;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import symq.model.event.Event;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.outcome.Cause;
import symq.model.outcome.Setback;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Resources.Arrangement;
import symq.model.resource.Resources.Sharing;
import symq.model.resource.Slice;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import symq.model.site.Policy;
import symq.model.state.State;

class RandomPlansTest {
    @Property(seed = "1", tries = 1000)
    void exactlyTheAdmittedJobsStartOnAnIdleMachine(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Bench bench = machine(random);
        Resources request = request(random);
        bench.submit(request);
        assertThat(bench.start()).hasSize(bench.misfit(request).isEmpty() ? 1 : 0);
    }

    @Property(seed = "1", tries = 300)
    void jobsGetWhatTheyAskAndNothingIsGivenTwice(@ForAll long seed) {
        var random = new SplittableRandom(seed);
        Bench bench = machine(random);
        bench.policy = List.of(Policy.values()).get(random.nextInt(Policy.values().length));
        for (int round = 0; round < 8; round++) {
            for (int i = 0; i < 3; i++) {
                bench.submit(request(random));
            }
            Plan plan = bench.plan();
            assertThat(new PolicyPlanner(bench.policy).plan(new State(bench.state.snapshot()), Bench.NOW))
                    .isEqualTo(plan);
            bench.start();
            List<Job> running = bench.state.jobs().stream()
                    .filter(job -> job.attempt() != null)
                    .toList();
            running.forEach(RandomPlansTest::checkJob);
            bench.state.machine().fields().forEach(field -> checkField(field, running));
            running.stream()
                    .filter(_ -> random.nextBoolean())
                    .forEach(job -> bench.apply(
                            new Event.Requeued(job.attempt().id(), new Setback(new Cause.Reported("test"), false))));
            bench.state.jobs().stream()
                    .filter(Job::wantsStart)
                    .forEach(job -> bench.apply(new Event.HoldsChanged(job.id(), List.of(Hold.USER), "test")));
        }
    }

    private static void checkJob(Job job) {
        Resources request = job.spec().resources();
        List<Slice> slices = job.attempt().slices();
        List<Chunk> chunks = request.chunks().stream()
                .flatMap(chunk -> Collections.nCopies(chunk.count(), chunk).stream())
                .toList();
        assertThat(slices).extracting(Slice::chunk).isSorted();
        assertThat(slices.getFirst().processors().isEmpty())
                .isEqualTo(chunks.getFirst().processors() == 0);
        for (int i = 0; i < chunks.size(); i++) {
            int number = i;
            checkChunk(
                    chunks.get(i),
                    request.sharing() == Sharing.SHARED,
                    slices.stream().filter(slice -> slice.chunk() == number).toList());
        }
        long hosts = slices.stream().map(Slice::host).distinct().count();
        switch (request.arrangement()) {
            case PACK -> assertThat(hosts).isEqualTo(1);
            case SCATTER -> assertThat(hosts).isEqualTo(chunks.size());
            case VSCATTER -> assertThat(slices).extracting(Slice::field).doesNotHaveDuplicates();
            case FREE -> {}
        }
    }

    private static void checkChunk(Chunk chunk, boolean exactly, List<Slice> slices) {
        assertThat(slices)
                .extracting(Slice::host)
                .containsOnly(requireNonNullElse(chunk.host(), slices.getFirst().host()));
        assertThat(slices)
                .flatExtracting(Slice::processors)
                .hasSizeBetween(chunk.processors(), exactly ? chunk.processors() : Integer.MAX_VALUE);
        assertThat(slices.stream().mapToLong(Slice::memoryBytes).sum())
                .isBetween(chunk.memoryBytes(), exactly ? chunk.memoryBytes() : Long.MAX_VALUE);
        assertThat(slices)
                .flatExtracting(Slice::gpus)
                .extracting(Slice.GpuSlot::device)
                .hasSizeBetween(chunk.gpus(), exactly ? chunk.gpus() : Integer.MAX_VALUE)
                .doesNotHaveDuplicates();
    }

    private static void checkField(Field field, List<Job> running) {
        List<Slice> all = new ArrayList<>();
        int users = 0;
        boolean whole = false;
        for (Job job : running) {
            List<Slice> here = job.attempt().slices().stream()
                    .filter(slice -> slice.field().equals(field.name()))
                    .toList();
            Sharing sharing = job.spec().resources().sharing();
            if (sharing == Sharing.EXCLHOST
                    && job.attempt().partOn(field.host()).isPresent()) {
                assertThat(here).isNotEmpty();
            }
            assertThat(here)
                    .allMatch(slice -> slice.whole() == (field.spec().exclusive() || sharing != Sharing.SHARED));
            if (sharing != Sharing.SHARED && !here.isEmpty()) {
                assertThat(here).flatExtracting(Slice::processors).hasSize(field.processors());
                assertThat(here.stream()
                                .flatMap(slice -> slice.gpus().stream())
                                .map(Slice.GpuSlot::device)
                                .distinct())
                        .hasSameSizeAs(field.gpus());
            }
            users += here.isEmpty() ? 0 : 1;
            whole |= here.stream().anyMatch(Slice::whole);
            all.addAll(here);
        }
        assertThat(whole && users > 1).as("a whole field is shared").isFalse();
        assertThat(all)
                .flatExtracting(Slice::processors)
                .doesNotHaveDuplicates()
                .allMatch(field::hasProcessor);
        assertThat(all)
                .flatExtracting(Slice::gpus)
                .doesNotHaveDuplicates()
                .allMatch(gpu ->
                        field.hasGpu(gpu.device()) && gpu.slot() < field.spec().gpuSlots());
        assertThat(all).allMatch(slice -> slice.memoryBytes() >= 0);
        assertThat(all.stream().mapToLong(Slice::memoryBytes).sum()).isLessThanOrEqualTo(field.memoryBytes());
    }

    private static Bench machine(SplittableRandom random) {
        return new Bench(IntStream.range(0, random.nextInt(1, 9))
                .mapToObj(i -> new FieldSpec(
                        "f" + i,
                        "h" + random.nextInt(3),
                        new FieldSpec.Stated(
                                random.nextInt(1, 13),
                                random.nextLong(1, 3) * GB,
                                Math.max(0, random.nextInt(-2, 3)),
                                random.nextBoolean() ? "A100" : "T4",
                                null),
                        random.nextInt(1, 4),
                        random.nextInt(4) == 0,
                        Amounts.NONE,
                        List.of(),
                        FieldSpec.Traits.NONE,
                        List.of()))
                .toArray(FieldSpec[]::new));
    }

    private static Resources request(SplittableRandom random) {
        Chunk[] chunks = IntStream.range(0, random.nextInt(1, 3))
                .mapToObj(_ -> new Chunk(
                        random.nextInt(1, 3),
                        Amounts.of(
                                random.nextInt(1, 6),
                                random.nextBoolean() ? 0 : random.nextLong(8 * GB),
                                Math.max(0, random.nextInt(-5, 3))),
                        Chunk.Needs.NONE
                                .withHost(random.nextInt(8) == 0 ? "h0" : null)
                                .withGpu(random.nextInt(4) == 0 ? GpuNeeds.ofModel("t4") : GpuNeeds.ANY),
                        1,
                        1))
                .toArray(Chunk[]::new);
        return Bench.ask(
                List.of(Arrangement.values()).get(random.nextInt(4)),
                List.of(Sharing.values()).get(Math.max(0, random.nextInt(-4, 3))),
                chunks);
    }
}
