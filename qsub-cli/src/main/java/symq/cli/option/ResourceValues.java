package symq.cli.option;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.cli.command.Digits;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.wording.PbsError;
import symq.model.Limits;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;
import symq.model.text.Names;
import symq.model.text.Sizes;
import symq.model.text.Spelling;
import symq.model.text.Times;

/** Reads the values of resources. Each is refused as an item of a list. */
public final class ResourceValues {
    private static final long LEAST_BARE_BYTES = 1_000_000;
    private static final Pattern BARE_NUMBER = Pattern.compile("[\\d.]+");

    private ResourceValues() {}

    /** Of processors, chunks and the like. */
    public static int count(Setting resource, int least) {
        return count(resource, resource.value(), least);
    }

    /** @param text the part of the resource's value that is a count */
    public static int count(Setting resource, String text, int least) {
        long count = wholeNumber(resource, text);
        if (count < least) {
            throw resource.illegalItem("it must be at least " + least);
        }
        if (count > Limits.PROCESSORS_PER_JOB) {
            throw resource.refuse(
                    PbsError.OVER_LIMIT, resource.assignment() + ": the limit is " + Limits.PROCESSORS_PER_JOB);
        }
        return (int) count;
    }

    /** Saturates, so that an absurd number is refused as too large. */
    public static long wholeNumber(Setting resource, String text) {
        if (!Digits.areAllOf(text)) {
            throw resource.illegalItem("expected a whole number");
        }
        return text.length() > 18 ? Sizes.MAX_BYTES : Long.parseLong(text);
    }

    public static long bytes(Setting resource) {
        return bytes(resource, resource.value());
    }

    /** A small number with no unit was meant as megabytes or gigabytes, and there is no telling which. */
    private static long bytes(Setting resource, String text) {
        long bytes = Sizes.parse(text)
                .orElseThrow(() -> resource.illegalItem(
                        "expected a size such as 500mb or 4gb, up to " + Sizes.format(Sizes.MAX_BYTES)));
        String number = text.strip();
        if (bytes > 0 && bytes < LEAST_BARE_BYTES && BARE_NUMBER.matcher(number).matches()) {
            throw resource.illegalItem(
                    "a bare number is bytes; give a unit, as in %smb or %sgb".formatted(number, number));
        }
        return bytes;
    }

    /** Of one of the site's own resources, in its unit. */
    public static long amount(Setting resource, String text, ResourceSpec declared) {
        return switch (declared.unit()) {
            case BYTES -> bytes(resource, text);
            case PIECES -> wholeNumber(resource, text);
        };
    }

    public static Duration time(Setting resource) {
        return time(resource, Times.parse(resource.value()));
    }

    /** @param parsed by a dialect's own rule */
    public static Duration time(Setting resource, Optional<Duration> parsed) {
        return parsed.filter(time -> time.isPositive() && time.compareTo(Times.MAX) <= 0)
                .orElseThrow(() -> resource.illegalItem(
                        "expected a time such as 1:30:00, above zero and up to " + Times.MAX.toDays() + " days"));
    }

    public static String name(Setting resource) {
        if (resource.value().isEmpty() || resource.value().length() > Limits.LABEL_CHARS) {
            throw resource.illegalItem("expected a name of up to " + Limits.LABEL_CHARS + " characters");
        }
        return resource.value();
    }

    /** Alternatives, with bars between. */
    public static List<String> gpuModels(Setting resource, String text) {
        List<String> models =
                Stream.of(text.split("\\|", -1)).map(String::strip).distinct().toList();
        if (models.stream().anyMatch(model -> model.isEmpty() || model.length() > Limits.LABEL_CHARS)) {
            throw resource.illegalItem(
                    "expected a name of up to " + Limits.LABEL_CHARS + " characters, or several as in 3090|a6000");
        }
        if (models.size() > Limits.GPU_MODELS) {
            throw resource.illegalItem("the limit is " + Limits.GPU_MODELS + " models");
        }
        return models;
    }

    /** 0 for no share. */
    public static long gpuShare(Setting resource, long bytes) {
        if (bytes > 0 && bytes < Limits.LEAST_GPU_SHARE_BYTES) {
            throw resource.illegalItem("a share is at least " + Sizes.format(Limits.LEAST_GPU_SHARE_BYTES));
        }
        return bytes;
    }

    /** @param builtIn the front end's own resources that could stand in the same place */
    public static Failure unknown(Setting option, String name, List<String> builtIn, Catalog catalog) {
        List<String> known = Stream.concat(
                        builtIn.stream(), catalog.resources().stream().map(ResourceSpec::name))
                .toList();
        String choices = Spelling.suggestion(name, known)
                .orElseGet(() -> known.isEmpty()
                        ? "this site declares none."
                        : "the resources are " + Names.some(known, 40) + ".");
        String remedy = Limits.isName(name)
                ? " An operator can declare it in the site file as [resource.%s], or have it ignored with ignore = [\"%s\"]"
                        .formatted(name, name)
                : "";
        return option.refuse(PbsError.UNKNOWN_RESOURCE, Names.brief(name) + "; " + choices + remedy);
    }
}
