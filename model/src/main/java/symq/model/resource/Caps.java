package symq.model.resource;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The most of each resource that is allowed, by its name in {@link Amounts}. A name that is not here has no limit. */
public record Caps(Map<String, Long> byName) {
    public static final Caps NONE = new Caps(Map.of());

    public Caps {
        byName = byName.isEmpty() ? Map.of() : Amounts.inOrder(byName);
    }

    public OptionalLong on(String name) {
        Long most = byName.get(name);
        return most == null ? OptionalLong.empty() : OptionalLong.of(most);
    }

    public List<String> passedBy(Amounts amounts) {
        return byName.isEmpty()
                ? List.of()
                : byName.entrySet().stream()
                        .filter(cap -> amounts.get(cap.getKey()) > cap.getValue())
                        .map(Map.Entry::getKey)
                        .toList();
    }
}
