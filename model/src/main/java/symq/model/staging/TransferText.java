package symq.model.staging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.text.OsText;

/** Reads {@code execpath@storage}. */
record TransferText(String directory, List<String> localHosts) {
    private static final String HOST = "(?<host>[A-Za-z0-9_][A-Za-z0-9_.-]*|\\[[0-9A-Fa-f:.]+])";
    private static final Pattern ON_HOST = Pattern.compile("(?:(?<user>[^@:/]+)@)?" + HOST + ":(?<path>.*)");
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9]*)://(.*)");
    private static final Pattern AFTER_SCHEME = Pattern.compile(
            "(?:(?<user>[^@:/]+)(?::(?<password>[^/]*))?@)?" + HOST + "(?::(?<port>\\d{1,5}))?(?<path>/.*)");
    private static final Pattern ARCHIVE = Pattern.compile("(?i)(zip|jar|tar|tgz|tbz2|txz):(?!//)(.*)");
    private static final Pattern SCRATCH = Pattern.compile("(?:\\$TMPDIR|\\$\\{TMPDIR})(?:/+(.*))?");
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");
    private static final Pattern UNFIT_FOR_URL = Pattern.compile("%(?!\\p{XDigit}{2})|[^\\w%/?:@!$&'()*+,;=.~-]");
    private static final int HIGHEST_PORT = 65_535;

    Transfer read(String text, Staging.Direction direction) {
        require(OsText.encode(text).length <= Limits.PATH_BYTES, "it is longer than " + Limits.PATH_BYTES + " bytes");
        require(!OsText.hasEscapes(text), "it is not UTF-8");
        require(text.chars().noneMatch(Character::isISOControl), "it holds a control character");
        require(!text.contains("\\"), "it holds a backslash; rename the file");
        int at = text.indexOf('@');
        require(
                at > 0 && at < text.length() - 1 && !text.substring(0, at).contains("://"),
                "expected the job's path, '@' and the storage, as in in.dat@host:/data/in.dat");

        String storage = text.substring(at + 1);
        Transfer.Member member = null;
        Matcher archive = ARCHIVE.matcher(storage);
        if (archive.matches()) {
            require(direction == Staging.Direction.IN, "an archive can only be read; pack it in the job's script");
            String[] halves = archive.group(2).split("!(/|$)", 2);
            require(!halves[0].isEmpty(), "no archive is named, as in zip:/data/all.zip!/in.dat");
            storage = halves[0];
            member = member(archive.group(1), halves.length > 1 ? halves[1] : "");
        }
        Storage place = storage(storage);
        require(
                direction == Staging.Direction.IN || !(place instanceof Storage.Web),
                "http can only be read; use sftp:// or a path");

        String execPath = text.substring(0, at);
        Matcher scratch = SCRATCH.matcher(execPath);
        return scratch.matches()
                ? new Transfer(requireNonNullElse(scratch.group(1), ""), true, place, member)
                : new Transfer(execPath, false, place, member);
    }

    private static Transfer.Member member(String kind, String path) {
        List<String> names = Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        require(!names.contains(".."), "a path inside an archive cannot hold '..'");
        return new Transfer.Member(kind.matches("(?i)zip|jar"), String.join("/", names));
    }

    private Storage storage(String text) {
        Matcher url = SCHEME.matcher(text);
        if (url.matches()) {
            return url(url.group(1).toLowerCase(Locale.ROOT), url.group(2));
        }
        require(!text.contains("://"), "a URL stands straight after the '@', with no host before it");
        Matcher remote = ON_HOST.matcher(text);
        if (!remote.matches()) {
            return local(text);
        }
        String user = remote.group("user");
        String host = remote.group("host");
        String path = remote.group("path");
        require(!path.isEmpty(), "no path follows the host");
        if (user == null && isLocal(host)) {
            return local(path);
        }
        return new Storage.Sftp(
                user == null ? null : new Storage.Login(user, null),
                host,
                Storage.Sftp.USUAL_PORT,
                path.replaceFirst("^~/+", ""));
    }

    private boolean isLocal(String host) {
        return host.equalsIgnoreCase("localhost")
                || localHosts.stream()
                        .anyMatch(known ->
                                known.equalsIgnoreCase(host) || known.split("\\.", -1)[0].equalsIgnoreCase(host));
    }

    private Storage local(String path) {
        require(!path.startsWith("~"), "'~' is not expanded here; write the path out");
        return new Storage.Local(path.startsWith("/") ? path : directory.replaceFirst("/?$", "/") + path);
    }

    private static Storage url(String scheme, String rest) {
        if (scheme.equals("file")) {
            require(rest.startsWith("/"), "expected file:///path, with three slashes");
            return new Storage.Local(unescaped(rest));
        }
        require(scheme.matches("sftp|https?"), scheme + ":// is not supported; file, sftp, http and https are");
        Matcher parts = AFTER_SCHEME.matcher(rest);
        require(
                parts.matches(),
                "expected " + scheme
                        + "://[user[:password]@]host[:port]/path; in a password, write ',' as %2C and '/' as %2F");
        String user = parts.group("user");
        String password = parts.group("password");
        Storage.Login login =
                user == null ? null : new Storage.Login(unescaped(user), password == null ? null : unescaped(password));
        String host = parts.group("host");
        String digits = parts.group("port");
        int port = digits == null ? Storage.Sftp.USUAL_PORT : Integer.parseInt(digits);
        require(port >= 1 && port <= HIGHEST_PORT, "a port is from 1 to " + HIGHEST_PORT);
        String path = parts.group("path");
        if (scheme.equals("sftp")) {
            return new Storage.Sftp(login, host, port, unescaped(path).replaceFirst("^/~/+", ""));
        }
        String target = UNFIT_FOR_URL
                .matcher(path.replaceFirst("#.*", ""))
                .replaceAll(unfit ->
                        HexFormat.of().withPrefix("%").formatHex(unfit.group().getBytes(UTF_8)));
        return new Storage.Web(login, scheme + "://" + host + (digits == null ? "" : ":" + port) + target);
    }

    /** A '%' that starts no escape stands for itself. */
    private static String unescaped(String text) {
        String plain = ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(
                        new String(HexFormat.of().withPrefix("%").parseHex(run.group()), UTF_8)));
        require(plain.chars().noneMatch(Character::isISOControl), "it holds an escaped control character");
        return plain;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
