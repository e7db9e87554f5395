package symq.handler.shepherd;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import symq.model.text.OsText;

/** What the shepherd and the relay read: entries of {@code KEY NUL LENGTH NUL BYTES NUL}, in which a key may repeat. */
public final class Spec {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public void add(String key, Object value) {
        addBytes(key, OsText.encode(value.toString()));
    }

    public void addAll(String key, Collection<?> values) {
        values.forEach(value -> add(key, value));
    }

    public void addVariables(Map<String, String> variables) {
        variables.forEach((name, value) -> add("env", name + "=" + value));
    }

    /** A file that the job's owner writes before the job starts. */
    public void addFile(Path path, byte[] content) {
        add("file", path);
        addBytes("content", content);
    }

    /** Run with no shell and no input. */
    public void addProgram(List<String> words) {
        add("stdin", "/dev/null");
        add("program", words.getFirst());
        addAll("arg", words);
    }

    public void addNested(String key, Spec inner) {
        addBytes(key, inner.toBytes());
    }

    private void addBytes(String key, byte[] value) {
        bytes.writeBytes((key + '\0' + value.length + '\0').getBytes(UTF_8));
        bytes.writeBytes(value);
        bytes.write(0);
    }

    public byte[] toBytes() {
        return bytes.toByteArray();
    }
}
