package symq.app.admin.recovery;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import symq.app.admin.subcommand.Subcommand;
import symq.cli.command.Failure;
import symq.spool.Spool;
import symq.spool.disk.Failures;
import symq.spool.disk.RealDisk;
import symq.spool.recovery.Backup;
import symq.spool.recovery.BackupWriter;
import symq.spool.store.SpoolException;

@Command(
        name = "backup",
        description = "Save the spool as of one entry, with the scripts of unfinished jobs, in a file that only you"
                + " can read. Safe on a busy spool.",
        footer = {"  symq backup /var/backups/symq.zip"})
public final class WriteBackup extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "A new file, or an earlier backup to replace.")
    String name = "";

    @Override
    public int run(Desk desk) {
        Path file = Recovering.file(desk.session(), name);
        Spool spool = desk.spool();
        var _ = Recovering.founding(desk);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            requireBackup(file);
        }
        BackupWriter.Summary saved;
        try {
            saved = write(spool, file);
        } catch (IOException failure) {
            throw new Failure(Failure.GENERAL, "cannot write " + file + ": " + Failures.reason(failure));
        }
        saved.problems().forEach(desk.session()::complain);
        desk.say("saved the spool as of entry %d of epoch %d, with %d unfinished job(s), in %s"
                .formatted(saved.position().number(), saved.position().epoch(), saved.jobs(), file));
        return saved.problems().isEmpty() ? 0 : 1;
    }

    private static void requireBackup(Path file) {
        try {
            Backup.open(file).close();
        } catch (SpoolException other) {
            throw new Failure(Failure.GENERAL, other.getMessage() + ", so it is not replaced; name another file");
        }
    }

    /** An earlier backup goes only when this one is durable. */
    private static BackupWriter.Summary write(Spool spool, Path file) throws IOException {
        Path directory = requireNonNull(file.getParent());
        // It is made with mode 600.
        Path draft = Files.createTempFile(directory, ".symq-", ".tmp");
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
            var out = new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16);
            BackupWriter.Summary saved = spool.backUp(out);
            out.flush();
            channel.force(true);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            new RealDisk(directory).force(directory);
            return saved;
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
