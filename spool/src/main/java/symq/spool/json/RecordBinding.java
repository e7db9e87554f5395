package symq.spool.json;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.io.SerializedString;

/** A record, as an object of its declared fields in their declared order, less those that have their defaults. */
final class RecordBinding implements Binding {
    private final Format format;
    private final Constructor<?> constructor;
    private final Field[] fields;
    private final @Nullable Field spread;

    RecordBinding(Format format, Class<?> type) {
        this.format = format;
        RecordComponent[] components = type.getRecordComponents();
        Map<String, Declared> declared = format.declared(type);
        var order = new ArrayList<>(declared.keySet());
        var types = new Class<?>[components.length];
        fields = new Field[order.size()];
        Field map = null;
        for (int i = 0; i < components.length; i++) {
            var field = new Field(components[i], i, Declared.required(declared, type, components[i].getName()));
            fields[order.indexOf(components[i].getName())] = field;
            types[i] = components[i].getType();
            map = field.declared.spread() ? field : map;
        }
        if (fields.length != components.length) {
            throw new IllegalStateException("the format declares a field that " + Format.nameOf(type) + " lacks");
        }
        spread = map;
        try {
            constructor = type.getDeclaredConstructor(types);
        } catch (NoSuchMethodException impossible) {
            throw new LinkageError(type.getName(), impossible);
        }
        constructor.setAccessible(true);
    }

    @Override
    public void write(JsonGenerator out, Object value, int level) {
        out.writeStartObject();
        writeRest(out, value, level);
    }

    /** Once the object has been opened. */
    void writeRest(JsonGenerator out, Object value, int level) {
        for (Field field : fields) {
            Object held = field.in(value);
            if (held == null) {
                if (!field.nullable) {
                    throw new NullPointerException(field.accessor + " is null, which could not be read back");
                }
            } else if (!field.same(held, field.whenAbsent())) {
                field.declared.requireWithin(level);
                if (field.declared.spread()) {
                    ((MapOf) field.binding()).writeEntries(out, held, level);
                } else {
                    out.writeName(field.name);
                    field.binding().write(out, held, level);
                }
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
        @Nullable Object[] values = new Object[fields.length];
        Map<Object, Object> others = null;
        int next = 0;
        for (String name; (name = in.nextName()) != null; ) {
            int at = find(name, next);
            if (at >= 0) {
                Field field = fields[at];
                if (values[field.component] != null) {
                    throw Binding.misfit(in, "each name once");
                }
                in.nextToken();
                values[field.component] = field.binding().read(in);
                next = at + 1;
            } else if (spread != null) {
                others = others == null ? new LinkedHashMap<>() : others;
                ((MapOf) spread.binding()).readEntry(in, name, others);
            } else {
                throw new UnknownNameException(in, "field");
            }
        }
        if (spread != null && others != null) {
            values[spread.component] = Collections.unmodifiableMap(others);
        }
        for (Field field : fields) {
            if (values[field.component] == null && !field.nullable) {
                values[field.component] = field.whenAbsent();
                if (values[field.component] == null) {
                    throw Binding.misfit(in, "a value for " + field.name);
                }
            }
        }
        return construct(values, in);
    }

    @Override
    public boolean same(Object one, Object other) {
        for (Field field : fields) {
            if (!field.same(field.in(one), field.in(other))) {
                return false;
            }
        }
        return true;
    }

    private Object construct(@Nullable Object[] values, JsonParser in) {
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
        for (int step = 0; step < fields.length; step++) {
            int at = (from + step) % fields.length;
            if (fields[at].name.getValue().equals(name) && !fields[at].declared.spread()) {
                return at;
            }
        }
        return -1;
    }

    /** Learns its binding and its default on first need. Threads that race to do so find the same. */
    private final class Field {
        private final RecordComponent source;
        private final int component;
        private final Declared declared;
        private final boolean nullable;
        private final SerializedString name;
        private final Method accessor;
        private @Nullable Binding binding;
        private @Nullable Object whenAbsent;

        Field(RecordComponent source, int component, Declared declared) {
            this.source = source;
            this.component = component;
            this.declared = declared;
            nullable = declared.absence() instanceof Declared.Null;
            name = new SerializedString(declared.name().intern());
            accessor = source.getAccessor();
            accessor.setAccessible(true);
            if (declared.absence() instanceof Declared.Unstated && source.getType() == List.class) {
                whenAbsent = List.of();
            } else if (declared.absence() instanceof Declared.Unstated && source.getType() == Map.class) {
                whenAbsent = Map.of();
            }
        }

        Binding binding() {
            Binding known = binding;
            if (known == null) {
                known = format.binding(source.getGenericType());
                binding = known;
            }
            return known;
        }

        /** One object, which every record that is read shares. Null if the field has no default, or that is null. */
        @Nullable
        Object whenAbsent() {
            Object known = whenAbsent;
            if (known == null && declared.absence() instanceof Declared.Default stated) {
                byte[] json = stated.json().getBytes(StandardCharsets.UTF_8);
                known = Format.read(json, 0, json.length, binding());
                whenAbsent = known;
            }
            return known;
        }

        @SuppressWarnings("ReferenceEquality") // Only a short cut.
        boolean same(@Nullable Object one, @Nullable Object other) {
            return one == other || (one != null && other != null && binding().same(one, other));
        }

        @Nullable
        Object in(Object record) {
            try {
                return accessor.invoke(record);
            } catch (ReflectiveOperationException impossible) {
                throw new LinkageError(accessor.toString(), impossible);
            }
        }
    }
}
