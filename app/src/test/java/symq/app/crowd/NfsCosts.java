package symq.app.crowd;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import symq.spool.disk.RealDisk;

/**
 * What {@code bench/nfs-calls} runs: how many operations an NFS server on this machine serves for each kind of call. Its
 * arguments are one empty directory as two mounts show it.
 */
final class NfsCosts {
    private static final int CALLS = 40;
    private static final byte[] CONTENT = new byte[600];

    private interface Call {
        void make(int number) throws IOException;
    }

    private NfsCosts() {}

    public static void main(String[] arguments) throws IOException {
        Path here = Path.of(arguments[0]);
        Path there = Path.of(arguments[1]);
        var disk = new RealDisk(here);
        Path file = here.resolve("file");
        Call nothing = _ -> {};
        Call draft = number -> disk.create(here.resolve("." + number), CONTENT, 0644, false);
        Call rename = number -> disk.rename(here.resolve("." + number), file);
        Call discard = number -> disk.delete(here.resolve("." + number));
        Call replace = number -> {
            draft.make(number);
            rename.make(number);
        };
        System.out.printf("| Call | Requests to an %s server |%n|---|---|%n", disk.type());
        measure("create", nothing, draft, discard);
        measure(
                "create, forced",
                nothing,
                number -> disk.create(here.resolve("." + number), CONTENT, 0644, true),
                discard);
        measure("rename", draft, rename, nothing);
        measure("delete", draft, discard, nothing);
        measure("force", replace, _ -> disk.force(here), nothing);
        measure("list, unchanged", nothing, _ -> disk.list(there), nothing);
        measure("list, changed by another host", replace, _ -> disk.list(there), nothing);
        measure("read, unchanged", nothing, _ -> disk.read(there.resolve("file")), nothing);
        measure("read, replaced by another host", replace, _ -> disk.read(there.resolve("file")), nothing);
    }

    private static void measure(String name, Call before, Call call, Call after) throws IOException {
        long requests = 0;
        for (int number = 0; number < CALLS; number++) {
            before.make(number);
            long served = served();
            call.make(number);
            requests += served() - served;
            after.make(number);
        }
        System.out.printf(Locale.ROOT, "| %s | %.1f |%n", name, (double) requests / CALLS);
    }

    private static long served() throws IOException {
        return Files.readAllLines(Path.of("/proc/net/rpc/nfsd")).stream()
                .filter(line -> line.startsWith("rpc "))
                .mapToLong(line -> Long.parseLong(line.split(" ", -1)[1]))
                .sum();
    }
}
