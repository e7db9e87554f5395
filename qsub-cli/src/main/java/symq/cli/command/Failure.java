package symq.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.wording.PbsError;
import symq.cli.wording.Refusals;
import symq.model.request.Refusal;
import symq.model.text.OsText;
import symq.runfile.SourceException;

/** Ends a command with a message on stderr. {@link Syntax#run} reports it. */
public final class Failure extends RuntimeException {
    public static final int GENERAL = 1;
    public static final int USAGE = 2;

    private final int status;
    private final boolean showsUsage;
    private final String excerpt;
    /** Of the first directive that it names; 0 if none. */
    private final int line;
    /** Those that are reported after it. */
    private final transient List<Failure> others;

    public Failure(int status, String message) {
        this(status, message, false, "", 0, List.of());
    }

    private Failure(int status, String message, boolean showsUsage, String excerpt, int line, List<Failure> others) {
        super(message, null, false, false);
        this.status = status;
        this.showsUsage = showsUsage;
        this.excerpt = excerpt;
        this.line = line;
        this.others = others;
    }

    /** Arguments that do not fit the synopsis, which is printed after the message. */
    public static Failure usage(String message) {
        return new Failure(USAGE, message, true, "", 0, List.of());
    }

    /** A fault in a user's file, which is followed by its line and a caret. */
    public static Failure at(int status, SourceException fault) {
        String[] parts = requireNonNull(fault.getMessage()).split("\n", 2);
        return new Failure(status, parts[0], false, parts.length > 1 ? parts[1] + "\n" : "", 0, List.of());
    }

    public static Failure of(PbsError code, String detail) {
        return new Failure(code.exitStatus(), code.message() + (detail.isEmpty() ? "" : ": " + detail));
    }

    public static Failure of(Refusal refusal) {
        return of(Refusals.error(refusal), Refusals.detail(refusal));
    }

    /** Several, each reported on a line of its own. The exit status is the first's. */
    static Failure ofAll(List<Failure> failures) {
        Failure first = failures.getFirst();
        return new Failure(
                first.status,
                first.getMessage(),
                first.showsUsage,
                first.excerpt,
                first.line,
                List.copyOf(failures.subList(1, failures.size())));
    }

    /** Reports the failure of one operand and goes on to the next. Gives the last one's exit status, or 0. */
    public static int tryEach(Caller caller, List<String> operands, Consumer<String> action) {
        int status = 0;
        for (String operand : operands) {
            try {
                action.accept(operand);
            } catch (Failure failure) {
                status = failure.report(caller);
            }
        }
        return status;
    }

    public int status() {
        return status;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** The same failure, with more words after its message. */
    public Failure followedBy(String words) {
        return naming(line, words);
    }

    Failure naming(int firstLine, String words) {
        return new Failure(status, getMessage() + words, false, excerpt, firstLine, others);
    }

    int line() {
        return line;
    }

    /** Itself and those that go with it, singly. */
    List<Failure> each() {
        return Stream.concat(
                        Stream.of(new Failure(status, getMessage(), showsUsage, excerpt, line, List.of())),
                        others.stream())
                .toList();
    }

    /** Prints the message, and returns the exit status. */
    public int report(Caller caller) {
        caller.complain(getMessage());
        if (!excerpt.isEmpty()) {
            caller.write(Caller.Channel.STDERR, OsText.encode(excerpt));
        }
        others.forEach(other -> other.report(caller));
        return status;
    }

    boolean showsUsage() {
        return showsUsage;
    }
}
