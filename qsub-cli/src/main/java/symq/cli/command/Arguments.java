package symq.cli.command;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A parsed command line.
 *
 * @param options in the order typed, repeats included
 * @param afterDashes whether {@code --} came before the operands; known only under {@link Syntax.Builder#optionsFirst}
 */
public record Arguments(List<Option> options, List<String> operands, boolean afterDashes) {
    /** A flag's value is empty. */
    public record Option(String name, String value) {}

    public boolean has(String name) {
        return value(name).isPresent();
    }

    /** The last value given. */
    public Optional<String> value(String name) {
        for (Option option : options.reversed()) {
            if (option.name().equals(name)) {
                return Optional.of(option.value());
            }
        }
        return Optional.empty();
    }

    public List<String> values(String name) {
        return options.stream()
                .filter(option -> option.name().equals(name))
                .map(Option::value)
                .toList();
    }

    /** The first of these options that was given. */
    public Optional<String> anyOf(String... names) {
        return Stream.of(names).filter(this::has).findFirst();
    }

    public List<Setting> settings() {
        return options.stream()
                .map(option -> Setting.typed(option.name(), option.value()))
                .toList();
    }

    public Optional<Setting> setting(String name) {
        return value(name).map(value -> Setting.typed(name, value));
    }
}
