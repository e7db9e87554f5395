package symq.cli.waiting;

import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import symq.cli.Caller;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.job.Output;
import symq.model.text.OsText;

/** Copies one of a job's output files to the caller as it grows. */
public final class Tail {
    private static final int BLOCK_BYTES = 256 << 10;

    private final Caller caller;
    private final Caller.Channel channel;
    private final String template;
    /** What an earlier job left at the path, until this one is known to have replaced it. */
    private Caller.@Nullable FileFacts leftover;

    private long inode;
    private long offset;
    private boolean complained;

    private Tail(Caller caller, Caller.Channel channel, String template) {
        this.caller = caller;
        this.channel = channel;
        this.template = template;
        this.leftover = template.indexOf('\0') < 0 ? caller.inspect(template) : null;
    }

    /**
     * Call before the job is submitted, so that an earlier job's output is not taken for its own.
     *
     * @param appends whether the job leaves that in place
     */
    public static List<Tail> of(Caller caller, Output output, boolean appends) {
        List<Tail> tails = ofEachFile(caller, output).stream()
                .filter(tail -> !tail.readsWhatItWrites())
                .toList();
        if (appends) {
            tails.forEach(Tail::skipLeftover);
        }
        return tails;
    }

    private void skipLeftover() {
        if (leftover != null) {
            inode = leftover.inode();
            offset = leftover.size();
        }
    }

    /** Of these two files, which may be one. */
    static List<Tail> of(Caller caller, String stdout, String stderr) {
        return of(caller, new Output(stdout, stderr, Output.Join.NONE, 0), false);
    }

    private static List<Tail> ofEachFile(Caller caller, Output output) {
        if (output.stdoutTarget().equals(output.stderrTarget())) {
            boolean intoStderr = output.join() == Output.Join.INTO_STDERR;
            return List.of(new Tail(
                    caller, intoStderr ? Caller.Channel.STDERR : Caller.Channel.STDOUT, output.stdoutTarget()));
        }
        return List.of(
                new Tail(caller, Caller.Channel.STDOUT, output.stdout()),
                new Tail(caller, Caller.Channel.STDERR, output.stderr()));
    }

    /** As in {@code qsub --follow -o log >>log}, where copying would double the file at every look. */
    private boolean readsWhatItWrites() {
        return leftover != null
                && leftover.kind() == Caller.FileKind.REGULAR
                && leftover.equals(caller.inspect(channel == Caller.Channel.STDOUT ? "/dev/stdout" : "/dev/stderr"));
    }

    /** Reads what {@link #place} writes. */
    static Tail resume(Caller caller, String place) {
        String[] parts = place.split(",", -1);
        var tail = new Tail(
                caller,
                Caller.Channel.valueOf(parts[0]),
                OsText.decode(Base64.getDecoder().decode(parts[1])));
        tail.inode = Long.parseLong(parts[2]);
        tail.offset = Long.parseLong(parts[3]);
        if (tail.inode != 0) {
            tail.leftover = null;
        }
        return tail;
    }

    /** How far it has got, as one word. */
    String place() {
        return channel + "," + Base64.getEncoder().encodeToString(OsText.encode(template)) + "," + inode + "," + offset;
    }

    /**
     * @param opened whether the job is known to have opened its files
     * @param copied run after each block
     */
    void copyNew(Job job, String siteName, BooleanSupplier opened, Runnable copied) {
        String path = path(job, siteName);
        Caller.FileFacts file = caller.inspect(path);
        if (file.kind() != Caller.FileKind.REGULAR || (file.equals(leftover) && !opened.getAsBoolean())) {
            return;
        }
        leftover = null;
        // A rerun starts the file afresh.
        if (file.inode() != inode || file.size() < offset) {
            inode = file.inode();
            offset = 0;
        }
        try {
            copyUpTo(path, file.size(), copied);
        } catch (IOException unreadable) {
            if (!complained) {
                caller.complain("cannot read " + path + ": " + unreadable.getMessage());
            }
            complained = true;
        }
    }

    /** Copies what is there now. False, after a complaint, if the file is gone or cannot be read. */
    boolean copyAll(Job job, String siteName) {
        String path = path(job, siteName);
        Caller.FileKind kind = caller.inspect(path).kind();
        if (kind == Caller.FileKind.MISSING || kind == Caller.FileKind.UNREACHABLE) {
            caller.complain("cannot read " + path + ": "
                    + (kind == Caller.FileKind.MISSING ? missing(job) : "Permission denied"));
            return false;
        }
        copyNew(job, siteName, () -> true, () -> {});
        return !complained;
    }

    /** For a job that has ended: it may have written to a directory that only its own host has. */
    void tellIfNeverSeen(Job job, String siteName) {
        if (inode != 0) {
            return;
        }
        String path = path(job, siteName);
        if (caller.inspect(path).kind() == Caller.FileKind.MISSING) {
            caller.complain("cannot read " + path + ": " + missing(job));
        }
    }

    private static String missing(Job job) {
        Attempt attempt = job.attempt();
        return "this host has no such file"
                + (attempt == null
                        ? ""
                        : "; the job's host is " + attempt.primary().host());
    }

    private String path(Job job, String siteName) {
        return Output.beside(template, job.id())
                .map(own -> Output.expand(onItsHost(own, job), job.id(), siteName))
                .filter(own -> caller.inspect(own).kind() == Caller.FileKind.REGULAR)
                .orElseGet(() -> Output.expand(onItsHost(template, job), job.id(), siteName));
    }

    private static String onItsHost(String template, Job job) {
        Attempt attempt = job.attempt();
        return attempt == null
                ? template
                : template.replace(Output.HOST, attempt.primary().host());
    }

    private void copyUpTo(String path, long size, Runnable copied) throws IOException {
        while (offset < size) {
            byte[] block = caller.read(path, offset, BLOCK_BYTES);
            if (block.length == 0) {
                return;
            }
            offset += block.length;
            caller.write(channel, block);
            copied.run();
        }
    }
}
