package symq.cli.slurm.cancel;

import java.io.IOException;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.text.OsText;

/** The questions of {@code --interactive}. The end of the input answers no to all that are left. */
final class Questions {
    private static final int ANSWER_BYTES = 4096;

    private final Caller caller;
    private boolean inputEnded;

    Questions(Caller caller) {
        this.caller = caller;
    }

    boolean confirms(Target part) {
        String question = "Cancel %s_id=%s name=%s partition=%s [y/n]? "
                .formatted(
                        part.step() == null ? "job" : "step",
                        part.idWithStep(),
                        OsText.printable(part.job().spec().name()),
                        part.job().queue());
        while (!inputEnded) {
            caller.print(question);
            caller.flush();
            String answer = nextLine();
            if (answer.matches("(?is)[yn].*")) {
                return answer.matches("(?is)y.*");
            }
        }
        return false;
    }

    /** By the byte, since a longer read would wait for more than a line. */
    private String nextLine() {
        var line = new StringBuilder();
        try {
            while (line.length() < ANSWER_BYTES) {
                byte[] next = caller.readStdin(1);
                inputEnded = next.length == 0;
                if (inputEnded || next[0] == '\n') {
                    return line.toString();
                }
                line.append((char) next[0]);
            }
        } catch (IOException unreadable) {
            throw new Failure(Failure.GENERAL, "cannot read the answer: " + unreadable.getMessage());
        }
        throw new Failure(Failure.GENERAL, "an answer is longer than " + ANSWER_BYTES + " bytes; give y or n");
    }
}
