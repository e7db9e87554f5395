package symq.accounting;

import java.util.ArrayList;
import java.util.List;

/** The values of a statement that is put together from parts. Users' text reaches SQLite only this way. */
final class Parameters {
    private final List<Object> values = new ArrayList<>();

    /** Returns what stands for the value in the statement. */
    String add(Object value) {
        values.add(value);
        return "?" + values.size();
    }

    Object[] values() {
        return values.toArray();
    }
}
