package symq.qmgr.terminal;

import java.util.Map;
import java.util.stream.Stream;
import symq.cli.Caller;

/** What the user's stdout can show. */
public record Capabilities(Colours colours, boolean unicode) {
    public enum Colours {
        NONE,
        EIGHT,
        MANY
    }

    public static Capabilities of(Caller caller) {
        return of(caller.environment(), caller.isTerminal(Caller.Channel.STDOUT));
    }

    /** The environment must be the caller's: a JVM's own locale is always UTF-8. */
    static Capabilities of(Map<String, String> environment, boolean terminal) {
        String type = environment.getOrDefault("TERM", "");
        Colours colours;
        if (!terminal
                || isDumb(type)
                || type.matches("vt[0-9]+.*|.*-(m|mono)")
                || !environment.getOrDefault("NO_COLOR", "").isEmpty()) {
            colours = Colours.NONE;
        } else {
            boolean many = type.matches(".*(256color|direct|kitty|ghostty|alacritty|foot).*")
                    || !environment.getOrDefault("COLORTERM", "").isEmpty();
            colours = many ? Colours.MANY : Colours.EIGHT;
        }
        String locale = Stream.of("LC_ALL", "LC_CTYPE", "LANG")
                .map(name -> environment.getOrDefault(name, ""))
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse("C");
        return new Capabilities(colours, locale.matches("(?i).*utf-?8.*"));
    }

    static boolean isDumb(String type) {
        return type.isEmpty() || type.startsWith("dumb") || type.equals("unknown");
    }

    public boolean colour() {
        return colours != Colours.NONE;
    }
}
