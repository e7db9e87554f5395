package symq.cli.slurm.accounting;

import java.util.Optional;
import java.util.stream.Collectors;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.model.payload.Payload;

/** Prints jobs' scripts and variables, which only their owners can read, and only until the jobs finish. */
record Scripts(Caller caller, Cluster cluster, RunIds ids) {
    private static final String RULE = "-".repeat(80);

    void printScript(Run run) {
        Optional<String> script = payload(run)
                .flatMap(payload ->
                        payload.program() instanceof Payload.Script text ? Optional.of(text.text()) : Optional.empty());
        print("Batch Script for " + ids.shown(run), script);
        if (run.job().outcome() != null && !run.job().spec().isInteractive()) {
            caller.complain("job " + ids.shown(run) + " has finished, and a script is shown only until then");
        }
    }

    void printVariables(Run run) {
        print(
                "Environment used for " + ids.shown(run) + " (must be batch to display)",
                payload(run)
                        .map(payload -> payload.variables().entrySet().stream()
                                .map(variable -> variable.getKey() + "=" + variable.getValue() + "\n")
                                .collect(Collectors.joining())));
    }

    private Optional<Payload> payload(Run run) {
        return run.job().outcome() == null
                        && run.job().owner().uid() == caller.user().uid()
                ? cluster.payload(run.job())
                : Optional.empty();
    }

    private void print(String title, Optional<String> text) {
        caller.print(title + "\n" + RULE + "\n" + text.orElse("NONE\n") + "\n");
    }
}
