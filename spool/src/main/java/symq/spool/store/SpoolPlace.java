package symq.spool.store;

import java.nio.file.Path;
import java.util.random.RandomGenerator;
import symq.spool.disk.Disk;

/**
 * Where a spool is, and the world through which it is reached.
 *
 * @param host this host's name in the cluster
 * @param random thread-safe, and seeded differently in every process
 */
public record SpoolPlace(Path root, String host, Disk disk, Ticker ticker, RandomGenerator random) {}
