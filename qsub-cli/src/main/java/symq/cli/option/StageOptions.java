package symq.cli.option;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import symq.cli.command.Failure;
import symq.cli.command.Setting;
import symq.cli.command.Source;
import symq.model.job.JobSpec;
import symq.model.payload.Payload;
import symq.model.staging.Staging;

/** The {@code stagein} and {@code stageout} items of {@code -W}, one for each transfer. */
public record StageOptions(List<Setting> items) {
    public static final Set<String> NAMES = Set.of("stagein", "stageout");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+\\s*=");
    private static final Pattern OUTER_QUOTE = Pattern.compile("^[\"']|[\"']$");

    /** Checks each transfer, and takes passwords out of the arguments that {@code qstat -f} shows. */
    public Payload addTo(Payload payload, JobSpec.Origin origin, String machine) {
        if (items.isEmpty()) {
            return payload;
        }
        if (items.size() > Staging.MOST_TRANSFERS) {
            throw new Failure(
                    Failure.USAGE,
                    "%d files are to be staged; the limit is %d, so stage their directory"
                            .formatted(items.size(), Staging.MOST_TRANSFERS));
        }
        var staging =
                new Staging(texts("stagein"), texts("stageout"), origin.directory(), List.of(origin.host(), machine));
        for (Setting item : items) {
            try {
                var _ = staging.read(
                        item.value(), item.name().equals("stagein") ? Staging.Direction.IN : Staging.Direction.OUT);
            } catch (IllegalArgumentException bad) {
                throw new Setting(item.name(), Source.upToUrl(item.value()), item.source())
                        .illegal(String.valueOf(bad.getMessage()));
            }
        }
        return new Payload(
                payload.program(),
                payload.directory(),
                payload.variables(),
                payload.submitArguments().stream().map(Staging::withoutSecrets).toList(),
                staging);
    }

    /** Refuses a stage-in by which one task of an array would replace another's input while that runs. */
    public void checkForArray(Payload payload) {
        Staging staging = payload.staging();
        for (Setting item : items) {
            String text = item.value();
            if (staging != null
                    && item.name().equals("stagein")
                    && Staging.namesTask(text)
                    && !staging.read(text, Staging.Direction.IN).inScratch()
                    && !Staging.keepsTasksApart(text, Staging.Direction.IN)) {
                throw new Setting(item.name(), Source.upToUrl(text), item.source())
                        .illegal(
                                "each task would put its own file in the same place; begin the job's path with $TMPDIR/, or put ^array_index^ in it");
            }
        }
    }

    /** The option as a refusal may quote it. */
    static Setting shown(Setting option) {
        Source source = option.source();
        return new Setting(
                option.name(),
                Source.upToUrl(option.value()),
                new Source(source.line(), Source.upToUrl(source.text())));
    }

    /** Whether an item of {@code -W} goes on with a list of transfers, as opposed to being {@code name=value}. */
    static boolean continuesList(String part) {
        return !ASSIGNMENT.matcher(part).lookingAt();
    }

    /** PBS's manual puts a list in quotes of its own. */
    static Setting item(String name, String text, Source source) {
        return new Setting(name, OUTER_QUOTE.matcher(text).replaceAll(""), source);
    }

    private List<String> texts(String name) {
        return items.stream()
                .filter(item -> item.name().equals(name))
                .map(Setting::value)
                .toList();
    }
}
