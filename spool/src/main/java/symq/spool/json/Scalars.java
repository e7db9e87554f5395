package symq.spool.json;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import symq.model.job.AttemptId;
import symq.model.job.JobId;
import symq.model.site.Hardware;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The types that are one token. */
final class Scalars {
    private record Token(
            String what,
            Predicate<JsonToken> fits,
            BiConsumer<JsonGenerator, Object> writer,
            Function<JsonParser, Object> reader)
            implements Binding {
        @Override
        public void write(JsonGenerator out, Object value) {
            writer.accept(out, value);
        }

        @Override
        public Object read(JsonParser in) {
            if (in.currentToken() == null || !fits.test(in.currentToken())) {
                throw Binding.misfit(in, what);
            }
            return reader.apply(in);
        }
    }

    private record Text(String what, Function<String, Optional<?>> parse) implements Binding {
        @Override
        public void write(JsonGenerator out, Object value) {
            out.writeString(value.toString());
        }

        @Override
        public Object read(JsonParser in) {
            Binding.expect(in, JsonToken.VALUE_STRING, what);
            try {
                return parse.apply(in.getString()).orElseThrow(() -> Binding.misfit(in, what));
            } catch (DateTimeException | IllegalArgumentException | ArithmeticException other) {
                throw Binding.misfit(in, what);
            }
        }
    }

    private record Constant(Map<String, Object> byName) implements Binding {
        @Override
        public void write(JsonGenerator out, Object value) {
            out.writeString(((Enum<?>) value).name());
        }

        @Override
        public Object read(JsonParser in) {
            Binding.expect(in, JsonToken.VALUE_STRING, "a word");
            Object constant = byName.get(in.getString());
            if (constant == null) {
                throw new UnknownNameException(in, "constant");
            }
            return constant;
        }
    }

    private static final Binding BOOLEAN = new Token(
            "true or false",
            JsonToken::isBoolean,
            (out, value) -> out.writeBoolean((Boolean) value),
            JsonParser::getBooleanValue);
    private static final Binding INT = new Token(
            "a whole number",
            JsonToken.VALUE_NUMBER_INT::equals,
            (out, value) -> out.writeNumber((Integer) value),
            JsonParser::getIntValue);
    private static final Binding LONG = new Token(
            "a whole number",
            JsonToken.VALUE_NUMBER_INT::equals,
            (out, value) -> out.writeNumber((Long) value),
            JsonParser::getLongValue);
    private static final Binding DOUBLE = new Token(
            "a number",
            token -> token.isNumeric() || token == JsonToken.VALUE_STRING,
            (out, value) -> out.writeNumber((Double) value),
            Scalars::real);

    private static final Map<Class<?>, Binding> BY_TYPE = Map.ofEntries(
            Map.entry(boolean.class, BOOLEAN),
            Map.entry(Boolean.class, BOOLEAN),
            Map.entry(int.class, INT),
            Map.entry(Integer.class, INT),
            Map.entry(long.class, LONG),
            Map.entry(Long.class, LONG),
            Map.entry(double.class, DOUBLE),
            Map.entry(Double.class, DOUBLE),
            Map.entry(String.class, new Text("text", Optional::of)),
            Map.entry(Instant.class, new Text("a time", text -> Optional.of(Instants.parse(text)))),
            Map.entry(Duration.class, new Text("a duration", text -> Optional.of(Duration.parse(text)))),
            Map.entry(JobId.class, new Text("a job's id", JobId::parse)),
            Map.entry(AttemptId.class, new Text("an attempt's id", AttemptId::parse)),
            Map.entry(Hardware.Cpu.class, new Text("a CPU", Hardware.Cpu::parse)));

    private Scalars() {}

    static Optional<Binding> of(Class<?> type) {
        if (!type.isEnum()) {
            return Optional.ofNullable(BY_TYPE.get(type));
        }
        var constants = new HashMap<String, Object>();
        for (Object constant : type.getEnumConstants()) {
            constants.put(((Enum<?>) constant).name(), constant);
        }
        return Optional.of(new Constant(constants));
    }

    /** JSON has no number for these, so Jackson writes them as text. */
    private static double real(JsonParser in) {
        if (in.currentToken().isNumeric()) {
            return in.getDoubleValue();
        }
        return switch (in.getString()) {
            case "Infinity", "-Infinity", "NaN" -> Double.parseDouble(in.getString());
            default -> throw Binding.misfit(in, "a number");
        };
    }
}
