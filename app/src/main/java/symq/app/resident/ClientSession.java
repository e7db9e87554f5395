package symq.app.resident;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import symq.app.session.Session;
import symq.cli.UsersTerminal;
import symq.model.User;
import symq.model.text.OsText;

/** Turns a command's dealings with its caller into frames. */
final class ClientSession implements Session {
    private record Account(User user, String home) {}

    /** The user database can be a slow network service. */
    private static final Map<Integer, Account> ACCOUNTS = new ConcurrentHashMap<>();

    private final Connection connection;
    private final Invocation invocation;
    private final Conversation.Server server;
    private final ByteArrayOutputStream unsent = new ByteArrayOutputStream();
    private Channel unsentChannel = Channel.STDOUT;
    private boolean atMark;

    ClientSession(Connection connection, Invocation invocation, Conversation.Server server) {
        this.connection = connection;
        this.invocation = invocation;
        this.server = server;
        this.atMark = invocation.token().isPresent();
    }

    @Override
    public String command() {
        return invocation.command();
    }

    @Override
    public List<String> arguments() {
        return invocation.arguments();
    }

    @Override
    public Map<String, String> environment() {
        return invocation.environment();
    }

    @Override
    public Optional<String> directory() {
        return unlessEmpty(invocation.directory());
    }

    @Override
    public User user() {
        return account().user();
    }

    @Override
    public String home() {
        return account().home();
    }

    @Override
    public int umask() {
        return invocation.umask();
    }

    @Override
    public String machine() {
        return invocation.machine();
    }

    @Override
    public boolean isTerminal(Channel channel) {
        return (invocation.terminals() & (1 << descriptor(channel))) != 0;
    }

    @Override
    public Optional<Path> socket() {
        return unlessEmpty(invocation.socket()).map(Path::of);
    }

    @Override
    public Path localDirectory() throws IOException {
        String directory = invocation.localDirectory();
        String flaw = OsText.hasEscapes(directory) ? "its name is not UTF-8" : invocation.localDirectoryFlaw();
        if (!flaw.isEmpty()) {
            throw new IOException("cannot use " + directory + ": " + flaw + "; set SYMQ_LOCAL_DIR to another place");
        }
        return Path.of(directory);
    }

    @Override
    public Optional<String> resumed() {
        return invocation.token();
    }

    @Override
    public void write(Channel channel, byte[] bytes) {
        if (channel != unsentChannel) {
            queueOutput();
            unsentChannel = channel;
        }
        atMark &= bytes.length == 0;
        unsent.writeBytes(bytes);
        if (unsent.size() >= Connection.BLOCK_BYTES) {
            queueOutput();
        }
    }

    @Override
    public void flush() {
        if (isMovingOn()) {
            throw connection.hangUp();
        }
        send(new Frame.Builder(Frame.Type.PING));
    }

    @Override
    public byte[] readStdin(int maxBytes) throws IOException {
        return content(call(new Frame.Builder(Frame.Type.READ_STDIN).number(maxBytes)));
    }

    @Override
    public byte[] read(String path, long offset, int maxBytes) throws IOException {
        return content(call(naming(Frame.Type.READ_FILE, path).number(offset).number(maxBytes)));
    }

    @Override
    public void save(String path, byte[] bytes) throws IOException {
        String error = call(naming(Frame.Type.SAVE_FILE, path).bytes(bytes)).text();
        if (!error.isEmpty()) {
            throw new IOException(error);
        }
    }

    @Override
    public FileFacts inspect(String path) {
        Frame facts = call(naming(Frame.Type.INSPECT, path));
        FileKind kind = FileKind.valueOf(facts.text());
        return new FileFacts(kind, facts.flag(), facts.flag(), facts.number(), facts.number(), facts.number());
    }

    @Override
    public Spawned spawn(List<String> mainArguments) {
        Frame reply = call(new Frame.Builder(Frame.Type.SPAWN).list(mainArguments));
        int status = reply.integer();
        return new Spawned(reply.text(), status < 0 ? OptionalInt.empty() : OptionalInt.of(status));
    }

    @Override
    public void exec(List<String> mainArguments) {
        send(new Frame.Builder(Frame.Type.EXEC).list(mainArguments));
        throw connection.hangUp();
    }

    @Override
    public void becomeRelay(List<String> arguments) {
        send(new Frame.Builder(Frame.Type.RELAY).list(arguments));
        throw connection.hangUp();
    }

    @Override
    public void runAlone() {
        if (!Boolean.getBoolean("symq.alone") && !LentTerminal.PRESENT) {
            send(new Frame.Builder(Frame.Type.ALONE));
            throw connection.hangUp();
        }
    }

    @Override
    public boolean takeTerminal() {
        if (LentTerminal.PRESENT || !isTerminal(Channel.STDIN) || !isTerminal(Channel.STDOUT)) {
            return LentTerminal.PRESENT;
        }
        send(new Frame.Builder(Frame.Type.TERMINAL));
        throw connection.hangUp();
    }

    @Override
    public void resumeWith(String token) {
        send(new Frame.Builder(Frame.Type.MARK).text(token));
        atMark = true;
    }

    @Override
    public Optional<UsersTerminal> claimTerminal() {
        if (!isTerminal(Channel.STDIN) || !isTerminal(Channel.STDOUT)) {
            return Optional.empty();
        }
        var _ = call(new Frame.Builder(Frame.Type.CLAIM));
        return Optional.of(new ClientsTerminal(this));
    }

    @Override
    public boolean isMovingOn() {
        return atMark && server.isClosing();
    }

    void exit(int status) {
        send(new Frame.Builder(Frame.Type.EXIT).number(status));
    }

    private Account account() {
        int uid = invocation.uid();
        Account known = ACCOUNTS.get(uid);
        if (known != null) {
            return known;
        }
        Frame entry = call(new Frame.Builder(Frame.Type.ACCOUNT));
        var account = new Account(new User(uid, entry.text()), entry.text());
        if (account.user().name().isEmpty()) {
            // Not kept: the user database may only be down.
            return new Account(new User(uid, Integer.toUnsignedString(uid)), "/");
        }
        ACCOUNTS.put(uid, account);
        return account;
    }

    Frame call(Frame.Builder frame) {
        send(frame);
        return connection.receive(Frame.Type.REPLY);
    }

    private void send(Frame.Builder frame) {
        queueOutput();
        connection.send(frame);
    }

    private void queueOutput() {
        if (unsent.size() > 0) {
            byte[] bytes = unsent.toByteArray();
            unsent.reset();
            connection.queue(new Frame.Builder(Frame.Type.WRITE)
                    .number(descriptor(unsentChannel))
                    .bytes(bytes));
        }
    }

    /** No file has a NUL in its name, and C would cut the path short there. No file has an empty name either. */
    private static Frame.Builder naming(Frame.Type type, String path) {
        return new Frame.Builder(type).text(path.indexOf('\0') < 0 ? path : "");
    }

    private static byte[] content(Frame reply) throws IOException {
        String error = reply.text();
        if (!error.isEmpty()) {
            throw new IOException(error);
        }
        return reply.bytes();
    }

    private static int descriptor(Channel channel) {
        return switch (channel) {
            case STDIN -> 0;
            case STDOUT -> 1;
            case STDERR -> 2;
        };
    }

    private static Optional<String> unlessEmpty(String text) {
        return text.isEmpty() ? Optional.empty() : Optional.of(text);
    }
}
