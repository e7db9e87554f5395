package symq.model.site;

import org.jspecify.annotations.Nullable;

/**
 * A {@code [resource.NAME]} table.
 *
 * @param count how much the whole site has; null if each field has its own
 */
public record ResourceSpec(String name, Unit unit, @Nullable Long count) {
    public enum Unit {
        PIECES,
        BYTES
    }

    public boolean isSiteWide() {
        return count != null;
    }
}
