package symq.spool.json;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;

/** Writes and reads records as a declaration says. It binds each type when it first meets it. Thread-safe. */
public final class Format {
    public static final Format CURRENT = new Format(Format2.DECLARATION);

    private final Map<String, String> wordsByType = new HashMap<>();
    private final int newestLevel;
    private final Map<Class<?>, Binding> bindings = new ConcurrentHashMap<>(Scalar.BY_TYPE);

    /** @param declaration in the notation of {@link Format2} */
    public Format(String declaration) {
        int newest = 0;
        for (String line : declaration.replace("\n ", " ").split("\n", -1)) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                int colon = line.indexOf(':');
                if (wordsByType.put(line.substring(0, colon), line.substring(colon + 1)) != null) {
                    throw new IllegalArgumentException("declared twice: " + line);
                }
                if (line.indexOf('@') >= 0) {
                    for (Declared word : words(line.substring(colon + 1)).values()) {
                        newest = Math.max(newest, word.level());
                    }
                }
            }
        }
        newestLevel = newest;
    }

    /** The highest feature level that it declares anything at. */
    public int newestLevel() {
        return newestLevel;
    }

    public byte[] write(Object value) {
        return write(value, newestLevel);
    }

    /** @throws AboveLevelException if the text would need a name from a higher feature level */
    public byte[] write(Object value, int level) {
        var bytes = new ByteArrayOutputStream(1024);
        try (JsonGenerator out = Json.FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            binding(value.getClass()).write(out, value, level);
        }
        return bytes.toByteArray();
    }

    /** @throws JacksonException unless the bytes are one whole value of that type */
    public <T> T read(byte[] bytes, Class<T> type) {
        return read(bytes, 0, bytes.length, type);
    }

    /** @throws JacksonException unless the range is one whole value of that type */
    public <T> T read(byte[] bytes, int offset, int length, Class<T> type) {
        return type.cast(read(bytes, offset, length, binding(type)));
    }

    static Object read(byte[] bytes, int offset, int length, Binding binding) {
        try (JsonParser in = Json.FACTORY.createParser(ObjectReadContext.empty(), bytes, offset, length)) {
            if (in.nextToken() == null) {
                throw Binding.misfit(in, "a value");
            }
            Object value = binding.read(in);
            if (in.nextToken() != null) {
                throw Binding.misfit(in, "the end");
            }
            return value;
        }
    }

    Binding binding(Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] parts = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new Binding.ListOf(binding(parts[0]));
            }
            if (generic.getRawType() == Map.class) {
                return new Binding.MapOf(binding(parts[0]), binding(parts[1]));
            }
            throw new IllegalArgumentException("no JSON form for " + type);
        }
        var plain = (Class<?>) type;
        Binding known = bindings.get(plain);
        if (known == null) {
            known = bind(plain);
            bindings.put(plain, known);
        }
        return known;
    }

    private Binding bind(Class<?> type) {
        if (type.isRecord()) {
            return new RecordBinding(this, type);
        }
        if (type.isEnum()) {
            return new EnumBinding(this, type);
        }
        if (type.isSealed()) {
            return new UnionBinding(this, type);
        }
        throw new IllegalArgumentException("no JSON form for " + type);
    }

    /** By their names in Java, in the order of the declaration. */
    Map<String, Declared> declared(Class<?> type) {
        return words(wordsByType.getOrDefault(nameOf(type), ""));
    }

    Set<String> typeNames() {
        return wordsByType.keySet();
    }

    /** As its line begins: {@code Event.Started}. */
    static String nameOf(Class<?> type) {
        return type.getName().substring(type.getName().lastIndexOf('.') + 1).replace('$', '.');
    }

    private static Map<String, Declared> words(String line) {
        var words = new LinkedHashMap<String, Declared>();
        for (String word : line.split(" ", -1)) {
            if (!word.isEmpty()) {
                Declared declared = Declared.parse(word);
                words.put(declared.javaName(), declared);
            }
        }
        return words;
    }
}
