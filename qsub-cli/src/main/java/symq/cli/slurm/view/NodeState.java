package symq.cli.slurm.view;

import java.util.Locale;

/**
 * A host's state in Slurm's words.
 *
 * @param drained whether it is offline
 * @param down whether its daemon is not heard
 * @param reserved whether reservations hold all of it now
 */
public record NodeState(Load load, boolean drained, boolean down, boolean maintenance, boolean reserved) {
    public enum Load {
        IDLE,
        ALLOCATED,
        MIXED
    }

    public boolean busy() {
        return load != Load.IDLE;
    }

    /** Whether what is free of it can be had. */
    public boolean usable() {
        return !drained && !down && !maintenance;
    }

    /** {@code mixed}, {@code draining} or {@code down*}. */
    public String word() {
        if (drained) {
            return (busy() ? "draining" : "drained") + mark();
        }
        if (down) {
            return "down*";
        }
        if (!busy() && (maintenance || reserved)) {
            return maintenance ? "maint" : "reserved";
        }
        return load.name().toLowerCase(Locale.ROOT) + mark();
    }

    /** {@code mix}, {@code drng} or {@code down*}. */
    public String code() {
        return word().replace("allocated", "alloc")
                .replace("mixed", "mix")
                .replace("draining", "drng")
                .replace("drained", "drain")
                .replace("reserved", "resv");
    }

    /** {@code MIXED+DRAIN} */
    public String withFlags() {
        return (down ? "DOWN" : load.name())
                + (drained ? "+DRAIN" : "")
                + (maintenance ? "+MAINTENANCE" : "")
                + (maintenance || reserved ? "+RESERVED" : "")
                + (down ? "+NOT_RESPONDING" : "");
    }

    /** Higher for a state that sinfo lists first. */
    public int rank() {
        int ofLoad = load == Load.MIXED ? 2 : busy() ? 1 : 0;
        return (maintenance ? 32 : 0) + (down ? 16 : 0) + (drained ? 8 : 0) + (reserved ? 4 : 0) + ofLoad;
    }

    private String mark() {
        return down ? "*" : maintenance ? "$" : "";
    }
}
