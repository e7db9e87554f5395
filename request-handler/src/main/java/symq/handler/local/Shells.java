package symq.handler.local;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import symq.spool.disk.Account;

/** What we need to know of shells and {@code #!} lines. */
final class Shells {
    private static final Set<String> LOGIN_SHELLS =
            Set.of("sh", "ash", "dash", "bash", "ksh", "ksh93", "mksh", "zsh", "csh", "bsd-csh", "tcsh", "fish");
    private static final Set<String> NOT_SHELLS = Set.of("nologin", "false", "true");
    /** As the kernel reads it, with all after the interpreter as one argument; but blank lines may come first. */
    private static final Pattern SHEBANG =
            Pattern.compile("[ \\t\\r\\n]*+#![ \\t]*+([^ \\t\\n\\x00]++)([^\\n\\x00]*+)");

    /** Single quotes do not protect {@code !} in csh, nor a backslash in fish. */
    private static final Pattern UNQUOTABLE = Pattern.compile("['\\\\!]");

    private Shells() {}

    static String name(String shell) {
        return shell.substring(shell.lastIndexOf('/') + 1);
    }

    /** Whether it understands the line that we give a login shell. */
    static boolean canLogIn(String shell) {
        return LOGIN_SHELLS.contains(name(shell));
    }

    /** The shell itself, unless it is one that only turns logins away. */
    static String usable(String shell) {
        return NOT_SHELLS.contains(name(shell)) ? Account.DEFAULT_SHELL : shell;
    }

    /** The words that go before the script's path. */
    static List<String> interpreter(String script, String shell) {
        Matcher shebang = SHEBANG.matcher(script);
        if (!shebang.lookingAt()) {
            return List.of(usable(shell));
        }
        String argument = shebang.group(2).trim();
        return argument.isEmpty() ? List.of(shebang.group(1)) : List.of(shebang.group(1), argument);
    }

    /** One word in all of them. */
    static String quote(Path word) {
        return "'" + UNQUOTABLE.matcher(word.toString()).replaceAll("'\\\\$0'") + "'";
    }
}
