package symq.cli.resource;

import java.util.EnumSet;
import java.util.Set;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.model.resource.Resources;

/** The value of {@code place=}. */
record Placement(Resources.Arrangement arrangement, Resources.Sharing sharing) {
    static Placement parse(Setting place) {
        Set<Resources.Arrangement> arrangements = EnumSet.noneOf(Resources.Arrangement.class);
        Set<Resources.Sharing> sharings = EnumSet.noneOf(Resources.Sharing.class);
        for (Setting word : place.items(':')) {
            switch (word.name()) {
                case "free" -> arrangements.add(Resources.Arrangement.FREE);
                case "pack" -> arrangements.add(Resources.Arrangement.PACK);
                case "scatter" -> arrangements.add(Resources.Arrangement.SCATTER);
                case "vscatter" -> arrangements.add(Resources.Arrangement.VSCATTER);
                case "shared" -> sharings.add(Resources.Sharing.SHARED);
                case "excl" -> sharings.add(Resources.Sharing.EXCL);
                case "exclhost" -> sharings.add(Resources.Sharing.EXCLHOST);
                case "group" -> throw place.illegalItem("group= is not supported");
                default -> throw malformed(place);
            }
        }
        if (arrangements.size() > 1 || sharings.size() > 1 || (arrangements.isEmpty() && sharings.isEmpty())) {
            throw malformed(place);
        }
        return new Placement(
                arrangements.stream().findAny().orElse(Resources.Arrangement.FREE),
                sharings.stream().findAny().orElse(Resources.Sharing.SHARED));
    }

    /** Whether it says only what the job shares, which any way of asking for processors leaves open. */
    static boolean isSharingAlone(Setting place) {
        return place.value().matches("(?i)shared|excl|exclhost");
    }

    private static Failure malformed(Setting place) {
        return place.illegalItem(
                "expected one of free, pack, scatter and vscatter, one of shared, excl and exclhost, or both");
    }
}
