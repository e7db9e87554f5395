package symq.cli.script;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.Limits;
import symq.model.text.Names;
import symq.model.text.OsText;
import symq.model.text.Sizes;
import symq.model.text.TextFile;

/** Reads a script, and undoes what editors and other systems do to text. */
public final class ScriptFile {
    private static final Pattern CRLF = Pattern.compile("\r{1,3}(?=\n|\\z)");
    private static final Pattern BLANKS_BEFORE_SHEBANG = Pattern.compile("\\A[\\h\\n]++(?=#!)");

    private ScriptFile() {}

    /** @param operand a path, or {@code -} for standard input */
    public static byte[] read(Caller caller, String operand) {
        boolean stdin = operand.equals("-");
        if (stdin && caller.isTerminal(Caller.Channel.STDIN) && caller.isTerminal(Caller.Channel.STDERR)) {
            caller.complain("type the job's script, and end it with Ctrl-D");
            caller.flush();
        }
        try {
            int enough = Limits.SCRIPT_BYTES + 1;
            return stdin ? caller.readStdin(enough) : caller.read(operand, 0, enough);
        } catch (IOException unreadable) {
            throw new Failure(Failure.GENERAL, subject(operand) + ": " + unreadable.getMessage());
        }
    }

    public static String text(String operand, byte[] bytes) {
        problem(bytes).ifPresent(problem -> {
            throw new Failure(Failure.GENERAL, subject(operand) + " " + problem);
        });
        return withPlainLineEnds(TextFile.verbatim(bytes));
    }

    public static boolean hasShebang(byte[] bytes) {
        return TextFile.verbatim(Arrays.copyOf(bytes, Math.min(bytes.length, 4096)))
                .strip()
                .startsWith("#!");
    }

    private static String subject(String operand) {
        return operand.equals("-") ? "the script on standard input" : "script file " + Names.brief(operand);
    }

    /** The kernel honours {@code #!} only at the very start. */
    public static String startingAtShebang(String text) {
        return BLANKS_BEFORE_SHEBANG.matcher(text).replaceFirst("");
    }

    private static Optional<String> problem(byte[] bytes) {
        String head = TextFile.verbatim(Arrays.copyOf(bytes, Math.min(bytes.length, 256)));
        int nul = head.indexOf('\0');
        // Data may follow a script, as in a self-extracting archive, but only after a line of text.
        if (nul >= 0 && (head.lastIndexOf('\n', nul) < 1 || head.charAt(0) > '~')) {
            return Optional.of(
                    "is a binary file, not a script, or is in UTF-16; to run a program, use qsub -- PROGRAM, and save a script as UTF-8");
        }
        return bytes.length > Limits.SCRIPT_BYTES
                ? Optional.of("is larger than the limit of " + Sizes.format(Limits.SCRIPT_BYTES))
                : Optional.empty();
    }

    /** Binary data after a script, as in a self-extracting archive, has its carriage returns left alone. */
    private static String withPlainLineEnds(String text) {
        if (text.indexOf('\r') < 0) {
            return text;
        }
        int firstEnd = text.indexOf('\n');
        if (firstEnd < 0) {
            return text.replace('\r', '\n');
        }
        boolean savedWithCrlf = firstEnd > 0 && text.charAt(firstEnd - 1) == '\r';
        if (!savedWithCrlf && (OsText.hasEscapes(text) || text.chars().anyMatch(ScriptFile::isBinary))) {
            return text;
        }
        int nul = text.indexOf('\0');
        int textEnd = nul < 0 ? text.length() : text.lastIndexOf('\n', nul) + 1;
        return CRLF.matcher(text.substring(0, textEnd)).replaceAll("") + text.substring(textEnd);
    }

    private static boolean isBinary(int character) {
        return character < ' ' && "\t\n\r\f\033".indexOf(character) < 0;
    }
}
