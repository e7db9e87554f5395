package symq.qmgr.console;

import java.io.IOException;
import java.nio.channels.Channel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import symq.cli.Caller;
import symq.model.User;

/** The console's caller, as another command sees it when the console runs that for it. */
public class DelegatingCaller implements Caller {
    private final Caller sender;
    private final String command;
    private final List<String> arguments;

    public DelegatingCaller(Caller sender, String command, List<String> arguments) {
        this.sender = sender;
        this.command = command;
        this.arguments = arguments;
    }

    @Override
    public String command() {
        return command;
    }

    @Override
    public List<String> arguments() {
        return arguments;
    }

    /** Resuming would run the console's earlier commands again. */
    @Override
    public void resumeWith(String token) {
        flush();
    }

    @Override
    public Optional<String> resumed() {
        return Optional.empty();
    }

    @Override
    public Map<String, String> environment() {
        return sender.environment();
    }

    @Override
    public Optional<String> directory() {
        return sender.directory();
    }

    @Override
    public User user() {
        return sender.user();
    }

    @Override
    public String home() {
        return sender.home();
    }

    @Override
    public int umask() {
        return sender.umask();
    }

    @Override
    public String machine() {
        return sender.machine();
    }

    @Override
    public boolean isTerminal(Channel channel) {
        return sender.isTerminal(channel);
    }

    @Override
    public void write(Channel channel, byte[] bytes) {
        sender.write(channel, bytes);
    }

    @Override
    public void flush() {
        sender.flush();
    }

    /** Stdin is the console's. */
    @Override
    public byte[] readStdin(int maxBytes) {
        return new byte[0];
    }

    @Override
    public byte[] read(String path, long offset, int maxBytes) throws IOException {
        return sender.read(path, offset, maxBytes);
    }

    @Override
    public void save(String path, byte[] bytes) throws IOException {
        sender.save(path, bytes);
    }

    @Override
    public FileFacts inspect(String path) {
        return sender.inspect(path);
    }
}
