package symq.spool.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;

/** A record, as an object of its components. */
final class RecordBinding implements Binding {
    private final Constructor<?> constructor;
    private final Part[] parts;

    RecordBinding(Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        parts = new Part[components.length];
        var types = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            parts[i] = new Part(components[i]);
            types[i] = components[i].getType();
        }
        try {
            constructor = type.getDeclaredConstructor(types);
        } catch (NoSuchMethodException impossible) {
            throw new LinkageError(type.getName(), impossible);
        }
        constructor.setAccessible(true);
    }

    @Override
    public void write(JsonGenerator out, Object value) {
        out.writeStartObject();
        writeRest(out, value);
    }

    /** Once the object has been opened. */
    void writeRest(JsonGenerator out, Object value) {
        for (Part part : parts) {
            Object held = part.in(value);
            if (held != null) {
                out.writeName(part.name);
                part.binding().write(out, held);
            }
        }
        out.writeEndObject();
    }

    @Override
    public Object read(JsonParser in) {
        Binding.expect(in, JsonToken.START_OBJECT, "an object");
        return readRest(in);
    }

    /** Once the object has been opened. */
    Object readRest(JsonParser in) {
        @Nullable Object[] values = new Object[parts.length];
        int at = -1;
        for (String name; (name = in.nextName()) != null; ) {
            at = find(name, at + 1);
            if (at < 0) {
                throw new UnknownNameException(in, "field");
            }
            if (values[at] != null) {
                throw Binding.misfit(in, "each name once");
            }
            values[at] = in.nextToken() == JsonToken.VALUE_NULL
                    ? null
                    : parts[at].binding().read(in);
        }
        for (int i = 0; i < parts.length; i++) {
            if (values[i] == null) {
                values[i] = parts[i].whenAbsent(in);
            }
        }
        try {
            return constructor.newInstance(values);
        } catch (InvocationTargetException refused) {
            if (refused.getCause() instanceof Error error) {
                throw error;
            }
            throw Binding.misfit(in, "a valid value (" + refused.getCause() + ")");
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(constructor.getName(), impossible);
        }
    }

    /** Names mostly come in order, so the search begins after the last one. */
    private int find(String name, int from) {
        for (int step = 0; step < parts.length; step++) {
            int at = (from + step) % parts.length;
            if (parts[at].name.getValue().equals(name)) {
                return at;
            }
        }
        return -1;
    }

    /** Learns about its component on first need. Threads that race to do so find the same. */
    private static final class Part {
        private final RecordComponent component;
        private final SerializedString name;
        private final Method accessor;
        private @Nullable Binding binding;
        private boolean knownNullable;

        Part(RecordComponent component) {
            this.component = component;
            name = new SerializedString(component.getName().intern());
            accessor = component.getAccessor();
            accessor.setAccessible(true);
        }

        Binding binding() {
            Binding known = binding;
            if (known == null) {
                known = Binding.of(component.getGenericType());
                binding = known;
            }
            return known;
        }

        @Nullable
        Object in(Object record) {
            try {
                return accessor.invoke(record);
            } catch (ReflectiveOperationException impossible) {
                throw new LinkageError(accessor.toString(), impossible);
            }
        }

        @Nullable
        Object whenAbsent(JsonParser in) {
            if (knownNullable || component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                knownNullable = true;
                return null;
            }
            if (component.getType() == List.class) {
                return List.of();
            }
            if (component.getType() == Map.class) {
                return Map.of();
            }
            throw Binding.misfit(in, "a value for " + name);
        }
    }
}
