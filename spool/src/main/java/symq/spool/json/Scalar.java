package symq.spool.json;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.site.Hardware;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The types that are one token. Those from {@link #TEXT} on are written as their {@code toString}. */
enum Scalar implements Binding {
    BOOLEAN("true or false"),
    INT("a whole number"),
    LONG("a whole number"),
    DOUBLE("a number"),
    TEXT("text"),
    INSTANT("a time"),
    DURATION("a duration"),
    JOB_ID("a job's id"),
    ATTEMPT_ID("an attempt's id"),
    CPU("a CPU");

    static final Map<Class<?>, Scalar> BY_TYPE = Map.ofEntries(
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(String.class, TEXT),
            Map.entry(Instant.class, INSTANT),
            Map.entry(Duration.class, DURATION),
            Map.entry(JobId.class, JOB_ID),
            Map.entry(AttemptId.class, ATTEMPT_ID),
            Map.entry(Hardware.Cpu.class, CPU));

    private final String what;

    Scalar(String what) {
        this.what = what;
    }

    @Override
    public void write(JsonGenerator out, Object value, int level) {
        switch (this) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT -> out.writeNumber((Integer) value);
            case LONG -> out.writeNumber((Long) value);
            case DOUBLE -> out.writeNumber((Double) value);
            default -> out.writeString(value.toString());
        }
    }

    @Override
    public Object read(JsonParser in) {
        Object value;
        try {
            value = switch (in.currentToken()) {
                case VALUE_STRING -> fromText(in.getString());
                case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> fromNumber(in);
                case VALUE_TRUE, VALUE_FALSE -> this == BOOLEAN ? in.getBooleanValue() : null;
                default -> null;
            };
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException other) {
            value = null;
        }
        if (value == null) {
            throw Binding.misfit(in, what);
        }
        return value;
    }

    private @Nullable Object fromNumber(JsonParser in) {
        if (this == DOUBLE) {
            return in.getDoubleValue();
        }
        if (!in.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            return null;
        }
        return switch (this) {
            case INT -> in.getIntValue();
            case LONG -> in.getLongValue();
            default -> null;
        };
    }

    private @Nullable Object fromText(String text) {
        return switch (this) {
            case BOOLEAN, INT, LONG -> null;
            // JSON has no number for these, so Jackson writes them as text.
            case DOUBLE -> List.of("Infinity", "-Infinity", "NaN").contains(text) ? Double.valueOf(text) : null;
            case TEXT -> text;
            case INSTANT -> Instants.parse(text);
            case DURATION -> Duration.parse(text);
            case JOB_ID -> JobId.parse(text).orElse(null);
            case ATTEMPT_ID -> AttemptId.parse(text).orElse(null);
            case CPU -> Hardware.Cpu.parse(text).orElse(null);
        };
    }
}
