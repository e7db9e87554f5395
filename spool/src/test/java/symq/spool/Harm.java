package symq.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What a bad disk or a crash does to a file. */
public enum Harm {
    EMPTIED,
    HALVED,
    FLIPPED;

    /** The token is empty, so it is its name that suffers. */
    void inflict(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        String name = file.getFileName().toString();
        if (bytes.length == 0) {
            switch (this) {
                case EMPTIED -> Files.delete(file);
                case HALVED -> Files.move(file, file.resolveSibling(name.substring(0, name.length() / 2)));
                case FLIPPED -> Files.move(file, file.resolveSibling(name.replaceFirst("\\.", "-")));
            }
            return;
        }
        switch (this) {
            case EMPTIED -> Files.write(file, new byte[0]);
            case HALVED -> Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
            case FLIPPED -> Samples.flipByte(file);
        }
    }
}
