package symq.cli.status.layout;

import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.Iterator;
import java.util.Map;
import symq.cli.Caller;
import symq.cli.command.JsonText;
import symq.cli.command.Syntax;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/** {@code -F json}: PBS's envelope round jobs, queues, the site or hosts. */
final class JsonLayout {
    private static final JsonFactory FACTORY = new JsonFactory();
    private static final int WRITE_BYTES = 32 << 10;

    /** One member to a line and no blank after the colon, as PBS has it, for those who read it with grep. */
    private static final ObjectWriteContext INDENTED = new ObjectWriteContext.Base() {
        @Override
        public PrettyPrinter getPrettyPrinter() {
            Separators tight = Separators.createDefaultInstance().withObjectNameValueSpacing(Separators.Spacing.NONE);
            return new DefaultPrettyPrinter(tight).withObjectIndenter(new DefaultIndenter("    ", "\n"));
        }
    };

    private JsonLayout() {}

    /** With no entries, {@code root} is left out. */
    static void print(Caller caller, Instant now, String siteName, String root, Iterator<NamedAttributes> entries) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = FACTORY.createGenerator(INDENTED, bytes)) {
            json.writeStartObject();
            json.writeNumberProperty("timestamp", now.getEpochSecond());
            json.writeStringProperty("pbs_version", Syntax.PBS_VERSION);
            json.writeStringProperty("pbs_server", siteName);
            if (entries.hasNext()) {
                json.writeObjectPropertyStart(root);
                entries.forEachRemaining(entry -> {
                    write(json, entry);
                    if (bytes.size() >= WRITE_BYTES) {
                        caller.write(Caller.Channel.STDOUT, bytes.toByteArray());
                        bytes.reset();
                    }
                });
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        bytes.write('\n');
        caller.write(Caller.Channel.STDOUT, bytes.toByteArray());
    }

    private static void write(JsonGenerator json, NamedAttributes entry) {
        json.writeObjectPropertyStart(entry.name());
        String group = "";
        for (Map.Entry<String, Attributes.Value> attribute : entry.attributes().entries()) {
            int dot = attribute.getKey().indexOf('.');
            String wanted = attribute.getKey().substring(0, Math.max(0, dot));
            if (!wanted.equals(group)) {
                endGroup(json, group);
                if (!wanted.isEmpty()) {
                    json.writeObjectPropertyStart(wanted);
                }
                group = wanted;
            }
            json.writeName(attribute.getKey().substring(dot + 1));
            write(json, attribute.getValue());
        }
        endGroup(json, group);
        json.writeEndObject();
    }

    private static void endGroup(JsonGenerator json, String group) {
        if (!group.isEmpty()) {
            json.writeEndObject();
        }
    }

    private static void write(JsonGenerator json, Attributes.Value value) {
        switch (value) {
            case Attributes.Text(var text) -> json.writeString(JsonText.of(text));
            case Attributes.Count(var number) -> json.writeNumber(number);
            case Attributes.Items(var items) -> json.writeArray(items.toArray(String[]::new), 0, items.size());
            case Attributes.Assignments(var byName) -> {
                json.writeStartObject();
                byName.forEach((name, text) -> json.writeStringProperty(JsonText.of(name), JsonText.of(text)));
                json.writeEndObject();
            }
        }
    }
}
