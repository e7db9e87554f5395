package symq.sitefile;

/** A site file was refused. Each line of the message is {@code FILE:LINE: what; how to fix it}. */
public final class SiteFileException extends RuntimeException {
    SiteFileException(String message) {
        super(message);
    }

    /** Without its line, for a file with no name: text that nobody wrote, and so nobody can look at. */
    public String firstProblem() {
        return String.valueOf(getMessage()).lines().findFirst().orElse("").replaceFirst("^:\\d+: ", "");
    }
}
