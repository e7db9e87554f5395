package symq.accounting;

import java.util.Locale;

/** What usage is grouped or filtered by. */
public enum Dimension {
    USER,
    GROUP,
    PROJECT,
    QUEUE;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    String column() {
        return this == GROUP ? "group_name" : word();
    }
}
