package symq.handler.hardware;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;

/**
 * The GPUs that {@code CUDA_VISIBLE_DEVICES} leaves to a host.
 *
 * @param names each a card's number, or the beginning of a UUID
 */
public record GpuChoice(List<String> names) {
    public static final String VARIABLE = "CUDA_VISIBLE_DEVICES";

    private static final Pattern NAME = Pattern.compile("\\d{1,9}|(GPU|MIG)-[\\w/-]{1,64}");

    /** Null if the variable is not set. Set and empty, it leaves no GPU. */
    public static @Nullable GpuChoice in(Map<String, String> environment) {
        return parse(environment.get(VARIABLE));
    }

    /** As in CUDA, the list ends before the first item that can name no device, such as {@code -1}. */
    public static @Nullable GpuChoice parse(@Nullable String text) {
        return text == null
                ? null
                : new GpuChoice(Stream.of(text.split(",", -1))
                        .map(String::strip)
                        .takeWhile(NAME.asMatchPredicate())
                        .map(name -> isNumber(name) ? Integer.valueOf(name).toString() : name)
                        .distinct()
                        .limit(Limits.GPUS_PER_HOST)
                        .toList());
    }

    static boolean isNumber(String name) {
        return name.chars().allMatch(Character::isDigit);
    }

    /** What {@link #parse} reads. */
    public String text() {
        return String.join(",", names);
    }

    @Override
    public String toString() {
        return VARIABLE + "=" + text();
    }
}
