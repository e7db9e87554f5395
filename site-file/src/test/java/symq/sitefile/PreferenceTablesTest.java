package symq.sitefile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static symq.sitefile.SiteFiles.printedAndRead;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import symq.model.job.Component;
import symq.model.site.ComponentRules;
import symq.model.site.Site;

class PreferenceTablesTest {
    private static final String FIELDS = "field = [{name = 'a', class = 'smp'}, {name = 'b', class = 'vector'}]\n";

    @Test
    void readsEveryKeyAndPrintsItBack() {
        Site site = parse("""
                bandwidth = "100mb"
                [[prefer]]
                granularities = ["Coarse", "medium"]
                paradigms = ["OpenMP"]
                except = ["GPU"]
                urgent = false
                classes = ["Vector", "smp"]
                """);

        assertThat(site.componentRules())
                .isEqualTo(new ComponentRules(
                        100L << 20,
                        List.of(new ComponentRules.Preference(
                                List.of(Component.Granularity.COARSE, Component.Granularity.MEDIUM),
                                List.of("OpenMP"),
                                List.of("GPU"),
                                false,
                                List.of("vector", "smp")))));
        assertThat(printedAndRead(site)).isEqualTo(site);
    }

    @Test
    void anEmptyTableIsNotTheUsualOne() {
        assertThat(parse("").componentRules()).isNull();
        assertThat(printedAndRead(parse("prefer = []")).componentRules())
                .isEqualTo(new ComponentRules(null, List.of()));
    }

    @Test
    void namesEachFaultWithItsLine() {
        Map.of(
                        "bandwidth = 'fast'", "bandwidth",
                        "bandwidth = '0mb'", "bandwidth",
                        "prefer = [{}]", "has no classes",
                        "prefer = [{classes = ['vektor']}]", "did you mean vector?",
                        "prefer = [{classes = [], granularities = ['huge']}]", "coarse, medium or fine",
                        "prefer = [{classes = [], paradigms = ['C+MPI']}]", "not one word")
                .forEach((text, message) ->
                        assertThatThrownBy(() -> parse(text)).hasMessageContainingAll("site.toml:2:", message));
    }

    private static Site parse(String keys) {
        return SiteFiles.parse(FIELDS + keys);
    }
}
