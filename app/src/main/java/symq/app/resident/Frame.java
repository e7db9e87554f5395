package symq.app.resident;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import symq.model.text.OsText;

/** One message to or from the client: a type and fields, read in order. The C side is {@code wire.c}. */
final class Frame {
    enum Type {
        GREETING('G'),
        REQUEST('Q'),
        RETRY('Y'),
        REPLY('A'),
        PING('P'),
        WRITE('W'),
        READ_STDIN('I'),
        READ_FILE('F'),
        SAVE_FILE('V'),
        INSPECT('S'),
        ACCOUNT('U'),
        SPAWN('N'),
        EXEC('E'),
        RELAY('R'),
        ALONE('O'),
        TERMINAL('T'),
        CLAIM('C'),
        ATTEND('D'),
        MARK('M'),
        EXIT('X');

        final byte code;

        Type(char code) {
            this.code = (byte) code;
        }
    }

    static final int HEADER_BYTES = 5;

    private final ByteBuffer fields;

    Frame(ByteBuffer fields) {
        this.fields = fields;
    }

    long number() {
        return fields.getLong();
    }

    int integer() {
        return (int) number();
    }

    boolean flag() {
        return number() != 0;
    }

    byte[] bytes() {
        byte[] bytes = new byte[integer()];
        fields.get(bytes);
        return bytes;
    }

    String text() {
        return OsText.decode(bytes());
    }

    List<String> list() {
        var texts = new ArrayList<String>();
        for (int left = integer(); left > 0; left--) {
            texts.add(text());
        }
        return Collections.unmodifiableList(texts);
    }

    static final class Builder {
        private final Type type;
        private final ByteArrayOutputStream fields = new ByteArrayOutputStream();

        Builder(Type type) {
            this.type = type;
        }

        Builder number(long number) {
            fields.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
            return this;
        }

        Builder bytes(byte[] bytes) {
            number(bytes.length);
            fields.writeBytes(bytes);
            return this;
        }

        Builder text(String text) {
            return bytes(OsText.encode(text));
        }

        Builder list(List<String> texts) {
            number(texts.size());
            texts.forEach(this::text);
            return this;
        }

        void appendTo(ByteArrayOutputStream out) {
            out.write(type.code);
            out.writeBytes(
                    ByteBuffer.allocate(Integer.BYTES).putInt(fields.size()).array());
            out.writeBytes(fields.toByteArray());
        }
    }
}
