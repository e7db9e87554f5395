package symq.app.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A fenced block of a page.
 *
 * @param place the page and line, for messages
 * @param mark what follows the language on the fence: {@code run}, {@code file NAME}, {@code skip: REASON} or nothing
 */
public record Block(String place, String language, String mark, String text) {
    private static final String PROMPT = "$ ";

    /** Shell text, and the lines that the page shows it printing. */
    public record Step(String command, List<String> output) {}

    public boolean runs() {
        return mark.equals("run");
    }

    /** The file that the test writes the block to, for a later command to use. */
    public Optional<String> file() {
        return mark.matches("file [\\w.-]+") ? Optional.of(mark.substring("file ".length())) : Optional.empty();
    }

    boolean isSkippedWithReason() {
        return mark.matches("skip: \\S.*");
    }

    boolean isShell() {
        return Set.of("sh", "bash", "shell", "console").contains(language);
    }

    boolean hasPrompts() {
        return text.lines().anyMatch(line -> line.startsWith(PROMPT));
    }

    /** One for each prompt of a console block; the whole of any other. */
    public List<Step> steps() {
        if (!language.equals("console")) {
            return List.of(new Step(text, List.of()));
        }
        var steps = new ArrayList<Step>();
        for (String line : text.lines().toList()) {
            if (line.startsWith(PROMPT)) {
                steps.add(new Step(line.substring(PROMPT.length()), new ArrayList<>()));
            } else if (!line.isBlank()) {
                steps.getLast().output().add(line);
            }
        }
        return steps;
    }
}
