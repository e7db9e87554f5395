package symq.spool.requests;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.model.host.StepNote;
import symq.model.outcome.ExitStatus;
import symq.model.outcome.Usage;
import symq.spool.store.Checksum;

/** The line that {@code native/relay/guard.c} writes, with its checksum. */
final class StepNotes {
    private static final Pattern LINE = Pattern.compile(
            "[0-9a-f]{16} (-4|-29|\\d{1,3})( \\d{1,13}){2}( \\d{1,18}){2} (-1|\\d{1,6}) \\d{1,6}( \\d{1,18}){2} [01]\n");

    private StepNotes() {}

    /** Empty if it is not sound. */
    static Optional<StepNote> read(byte[] sealed, boolean ended) {
        return Checksum.unseal(sealed)
                .map(bytes -> new String(bytes, US_ASCII))
                .filter(LINE.asMatchPredicate())
                .map(line -> {
                    String[] words = line.strip().split(" ", -1);
                    long[] numbers =
                            Stream.of(words).skip(1).mapToLong(Long::parseLong).toArray();
                    return new StepNote(
                            words[0],
                            ended ? ExitStatus.ending((int) numbers[0]) : null,
                            new Usage(
                                    Duration.ofMillis(numbers[1]),
                                    Duration.ofMillis(numbers[2]),
                                    numbers[3],
                                    numbers[4]),
                            numbers[5] < 0
                                    ? null
                                    : new StepNote.Largest((int) numbers[6], (int) numbers[5], numbers[7], numbers[8]),
                            numbers[9] == 1);
                });
    }

    /** For a step that ended before any task began. */
    static byte[] ofUnstarted(String ticket) {
        return Checksum.seal("%s %d 0 0 0 0 -1 0 0 0 1\n"
                .formatted(ticket, ExitStatus.ABORTED)
                .getBytes(US_ASCII));
    }
}
