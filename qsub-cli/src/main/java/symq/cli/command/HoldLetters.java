package symq.cli.command;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.model.job.Hold;

/** PBS's spelling of a set of holds: letters of {@code uos}, or {@code n} for none. */
public final class HoldLetters {
    private static final Pattern FORM = Pattern.compile("n|[uos]+");

    private HoldLetters() {}

    /** In order and each once. Empty if the text is not such letters. */
    public static Optional<List<Hold>> parse(String letters) {
        return FORM.matcher(letters).matches()
                ? Optional.of(Stream.of(Hold.values())
                        .filter(hold -> letters.contains(letter(hold)))
                        .toList())
                : Optional.empty();
    }

    public static String of(List<Hold> holds) {
        return holds.isEmpty()
                ? "n"
                : holds.stream().sorted().map(HoldLetters::letter).collect(Collectors.joining());
    }

    private static String letter(Hold hold) {
        return switch (hold) {
            case USER -> "u";
            case OPERATOR -> "o";
            case SYSTEM -> "s";
        };
    }
}
