package symq.cli.status.selection;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.wording.ResourceWords;
import symq.model.job.Job;
import symq.model.job.Label;
import symq.model.resource.Amounts;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Times;

/** {@code qselect}'s {@code ncpus.ge.8}. A job that did not ask for a size or a time meets no condition on it. */
final class Comparisons {
    private static final Pattern FORM = Pattern.compile("(?i)([\\w-]*)(?:\\.(eq|ne|lt|le|gt|ge)\\.|=)(.+)");

    private static final int NAMES_SHOWN = 20;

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

    static Predicate<Job> ofResources(String list, Catalog catalog) {
        List<Predicate<Job>> all = Stream.of(list.split(",", -1))
                .map(text -> of(text.strip(), catalog))
                .toList();
        return job -> all.stream().allMatch(each -> each.test(job));
    }

    private static Predicate<Job> of(String text, Catalog catalog) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw illegal(text, "expected NAME.OP.VALUE, where OP is eq, ne, lt, le, gt or ge");
        }
        String value = parts.group(3);
        return switch (parts.group(1).toLowerCase(Locale.ROOT)) {
            case "nodect" ->
                compare(parts, ResourceWords.parse(Amounts.PROCESSORS, value, catalog), Resources::chunkCount);
            case "vmem" ->
                ifAsked(parts, Sizes.parse(value), asked -> asked.size().virtualMemoryBytes());
            case "pmem" ->
                ifAsked(parts, Sizes.parse(value), asked -> asked.size().processMemoryBytes());
            case "walltime" -> ifAsked(parts, time(value), asked -> millis(asked.walltime()));
            case "cput" -> ifAsked(parts, time(value), asked -> millis(asked.cpuTime()));
            case "feature" -> names(parts, job -> features(job.spec().resources()));
            case "qos" ->
                names(parts, job -> Stream.ofNullable(job.spec().labels().get(Label.QOS)));
            default -> ofAmount(parts, catalog);
        };
    }

    private static Predicate<Job> ofAmount(Matcher parts, Catalog catalog) {
        String resource = ResourceWords.resource(parts.group(1), catalog).orElseThrow(() -> {
            List<String> own =
                    catalog.resources().stream().map(ResourceSpec::name).toList();
            return illegal(
                    parts.group(),
                    "the resources are ncpus, ngpus, nodect, mem, vmem, pmem, walltime and cput"
                            + (own.isEmpty() ? "" : ", and the site's " + Names.some(own, NAMES_SHOWN)));
        });
        OptionalLong value = ResourceWords.parse(resource, parts.group(3), catalog);
        ToLongFunction<Resources> amount = asked -> asked.total().get(resource);
        return catalog.isSize(resource) ? ifAsked(parts, value, amount) : compare(parts, value, amount);
    }

    /** Whether the job names the word, or with {@code ne}, does not. */
    private static Predicate<Job> names(Matcher parts, Function<Job, Stream<String>> words) {
        IntPredicate holds = operator(parts);
        if (holds.test(-1) != holds.test(1)) {
            throw illegal(parts.group(), "a name is compared only by eq or ne");
        }
        return job -> holds.test(words.apply(job).anyMatch(parts.group(3)::equals) ? 0 : 1);
    }

    private static Stream<String> features(Resources asked) {
        return Stream.concat(
                asked.confinement().features().names(),
                asked.chunks().stream()
                        .flatMap(chunk -> chunk.needs().features().names()));
    }

    private static Predicate<Job> ifAsked(Matcher parts, OptionalLong value, ToLongFunction<Resources> amount) {
        return compare(parts, value, amount)
                .and(job -> amount.applyAsLong(job.spec().resources()) > 0);
    }

    private static Predicate<Job> compare(Matcher parts, OptionalLong value, ToLongFunction<Resources> amount) {
        long bound = value.orElseThrow(() -> illegal(parts.group(), "that is no value of " + parts.group(1)));
        IntPredicate holds = operator(parts);
        return job -> holds.test(Long.compare(amount.applyAsLong(job.spec().resources()), bound));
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
