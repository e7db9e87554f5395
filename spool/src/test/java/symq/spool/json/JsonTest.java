package symq.spool.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import symq.model.request.Request;
import symq.model.resource.Amounts;
import symq.model.resource.Caps;
import tools.jackson.core.JacksonException;

class JsonTest {
    enum Colour {
        RED
    }

    sealed interface Shape {}

    record Dot() implements Shape {}

    record Line(int length) implements Shape {
        Line {
            if (length < 0) {
                throw new IllegalArgumentException("negative");
            }
        }
    }

    record Drawing(
            String name, @Nullable Colour colour, double scale, List<Shape> shapes, Map<Integer, Instant> saved) {}

    private static final Format FORMAT = new Format("""
            JsonTest.Colour: RED
            JsonTest.Shape: Dot Line
            JsonTest.Line: length
            JsonTest.Drawing: name colour? scale shapes saved
            """);

    private static <T> T read(String json, Class<T> type) {
        return FORMAT.read(json.replace('\'', '"').getBytes(UTF_8), type);
    }

    @Test
    void aRecordIsItsComponentsLessTheNullOnes() {
        var drawing = new Drawing("a", null, 0.5, List.of(new Dot(), new Line(2)), Map.of(7, Instant.EPOCH));
        String json = "{'name':'a','scale':0.5,'shapes':[{'type':'Dot'},{'type':'Line','length':2}],"
                + "'saved':{'7':'1970-01-01T00:00:00Z'}}";

        assertThat(new String(FORMAT.write(drawing), UTF_8)).isEqualTo(json.replace('\'', '"'));
        assertThat(read(json, Drawing.class)).isEqualTo(drawing);
    }

    @Test
    void namesOrderAndDefaultsAreTheDeclarations() {
        var format = new Format("""
        JsonTest.Colour: red(RED)
        JsonTest.Shape: point(Dot) Line
        JsonTest.Line: size(length)=1
        JsonTest.Drawing: shapes=[{"type":"point"}] title(name) colour?
          scale=1 saved
        """);
        Map<Drawing, String> forms = Map.of(
                new Drawing("a", null, 1, List.of(new Dot()), Map.of()),
                "{'title':'a'}",
                new Drawing("a", null, 1, List.of(), Map.of()),
                "{'shapes':[],'title':'a'}",
                new Drawing("a", Colour.RED, 2, List.of(new Line(1), new Line(2)), Map.of()),
                "{'shapes':[{'type':'Line'},{'type':'Line','size':2}],'title':'a','colour':'red','scale':2.0}");

        forms.forEach((drawing, json) -> {
            assertThat(format.write(drawing)).asString(UTF_8).isEqualTo(json.replace('\'', '"'));
            assertThat(format.read(format.write(drawing), Drawing.class)).isEqualTo(drawing);
        });
    }

    @Test
    void amountsAreOneObjectOfNames() {
        Amounts amounts =
                Amounts.of(2, 1024, 0).with("matlab", 3).with("declared", 1).with("type", 4);

        byte[] json = Format.CURRENT.write(amounts);

        assertThat(json)
                .asString(UTF_8)
                .isEqualTo("{'processors':2,'memory':1024,'declared':1,'matlab':3,'type':4}".replace('\'', '"'));
        assertThat(Format.CURRENT.read(json, Amounts.class)).isEqualTo(amounts);
        assertThat(Format.CURRENT.write(new Caps(Map.of("gpus", 0L))))
                .asString(UTF_8)
                .isEqualTo("{\"gpus\":0}");
    }

    @Test
    void aNullThatCouldNotBeReadBackIsNotWritten() {
        assertThatThrownBy(() -> FORMAT.write(new Drawing(null, null, 1, List.of(), Map.of())))
                .hasMessageContaining("name() is null");
        assertThatThrownBy(() -> FORMAT.write(new Drawing("a", null, 1, Arrays.asList((Shape) null), Map.of())))
                .isInstanceOf(NullPointerException.class);
    }

    @Test
    void namesComeInAnyOrderAndAMissingListOrMapIsEmpty() {
        assertThat(read("{'scale':1,'colour':'RED','name':'a'}", Drawing.class))
                .isEqualTo(new Drawing("a", Colour.RED, 1, List.of(), Map.of()));
    }

    @Property(seed = "1", tries = 300)
    void whatIsWrittenIsRead(
            @ForAll String name,
            @ForAll double scale,
            @ForAll @LongRange(min = -100_000_000_000_000L, max = 400_000_000_000_000L) long millis) {
        var drawing = new Drawing(name, Colour.RED, scale, List.of(), Map.of(1, Instant.ofEpochMilli(millis)));

        assertThat(FORMAT.read(FORMAT.write(drawing), Drawing.class)).isEqualTo(drawing);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{'name':'a'}",
                "{'name':null,'scale':1}",
                "{'name':'a','scale':1,'colour':null}",
                "{'name':'a','scale':1,'shapes':null}",
                "{'name':1,'scale':1}",
                "{'name':'a','scale':'1'}",
                "{'name':'a','name':'b','scale':1}",
                "{'name':'a','scale':1,'size':1}",
                "{'name':'a','scale':1} {}",
                "{'name':'a','scale':1",
                "{'name':'a','scale':1,'colour':'red'}",
                "{'name':'a','scale':1,'shapes':[",
                "{'name':'a','scale':1,'shapes':[null]}",
                "{'name':'a','scale':1,'shapes':[{}]}",
                "{'name':'a','scale':1,'shapes':[{'type':1}]}",
                "{'name':'a','scale':1,'shapes':[{'type':'java.lang.Object'}]}",
                "{'name':'a','scale':1,'shapes':[{'type':'Line','length':-1}]}",
                "{'name':'a','scale':1,'shapes':[{'type':'Line','length':1.5}]}",
                "{'name':'a','scale':1,'shapes':[{'type':'Line','length':4294967297}]}",
                "{'name':'a','scale':1,'saved':{'x':'1970-01-01T00:00:00Z'}}",
                "{'name':'a','scale':1,'saved':{'1':'1970-02-31T00:00:00.001Z'}}"
            })
    void whatTheRecordsDoNotAllowIsRefused(String json) {
        assertThatThrownBy(() -> read(json, Drawing.class)).isInstanceOf(JacksonException.class);
    }

    @Test
    void aRefusalSaysWhere() {
        assertThatThrownBy(() -> Format.CURRENT.read(
                        "{\"type\":\"Delete\",\"jobs\":[\"1\",\"x\"]}".getBytes(UTF_8), Request.class))
                .hasMessageContaining("expected a job's id at /jobs/1");
    }
}
