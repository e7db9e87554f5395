package symq.handler.gpus;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.handler.hardware.GpuLook;

/** One look at one device, with its processes sorted into its holders' and others'. */
final class DeviceUse {
    /** What a program that also draws may have, and still pass for part of a desktop. */
    private static final long DESKTOP_BYTES = 1L << 30;

    /** These compute a little in order to draw, however much memory their screens take. */
    private static final Pattern DISPLAYS = Pattern.compile(
            "(?i)X|Xorg|Xwayland|gnome-shell|gnome-remote-de.*|kwin(_\\w+)?|plasmashell|mutter|cinnamon|sway|Hyprland|cosmic-comp");

    /** It stays when its clients go, and they are listed themselves. Before Volta it has their memory instead. */
    private static final String MPS_SERVER = "nvidia-cuda-mps";

    private final int device;
    private final GpuLook.Device look;
    private final List<GpuHolder> holders;
    private final List<GpuLook.Client> working;
    private final List<GpuLook.Client> outsiders;

    /**
     * @param justLeft those that held it until a moment ago, whose processes the look may still have
     * @param knownOutsiders the pids of the last look's
     */
    DeviceUse(
            int device,
            GpuLook.Device look,
            List<GpuHolder> holders,
            List<GpuHolder> justLeft,
            Set<Integer> knownOutsiders) {
        this.device = device;
        this.look = look;
        this.holders = holders;
        working = look.clients().stream()
                .filter(client -> startedByAny(holders, client) || !isDesktopOrMps(client))
                .toList();
        boolean held = !holders.isEmpty() || !justLeft.isEmpty();
        boolean heldWhole = holders.size() <= 1
                && Stream.concat(holders.stream(), justLeft.stream()).anyMatch(holder -> holder.shareOf(device) == 0);
        // Where the driver's pids are not this host's, every job's own processes are unseen. A container that a job
        // starts is its daemon's child.
        outsiders = working.stream()
                .filter(client -> !startedByAny(holders, client) && !startedByAny(justLeft, client))
                .filter(client -> knownOutsiders.contains(client.pid())
                        || !(client.lineage().isEmpty() ? held : client.contained() && heldWhole))
                .toList();
    }

    GpuLook.Device look() {
        return look;
    }

    List<GpuLook.Client> outsiders() {
        return outsiders;
    }

    /** Whether some holder's utilization cannot be taken from the card's. */
    boolean isMixed() {
        return holders.stream().map(this::clientsOf).anyMatch(own -> !own.isEmpty() && own.size() < working.size());
    }

    GpuHolder.Part partOf(GpuHolder holder) {
        List<GpuLook.Client> own = clientsOf(holder);
        boolean alone = !own.isEmpty() && own.size() == working.size() && holders.size() == 1;
        // WSL tells only the card's memory.
        long used = alone && own.stream().allMatch(client -> client.usedBytes() == null)
                ? requireNonNullElse(look.usedBytes(), 0L)
                : bytesOf(own.stream());
        return new GpuHolder.Part(used, bytesOf(own.stream().filter(holder::started)), utilizationOf(holder, own));
    }

    private List<GpuLook.Client> clientsOf(GpuHolder holder) {
        return working.stream()
                .filter(client -> holder.started(client) || (holders.size() == 1 && isLikelyOf(holder, client)))
                .toList();
    }

    /** The processes that count as this holder's only because they are in a container and on its card. */
    List<GpuLook.Client> containersOf(GpuHolder holder) {
        return holders.contains(holder)
                ? clientsOf(holder).stream()
                        .filter(client -> client.contained() && !holder.started(client))
                        .toList()
                : List.of();
    }

    private boolean isLikelyOf(GpuHolder onlyHolder, GpuLook.Client client) {
        return isUnseen(client)
                || (client.contained() && onlyHolder.shareOf(device) == 0 && !outsiders.contains(client));
    }

    private boolean isUnseen(GpuLook.Client client) {
        return client.lineage().isEmpty() && !outsiders.contains(client);
    }

    private @Nullable Integer utilizationOf(GpuHolder holder, List<GpuLook.Client> own) {
        Integer whole = look.utilization();
        if (whole == null) {
            return null;
        }
        if (working.isEmpty()) {
            // Graphics are not listed, nor anything at all by some drivers.
            return holder.shareOf(device) == 0 ? whole : 0;
        }
        if (own.isEmpty()) {
            return working.stream().anyMatch(this::isUnseen) ? Math.ceilDiv(whole, holders.size()) : 0;
        }
        if (own.size() == working.size()) {
            return whole;
        }
        if (working.stream().anyMatch(client -> client.utilization() != null)) {
            return Math.min(
                    100,
                    own.stream()
                            .mapToInt(client -> requireNonNullElse(client.utilization(), 0))
                            .sum());
        }
        long parties =
                holders.stream().filter(each -> !clientsOf(each).isEmpty()).count();
        return Math.ceilDiv(whole, (int) parties + (outsiders.isEmpty() ? 0 : 1));
    }

    private static long bytesOf(Stream<GpuLook.Client> clients) {
        return clients.mapToLong(client -> requireNonNullElse(client.usedBytes(), 0L))
                .sum();
    }

    private static boolean startedByAny(List<GpuHolder> holders, GpuLook.Client client) {
        return holders.stream().anyMatch(holder -> holder.started(client));
    }

    private static boolean isDesktopOrMps(GpuLook.Client client) {
        String program = requireNonNullElse(client.whose().program(), "");
        boolean small = requireNonNullElse(client.usedBytes(), 0L) < DESKTOP_BYTES;
        return DISPLAYS.matcher(program).matches() || (small && (client.draws() || program.startsWith(MPS_SERVER)));
    }
}
