package symq.accounting;

/** Hears how catching up goes. An exception from it ends the work, and what has been indexed is kept. */
public interface Progress {
    Progress SILENT = new Progress() {};

    /** Called now and then while another process is indexing. */
    default void waiting() {}

    default void indexed(long entries, long of) {}

    /** The index is being made again, for this reason. */
    default void discarded(String reason) {}

    /** Catching up is over, one way or another. */
    default void done() {}
}
