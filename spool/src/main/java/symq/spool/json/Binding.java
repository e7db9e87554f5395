package symq.spool.json;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.StreamReadException;

/** How the values of one type are written and read. */
interface Binding {
    /** @throws AboveLevelException if the text would need a name from a higher feature level */
    void write(JsonGenerator out, Object value, int level);

    /** The parser is at the value's first token, and is left at its last. */
    Object read(JsonParser in);

    /** As {@code equals}, whose first call on each record class costs a new JVM milliseconds. */
    default boolean same(Object one, Object other) {
        return one.equals(other);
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
        public void write(JsonGenerator out, Object value, int level) {
            out.writeStartArray();
            for (Object item : (List<?>) value) {
                element.write(out, requireNonNull(item, "an item of a list"), level);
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

        @Override
        public boolean same(Object one, Object other) {
            List<?> these = (List<?>) one;
            List<?> those = (List<?>) other;
            boolean same = these.size() == those.size();
            for (int i = 0; same && i < these.size(); i++) {
                same = element.same(these.get(i), those.get(i));
            }
            return same;
        }
    }

    /** @param keys of text, whole numbers or an enum */
    record MapOf(Binding keys, Binding element) implements Binding {
        @Override
        public void write(JsonGenerator out, Object value, int level) {
            out.writeStartObject();
            writeEntries(out, value, level);
            out.writeEndObject();
        }

        void writeEntries(JsonGenerator out, Object value, int level) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                Object key = entry.getKey();
                out.writeName(keys instanceof EnumBinding constants ? constants.nameOf(key, level) : key.toString());
                element.write(out, requireNonNull(entry.getValue(), "a value in a map"), level);
            }
        }

        @Override
        public Object read(JsonParser in) {
            expect(in, JsonToken.START_OBJECT, "an object");
            var items = new LinkedHashMap<>();
            for (String name; (name = in.nextName()) != null; ) {
                readEntry(in, name, items);
            }
            return items.isEmpty() ? Map.of() : Collections.unmodifiableMap(items);
        }

        /** The parser is at the name. */
        void readEntry(JsonParser in, String name, Map<Object, Object> into) {
            in.nextToken();
            if (into.put(key(in, name), element.read(in)) != null) {
                throw misfit(in, "each name once");
            }
        }

        private Object key(JsonParser in, String name) {
            if (keys instanceof EnumBinding constants) {
                return constants.named(in, name);
            }
            try {
                return keys == Scalar.INT ? Integer.valueOf(name) : name;
            } catch (NumberFormatException other) {
                throw misfit(in, "a number for a name");
            }
        }
    }
}
