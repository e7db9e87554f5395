package symq.spool.json;

import symq.model.Limits;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;

/** JSON as tokens, within the spool's limits on sizes. */
public final class Json {
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.REQUEST_BYTES)
                    .maxNameLength(Limits.ENVIRONMENT_BYTES)
                    .build())
            .build();

    private Json() {}

    /** For looking at a text that may not fit the model. */
    public static JsonParser tokens(byte[] bytes) {
        return FACTORY.createParser(ObjectReadContext.empty(), bytes);
    }
}
