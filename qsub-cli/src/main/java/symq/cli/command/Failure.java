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
    private final String excerpt;
    /** Of the first directive that it names; 0 if none. */
    private final int line;
    /** Those that are reported after it. */
    private final transient List<Failure> others;

    private final transient Topic topic;

    /** The length of the opening that is in PBS's words. */
    private final int opening;

    public Failure(int status, String message) {
        this(status, message, "", 0, List.of(), Topic.NONE, 0);
    }

    private Failure(
            int status, String message, String excerpt, int line, List<Failure> others, Topic topic, int opening) {
        super(message, null, false, false);
        this.status = status;
        this.excerpt = excerpt;
        this.line = line;
        this.others = others;
        this.topic = topic;
        this.opening = opening;
    }

    /** Arguments that do not fit the synopsis, which is printed after the message. */
    public static Failure usage(String message) {
        return new Failure(USAGE, message).about(new Topic.Syntax());
    }

    /** A fault in a user's file, which is followed by its line and a caret. */
    public static Failure at(int status, SourceException fault) {
        String[] parts = requireNonNull(fault.getMessage()).split("\n", 2);
        return new Failure(status, parts[0], parts.length > 1 ? parts[1] + "\n" : "", 0, List.of(), Topic.NONE, 0);
    }

    public static Failure of(PbsError code, String detail) {
        return new Failure(code.exitStatus(), detail).openedBy(code.message() + (detail.isEmpty() ? "" : ": "));
    }

    public static Failure of(Refusal refusal) {
        return of(Refusals.error(refusal), Refusals.detail(refusal)).about(new Topic.Refused(refusal));
    }

    /** Several, each reported on a line of its own. The exit status is the first's. */
    public static Failure ofAll(List<Failure> failures) {
        return failures.getFirst().with(List.copyOf(failures.subList(1, failures.size())));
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

    /** The same failure, with words before its message that another front end may replace. */
    public Failure openedBy(String words) {
        return new Failure(status, words + getMessage(), excerpt, line, others, topic, opening + words.length());
    }

    public Failure about(Topic subject) {
        return new Failure(status, getMessage(), excerpt, line, others, subject, opening);
    }

    public Topic topic() {
        return topic;
    }

    /** The message, less what it was {@link #openedBy}. */
    public String bareMessage() {
        return getMessage().substring(opening);
    }

    Failure naming(int firstLine, String words) {
        return new Failure(status, getMessage() + words, excerpt, firstLine, others, topic, opening);
    }

    private Failure with(List<Failure> following) {
        return new Failure(status, getMessage(), excerpt, line, following, topic, opening);
    }

    int line() {
        return line;
    }

    /** Itself and those that go with it, singly. */
    public List<Failure> each() {
        return Stream.concat(Stream.of(with(List.of())), others.stream()).toList();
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

    /** The synopsis is of no help with a script's line. */
    boolean showsUsage() {
        return topic instanceof Topic.Syntax && line == 0;
    }
}
