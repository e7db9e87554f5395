package symq.model.site;

import org.jspecify.annotations.Nullable;

/**
 * What the site file says about placing component applications.
 *
 * @param bandwidth bytes per second between clusters; null if transfers are to count as free
 */
public record ComponentRules(@Nullable Long bandwidth) {}
