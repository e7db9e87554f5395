package symq.handler.staging;

import java.io.IOException;

/** Gives a file its name, once it has been written whole under another in the same directory. */
interface Placement {
    void put(FileNames files, String whole, String path) throws IOException;

    /** Whether the copy may soon be the only one, and so must be on the disk first. */
    default boolean mustLast() {
        return false;
    }
}
