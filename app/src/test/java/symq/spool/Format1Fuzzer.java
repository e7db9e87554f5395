package symq.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.spool.format1.Format1;
import symq.spool.ledger.CheckpointCodec;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Families;
import symq.spool.store.Checksum;
import symq.spool.store.DamagedFileException;

/** For {@code bench/fuzz}: the body of a file of format 1, with a sound checksum, read as each kind that the upgrade rewrites. */
public final class Format1Fuzzer {
    private static final List<Class<?>> KINDS = List.of(
            Entry.class,
            Job.class,
            CheckpointCodec.Heading.class,
            Families.class,
            Payload.class,
            Orders.class,
            Report.class);

    private Format1Fuzzer() {}

    public static void fuzzerTestOneInput(byte[] body) {
        var file = new ByteArrayOutputStream();
        file.writeBytes("{\"spool\":\"0\",\"crc32c\":\"%s\",\"body\":"
                .formatted(Checksum.of(body, 0, body.length))
                .getBytes(UTF_8));
        file.writeBytes(body);
        file.writeBytes("}\n".getBytes(UTF_8));
        for (Class<?> kind : KINDS) {
            try {
                var _ = new Format1("0", _ -> Optional.empty())
                        .envelope()
                        .open(file.toByteArray(), kind, Path.of("file"));
            } catch (DamagedFileException refused) {
                // It names the file.
            }
        }
    }
}
