package symq.cli.option;

import org.jspecify.annotations.Nullable;
import symq.model.resource.Resources;

/** @param arrangement null if only the sharing was given, which any way of asking for processors leaves open */
public record Placement(Resources.@Nullable Arrangement arrangement, Resources.Sharing sharing) {}
