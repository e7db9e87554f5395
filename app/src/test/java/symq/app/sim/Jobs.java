package symq.app.sim;

import static symq.app.sim.Scheduler.SECOND;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import symq.model.Indices;
import symq.model.job.ArraySpec;
import symq.model.job.Demand;
import symq.model.job.JobSpec;
import symq.model.job.Output;
import symq.model.payload.Payload;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.resource.Size;
import symq.spool.requests.Letter;

/** The parts of simulated submissions. */
final class Jobs {
    private Jobs() {}

    /** One chunk on each of so many hosts, with so many quarters of a host's memory. */
    static Resources asking(int hosts, int processors, int quarters, int gpus, Resources.Sharing sharing) {
        var chunk = new Chunk(
                hosts, Amounts.of(processors, quarters * Sites.MEMORY / 4, gpus), Chunk.Needs.NONE, 1, processors);
        return Resources.of(new Size(List.of(chunk), Resources.Arrangement.SCATTER, sharing, true, 0, 0));
    }

    static Resources withLicences(Resources asked, int count) {
        return asked.withSiteWide(Amounts.NONE.with(Sites.LICENCE, count));
    }

    static Resources withScratch(Resources asked, int each) {
        Chunk chunk = asked.chunks().getFirst();
        return asked.withChunks(List.of(chunk.withAmounts(chunk.amounts().with(Sites.SCRATCH, each))));
    }

    static Resources anyResources(World world) {
        Resources asked = withScratch(anyRoom(world), world.oneIn(5) ? 1 + world.random.nextInt(3) : 0);
        Confinement where = Confinement.ANYWHERE
                .withFeatures(world.oneIn(8) ? new Features.Has(Sites.FAST) : Features.any())
                .withExcludedHosts(
                        asked.chunkCount() == 1 && world.oneIn(8) ? List.of(world.any(world.sites.hosts)) : List.of());
        return withLicences(asked, world.oneIn(4) ? world.any(List.of(1, 1, 2, 3)) : 0)
                .confinedTo(where);
    }

    private static Resources anyRoom(World world) {
        return asking(
                world.oneIn(4) ? 2 : 1,
                world.oneIn(3) ? 2 : 1,
                world.oneIn(2) ? 1 + world.random.nextInt(3) : 0,
                world.oneIn(3) ? world.any(List.of(1, 1, 2)) : 0,
                world.oneIn(8)
                        ? world.any(List.of(Resources.Sharing.EXCL, Resources.Sharing.EXCLHOST))
                        : Resources.Sharing.SHARED);
    }

    /** Half of the jobs that could have a share of a card in its place do. A reservation cannot. */
    static Resources anyForAJob(World world) {
        Resources asked = anyResources(world);
        Chunk chunk = asked.chunks().getFirst();
        if (chunk.gpus() != 1 || asked.sharing() != Resources.Sharing.SHARED || world.oneIn(2)) {
            return asked;
        }
        var share = new GpuNeeds(List.of(), 0, (1 + world.random.nextInt(3)) * Sites.GPU_MEMORY / 4);
        return asked.withChunks(List.of(chunk.withNeeds(chunk.needs().withGpu(share))));
    }

    /** A walltime that a job of this length keeps. */
    static Duration walltimeFor(long length) {
        return Duration.ofSeconds(length / SECOND + 1);
    }

    static ArraySpec array(String indices, Integer mostAtOnce) {
        return new ArraySpec(Indices.parse(indices), mostAtOnce, false);
    }

    static JobSpec spec(String name, String queue, Resources resources, boolean rerunnable) {
        return JobSpec.of(
                        name,
                        new Demand(Stream.ofNullable(queue).toList(), resources, null, 0, null, true, false),
                        new Output("/o", "/e", Output.Join.NONE, 077),
                        new JobSpec.Origin("login", "/"))
                .withDemand(it -> it.rerunnable = rerunnable);
    }

    /** @param length in microseconds; see {@link FakeWorkplace} */
    static Letter.Submission submission(JobSpec spec, boolean held, long length) {
        return new Letter.Submission(
                spec,
                held,
                new Payload(new Payload.Command(List.of(Long.toString(length))), null, Map.of(), List.of(), null));
    }
}
