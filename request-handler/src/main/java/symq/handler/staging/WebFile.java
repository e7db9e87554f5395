package symq.handler.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;
import symq.model.staging.Storage;

/** Read by the JDK's client, which checks certificates; that of commons-vfs2 trusts any. */
record WebFile(Storage.Web place, Path home) implements Source {
    private static final int MOST_REDIRECTS = 5;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

    @Override
    public String name() {
        String path = URI.create(place.url()).getPath();
        String last = path.substring(path.lastIndexOf('/') + 1);
        return last.matches("\\.{0,2}") ? "index.html" : last;
    }

    @Override
    public boolean isDirectory() {
        return false;
    }

    @Override
    public void copyTo(Target target, String path) throws IOException {
        HttpURLConnection answer = follow();
        try (InputStream content = whole(answer.getInputStream(), answer.getContentLengthLong())) {
            target.write(path, content, false);
        }
    }

    private HttpURLConnection follow() throws IOException {
        URI first = URI.create(place.url());
        URI url = first;
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            boolean sameServer = url.getScheme().equals(first.getScheme())
                    && first.getAuthority().equals(url.getAuthority());
            HttpURLConnection answer = ask(url, sameServer ? place.login() : null);
            int status = answer.getResponseCode();
            String location = answer.getHeaderField("Location");
            if (status == HttpURLConnection.HTTP_OK) {
                return answer;
            }
            answer.disconnect();
            if (location == null || !REDIRECTS.contains(status)) {
                String why = "the server answered " + status;
                throw PASSING.contains(status) ? new IOException(why) : new Hopeless(why);
            }
            url = redirected(url, location);
        }
        throw new Hopeless("the server redirects more than " + MOST_REDIRECTS + " times");
    }

    private static URI redirected(URI from, String location) throws Hopeless {
        try {
            URI to = from.resolve(location);
            if (to.getScheme().equals("https") || to.getScheme().equals(from.getScheme())) {
                return to;
            }
            throw new Hopeless("the server redirects from " + from.getScheme() + " to " + to.getScheme());
        } catch (IllegalArgumentException malformed) {
            throw new Hopeless("the server redirects to something that is no URL");
        }
    }

    private HttpURLConnection ask(URI url, Storage.@Nullable Login login) throws IOException {
        var connection = (HttpURLConnection) url.toURL().openConnection();
        if (connection instanceof HttpsURLConnection secure) {
            secure.setSSLSocketFactory(Authorities.sockets(home));
        }
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout((int) Stager.SILENCE.toMillis());
        connection.setReadTimeout((int) Stager.SILENCE.toMillis());
        connection.setRequestProperty("Accept", "*/*");
        if (login != null) {
            String pair = login.user() + ":" + requireNonNullElse(login.password(), "");
            connection.setRequestProperty(
                    "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        }
        return connection;
    }

    /** A connection that closes early would otherwise pass for the file's end. */
    private static InputStream whole(InputStream body, long promised) {
        return new ProxyInputStream(body) {
            private long received;

            @Override
            protected void afterRead(int count) throws IOException {
                if (count >= 0) {
                    received += count;
                } else if (received < promised) {
                    throw new IOException("only %d of %d bytes came".formatted(received, promised));
                }
            }
        };
    }
}
