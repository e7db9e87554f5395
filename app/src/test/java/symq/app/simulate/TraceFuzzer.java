package symq.app.simulate;

/** For {@code bench/fuzz}: a workload trace, plain or compressed. */
public final class TraceFuzzer {
    private TraceFuzzer() {}

    public static void fuzzerTestOneInput(byte[] content) {
        try {
            var _ = Trace.parse("trace.swf", content);
        } catch (Trace.Malformed refused) {
            // The parser's own way to say no.
        }
    }
}
