package symq.cli.option;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import symq.cli.command.Failure;
import symq.cli.command.Problems;
import symq.cli.command.Setting;

/**
 * One typed option, with the place where it was written. A value that cannot be read is kept as its failure, so that it is
 * forgiven if another replaces it. The last value wins, but a directive never beats the command line.
 */
public final class Slot<T> {
    /** Told of a directive that is passed over; null where the last directive wins. */
    private final @Nullable Consumer<String> passedOver;

    private @Nullable Setting from;
    private @Nullable T value;
    private @Nullable Failure failure;

    Slot(@Nullable Consumer<String> passedOver) {
        this.passedOver = passedOver;
    }

    public void read(Setting option, Function<Setting, T> reader) {
        if (from != null && option.source().isDirective()) {
            if (!from.source().isDirective()) {
                return;
            }
            if (passedOver != null) {
                if (!from.value().equals(option.value()) && !agrees(option, reader)) {
                    passedOver.accept("%s on line %d is ignored: the first value wins, %s on line %d"
                            .formatted(
                                    option.assignment(),
                                    option.source().line(),
                                    from.assignment(),
                                    from.source().line()));
                }
                return;
            }
        }
        from = option;
        try {
            value = reader.apply(option);
            failure = null;
        } catch (Failure wrong) {
            value = null;
            failure = wrong;
        }
    }

    public void set(Setting option, T given) {
        read(option, _ -> given);
    }

    /** For a value that follows from another option, and yields to its own. */
    public void setIfAbsent(Setting option, T given) {
        if (from == null) {
            set(option, given);
        }
    }

    /** A front end's own default. */
    public void byDefault(T usual) {
        if (from == null) {
            value = usual;
        }
    }

    /** For a front end that has worked out a fuller value from several options. */
    public void amend(Setting option, T fuller) {
        from = option;
        value = fuller;
        failure = null;
    }

    /** For a front end that has found it at odds with other options. One that is wrong already keeps its failure. */
    public void spoil(Failure why) {
        value = null;
        failure = failure == null ? why : failure;
    }

    /** Whatever was written. */
    public void force(T forced) {
        from = null;
        value = forced;
        failure = null;
    }

    /** Whether the user wrote it, rightly or wrongly. */
    public boolean isGiven() {
        return from != null;
    }

    public Optional<Setting> from() {
        return Optional.ofNullable(from);
    }

    /** @throws Failure if it is wrong, which ends a step that would otherwise find faults that are not there */
    public Optional<T> value() {
        if (failure != null) {
            throw failure;
        }
        return Optional.ofNullable(value);
    }

    /** Empty also if it is wrong. */
    public Optional<T> sound() {
        return Optional.ofNullable(value);
    }

    public boolean isWrong() {
        return failure != null;
    }

    /** Where the first of these that is given was written. */
    public static Optional<Setting> firstGiven(Slot<?>... slots) {
        for (Slot<?> slot : slots) {
            if (slot.from != null) {
                return slot.from();
            }
        }
        return Optional.empty();
    }

    void reportTo(Problems problems) {
        if (failure != null) {
            problems.add(failure);
        }
    }

    private boolean agrees(Setting option, Function<Setting, T> reader) {
        try {
            return Objects.equals(value, reader.apply(option));
        } catch (Failure wrong) {
            return false;
        }
    }
}
