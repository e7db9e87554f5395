package symq.handler.staging;

import java.io.IOException;
import java.io.InputStream;

/** Somewhere that can be written, by paths with '/' between their names. */
interface Target {
    boolean isDirectory(String path) throws IOException;

    /** With its parents. */
    void makeDirectory(String path) throws IOException;

    /** Makes its directory, and leaves an earlier file alone at least until the content is whole. */
    void write(String path, InputStream content, boolean executable) throws IOException;
}
