package symq.handler.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import symq.handler.environment.DialectEnvironment;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.Shells;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.host.Task;
import symq.model.payload.Payload;

/** Turns a task into the spec that its relay reads. Pure. */
public final class TaskPlan {
    private TaskPlan() {}

    /** What stands for the job's payload in the task's {@link Launch}. */
    public static Payload payloadOf(Task task) {
        return new Payload(new Payload.Command(task.words()), task.directory(), task.variables(), List.of(), null);
    }

    public static byte[] of(Launch launch, Task task, Path stream) {
        var spec = new Spec();
        spec.add("stream", stream);
        spec.add("host", launch.installation().host());
        spec.add("directory", Objects.<Object>requireNonNullElse(task.directory(), launch.scratch()));
        spec.addAll(
                "step", Stream.ofNullable(task.variables().get("SLURM_STEPID")).toList());
        spec.add("umask", task.umask());
        spec.add("input", task.input() ? 1 : 0);
        spec.add(
                "kill_delay",
                launch.orders().settings().killDelayOf(launch.order().spec()).toMillis());
        spec.addVariables(JobEnvironment.ofTask(launch));
        spec.addAll("pid_variable", DialectEnvironment.pidVariables(launch));
        spec.addAll(
                "arg",
                task.throughShell()
                        ? Shells.forLine(launch.account().shell(), String.join(" ", task.words()))
                        : task.words());
        return spec.toBytes();
    }
}
