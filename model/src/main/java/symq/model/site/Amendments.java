package symq.model.site;

import java.util.List;
import java.util.stream.Stream;

/**
 * Records that the console has changed the site since a file was last applied.
 *
 * @param filed the site before the first of those changes
 * @param by who made them
 */
public record Amendments(Site filed, List<String> by) {
    public Amendments alsoBy(String user) {
        return new Amendments(
                filed, Stream.concat(by.stream(), Stream.of(user)).distinct().toList());
    }
}
