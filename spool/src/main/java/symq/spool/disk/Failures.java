package symq.spool.disk;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts a filesystem's failure into words. The JDK leaves the reason out of the commonest ones. */
public final class Failures {
    private Failures() {}

    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileAlreadyExistsException _ -> "File exists";
            case NotDirectoryException _ -> "Not a directory";
            case FileSystemException other -> requireNonNullElse(other.getReason(), other.toString());
            default -> requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }

    /** What to do about it, starting with "; ", or nothing. Only advice rests on these words, never a decision. */
    public static String remedy(IOException failure) {
        String reason = reason(failure);
        if (reason.contains("No space") || reason.contains("quota")) {
            return "; free some space there, and work resumes by itself";
        }
        if (reason.contains("Read-only") || reason.contains("denied") || reason.contains("not permitted")) {
            return "; check the mount and the permissions, and work resumes by itself";
        }
        return "";
    }
}
