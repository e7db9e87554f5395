package symq.spool.json;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A sealed interface of records, as an object that opens with its member's declared name. */
final class UnionBinding implements Binding {
    static final String TAG = "type";

    private final Format format;
    private final Map<String, Class<?>> byName = new HashMap<>();
    private final Map<Class<?>, Declared> byClass = new HashMap<>();

    UnionBinding(Format format, Class<?> type) {
        this.format = format;
        Map<String, Declared> declared = format.declared(type);
        for (Class<?> member : members(type)) {
            Declared tag = Declared.required(declared, type, member.getSimpleName());
            byName.put(tag.name(), member);
            byClass.put(member, tag);
        }
    }

    /** Its records, with those of any sealed interface in it. */
    static List<Class<?>> members(Class<?> type) {
        var members = new ArrayList<Class<?>>();
        for (Class<?> member : type.getPermittedSubclasses()) {
            members.addAll(member.isSealed() ? members(member) : List.of(member));
        }
        return members;
    }

    @Override
    public void write(JsonGenerator out, Object value, int level) {
        Declared tag = requireNonNull(byClass.get(value.getClass()));
        tag.requireWithin(level);
        out.writeStartObject();
        out.writeStringProperty(TAG, tag.name());
        bindingOf(value.getClass()).writeRest(out, value, level);
    }

    @Override
    public Object read(JsonParser in) {
        Binding.expect(in, JsonToken.START_OBJECT, "an object");
        String name = TAG.equals(in.nextName()) ? in.nextStringValue() : null;
        if (name == null) {
            throw Binding.misfit(in, "a type");
        }
        Class<?> member = byName.get(name);
        if (member == null) {
            throw new UnknownNameException(in, "type");
        }
        return bindingOf(member).readRest(in);
    }

    @Override
    public boolean same(Object one, Object other) {
        return one.getClass() == other.getClass() && bindingOf(one.getClass()).same(one, other);
    }

    private RecordBinding bindingOf(Class<?> member) {
        return (RecordBinding) format.binding(member);
    }
}
