package symq.handler.shepherd;

import java.time.Duration;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.outcome.PartEnd;
import symq.model.outcome.Usage;
import symq.model.text.OsText;
import symq.spool.store.Checksum;

/**
 * What a shepherd last wrote of its attempt.
 *
 * @param loan 0, or the number of the loan of its processors for which it stands still
 * @param end null while it runs, and if the record is damaged
 */
public record ShepherdRecord(
        int sessionId, Usage usage, int loan, @Nullable PartEnd end) {
    static final int BYTES = 1024;
    /** It takes the place of the status, which has four digits. */
    static final int HIGHEST_LOAN = 9999;

    static final ShepherdRecord BLANK = new ShepherdRecord(0, Usage.NONE, 0, null);

    private static final Pattern FORM = Pattern.compile(
            "([RSXxLlFDH]) (-?\\d{1,4}) (-?\\d{1,10}) (\\d{18}) (\\d{18}) (\\d{18}) (\\d{18})(?: (\\w+) ([^\\x00]*))?");

    /** {@link #BLANK} for anything that is no record. */
    static ShepherdRecord parse(byte[] bytes) {
        Matcher fields = FORM.matcher(OsText.decode(bytes));
        if (!fields.lookingAt()) {
            return BLANK;
        }
        int session = (int) Long.parseLong(fields.group(3));
        var usage = new Usage(
                Duration.ofMillis(Long.parseLong(fields.group(4))),
                Duration.ofMillis(Long.parseLong(fields.group(5))),
                Long.parseLong(fields.group(6)),
                Long.parseLong(fields.group(7)));
        String text = fields.group(8) == null ? null : OsText.printable(fields.group(9));
        String state = fields.group(1);
        int status = Integer.parseInt(fields.group(2));
        PartEnd end = switch (state) {
            case "X", "x" -> new PartEnd.Exited(status, usage, session, text, state.equals("x"));
            case "F" -> text == null ? null : failure(fields.group(8), text);
            case "D" -> text == null ? null : new PartEnd.LaunchFailed(text, PartEnd.Fault.HOST);
            case "H" -> PartEnd.Lost.cutShort(text);
            case "L", "l" -> new PartEnd.Released(usage, state.equals("l"));
            default -> null;
        };
        boolean sound = Checksum.unseal(Arrays.copyOf(bytes, BYTES)).isPresent();
        return new ShepherdRecord(session, usage, state.equals("S") ? status : 0, sound ? end : null);
    }

    private static PartEnd failure(String step, String detail) {
        return switch (step) {
            case "directory" -> new PartEnd.LaunchFailed("cannot enter the directory " + detail, PartEnd.Fault.JOB);
            case "output" -> new PartEnd.LaunchFailed("cannot open the output file " + detail, PartEnd.Fault.JOB);
            case "input" -> new PartEnd.LaunchFailed("cannot open the input file " + detail, PartEnd.Fault.JOB);
            case "exec" -> new PartEnd.LaunchFailed("cannot run " + detail, PartEnd.Fault.JOB);
            case "shebang" ->
                new PartEnd.LaunchFailed(
                        "cannot find the interpreter (is there a CR in the #! line?) of " + detail, PartEnd.Fault.JOB);
            case "owner" -> new PartEnd.LaunchFailed("cannot become the user " + detail, PartEnd.Fault.HOST);
            case "files" -> new PartEnd.LaunchFailed("cannot write the local file " + detail, PartEnd.Fault.HOST);
            case "gpus" ->
                new PartEnd.LaunchFailed("cannot close the other GPUs in the cgroup " + detail, PartEnd.Fault.HOST);
            case "bind" -> new PartEnd.LaunchFailed("cannot bind to CPU " + detail, PartEnd.Fault.HOST);
            default -> new PartEnd.LaunchFailed("cannot start " + detail, PartEnd.Fault.HOST);
        };
    }
}
