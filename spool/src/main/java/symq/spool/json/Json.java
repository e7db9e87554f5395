package symq.spool.json;

import java.io.ByteArrayOutputStream;
import symq.model.Limits;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** Thread-safe. */
public final class Json {
    private static final JsonFactory TOKENS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.REQUEST_BYTES)
                    .maxNameLength(Limits.ENVIRONMENT_BYTES)
                    .build())
            .build();

    private Json() {}

    public static byte[] write(Object value) {
        var bytes = new ByteArrayOutputStream(1024);
        try (JsonGenerator out = TOKENS.createGenerator(ObjectWriteContext.empty(), bytes)) {
            Binding.of(value.getClass()).write(out, value);
        }
        return bytes.toByteArray();
    }

    /** @throws JacksonException unless the bytes are one whole value of that type */
    public static <T> T read(byte[] bytes, Class<T> type) {
        return read(bytes, 0, bytes.length, type);
    }

    /** @throws JacksonException unless the range is one whole value of that type */
    public static <T> T read(byte[] bytes, int offset, int length, Class<T> type) {
        try (JsonParser in = TOKENS.createParser(ObjectReadContext.empty(), bytes, offset, length)) {
            in.nextToken();
            T value = type.cast(Binding.of(type).read(in));
            if (in.nextToken() != null) {
                throw Binding.misfit(in, "the end");
            }
            return value;
        }
    }

    /** For looking at a text that may not fit the model. */
    public static JsonParser tokens(byte[] bytes) {
        return TOKENS.createParser(ObjectReadContext.empty(), bytes);
    }
}
