package symq.spool.json;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** An enum, as its constants' declared names. */
final class EnumBinding implements Binding {
    private final Map<Object, Declared> byConstant = new HashMap<>();
    private final Map<String, Object> byName = new HashMap<>();

    EnumBinding(Format format, Class<?> type) {
        Map<String, Declared> declared = format.declared(type);
        for (Object constant : type.getEnumConstants()) {
            Declared word = Declared.required(declared, type, ((Enum<?>) constant).name());
            byConstant.put(constant, word);
            byName.put(word.name(), constant);
        }
    }

    @Override
    public void write(JsonGenerator out, Object value, int level) {
        out.writeString(nameOf(value, level));
    }

    @Override
    public Object read(JsonParser in) {
        Binding.expect(in, JsonToken.VALUE_STRING, "a word");
        return named(in, in.getString());
    }

    String nameOf(Object constant, int level) {
        Declared declared = requireNonNull(byConstant.get(constant));
        declared.requireWithin(level);
        return declared.name();
    }

    Object named(JsonParser in, String name) {
        Object constant = byName.get(name);
        if (constant == null) {
            throw new UnknownNameException(in, "constant");
        }
        return constant;
    }
}
