package symq.cli;

import java.util.ArrayList;
import java.util.List;
import symq.model.text.OsText;

/** For {@code bench/fuzz}: each line is the value of one {@code qsub -l}. */
public final class ResourcesFuzzer {
    private ResourcesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] lists) {
        var words = new ArrayList<>(List.of("qsub"));
        // No argument of a process can hold a NUL.
        OsText.decode(lists).replace('\0', '\n').lines().forEach(list -> words.addAll(List.of("-l", list)));
        words.add("job.sh");
        var caller = new FakeCaller();
        caller.create("job.sh", "true\n");
        DirectivesFuzzer.submit(caller, words.toArray(String[]::new));
    }
}
