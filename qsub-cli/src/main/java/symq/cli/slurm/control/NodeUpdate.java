package symq.cli.slurm.control;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.option.HostList;
import symq.cli.slurm.SlurmErrors;
import symq.cli.slurm.command.SlurmSyntax;
import symq.model.request.Refusal;
import symq.model.request.Request;
import symq.model.text.Names;

/** {@code scontrol update NodeName=n1 State=DRAIN Reason=...}, and {@code State=RESUME}. */
final class NodeUpdate {
    private static final List<String> KEYS = List.of("NodeName", "State", "Reason");

    private NodeUpdate() {}

    static boolean concerns(List<Setting> settings) {
        return settings.stream()
                .anyMatch(setting ->
                        Assignments.keyOf(setting, List.of("NodeName")).isPresent());
    }

    static int run(Caller caller, Cluster cluster, List<Setting> settings) {
        Map<String, String> given = new HashMap<>();
        settings.forEach(setting -> given.put(
                Assignments.keyOf(setting, KEYS).orElseThrow(() -> Assignments.unsupported(setting)), setting.value()));
        boolean drains = drains(given.getOrDefault("State", "DRAIN"));
        String reason = given.getOrDefault("Reason", "");
        if (drains && reason.isBlank()) {
            SlurmSyntax.say(caller, "You must specify a reason when DOWNING or DRAINING a node. Request denied");
            return Failure.GENERAL;
        }
        String names = given.getOrDefault("NodeName", "");
        int status = 0;
        for (String host : names.equals("ALL")
                ? List.copyOf(cluster.state().machine().hosts())
                : HostList.read(names, why -> new Failure(Failure.GENERAL, "Invalid node name specified: " + why))) {
            for (Refusal refusal : cluster.ask(new Request.SetOffline(host, drains ? reason : null, false))
                    .refusals()) {
                SlurmSyntax.say(
                        caller, "slurm_update error: " + SlurmErrors.of(refusal) + ": " + SlurmErrors.detail(refusal));
                status = Failure.GENERAL;
            }
        }
        return status;
    }

    private static boolean drains(String state) {
        return switch (state.toUpperCase(Locale.ROOT)) {
            case "DRAIN", "FAIL" -> true;
            case "RESUME", "UNDRAIN", "IDLE" -> false;
            default ->
                throw new Assignments.Aborted("Invalid input: State=" + Names.brief(state)
                        + "; there are DRAIN and RESUME, and symq dead for a host that is down");
        };
    }
}
