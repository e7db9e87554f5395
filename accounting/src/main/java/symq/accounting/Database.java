package symq.accounting;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** One connection to the index's file, and the only code that meets SQLite's failures. */
final class Database implements AutoCloseable {
    private static final int BUSY_MILLIS = 30_000;

    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Path file;
    private final Connection connection;
    private final Map<String, PreparedStatement> statements = new HashMap<>();

    Database(Path file) {
        this.file = file;
        useInstalledLibrary();
        var settings = new Properties();
        settings.setProperty("busy_timeout", Integer.toString(BUSY_MILLIS));
        settings.setProperty("jdbc.get_generated_keys", "false");
        try {
            // As a URI, since the driver would take a '?' in a path for the start of options.
            connection = org.sqlite.JDBC.createConnection("jdbc:sqlite:" + file.toUri(), settings);
        } catch (SQLException failure) {
            throw explained(failure);
        }
    }

    /** Spares each JVM unpacking the library into a temporary directory, which may be noexec. */
    private static void useInstalledLibrary() {
        String home = System.getProperty("symq.home");
        if (home != null && Files.exists(Path.of(home, "lib", "libsqlitejdbc.so"))) {
            System.setProperty("org.sqlite.lib.path", home + "/lib");
        }
    }

    /** Runs statements that take no values. */
    void script(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        } catch (SQLException failure) {
            throw explained(failure);
        }
    }

    void update(String sql, @Nullable Object... values) {
        try {
            prepared(sql, values).executeUpdate();
        } catch (SQLException failure) {
            throw explained(failure);
        }
    }

    <T> void forEach(String sql, Reader<T> reader, Consumer<T> action, Object... values) {
        try (ResultSet rows = prepared(sql, values).executeQuery()) {
            while (rows.next()) {
                action.accept(reader.read(rows));
            }
        } catch (SQLException failure) {
            throw explained(failure);
        }
    }

    <T> List<T> list(String sql, Reader<T> reader, Object... values) {
        var all = new ArrayList<T>();
        forEach(sql, reader, all::add, values);
        return all;
    }

    <T> T one(String sql, Reader<T> reader, Object... values) {
        List<T> all = list(sql, reader, values);
        if (all.isEmpty()) {
            throw IndexException.unsound("a row is missing");
        }
        return all.getFirst();
    }

    /** Rolls back what has not been committed. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException harmless) {
            // The next connection recovers the log, or makes a new index.
        }
    }

    private PreparedStatement prepared(String sql, @Nullable Object[] values) throws SQLException {
        PreparedStatement statement = statements.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            statements.put(sql, statement);
        }
        for (int at = 0; at < values.length; at++) {
            statement.setObject(at + 1, values[at]);
        }
        return statement;
    }

    private IndexException explained(SQLException failure) {
        SQLiteErrorCode code = failure instanceof SQLiteException
                ? SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff)
                : SQLiteErrorCode.UNKNOWN_ERROR;
        return switch (code) {
            case SQLITE_BUSY, SQLITE_LOCKED ->
                unusable("another program is writing to it; end that, or delete the file");
            case SQLITE_FULL -> unusable("the disk is full; make room, or set SYMQ_LOCAL_DIR to another place");
            case UNKNOWN_ERROR, SQLITE_NOMEM ->
                unusable(failure.getMessage()
                        + (failure.getCause() == null
                                ? ""
                                : ": " + failure.getCause().getMessage()));
            default -> IndexException.unsound(String.valueOf(failure.getMessage()));
        };
    }

    private IndexException unusable(String why) {
        return new IndexException("cannot use the index " + file + ": " + why, false);
    }
}
