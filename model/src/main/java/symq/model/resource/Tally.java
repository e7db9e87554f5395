package symq.model.resource;

/** A running sum of {@link Amounts}, for loops over every job of a site: it allocates nothing unless one is declared. */
public final class Tally {
    private long processors;
    private long memoryBytes;
    private long gpus;
    private Amounts declared = Amounts.NONE;

    public void add(Amounts more) {
        processors = Amounts.sum(processors, more.processors());
        memoryBytes = Amounts.sum(memoryBytes, more.memoryBytes());
        gpus = Amounts.sum(gpus, more.gpus());
        if (!more.declared().isEmpty()) {
            declared = declared.plus(new Amounts(0, 0, 0, more.declared()));
        }
    }

    public Amounts sum() {
        return (processors | memoryBytes | gpus) == 0
                ? declared
                : new Amounts(processors, memoryBytes, gpus, declared.declared());
    }
}
