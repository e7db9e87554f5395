package symq.handler.local;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import symq.model.job.Dialect;
import symq.model.job.Payload;
import symq.model.text.OsText;

/**
 * How a script starts, so that profiles add to what its job was given and change none of it. They may run twice: in the
 * login shell, and in the script's own. {@code native/shepherd/profiles.c} undoes each. Pure.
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
        if (launch.orders().settings().loginShell()
                && DialectEnvironment.wantsLogin(launch)
                && Shells.canLogIn(launch.shell())) {
            runAfterLogin(spec, words);
        } else {
            spec.addProgram(words);
        }
    }

    private List<String> interpreter() {
        return dialect() == Dialect.GRID_ENGINE && script.shell() != null
                ? Shells.interpreterInPlaceOfShebang(script.text(), script.shell())
                : Shells.interpreter(script.text(), launch.shell());
    }

    /** The arguments come from a file, so they need no quoting that every shell agrees on. */
    private void runAfterLogin(Spec spec, List<String> words) {
        Spec rest = given();
        rest.addAll("arg", words);
        Path restFile = launch.files().resolve("after-login");
        Path input = launch.files().resolve("login-input");
        spec.addFile(restFile, rest.toBytes());
        spec.addFile(input, OsText.encode("exec " + resume(restFile) + "\n"));
        spec.add("stdin", input);
        spec.add("program", launch.shell());
        spec.add("arg", "-" + Shells.name(launch.shell()));
    }

    /** Nothing else comes between a shell's profiles and its script. Lines keep their numbers, which csh never shows. */
    private void addUndoingCopy(Spec spec, boolean csh) {
        Path undoFile = launch.files().resolve("after-profiles");
        Path commands = launch.files().resolve("undo-profiles");
        Path original = launch.files().resolve("script");
        Spec undo = given();
        undo.add("commands", commands);
        undo.add("script", file());
        undo.add("original", original);
        if (csh) {
            undo.add("csh", true);
        }
        // Silenced, or -x would show the values.
        String opening = resume(undoFile) + " || exit 126"
                + (csh ? "\nsource %s >& /dev/null\n" : "; { . %s; } 2>/dev/null; ").formatted(Shells.quote(commands));
        spec.addFile(undoFile, undo.toBytes());
        spec.addFile(original, OsText.encode(script.text()));
        spec.addFile(file(), OsText.encode(opening + script.text()));
    }

    private Spec given() {
        var given = new Spec();
        var variables = JobEnvironment.overProfiles(launch);
        String path = variables.remove("PATH");
        given.add("path", path != null ? path : DialectEnvironment.commandPath(launch));
        given.addVariables(variables);
        if (launch.payload().directory() != null) {
            given.add("directory", launch.directory());
        }
        int umask = launch.order().spec().output().umask();
        if (isChosen(umask)) {
            given.add("umask", umask);
        }
        return given;
    }

    /** A dialect's default gives way to a profile's, as in the real system. Slurm's is the submitter's own. */
    private boolean isChosen(int umask) {
        return switch (dialect()) {
            case PBS -> umask != 077;
            case GRID_ENGINE -> umask != 022;
            case SLURM -> true;
        };
    }

    private String resume(Path spec) {
        return Shells.quote(launch.installation().shepherd().toAbsolutePath()) + " --resume " + Shells.quote(spec);
    }

    private Path file() {
        return launch.files().resolve(launch.jobId() + ".SC");
    }

    private Dialect dialect() {
        return Dialect.of(launch.payload().variables());
    }
}
