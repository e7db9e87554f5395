package symq.cli.wording;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import symq.model.resource.Amounts;
import symq.model.site.Catalog;
import symq.model.site.ResourceSpec;

class ResourceWordsTest {
    private static final Catalog CATALOG = new Catalog(
            List.of(
                    new ResourceSpec("matlab", ResourceSpec.Unit.PIECES, 5L),
                    new ResourceSpec("scratch", ResourceSpec.Unit.BYTES, null)),
            List.of(),
            List.of());

    @Test
    void everyNameAndValueIsReadBack() {
        var random = new Random(1);
        for (String resource : ResourceWords.resources(CATALOG)) {
            assertThat(ResourceWords.resource(ResourceWords.name(resource).toUpperCase(Locale.ROOT), CATALOG))
                    .contains(resource);
            for (int round = 0; round < 200; round++) {
                long amount = (long) random.nextInt(5000) << random.nextInt(45);
                assertThat(ResourceWords.parse(resource, ResourceWords.value(resource, amount, CATALOG), CATALOG))
                        .hasValue(amount);
            }
        }
    }

    @Test
    void aCountTakesNoUnitAndTheModelsNamesAreNotPbss() {
        assertThat(ResourceWords.parse("matlab", "1gb", CATALOG)).isEmpty();
        assertThat(ResourceWords.resource(Amounts.PROCESSORS, CATALOG)).isEmpty();
    }
}
