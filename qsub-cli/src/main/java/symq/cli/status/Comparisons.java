package symq.cli.status;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.model.job.Job;
import symq.model.resource.Resources;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code qselect}'s {@code ncpus.ge.8}. A job that did not ask for the resource meets no condition on it. */
final class Comparisons {
    private static final Pattern FORM = Pattern.compile("(?i)(\\w*)(?:\\.(eq|ne|lt|le|gt|ge)\\.|=)(.+)");

    private Comparisons() {}

    static Predicate<Job> ofPriority(String text) {
        Matcher parts = FORM.matcher(text.startsWith(".") ? text : ".eq." + text);
        if (!parts.matches() || !parts.group(3).matches("[-+]?\\d{1,9}")) {
            throw new Failure(Failure.USAGE, "illegal -p value: expected a number, or a condition such as .gt.0");
        }
        IntPredicate holds = operator(parts);
        int priority = Integer.parseInt(parts.group(3));
        return job -> holds.test(Integer.compare(job.spec().demand().priority(), priority));
    }

    static Predicate<Job> ofResources(String list) {
        List<Predicate<Resources>> all = Stream.of(list.split(",", -1))
                .map(String::strip)
                .map(Comparisons::of)
                .toList();
        return job -> all.stream().allMatch(each -> each.test(job.spec().resources()));
    }

    private static Predicate<Resources> of(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw illegal(text, "expected NAME.OP.VALUE, where OP is eq, ne, lt, le, gt or ge");
        }
        String value = parts.group(3);
        return switch (parts.group(1).toLowerCase(Locale.ROOT)) {
            case "ncpus" -> compare(parts, count(value), Resources::processors);
            case "ngpus" -> compare(parts, count(value), Resources::gpus);
            case "nodect" -> compare(parts, count(value), Resources::chunkCount);
            case "mem" -> ifAsked(parts, Sizes.parse(value), Resources::memoryBytes);
            case "vmem" ->
                ifAsked(parts, Sizes.parse(value), asked -> asked.size().virtualMemoryBytes());
            case "pmem" ->
                ifAsked(parts, Sizes.parse(value), asked -> asked.size().processMemoryBytes());
            case "walltime" -> ifAsked(parts, time(value), asked -> millis(asked.walltime()));
            case "cput" -> ifAsked(parts, time(value), asked -> millis(asked.cpuTime()));
            default ->
                throw illegal(text, "the resources are ncpus, ngpus, nodect, mem, vmem, pmem, walltime and cput");
        };
    }

    private static Predicate<Resources> ifAsked(Matcher parts, OptionalLong value, ToLongFunction<Resources> amount) {
        return compare(parts, value, amount).and(asked -> amount.applyAsLong(asked) > 0);
    }

    private static Predicate<Resources> compare(Matcher parts, OptionalLong value, ToLongFunction<Resources> amount) {
        long bound = value.orElseThrow(() -> illegal(parts.group(), "that is no value of " + parts.group(1)));
        IntPredicate holds = operator(parts);
        return asked -> holds.test(Long.compare(amount.applyAsLong(asked), bound));
    }

    private static IntPredicate operator(Matcher parts) {
        return switch (requireNonNullElse(parts.group(2), "eq").toLowerCase(Locale.ROOT)) {
            case "ne" -> order -> order != 0;
            case "lt" -> order -> order < 0;
            case "le" -> order -> order <= 0;
            case "gt" -> order -> order > 0;
            case "ge" -> order -> order >= 0;
            default -> order -> order == 0;
        };
    }

    private static OptionalLong count(String text) {
        return text.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(text)) : OptionalLong.empty();
    }

    private static OptionalLong time(String text) {
        return Times.parse(text).stream().mapToLong(Duration::toMillis).findFirst();
    }

    private static long millis(@Nullable Duration length) {
        return length == null ? 0 : length.toMillis();
    }

    private static Failure illegal(String text, String why) {
        return new Failure(Failure.USAGE, "illegal -l value " + Names.brief(text) + ": " + why);
    }
}
