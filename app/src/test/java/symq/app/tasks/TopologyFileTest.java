package symq.app.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import symq.model.resource.Amounts;
import symq.model.site.Distances;
import symq.model.site.Field;
import symq.model.site.FieldSpec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class TopologyFileTest {
    @ParameterizedTest
    @CsvSource({"512, 512", "10000, 26"})
    void theTopologyStaysSmallByKeepingItsFirstRows(int size, int rows) {
        var traits = new FieldSpec.Traits(null, null, null, "mesh:100x100");
        var field = new Field(
                new FieldSpec(
                        "a",
                        "alpha",
                        new FieldSpec.Stated(10_000, null, null, null, null),
                        1,
                        false,
                        Amounts.NONE,
                        List.of(),
                        traits,
                        List.of()),
                10_000,
                0,
                0,
                0,
                0,
                List.of(),
                Map.of(),
                true);
        List<RankTable.Place> places = IntStream.range(0, size)
                .mapToObj(rank -> new RankTable.Place(0, rank, field, null))
                .toList();

        byte[] file =
                new RankTable(places, Distances.of(List.of(field), List.of(), _ -> List.of()), List.of()).topology();

        JsonNode topology = JsonMapper.shared().readTree(file);
        assertThat(file.length).isLessThan(2 << 20);
        assertThat(topology.path("processes").size()).isEqualTo(size);
        assertThat(topology.path("distances").size()).isEqualTo(rows);
        assertThat(topology.path("distances").path(1).path(305).asInt()).isEqualTo(7);
    }
}
