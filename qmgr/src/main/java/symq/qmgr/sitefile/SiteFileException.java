package symq.qmgr.sitefile;

/** A site file was refused. Each line of the message is {@code FILE:LINE: what; how to fix it}. */
public final class SiteFileException extends RuntimeException {
    SiteFileException(String message) {
        super(message);
    }
}
