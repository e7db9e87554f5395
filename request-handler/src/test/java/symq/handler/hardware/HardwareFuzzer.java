package symq.handler.hardware;

import java.util.List;
import symq.model.text.OsText;

/** For {@code bench/fuzz}: each of {@code nvidia-smi}'s forms of answer, and {@code CUDA_VISIBLE_DEVICES}. */
public final class HardwareFuzzer {
    private HardwareFuzzer() {}

    public static void fuzzerTestOneInput(byte[] answer) {
        String text = OsText.decode(answer);
        List<String> lines = text.lines().toList();
        var _ = SmiReport.parse(lines);
        var _ = GpuLinks.parse(lines);
        for (SmiRow row : SmiRow.in(lines, 3)) {
            var _ = row.fault();
            var _ = row.number(1);
            var _ = row.bytes(2);
        }
        GpuChoice choice = GpuChoice.parse(text);
        if (!choice.equals(GpuChoice.parse(choice.text()))) {
            throw new AssertionError("the choice of GPUs does not read back: " + choice);
        }
    }
}
