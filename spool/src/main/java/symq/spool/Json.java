package symq.spool;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Limits;
import symq.model.job.AttemptId;
import symq.model.job.JobId;
import symq.model.site.Hardware;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.*;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.module.SimpleModule;

/**
 * The model's records as JSON, with no annotations on them.
 *
 * <p>A record is an object of its components, less the null ones. A member of a sealed interface adds its simple name
 * as {@code type}. Reading is strict: an unknown name, or a null where the model allows none, is an error. A
 * missing list or map is empty, so that a record can gain one.
 */
final class Json {
    static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Limits.REQUEST_BYTES)
                            .maxNameLength(Limits.ENVIRONMENT_BYTES)
                            .build())
                    .build())
            .annotationIntrospector(new Conventions())
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .addModule(asText(JobId.class, JobId::parse))
            .addModule(asText(AttemptId.class, AttemptId::parse))
            .addModule(asText(Hardware.Cpu.class, Hardware.Cpu::parse))
            .build();

    private Json() {}

    private static <T> SimpleModule asText(Class<T> type, Function<String, Optional<T>> parse) {
        return new SimpleModule(type.getName())
                .addSerializer(type, new ValueSerializer<T>() {
                    @Override
                    public void serialize(T value, JsonGenerator out, SerializationContext context) {
                        out.writeString(value.toString());
                    }
                })
                .addDeserializer(type, new ValueDeserializer<T>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context) {
                        String text = in.getValueAsString("");
                        return parse.apply(text).orElseThrow(() -> context.weirdStringException(text, type, "no id"));
                    }
                });
    }

    private static final class Conventions extends JacksonAnnotationIntrospector {
        /** Stands in for the annotation that the model's sealed interfaces do without. */
        @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
        private interface Union {}

        private static final JsonTypeInfo.Value NAMED =
                JsonTypeInfo.Value.from(Union.class.getAnnotation(JsonTypeInfo.class));

        @Override
        public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            return isUnion(annotated) ? NAMED : null;
        }

        @Override
        public @Nullable List<NamedType> findSubtypes(MapperConfig<?> config, Annotated annotated) {
            if (!isUnion(annotated)) {
                return null;
            }
            return Stream.of(annotated.getRawType().getPermittedSubclasses())
                    .map(member -> new NamedType(member, member.getSimpleName()))
                    .toList();
        }

        @Override
        public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
            if (!(annotated instanceof AnnotatedMember member
                    && member.getDeclaringClass().isRecord())) {
                return JsonSetter.Value.empty();
            }
            String name = requireNonNullElse(findImplicitPropertyName(config, member), member.getName());
            for (RecordComponent component : member.getDeclaringClass().getRecordComponents()) {
                if (component.getName().equals(name)) {
                    boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
                    boolean collection = component.getType() == List.class || component.getType() == Map.class;
                    Nulls required = collection ? Nulls.AS_EMPTY : Nulls.FAIL;
                    return JsonSetter.Value.construct(nullable ? Nulls.SET : required, Nulls.FAIL);
                }
            }
            return JsonSetter.Value.empty();
        }

        private static boolean isUnion(Annotated annotated) {
            Class<?> type = annotated.getRawType();
            return annotated instanceof AnnotatedClass
                    && type.isInterface()
                    && type.isSealed()
                    && type.getName().startsWith("symq.");
        }
    }
}
