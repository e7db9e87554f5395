package symq.app.discover;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import symq.cli.command.Failure;
import symq.model.resource.Amounts;
import symq.model.site.FieldSpec;
import symq.model.site.Hardware;
import symq.sitefile.SiteFile;

/** The files are synthetic, written in hwloc's two formats. */
class LstopoTest {
    private static final String FORMAT_2 = """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE topology SYSTEM "hwloc2.dtd">
            <topology version="2.0"><object type="Machine" allowed_cpuset="0x0000000f">
              <info name="HostName" value="n7.example.org"/>
              <object type="Package">
                <object type="MemCache"><object type="NUMANode" os_index="0" local_memory="4294967296"/></object>
                <object type="L3Cache"><object type="L1iCache"><object type="Core">
                  <object type="PU" os_index="0"/><object type="PU" os_index="2"/><object type="PU" os_index="4"/>
                </object></object></object>
              </object>
              <object type="Package">
                <object type="NUMANode" os_index="1" local_memory="2147483648"/>
                <object type="NUMANode" os_index="2" local_memory="2147483648"/>
                <object type="L3Cache">
                  <object type="L2Cache"><object type="Core"><object type="PU" os_index="1"/></object></object>
                  <object type="L2Cache"><object type="Core"><object type="PU" os_index="3"/></object></object>
                </object>
                <object type="PCIDev" pci_type="0300 [1a03:2000] [0000:0000] 41"/>
                <object type="PCIDev" pci_type="0302 [10de:1eb8] [10de:12a2] a1">
                  <object type="OSDev" name="cuda0"><info name="GPUModel" value="Tesla &quot;T4&quot;"/></object>
                  <object type="OSDev" name="nvml0"><info name="NVIDIAUUID" value="GPU-a"/></object>
                </object>
              </object>
            </object></topology>
            """;

    @Test
    void printsFormat2AsASiteFile() {
        Lstopo.Saved saved = parse(FORMAT_2);
        String text = HostText.render("n7", saved.hardware(), saved.cpuNumbers(), 2.5);

        assertThat(saved.host()).isEqualTo("n7");
        assertThat(text).startsWith("""
                # n7: 4 CPUs on 3 cores, 2 last-level caches, 2 NUMA nodes, 8gb of memory
                # NUMA node 0: processors 0,2
                #   cache 0: processors 0,2, by core (0,2)
                # NUMA node 1: processors 1,3
                #   cache 1: processors 1,3, a core each
                # GPU 0: Tesla "T4" (GPU-a)
                """);
        assertThat(SiteFile.parse("site.toml", text.getBytes(UTF_8)).fields())
                .containsExactly(new FieldSpec(
                        "n7",
                        "n7",
                        new FieldSpec.Stated(4, 2L << 30, 1, "Tesla \"T4\"", null),
                        1,
                        false,
                        Amounts.NONE,
                        List.of(),
                        new FieldSpec.Traits(null, null, 2.5, null),
                        List.of()));
    }

    @Test
    void readsFormat1() {
        Hardware hardware = parse("""
                <!DOCTYPE topology SYSTEM "hwloc.dtd">
                <topology><object type="Machine">
                  <object type="NUMANode" os_index="1" local_memory="1024"><object type="Socket">
                    <object type="Cache" depth="2" cache_type="0"><object type="PU" os_index="0"/></object>
                    <object type="Cache" depth="2" cache_type="0"><object type="PU" os_index="1"/></object>
                  </object></object>
                  <object type="NUMANode" os_index="3" local_memory="1024"><object type="PU" os_index="2"/></object>
                </object></topology>
                """).hardware();

        assertThat(hardware)
                .isEqualTo(new Hardware(
                        3,
                        2048,
                        List.of(),
                        List.of(new Hardware.Cpu(0, 0, 1), new Hardware.Cpu(1, 1, 1), new Hardware.Cpu(2, 2, 3))));
    }

    @Test
    void readsAnyCommonEncodingAlike() {
        assertThat(parse("\uFEFF\r\n" + FORMAT_2.replace("\n", "\r\n"))).isEqualTo(parse(FORMAT_2));
        assertThat(Lstopo.parse(
                        "n.xml",
                        ("\uFEFF" + FORMAT_2.replace("UTF-8", "UTF-16"))
                                .getBytes(java.nio.charset.StandardCharsets.UTF_16LE)))
                .isEqualTo(parse(FORMAT_2));
    }

    @Test
    void loadsNoEntity(@TempDir Path directory) throws IOException {
        Path part = Files.writeString(directory.resolve("part"), "<object type='PU' os_index='0'/>");
        String text = "<!DOCTYPE topology [<!ENTITY part SYSTEM '" + part.toUri() + "'>]><topology>&part;</topology>";

        assertThatThrownBy(() -> parse(text)).isInstanceOf(Failure.class).hasMessageContaining("\"part\"");
    }

    @Test
    void saysWhatIsWrongAndWhere() {
        Map.of(
                        "",
                        "n.xml:1: not well-formed XML",
                        "Machine (8GB total)",
                        "lstopo --of xml",
                        "<!DOCTYPE topology [\1]><topology/>",
                        "not well-formed XML (InvalidCharInDTD)",
                        "<html/>",
                        "n.xml:1: the root is <html>, not <topology>",
                        "<topology/>",
                        "no usable processor",
                        "<topology>\n<object type='PU' os_index='-1'/>",
                        "n.xml:2: os_index is '-1'",
                        "<topology>" + "<object type='PU' os_index='1'/>".repeat(2),
                        "processor 1 appears twice",
                        "<topology>" + "<object>".repeat(1000),
                        "nested more than")
                .forEach((text, message) -> assertThatThrownBy(() -> parse(text))
                        .isInstanceOf(Failure.class)
                        .hasMessageContaining(message));
        assertThatThrownBy(() -> Lstopo.parse("n.xml", new byte[Lstopo.MAX_FILE_BYTES + 1]))
                .hasMessageContaining("limit of 64mb");
    }

    private static Lstopo.Saved parse(String text) {
        return Lstopo.parse("n.xml", text.getBytes(UTF_8));
    }
}
