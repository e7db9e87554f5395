package symq.cli.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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

/** Reads a script, and undoes what editors and other systems do to text. */
public final class ScriptFile {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final Pattern WIDE_ASCII = Pattern.compile("([^\0]\0){3}|(\0[^\0]){3}");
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
        String text = OsText.decode(bytes);
        return withPlainLineEnds(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    }

    public static boolean hasShebang(byte[] bytes) {
        String head = OsText.decode(Arrays.copyOf(bytes, Math.min(bytes.length, 4096)));
        return head.replace(BYTE_ORDER_MARK, "").strip().startsWith("#!");
    }

    private static String subject(String operand) {
        return operand.equals("-") ? "the script on standard input" : "script file " + Names.brief(operand);
    }

    /** The kernel honours {@code #!} only at the very start. */
    public static String startingAtShebang(String text) {
        return BLANKS_BEFORE_SHEBANG.matcher(text).replaceFirst("");
    }

    private static Optional<String> problem(byte[] bytes) {
        String head = new String(bytes, 0, Math.min(bytes.length, 256), ISO_8859_1);
        if (head.startsWith("\u00FF\u00FE")
                || head.startsWith("\u00FE\u00FF")
                || WIDE_ASCII.matcher(head).lookingAt()) {
            return Optional.of("is in UTF-16 or UTF-32; save it as UTF-8");
        }
        int nul = head.indexOf('\0');
        if (nul >= 0 && (head.lastIndexOf('\n', nul) < 0 || isBinaryMagic(head.charAt(0)))) {
            return Optional.of("is a binary file, not a script; to run a program, use qsub -- PROGRAM");
        }
        return bytes.length > Limits.SCRIPT_BYTES
                ? Optional.of("is larger than the limit of " + Sizes.format(Limits.SCRIPT_BYTES))
                : Optional.empty();
    }

    /** A first byte that is neither ASCII nor the start of UTF-8's byte order mark. */
    private static boolean isBinaryMagic(char first) {
        return first > '~' && first != 0xEF;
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
