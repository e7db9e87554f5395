package symq.model.staging;

import org.jspecify.annotations.Nullable;

/** Where files come from or go to. */
public sealed interface Storage {

    record Login(String user, @Nullable String password) {
        @Override
        public String toString() {
            return user;
        }
    }

    /** @param path absolute */
    record Local(String path) implements Storage {
        @Override
        public String toString() {
            return path;
        }
    }

    /**
     * @param login null for the job's owner
     * @param path absolute, or relative to the home there
     */
    record Sftp(@Nullable Login login, String host, int port, String path) implements Storage {
        public static final int USUAL_PORT = 22;

        @Override
        public String toString() {
            return "sftp://" + (login == null ? "" : login + "@") + host + (port == USUAL_PORT ? "" : ":" + port)
                    + (path.startsWith("/") ? "" : "/~/") + path;
        }
    }

    /** @param url http or https, with no user, and with all that a URL cannot hold escaped */
    record Web(@Nullable Login login, String url) implements Storage {
        @Override
        public String toString() {
            return url.replaceFirst("\\?.*", "");
        }
    }
}
