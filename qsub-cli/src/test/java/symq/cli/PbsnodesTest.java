package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import symq.cli.FakeCaller.Result;
import symq.model.event.Event;
import symq.model.site.FieldSpec;
import symq.model.site.Site;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PbsnodesTest extends CommandFixture {
    @Test
    void showsWhatAHostHasAndWhatJobsTake() {
        type("qsub -l ncpus=2 -- date");
        cluster.start(1, "n1");
        assertThat(type("pbsnodes n1").out()).isEqualTo("""
                n1
                     Mom = n1
                     ntype = PBS
                     state = free
                     pcpus = 8
                     jobs = 1.lab/0, 1.lab/1
                     resources_available.host = n1
                     resources_available.mem = 16777216kb
                     resources_available.ncpus = 8
                     resources_available.ngpus = 2
                     resources_assigned.mem = 0kb
                     resources_assigned.ncpus = 2
                     resources_assigned.ngpus = 0

                """);
    }

    @Test
    void jsonListsAFullHostsJobs() {
        type("qsub -l ncpus=8 -- date");
        cluster.start(1, "n2");
        JsonNode nodes =
                JsonMapper.shared().readTree(type("pbsnodes -a -F json").out()).get("nodes");
        assertThat(nodes.propertyNames()).containsExactly("n1", "n2");
        assertThat(nodes.at("/n2/state").stringValue()).isEqualTo("job-busy");
        assertThat(nodes.at("/n2/jobs")).hasToString("[\"1.lab\"]");
    }

    @Test
    void aHostGoesOffLineAndBack() {
        assertThat(type("pbsnodes -C why n2").err()).contains("add -o");
        assertThat(run("pbsnodes", "-o", "-C", "new fan", "n2")).isEqualTo(new Result(0, "", ""));
        assertThat(type("pbsnodes -l").out()).isEqualTo("n2                   offline new fan\n");
        type("pbsnodes -r n2");
        assertThat(type("pbsnodes -l").out()).isEmpty();
        assertThat(type("pbsnodes n9")).isEqualTo(new Result(214, "", "pbsnodes: Unknown node n9\n"));
    }

    @Test
    void aDeclaredHostThatWasNeverHeardFromIsDown() {
        var site = Site.of("lab", Site.Settings.DEFAULT, List.of(FieldSpec.wholeHost("f", "n3")), List.of());
        cluster.apply(Event.SiteApplied.fromFile(site, "ann"));
        assertThat(type("pbsnodes -l").out())
                .startsWith("n3                   down never heard from")
                .hasLineCount(1);
    }
}
