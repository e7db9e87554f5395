package symq.spool.json;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;

/** How the values of one type are written and read. */
interface Binding {
    ClassValue<Binding> OF_CLASS = new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
            return Scalars.of(type).orElseGet(() -> type.isRecord() ? new RecordBinding(type) : new UnionBinding(type));
        }
    };

    void write(JsonGenerator out, Object value);

    /** The parser is at the value's first token, and is left at its last. */
    Object read(JsonParser in);

    static Binding of(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] parts = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new ListOf(of(parts[0]));
            }
            if (generic.getRawType() == Map.class && parts[0] instanceof Class<?> key) {
                return new MapOf(key, of(parts[1]));
            }
            throw new IllegalArgumentException("no JSON form for " + type);
        }
        return OF_CLASS.get((Class<?>) type);
    }

    static void expect(JsonParser in, JsonToken token, String what) {
        if (in.currentToken() != token) {
            throw misfit(in, what);
        }
    }

    static StreamReadException misfit(JsonParser in, String expected) {
        return new StreamReadException(
                in, "expected " + expected + " at " + in.streamReadContext().pathAsPointer());
    }

    record ListOf(Binding element) implements Binding {
        @Override
        public void write(JsonGenerator out, Object value) {
            out.writeStartArray();
            for (Object item : (List<?>) value) {
                element.write(out, item);
            }
            out.writeEndArray();
        }

        @Override
        public Object read(JsonParser in) {
            expect(in, JsonToken.START_ARRAY, "a list");
            var items = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                items.add(element.read(in));
            }
            return List.copyOf(items);
        }
    }

    record MapOf(Class<?> keys, Binding element) implements Binding {
        @Override
        public void write(JsonGenerator out, Object value) {
            out.writeStartObject();
            ((Map<?, ?>) value).forEach((key, item) -> {
                out.writeName(key.toString());
                element.write(out, item);
            });
            out.writeEndObject();
        }

        @Override
        public Object read(JsonParser in) {
            expect(in, JsonToken.START_OBJECT, "an object");
            var items = new LinkedHashMap<>();
            for (String name; (name = in.nextName()) != null; ) {
                in.nextToken();
                if (items.put(key(in, name), element.read(in)) != null) {
                    throw misfit(in, "each name once");
                }
            }
            return items.isEmpty() ? Map.of() : Collections.unmodifiableMap(items);
        }

        private Object key(JsonParser in, String name) {
            if (keys.isEnum()) {
                return Stream.of(keys.getEnumConstants())
                        .filter(constant -> constant.toString().equals(name))
                        .findFirst()
                        .orElseThrow(() -> new UnknownNameException(in, "constant"));
            }
            return keys == Integer.class ? number(in, name) : name;
        }

        private static Object number(JsonParser in, String name) {
            try {
                return Integer.valueOf(name);
            } catch (NumberFormatException other) {
                throw misfit(in, "a number for a name");
            }
        }
    }
}
