package symq.cli.wording;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import symq.model.resource.GpuNeeds;
import symq.model.site.Hardware;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.planner.rules.WaitReason;

/** What a job asks of its GPUs, and why one cannot be had. */
public final class GpuWords {
    private GpuWords() {}

    /** {@code 2 a100 GPUs of at least 20gb}, or {@code 1 share of 8gb on any GPU} */
    static String asked(long count, GpuNeeds needs) {
        String kind = (needs.models().isEmpty() ? "" : Names.brief(needs.modelText()) + " ") + "GPU";
        String least = needs.memoryBytes() == 0 ? "" : " of at least " + Sizes.format(needs.memoryBytes());
        String plural = count == 1 ? "" : "s";
        return needs.isShare()
                ? "%d share%s of %s on any %s%s".formatted(count, plural, Sizes.format(needs.shareBytes()), kind, least)
                : count + " " + kind + plural + least;
    }

    /** Its part of a chunk in {@code select}. */
    static String inChunk(GpuNeeds needs) {
        return (needs.models().isEmpty() ? "" : ":gpu_model=" + needs.modelText())
                + (needs.memoryBytes() == 0 ? "" : ":gpu_mem=" + Sizes.format(needs.memoryBytes()))
                + (needs.isShare() ? ":gpu_share=" + Sizes.format(needs.shareBytes()) : "");
    }

    static String absence(WaitReason.GpuAbsence away) {
        Hardware.Gpu gpu = away.field().gpu(away.device());
        String drainedBy = away.field().drainedGpus().get(away.device());
        String why = gpu.fault() != null
                ? "is out of service"
                : drainedBy != null ? "is drained by " + drainedBy : inUseBy(requireNonNull(gpu.outsider()));
        return "GPU %d of %s %s".formatted(away.device(), away.field().host(), why);
    }

    /** {@code is in use outside the queue by bob (python)} */
    public static String inUseBy(Hardware.Outsider outsider) {
        return "is in use outside the queue by " + requireNonNullElse(outsider.user(), "an unknown user")
                + (outsider.program() == null ? "" : " (" + outsider.program() + ")");
    }
}
