package symq.planner.rules;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Slice;
import symq.model.site.Field;

/** What the rules say about starting a job now. */
public sealed interface Verdict {
    Open ANYWHERE = new Open(Set.of(), List.of(), 0);

    static Verdict closed(WaitReason cause, @Nullable Instant until) {
        return new Closed(new Wait(cause, until));
    }

    record Closed(Wait why) implements Verdict {}

    /**
     * @param barredFields fields that it may not use
     * @param withheld what is kept from it, as if another job held it
     * @param priority higher goes first
     */
    record Open(Set<String> barredFields, List<Slice> withheld, int priority) implements Verdict {
        public boolean allows(Field field) {
            return !barredFields.contains(field.name());
        }

        private boolean isAnywhere() {
            return priority == 0 && barredFields.isEmpty() && withheld.isEmpty();
        }

        /** Both verdicts at once. */
        public Open and(Open other) {
            if (isAnywhere() || other.isAnywhere()) {
                return isAnywhere() ? other : this;
            }
            var barred = new HashSet<>(barredFields);
            barred.addAll(other.barredFields);
            return new Open(
                    barred,
                    Stream.concat(withheld.stream(), other.withheld.stream()).toList(),
                    priority + other.priority);
        }
    }
}
