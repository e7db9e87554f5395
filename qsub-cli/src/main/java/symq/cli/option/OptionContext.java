package symq.cli.option;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.function.Consumer;
import java.util.function.Function;
import symq.cli.Caller;
import symq.cli.command.Problems;
import symq.cli.command.Setting;
import symq.cli.command.Zones;
import symq.model.site.Catalog;
import symq.model.state.State;

/**
 * What one command reads its options against, and where its findings go.
 *
 * @param now one instant for all of the command's times
 */
public record OptionContext(
        Caller caller,
        State state,
        Instant now,
        Function<Advice, String> advice,
        Consumer<String> warn,
        Problems problems) {
    public Catalog catalog() {
        return state.site().catalog();
    }

    public String advise(Advice topic) {
        return advice.apply(topic);
    }

    /** By the caller's clock, for an option that has a time in it. */
    public ZonedDateTime nowFor(Setting option) {
        return now.atZone(Zones.of(caller)
                .orElseThrow(() -> option.illegal("TZ names no known time zone; set it to one such as Europe/Paris")));
    }

    /** With this state, and no problems yet. */
    public OptionContext afresh(State later) {
        return new OptionContext(caller, later, now, advice, warn, new Problems());
    }
}
