package symq.model.job;

/**
 * Names a payload file.
 *
 * @param seen the number of the head that its writer saw, which says when it may be forgotten
 * @param key the key of the request that brought it
 * @param digest of its content
 */
public record PayloadRef(long seen, String key, String digest) {}
