package symq.spool.disk;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What is known to make a filesystem unfit for a spool. No test on a running machine can show a neglected fsync. */
public final class MountFlaws {
    private static final String UNDONE = ", so a power loss can undo jobs that were acknowledged";
    private static final String MOVE =
            "; no mount option mends that. Name a directory on NFS or a local disk in SYMQ_SPOOL."
                    + " An existing spool can be moved there after symq stop on each host, and jobs' own files can stay";

    private MountFlaws() {}

    /** Why no spool may be at this path, and the way out. */
    public static Optional<String> refusal(Path spool) {
        return Mount.holding(spool).flatMap(mount -> refusal(mount).map(flaw -> described(spool, mount, flaw)));
    }

    /** A risk that may have been taken knowingly, as for a trial, or with a disk whose cache has a battery. */
    public static Optional<String> warning(Path spool) {
        return Mount.holding(spool).flatMap(mount -> warning(mount).map(risk -> described(spool, mount, risk)));
    }

    static Optional<String> refusal(Mount mount) {
        // Some FUSE programs give their name only as the source.
        String kind = mount.type().equals("fuse")
                ? mount.source().replaceFirst("[#:].*", "")
                : mount.type().replaceFirst("^fuse\\.", "");
        return Optional.ofNullable(
                switch (kind) {
                    case "sshfs", "beegfs", "fhgfs" -> "ignores fsync on a directory" + UNDONE + MOVE;
                    case "cifs", "smb3" -> "leaves it to the server when a rename reaches the disk" + UNDONE + MOVE;
                    case "s3fs", "goofys", "geesefs", "gcsfuse", "rclone", "mountpoint-s3", "blobfuse", "blobfuse2" ->
                        "has no rename that only one host can win, so a job could start twice" + MOVE;
                    case "vfat", "msdos", "exfat" -> "has neither file modes nor a journal" + UNDONE + MOVE;
                    case "nfs", "nfs4" ->
                        mount.options().contains("nocto")
                                ? "is mounted with nocto, so other hosts' changes can stay unseen; mount it with cto instead"
                                : null;
                    default -> null;
                });
    }

    static Optional<String> warning(Mount mount) {
        if (mount.type().equals("tmpfs") || mount.type().equals("ramfs")) {
            return Optional.of("is in memory, so a reboot loses every job; move the spool to a disk");
        }
        return Stream.of("nobarrier", "barrier=0", "volatile", "fsync=volatile")
                .filter(mount.options()::contains)
                .findFirst()
                .map(option -> "is mounted with " + option + UNDONE + "; mount it without");
    }

    private static String described(Path spool, Mount mount, String flaw) {
        return "%s is on %s at %s, which %s".formatted(spool, mount.type(), mount.point(), flaw);
    }
}
