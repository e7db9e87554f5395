package symq.spool;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Fuzzing starts from these, and would go nowhere if they came to be refused. */
class SampleLettersTest {
    @Test
    void allAreGranted() {
        var cluster = new SampleCluster();

        assertThat(SampleLetters.ALL.stream()
                        .flatMap(letter ->
                                cluster.serve(SampleCluster.OPERATOR, letter).orElseThrow().refusals().stream()))
                .isEmpty();
    }

    @Test
    void anUneditedSampleGetsPastTheEnvelope() {
        assertThat(RequestFuzzer.play(new byte[] {0, 0})).isTrue();
    }
}
