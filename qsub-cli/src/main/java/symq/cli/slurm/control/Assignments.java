package symq.cli.slurm.control;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import symq.cli.command.Setting;
import symq.model.text.Names;

/** Reads the {@code Key=value} words of {@code scontrol update}. Keys may be shortened, and be in any letter case. */
final class Assignments {
    /** Ends the update with nothing changed. Its message is Slurm's first line. */
    static final class Aborted extends RuntimeException {
        Aborted(String message) {
            super(message, null, false, false);
        }
    }

    private Assignments() {}

    /** Names are as typed. The first key may stand apart from its value, as in {@code job 12}. */
    static List<Setting> read(List<String> words) {
        var settings = new ArrayList<Setting>();
        for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
            String word = rest.next();
            String[] parts = word.split("=", 2);
            if (parts.length == 1 && !(settings.isEmpty() && rest.hasNext())) {
                throw new Aborted("Invalid input: " + Names.brief(word));
            }
            String value = parts.length == 1 ? rest.next() : parts[1];
            // TimeLimit+=5 is TimeLimit=+5.
            boolean signed = parts[0].endsWith("+") || parts[0].endsWith("-");
            int end = parts[0].length() - (signed ? 1 : 0);
            settings.add(Setting.typed(parts[0].substring(0, end), parts[0].substring(end) + value));
        }
        return settings;
    }

    /** The key that was typed whole, or else the first that begins so. */
    static Optional<String> keyOf(Setting setting, Collection<String> keys) {
        String typed = setting.name().toLowerCase(Locale.ROOT);
        return keys.stream()
                .filter(typed::equalsIgnoreCase)
                .findFirst()
                .or(() -> keys.stream()
                        .filter(key -> typed.length() > 2
                                && key.toLowerCase(Locale.ROOT).startsWith(typed))
                        .findFirst());
    }

    static Aborted unsupported(Setting setting) {
        return new Aborted("Update of this parameter is not supported: " + setting.assignment());
    }
}
