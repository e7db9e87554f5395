package symq.handler.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The small process that forks shepherds, much faster than the JVM could. The only part that ever needs root. */
final class ForkServer implements AutoCloseable {
    /** All that joins us to the server. It ends when {@code requests} is closed. */
    record Pipes(OutputStream requests, InputStream answers) {}

    interface Source {
        Pipes open() throws IOException;
    }

    private final Source source;
    private @Nullable Pipes pipes;

    ForkServer(Source source) {
        this.source = source;
    }

    static ForkServer of(Path shepherd) {
        return new ForkServer(() -> {
            var builder = new ProcessBuilder(shepherd.toAbsolutePath().toString(), "--serve")
                    .directory(Path.of("/").toFile())
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            builder.environment().clear();
            Process server = builder.start();
            return new Pipes(server.getOutputStream(), server.getInputStream());
        });
    }

    /** After a failure the shepherd may have started all the same; its marker tells. */
    void startShepherd(Path directory) throws IOException {
        ask('S', directory);
    }

    void clearOwnersFiles(Path directory) throws IOException {
        ask('C', directory);
    }

    /** Both requests are safe to repeat, so a server that has died is simply replaced. */
    private void ask(char verb, Path directory) throws IOException {
        byte[] request = (verb + directory.toString() + '\0').getBytes(UTF_8);
        String error;
        try {
            error = exchange(request);
        } catch (IOException died) {
            close();
            error = exchange(request);
        }
        if (!error.isEmpty()) {
            throw new IOException(error);
        }
    }

    private String exchange(byte[] request) throws IOException {
        if (pipes == null) {
            pipes = source.open();
        }
        pipes.requests().write(request);
        pipes.requests().flush();
        var answer = new StringBuilder();
        for (int next = pipes.answers().read();
                next != '\n';
                next = pipes.answers().read()) {
            if (next < 0) {
                throw new IOException("symq-shepherd ended without an answer");
            }
            answer.append((char) next);
        }
        return answer.toString();
    }

    @Override
    public void close() {
        if (pipes != null) {
            Quietly.close(pipes.requests());
            Quietly.close(pipes.answers());
            pipes = null;
        }
    }
}
