package symq.handler.hardware;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a program that may hang inside a driver, where no signal ends it. For one thread. */
final class TimedProgram {
    private static final int MOST_BYTES = 16 << 20;

    private final String program;
    private final Duration timeout;
    private final List<Process> started = new ArrayList<>();

    TimedProgram(String program, Duration timeout) {
        this.program = program;
        this.timeout = timeout;
    }

    /**
     * Runs it once with each list of arguments, all at the same time, and gives the lines that each run wrote.
     *
     * @throws TimeoutException also while an earlier run is still stuck, so that they do not pile up
     */
    List<List<String>> run(List<List<String>> calls) throws IOException, TimeoutException, InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            awaitAll(deadline);
            started.clear();
            var outputs = new ArrayList<Future<byte[]>>();
            for (List<String> arguments : calls) {
                var builder = new ProcessBuilder(program).redirectErrorStream(true);
                builder.command().addAll(arguments);
                started.add(builder.start());
                outputs.add(drain(started.getLast()));
            }
            awaitAll(deadline);
            var answers = new ArrayList<List<String>>();
            for (Future<byte[]> output : outputs) {
                answers.add(textOf(output, deadline).lines().toList());
            }
            return answers;
        } finally {
            started.forEach(TimedProgram::kill);
        }
    }

    private void awaitAll(long deadline) throws TimeoutException, InterruptedException {
        for (Process process : started) {
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw late();
            }
        }
    }

    /** While it runs, since a long answer would fill the pipe. */
    private static Future<byte[]> drain(Process process) {
        var output = new FutureTask<>(() -> {
            try (InputStream pipe = process.getInputStream()) {
                return pipe.readNBytes(MOST_BYTES);
            }
        });
        Thread.ofPlatform().daemon().name("hardware-answer").start(output);
        return output;
    }

    private String textOf(Future<byte[]> output, long deadline) throws TimeoutException, InterruptedException {
        try {
            return new String(output.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS), UTF_8);
        } catch (TimeoutException | ExecutionException unread) {
            throw late();
        }
    }

    private TimeoutException late() {
        return new TimeoutException("it gave no answer in " + timeout.toSeconds() + " s");
    }

    /** The program may be a script around the real one. */
    private static void kill(Process process) {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
