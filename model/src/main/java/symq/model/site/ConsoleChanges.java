package symq.model.site;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Records that the console has changed the site since a file was last applied.
 *
 * @param filed the site before the first of those changes
 * @param by who made them
 * @param replaced the sites that the last few changes replaced, newest first, without the fields that stayed the same
 */
public record ConsoleChanges(Site filed, List<String> by, List<Site> replaced) {
    /** Every snapshot holds them. */
    private static final int MOST_REPLACED = 20;

    public ConsoleChanges alsoBy(String user) {
        return new ConsoleChanges(
                filed, Stream.concat(by.stream(), Stream.of(user)).distinct().toList(), replaced);
    }

    public ConsoleChanges replacing(Site before, Site after) {
        Site gone = before.withFields(without(before.fields(), after.fields(), field -> field));
        return new ConsoleChanges(
                filed,
                by,
                Stream.concat(Stream.of(gone), replaced.stream())
                        .limit(MOST_REPLACED)
                        .toList());
    }

    /**
     * The sites from which a file may have been printed. {@code filed} alone would hide a change that only took back an
     * earlier one, such as the deletion of a queue that the console had made.
     */
    public Stream<Site> earlier(Site now) {
        return Stream.concat(
                Stream.of(filed),
                replaced.stream()
                        .map(site -> site.withFields(Stream.concat(
                                        site.fields().stream(),
                                        without(now.fields(), site.fields(), FieldSpec::name).stream())
                                .toList())));
    }

    private static List<FieldSpec> without(List<FieldSpec> all, List<FieldSpec> some, Function<FieldSpec, Object> key) {
        Set<Object> keys = some.stream().map(key).collect(Collectors.toSet());
        return all.stream().filter(field -> !keys.contains(key.apply(field))).toList();
    }
}
