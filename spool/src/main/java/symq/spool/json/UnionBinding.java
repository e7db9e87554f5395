package symq.spool.json;

import java.util.HashMap;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** A sealed interface of records. */
final class UnionBinding implements Binding {
    private static final String TAG = "type";

    private final Map<String, Class<?>> members = new HashMap<>();

    UnionBinding(Class<?> type) {
        if (!type.isSealed()) {
            throw new IllegalArgumentException("no JSON form for " + type);
        }
        addMembersOf(type);
    }

    private void addMembersOf(Class<?> type) {
        for (Class<?> member : type.getPermittedSubclasses()) {
            if (member.isSealed()) {
                addMembersOf(member);
            } else {
                members.put(member.getSimpleName(), member);
            }
        }
    }

    @Override
    public void write(JsonGenerator out, Object value) {
        out.writeStartObject();
        out.writeStringProperty(TAG, value.getClass().getSimpleName());
        ((RecordBinding) Binding.of(value.getClass())).writeRest(out, value);
    }

    @Override
    public Object read(JsonParser in) {
        Binding.expect(in, JsonToken.START_OBJECT, "an object");
        String name = TAG.equals(in.nextName()) ? in.nextStringValue() : null;
        if (name == null) {
            throw Binding.misfit(in, "a type");
        }
        Class<?> member = members.get(name);
        if (member == null) {
            throw new UnknownNameException(in, "type");
        }
        return ((RecordBinding) Binding.of(member)).readRest(in);
    }
}
