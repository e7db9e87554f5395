package symq.handler.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.handler.Attachment;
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
        spec.add("umask", task.umask());
        spec.add("input", task.input() ? 1 : 0);
        spec.add(
                "kill_delay",
                launch.orders().settings().killDelayOf(launch.order().spec()).toMillis());
        if (Attachment.is(task)) {
            AttachmentPlan.addTo(spec, launch, task);
            return spec.toBytes();
        }
        spec.add("directory", Objects.<Object>requireNonNullElse(task.directory(), launch.scratch()));
        Task.Member member = task.member();
        if (member == null) {
            // What a step's task starts elsewhere gets that step's signals.
            spec.addAll(
                    "step",
                    Stream.ofNullable(task.variables().get("SLURM_STEPID")).toList());
            spec.addVariables(JobEnvironment.ofTask(launch));
            spec.addAll("pid_variable", DialectEnvironment.pidVariables(launch));
        } else {
            addMember(spec, launch, member);
        }
        spec.addAll(
                "arg",
                task.throughShell()
                        ? Shells.forLine(launch.account().shell(), String.join(" ", task.words()))
                        : task.words());
        return spec.toBytes();
    }

    /** {@code native/relay/launch.c} reads these. */
    private static void addMember(Spec spec, Launch launch, Task.Member member) {
        spec.add("step", member.step());
        spec.add("member", true);
        spec.addVariables(
                JobEnvironment.ofMember(launch, member, pick(launch.claim().gpus(), member.gpus())));
        spec.add("pid_variable", DialectEnvironment.TASK_PID);
        spec.addAll("wrapper", member.wrapper());
        spec.addAll("cpu", pick(LaunchPlan.cpus(launch), member.processors()));
        Task.Streams streams = member.streams();
        Path locks = launch.files().resolve("step" + member.step());
        addFile(spec, "stdin", streams.stdin(), locks);
        addFile(spec, "stdout", streams.stdout(), locks);
        addFile(spec, "stderr", streams.stderr(), locks);
        if (streams.append()) {
            spec.add("append", true);
        }
        if (streams.label() != null) {
            spec.add("label", streams.label());
        }
        if (streams.terminal()) {
            spec.add("terminal", true);
        }
    }

    private static void addFile(Spec spec, String stream, Task.@Nullable File file, Path locks) {
        if (file != null) {
            spec.add(stream, file.path());
        }
        if (file != null && file.shared()) {
            spec.add(stream + "_lock", locks + "." + stream);
        }
    }

    /** A hand-made request may name places that there are not. */
    private static <T> List<T> pick(List<T> all, List<Integer> places) {
        return places.stream()
                .filter(place -> place >= 0 && place < all.size())
                .distinct()
                .map(all::get)
                .toList();
    }
}
