package symq.handler.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.handler.Attachment;
import symq.handler.environment.DialectEnvironment;
import symq.handler.environment.JobEnvironment;
import symq.handler.environment.Shells;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.host.Task;
import symq.model.resource.Slice;

/** The part of a task's spec that is an {@link Attachment}'s own. Pure. */
final class AttachmentPlan {
    private AttachmentPlan() {}

    /** @param task from the handler, with what the job was given */
    static void addTo(Spec spec, Launch launch, Task task) {
        spec.add("attached", true);
        spec.add("directory", launch.directory());
        Map<String, String> variables = JobEnvironment.of(launch);
        Map<String, String> own = ofThisTask(launch, task);
        own.keySet().removeIf(name -> name.startsWith("SLURM_") && !variables.containsKey(name));
        variables.putAll(own);
        List<String> command = Attachment.command(task);
        if (command.isEmpty()) {
            String shell = Shells.usable(launch.account().shell());
            if (ScriptStart.logsIn(launch)) {
                spec.add("login_name", "-" + Shells.name(shell));
            }
            new FirstPrompt(launch).addHook(spec, variables, "." + task.key(), own.keySet());
            spec.add("arg", shell);
            // A command might do harm in the wrong place, but a person reads the warning.
            spec.add("other_directory", "/");
        }
        spec.addAll("arg", command);
        spec.addVariables(variables);
        spec.addAll("pid_variable", DialectEnvironment.pidVariables(launch));
    }

    /** Those in which it may differ from a script on the job's first host. */
    private static Map<String, String> ofThisTask(Launch launch, Task task) {
        List<String> hosts =
                launch.order().slices().stream().map(Slice::host).distinct().toList();
        String node = Integer.toString(hosts.indexOf(launch.installation().host()));
        Map<String, String> own = new HashMap<>(Map.of("PBS_NODENUM", node, "SLURM_NODEID", node));
        Optional.ofNullable(task.variables().get(Attachment.COMPONENT))
                .ifPresent(name -> own.put(Attachment.COMPONENT, name));
        return own;
    }
}
