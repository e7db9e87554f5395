package symq.handler.plan;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.handler.environment.Shells;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.payload.Payload;

/** Has the shell of {@code qsub -I} or {@code symq attach} undo its profiles before its first prompt. Only bash can be told to. Pure. */
record FirstPrompt(Launch launch) {
    private static final String HOOK = "PROMPT_COMMAND";
    private static final String KEY = "SYMQ_TERMINAL_KEY";

    /** The terminal's relay sets or removes most of these. */
    private static final Set<String> OF_TERMINAL =
            Set.of(HOOK, KEY, "PBS_ENVIRONMENT", "ENVIRONMENT", "TERM", "LINES", "COLUMNS");

    void addTo(Spec spec, Map<String, String> variables) {
        if (isPlainShell()) {
            addHook(spec, variables, "", Set.of());
        }
    }

    /**
     * @param suffix tells this shell's files from those of the job's others
     * @param spared variables that stay as the shell has them
     */
    void addHook(Spec spec, Map<String, String> variables, String suffix, Set<String> spared) {
        var after = new AfterProfiles(launch);
        Path undoFile = launch.files().resolve("after-profiles" + suffix);
        Path commands = launch.files().resolve("undo-profiles" + suffix);
        Spec undo =
                after.given(Stream.concat(OF_TERMINAL.stream(), spared.stream()).collect(Collectors.toSet()));
        undo.add("commands", commands);
        spec.addFile(undoFile, undo.toBytes());
        variables.merge(
                HOOK,
                "[ ! -e %s ] || { %s && . %s; }"
                        .formatted(Shells.quote(undoFile), after.command(undoFile), Shells.quote(commands)),
                (passed, ours) -> ours + "\n" + passed);
    }

    /** {@code symq --terminal TERM shell SHELL [-l]}, with no wrapper, which may be there to change the environment. */
    private boolean isPlainShell() {
        return launch.payload().variables().containsKey(KEY)
                && launch.payload().program() instanceof Payload.Command(List<String> words)
                && words.size() == (words.contains("-l") ? 6 : 5)
                && words.get(3).equals("shell");
    }
}
