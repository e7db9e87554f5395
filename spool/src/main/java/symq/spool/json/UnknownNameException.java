package symq.spool.json;

import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamReadException;

/** The text names a field, a type or a constant that the model lacks, as a later model's text may. */
public final class UnknownNameException extends StreamReadException {
    private static final int SHOWN_CHARS = 100;

    UnknownNameException(JsonParser in, String what) {
        super(
                in,
                "an unknown " + what + " at "
                        + shown(in.streamReadContext().pathAsPointer().toString()));
    }

    /** The path ends in a name from the file, and reaches a terminal. */
    private static String shown(String path) {
        return path.substring(0, Math.min(path.length(), SHOWN_CHARS)).replaceAll("[^\\w/.-]", "?");
    }
}
