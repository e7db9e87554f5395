package symq.model;

/** A Unix account, as the host that took the request knew it. */
public record User(int uid, String name) {}
