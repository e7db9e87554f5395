package symq.cli.status.layout;

/** A job, queue, host or site, as the layouts that show every attribute take it. */
public record NamedAttributes(String name, Attributes attributes) {}
