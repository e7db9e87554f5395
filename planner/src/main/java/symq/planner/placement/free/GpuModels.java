package symq.planner.placement.free;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import symq.model.resource.Chunk;
import symq.model.resource.GpuNeeds;
import symq.model.resource.Resources;
import symq.model.site.Field;
import symq.model.site.Hardware;
import symq.model.site.Machine;

/** Matches what a user asks of a GPU to what its driver reports. */
public final class GpuModels {
    private GpuModels() {}

    /** Whether the GPU is of one of the models, if any is named, and is large enough. */
    public static boolean suits(GpuNeeds needs, Hardware.Gpu gpu) {
        return needs.fitsCardOf(gpu.memoryBytes(), gpu.shareableBytes())
                && !(needs.isShare() && gpu.migInstance())
                && isOfModel(needs, gpu);
    }

    public static boolean isOfModel(GpuNeeds needs, Hardware.Gpu gpu) {
        String model = gpu.model();
        return needs.models().isEmpty()
                || (model != null && needs.models().stream().anyMatch(wanted -> matches(wanted, model)));
    }

    /**
     * Whether {@code wanted} spells whole words of {@code model}, ignoring case and punctuation: {@code a100} matches
     * {@code NVIDIA A100-SXM4-40GB}, and {@code a10} does not.
     */
    public static boolean matches(String wanted, String model) {
        for (int start = 0; start < model.length(); start++) {
            if (!inWord(model, start - 1) && spells(wanted, model, start)) {
                return true;
            }
        }
        return false;
    }

    /**
     * The chunks that get MIG instances: those that no whole card could serve, busy or not, as when the model names an
     * instance's profile.
     */
    public static Set<Chunk> chunksForInstances(Machine machine, Resources request, Predicate<Field> allowed) {
        if (!machine.hasMigInstances() || (request.gpus() == 0 && request.ranks() == null)) {
            return Set.of();
        }
        return request.chunks().stream()
                .filter(chunk -> (chunk.host() == null ? machine.fields() : machine.fieldsOn(chunk.host()))
                        .stream()
                                .filter(allowed.and(request::mayUse).and(chunk::mayUse))
                                .flatMap(field -> field.gpus().stream())
                                .noneMatch(gpu -> !gpu.migInstance() && suits(chunk.gpuNeeds(), gpu)))
                .collect(Collectors.toSet());
    }

    private static boolean spells(String wanted, String model, int start) {
        int at = start;
        for (int i = 0; i < wanted.length(); i++) {
            if (inWord(wanted, i)) {
                while (at < model.length() && !inWord(model, at)) {
                    at++;
                }
                if (!model.regionMatches(true, at++, wanted, i, 1)) {
                    return false;
                }
            }
        }
        return at > start && !inWord(model, at);
    }

    private static boolean inWord(String text, int at) {
        return at >= 0 && at < text.length() && Character.isLetterOrDigit(text.charAt(at));
    }
}
