package symq.handler.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import symq.model.site.HostIdentity;
import symq.spool.disk.Boot;

/** What tells this machine from another of the same name. */
final class ThisMachine {
    private static final Path CARDS = Path.of("/sys/class/net");
    private static final String PERMANENT_ADDRESS = "0";

    private ThisMachine() {}

    static HostIdentity residence(Path directory) throws IOException {
        String id = read(Path.of("/etc/machine-id"));
        return new HostIdentity(
                id.isEmpty() ? "" : digest(id),
                cards(),
                Boot.id(),
                Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString(),
                directory.toString());
    }

    /** Leaves out bridges and the like, which have no device, and what is plugged in by USB, which moves. */
    private static List<String> cards() {
        try (Stream<Path> cards = Files.list(CARDS)) {
            return cards.filter(card -> Files.exists(card.resolve("device")))
                    .filter(card -> !read(card.resolve("device/modalias")).startsWith("usb:"))
                    .filter(card -> read(card.resolve("addr_assign_type")).equals(PERMANENT_ADDRESS))
                    .map(card -> read(card.resolve("address")))
                    .filter(address -> !address.matches("[0:]*"))
                    .map(ThisMachine::digest)
                    .distinct()
                    .sorted()
                    .toList();
        } catch (IOException hidden) {
            return List.of();
        }
    }

    /** Every user can read the ledger, and a machine's id is not to be shown as it is. */
    private static String digest(String mark) {
        return HexFormat.of()
                .toHexDigits(
                        UUID.nameUUIDFromBytes(("symq " + mark).getBytes(UTF_8)).getMostSignificantBits());
    }

    private static String read(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException absent) {
            return "";
        }
    }
}
