package symq.spool.hosts;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import symq.model.Position;

/**
 * The one file in a handler's directory of {@link Permits}.
 *
 * @param name what the handler last called it
 * @param withdrawal null unless a manager has taken it since
 */
public record Permit(String name, @Nullable Withdrawal withdrawal) {
    private static final Pattern FILE =
            Pattern.compile("([0-9a-f]{16})(?:\\.withdrawn\\.(\\d{1,9})\\.(\\d{1,18})\\.([0-9a-f]{16}))?");

    /** @param orders the latest that list an attempt which the manager may have given to another host */
    public record Withdrawal(Position orders, String id) {}

    static Optional<Permit> parse(String file) {
        Matcher parts = FILE.matcher(file);
        if (!parts.matches()) {
            return Optional.empty();
        }
        Withdrawal withdrawal = parts.group(2) == null
                ? null
                : new Withdrawal(
                        new Position(Integer.parseInt(parts.group(2)), Long.parseLong(parts.group(3))), parts.group(4));
        return Optional.of(new Permit(parts.group(1), withdrawal));
    }

    String file() {
        return withdrawal == null
                ? name
                : "%s.withdrawn.%s.%s.%s"
                        .formatted(
                                name,
                                withdrawal.orders().epoch(),
                                withdrawal.orders().number(),
                                withdrawal.id());
    }
}
