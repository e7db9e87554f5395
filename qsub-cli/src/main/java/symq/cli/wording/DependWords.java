package symq.cli.wording;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.dependency.Dependency;

/** Conditions as {@code -W depend} spells them. */
public final class DependWords {
    private DependWords() {}

    public static String of(Dependency.Kind kind) {
        return switch (kind) {
            case AFTER_PENDING -> "slurm_after";
            case AFTER_UNSUCCESSFUL -> "slurm_afternotok";
            case AFTER_COUNTERPART -> "slurm_aftercorr";
            case AFTER_UNLESS_ERROR -> "hold_jid";
            default -> kind.name().toLowerCase(Locale.ROOT);
        };
    }

    /** As in {@code afterok:12.lab}. */
    public static String of(Dependency condition, String siteName) {
        return of(condition.kind()) + ":" + condition.job()
                + (condition.count() == 0 || !condition.kind().countsTasks() ? "" : "[" + condition.count() + "]") + "."
                + siteName;
    }

    public static Optional<Dependency.Kind> kind(String word) {
        return Stream.of(Dependency.Kind.values())
                .filter(kind -> kind != Dependency.Kind.AFTER_COUNTERPART && of(kind).equalsIgnoreCase(word))
                .findFirst();
    }
}
