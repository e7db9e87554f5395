package symq.handler.hardware;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs a program that may hang inside a driver, where no signal ends it. For one thread. */
final class TimedProgram {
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
            for (List<String> arguments : calls) {
                var builder = new ProcessBuilder(program).redirectErrorStream(true);
                builder.command().addAll(arguments);
                started.add(builder.start());
            }
            awaitAll(deadline);
            var answers = new ArrayList<List<String>>();
            for (Process process : started) {
                try (InputStream output = process.getInputStream()) {
                    answers.add(new String(output.readAllBytes(), UTF_8).lines().toList());
                }
            }
            return answers;
        } finally {
            started.forEach(TimedProgram::kill);
        }
    }

    private void awaitAll(long deadline) throws TimeoutException, InterruptedException {
        for (Process process : started) {
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException("it gave no answer in " + timeout.toSeconds() + " s");
            }
        }
    }

    /** The program may be a script around the real one. */
    private static void kill(Process process) {
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }
}
