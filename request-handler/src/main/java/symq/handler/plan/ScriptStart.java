package symq.handler.plan;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import symq.handler.environment.DialectEnvironment;
import symq.handler.environment.Shells;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.job.Dialect;
import symq.model.payload.Payload;
import symq.model.text.OsText;

/**
 * How a script starts, so that profiles add to what its job was given and change none of it. They may run twice: in the
 * login shell, and in the script's own. Pure.
 */
record ScriptStart(Launch launch, Payload.Script script) {
    /** We start the interpreter ourselves, so a directory mounted {@code noexec} is no obstacle. */
    void addTo(Spec spec) {
        List<String> interpreter = interpreter();
        // A wrapper may be there to change the environment.
        Shells.Profiles own = script.wrapper().isEmpty() ? Shells.profilesReadBy(interpreter) : Shells.Profiles.NONE;
        if (own == Shells.Profiles.NONE) {
            spec.addFile(file(), OsText.encode(script.text()));
        } else {
            addUndoingCopy(spec, own == Shells.Profiles.OF_CSH);
        }

        var words = new ArrayList<>(script.wrapper());
        words.addAll(interpreter);
        words.add(file().toString());
        words.addAll(script.arguments());
        if (logsIn(launch)) {
            runAfterLogin(spec, words);
        } else {
            spec.addProgram(words);
        }
    }

    static boolean logsIn(Launch launch) {
        return launch.orders().settings().loginShell()
                && DialectEnvironment.wantsLogin(launch)
                && Shells.canLogIn(launch.shell());
    }

    private List<String> interpreter() {
        return launch.order().spec().dialect() == Dialect.GRID_ENGINE && script.shell() != null
                ? Shells.interpreterInPlaceOfShebang(script.text(), script.shell())
                : Shells.interpreter(script.text(), launch.shell());
    }

    /** The arguments come from a file, so they need no quoting that every shell agrees on. */
    private void runAfterLogin(Spec spec, List<String> words) {
        var after = new AfterProfiles(launch);
        Spec rest = after.given(Set.of());
        rest.addAll("arg", words);
        new StreamFiles(launch).addInput(rest);
        spec.add("logs_in", true);
        Path restFile = launch.files().resolve("after-login");
        Path input = launch.files().resolve("login-input");
        spec.addFile(restFile, rest.toBytes());
        spec.add("pending", restFile);
        spec.addFile(input, OsText.encode("exec " + after.command(restFile) + "\n"));
        spec.add("stdin", input);
        spec.add("program", launch.shell());
        spec.add("arg", "-" + Shells.name(launch.shell()));
    }

    /** Nothing else comes between a shell's profiles and its script. Lines keep their numbers, which csh never shows. */
    private void addUndoingCopy(Spec spec, boolean csh) {
        Path undoFile = launch.files().resolve("after-profiles");
        Path commands = launch.files().resolve("undo-profiles");
        Path original = launch.files().resolve("script");
        var after = new AfterProfiles(launch);
        Spec undo = after.given(Set.of());
        undo.add("commands", commands);
        undo.add("script", file());
        undo.add("original", original);
        if (csh) {
            undo.add("csh", true);
        }
        // Silenced, or -x would show the values.
        String opening = after.command(undoFile) + " || exit 126"
                + (csh ? "\nsource %s >& /dev/null\n" : "; { . %s; } 2>/dev/null; ").formatted(Shells.quote(commands));
        spec.addFile(undoFile, undo.toBytes());
        spec.add("pending", undoFile);
        spec.addFile(original, OsText.encode(script.text()));
        spec.addFile(file(), OsText.encode(opening + script.text()));
    }

    private Path file() {
        return launch.files().resolve(launch.jobId() + ".SC");
    }
}
