package symq.app.steps;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import symq.handler.environment.NodeFile;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Slice;

/**
 * What a running job has for its steps.
 *
 * @param hosts the script's first
 */
record JobRoom(List<Host> hosts) {
    /** @param tasks those that the job asked for there */
    record Host(String name, int processors, int gpus, long memoryBytes, int tasks) {}

    static JobRoom of(Job job, Attempt attempt) {
        Map<String, List<Slice>> slices = attempt.slices().stream().collect(Collectors.groupingBy(Slice::host));
        Map<String, Integer> tasks = NodeFile.chunks(job.spec().resources(), attempt.slices()).stream()
                .collect(Collectors.toMap(
                        NodeFile.Line::host, line -> line.chunk().mpiProcesses(), Integer::sum));
        return new JobRoom(attempt.parts().stream()
                .map(part -> {
                    List<Slice> here = slices.getOrDefault(part.host(), List.of());
                    return new Host(
                            part.host(),
                            here.stream()
                                    .mapToInt(slice -> slice.processors().size())
                                    .sum(),
                            (int) Slice.slotsIn(here),
                            here.stream().mapToLong(Slice::memoryBytes).sum(),
                            tasks.getOrDefault(part.host(), 0));
                })
                .toList());
    }

    List<String> names() {
        return hosts.stream().map(Host::name).toList();
    }

    int tasks() {
        return hosts.stream().mapToInt(Host::tasks).sum();
    }
}
