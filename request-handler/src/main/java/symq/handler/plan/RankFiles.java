package symq.handler.plan;

import symq.handler.environment.GpuVariables;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.payload.Payload;
import symq.model.resource.Slice;
import symq.model.text.OsText;

/** What the handler knows of a run file's processes, in the sections that {@code native/relay/ranks.c} reads. Pure. */
final class RankFiles {
    private RankFiles() {}

    /** What each line of the run file runs. Only the job's first host is given this. */
    static byte[] commands(Payload.Processes processes) {
        var spec = new Spec();
        for (int index = 0; index < processes.lines().size(); index++) {
            Payload.Processes.Line line = processes.lines().get(index);
            spec.add("section", "command " + index);
            spec.add(
                    "name",
                    OsText.printable(line.program().substring(line.program().lastIndexOf('/') + 1)));
            spec.addAll("arg", processes.wrapper());
            spec.add("arg", line.program());
            spec.addAll("arg", line.arguments());
        }
        return spec.toBytes();
    }

    /** The CPU and GPU of each process on this host. */
    static byte[] seats(Launch launch) {
        boolean bound = !LaunchPlan.cpus(launch).isEmpty();
        var spec = new Spec();
        spec.add("directory", launch.files());
        for (Slice slice : launch.order().slices()) {
            if (slice.host().equals(launch.installation().host())
                    && !slice.processors().isEmpty()) {
                spec.add("section", "rank " + slice.chunk());
                spec.add("rank", slice.chunk());
                if (bound) {
                    spec.add("cpu", launch.allowedCpus().get(slice.processors().getFirst()));
                }
                spec.addVariables(new GpuVariables(launch, slice.gpus()).fixed());
            }
        }
        return spec.toBytes();
    }
}
