package symq.runfile.application;

import symq.runfile.SourceException;

/** For {@code bench/fuzz}: an application's XML. */
public final class ApplicationFuzzer {
    private ApplicationFuzzer() {}

    public static void fuzzerTestOneInput(byte[] xml) {
        try {
            var _ = ApplicationFile.parse("app.xml", xml).application();
        } catch (SourceException refused) {
            // The parser's own way to say no.
        }
    }
}
