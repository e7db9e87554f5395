package symq.model.staging;

import org.jspecify.annotations.Nullable;

/**
 * One file or directory to copy.
 *
 * @param execPath the job's side: absolute, or relative to where the job starts or to its {@code $TMPDIR}
 * @param member null unless the storage is an archive to be opened
 */
public record Transfer(
        String execPath,
        boolean inScratch,
        Storage storage,
        @Nullable Member member) {

    /** @param path inside the archive, with no slash at either end; empty for all of it */
    public record Member(boolean zip, String path) {}

    /** The storage side, safe to show to anyone. */
    public String shownStorage() {
        return member == null || member.path().isEmpty() ? storage.toString() : storage + "!/" + member.path();
    }
}
