package symq.cli;

import symq.model.text.OsText;
import symq.runfile.RunFile;
import symq.runfile.SourceException;

/** For {@code bench/fuzz}: a run file, through its parser and then through {@code qsub}. */
public final class RunFileFuzzer {
    private RunFileFuzzer() {}

    public static void fuzzerTestOneInput(byte[] content) {
        RunFile file;
        try {
            file = RunFile.parse("job.run", content);
        } catch (SourceException refused) {
            return;
        }
        var caller = new FakeCaller();
        for (RunFile.Line line : file.lines()) {
            String program = line.words().getFirst();
            caller.create(program, "");
            caller.executables.add(program.startsWith("/") ? program : caller.directory + "/" + program);
        }
        caller.create("job.run", OsText.decode(content));
        DirectivesFuzzer.submit(caller, "qsub", "--runfile", "job.run");
    }
}
