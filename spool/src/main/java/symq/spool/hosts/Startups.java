package symq.spool.hosts;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import symq.spool.store.Context;
import symq.spool.store.DamagedFileException;

/**
 * How each host's daemons were last started, kept until they are stopped on purpose. It lives in the spool so that a
 * daemon can be revived as it was after a reboot.
 */
public final class Startups {
    /** What a daemon does. */
    public enum Role {
        MANAGER,
        HANDLER;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What {@code symq start} was told in place of what the handler would discover.
     *
     * @param visibleGpus its {@code CUDA_VISIBLE_DEVICES}, if that was set
     */
    public record Overrides(
            @Nullable Integer processors,
            @Nullable Integer gpus,
            @Nullable String visibleGpus) {
        public static final Overrides NONE = new Overrides(null, null);

        public Overrides(@Nullable Integer processors, @Nullable Integer gpus) {
            this(processors, gpus, null);
        }

        public Overrides withVisibleGpus(@Nullable String list) {
            return new Overrides(processors, gpus, list);
        }
    }

    private final Context context;

    public Startups(Context context) {
        this.context = context;
    }

    public void remember(String host, Role role, Overrides overrides) {
        context.publish(file(host, role), overrides, true);
    }

    public Optional<Overrides> recall(String host, Role role) {
        return context.readIfSound(file(host, role), Overrides.class);
    }

    /** As {@link #recall}, but throws if the file is damaged, since then nobody can tell how to start the daemon. */
    public Optional<Overrides> recallForRevival(String host, Role role) {
        try {
            return context.read(file(host, role), Overrides.class);
        } catch (DamagedFileException damage) {
            throw new DamagedFileException(damage.getMessage() + "; run symq start, which writes it anew");
        }
    }

    public void forget(String host) {
        for (Role role : Role.values()) {
            context.store().discard(file(host, role));
        }
    }

    private Path file(String host, Role role) {
        return context.layout().startups().resolve(host + "." + role.word());
    }
}
