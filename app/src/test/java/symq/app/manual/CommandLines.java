package symq.app.manual;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds symq's commands in what a page shows. It knows only as much of the shell as the manual uses. */
public final class CommandLines {
    private static final Pattern TOKEN = Pattern.compile(
            "#.*|\\d?[<>]+&? *[^\\s;)]+|\\$\\(|[;|&()\\n]|((?:'[^']*'|\"[^\"]*\"|\\$(?!\\()|[^\\s;|&()'\"$])+)");

    /** What may stand before a command's name. A star is a field of a crontab. */
    private static final Pattern PREFIX = Pattern.compile("\\w+=.*|sudo|exec|env|do|then|xargs|-\\w|\\*");

    /** @param words the command's name, without a directory, and its arguments */
    public record Shown(String place, List<String> words, boolean whole) {}

    private CommandLines() {}

    /**
     * Those of the blocks that are not run, and those of the prose. The latter are not {@code whole}: they may lack
     * values, or have placeholders for them.
     */
    public static List<Shown> notRun(Page page) {
        var shown = new ArrayList<Shown>();
        for (Block block : page.blocks()) {
            if (!block.runs() && (block.isShell() || Set.of("crontab", "ini").contains(block.language()))) {
                block.steps().forEach(step -> shown.addAll(find(block.place(), step.command(), true)));
            }
        }
        page.inlineCode()
                .forEach(code -> shown.addAll(find(
                        code.place(),
                        // Of a synopsis, take every optional part and the first of each choice.
                        code.text().replaceAll("(?<=\\w)\\|[\\w|]+|[\\[\\]]|\\.\\.\\.", ""),
                        false)));
        return shown;
    }

    static List<Shown> find(String place, String text, boolean whole) {
        var shown = new ArrayList<Shown>();
        var words = new ArrayList<String>();
        Matcher token = TOKEN.matcher(text.replace("\\\n", " ").replaceAll("(?m)^Exec\\w+=", "") + "\n");
        while (token.find()) {
            if (token.group(1) != null) {
                if (!words.isEmpty() || !PREFIX.matcher(token.group()).matches()) {
                    words.add(token.group().replaceAll("['\"]", ""));
                }
            } else if (!words.isEmpty()) {
                if (token.group().equals("$(")) {
                    words.add("substituted");
                }
                words.set(0, words.getFirst().replaceFirst(".*bin/", ""));
                if (words.getFirst().matches("\\w+")
                        && Files.exists(Page.CHECKOUT.resolve("bin").resolve(words.getFirst()))) {
                    shown.add(new Shown(place, List.copyOf(words), whole));
                }
                words.clear();
            }
        }
        return shown;
    }
}
