package symq.handler.staging;

import java.io.IOException;

/** A file or a directory that can be read. */
interface Source {
    /** Its last name, or empty if it has none and so stands for what it holds. */
    String name();

    boolean isDirectory() throws IOException;

    /** @param path where it goes, under that very name */
    void copyTo(Target target, String path) throws IOException;
}
