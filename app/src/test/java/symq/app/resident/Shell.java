package symq.app.resident;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs bash scripts in a directory, with a small environment. */
record Shell(Path directory, Map<String, String> variables) {
    /** @param text stdout and stderr together, a character for each byte */
    record Result(int status, String text) {}

    Process start(String script) throws IOException {
        var builder = new ProcessBuilder("/bin/bash", "-c", script)
                .directory(directory.toFile())
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(variables);
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    Result run(String script) throws Exception {
        return finish(start(script));
    }

    /** The text of a script that must succeed. */
    String text(String script) throws Exception {
        Result result = run(script);
        assertThat(result.status()).as(result.text()).isZero();
        return result.text();
    }

    /** Reads to the end, so it fails too if something has kept the script's stdout open. */
    static Result finish(Process process) throws Exception {
        var reading = new java.util.concurrent.FutureTask<>(process.getInputStream()::readAllBytes);
        Thread.ofPlatform().daemon().start(reading);
        try {
            String text = new String(reading.get(2, TimeUnit.MINUTES), ISO_8859_1);
            return new Result(process.waitFor(), text);
        } finally {
            process.toHandle().destroyForcibly();
        }
    }
}
