package symq.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import symq.model.JobId;

class SlurmDependenciesTest extends SlurmFixture {
    @Test
    void oneThatCannotBeMetStaysUntilItIsChanged() {
        sbatch("");
        sbatch("-d afterok:1");
        sbatch("-d afterok:1 --kill-on-invalid-dep=yes");
        runToEnd("1", 1);
        sbatch("-d afterok:1 -a 1-2");

        assertThat(live("2").waits().never()).isNotNull();
        assertThat(live("4[]").wantsStart()).isFalse();
        assertThat(cluster.state().hasFinished(JobId.of(3))).isTrue();
        assertThat(attributes(2).get("comment")).contains("can never start");

        assertThat(type("scontrol update JobId=2 Dependency=")).isEqualTo(SILENT);
        assertThat(live("2").wantsStart()).isTrue();
        type("qdel 4");
        assertThat(cluster.state().hasFinished(JobId.of(4).array())).isTrue();
    }

    @Test
    void anotherJobsConditionDoesNotFreeOneThatCanNeverStart() {
        sbatch("");
        sbatch("-d afterok:1");
        runToEnd("1", 1);

        assertThat(type("qsub -W depend=runone:2 -- true").status()).isZero();

        assertThat(live("2").wantsStart()).isFalse();
    }

    @Test
    void aFailureRunsDownALongChainOfArraysOnASmallStack() throws InterruptedException {
        long last = sbatch("-a 0");
        for (int link = 0; link < 500; link++) {
            last = sbatch("-a 0 --kill-on-invalid-dep=yes -d aftercorr:" + last);
        }

        Thread.ofPlatform()
                .stackSize(200 << 10)
                .start(() -> runToEnd("1[0]", 1))
                .join();

        assertThat(cluster.state().jobOrTask(JobId.of(last).array().task(0))).isEmpty();
    }

    @Test
    void holdsOnSingleTasksGoWithTheOwnersReleaseAndNoOther() {
        sbatch("-a 1-2");
        type("scontrol uhold 1_1");
        type("qrls -h o 1[]");
        assertThat(dueTasks("1[]")).containsExactly(2);

        type("qhold -h s 1[]");
        assertThat(type("qrls -h us 1[]")).isEqualTo(SILENT);
        assertThat(dueTasks("1[]")).containsExactly(1, 2);
    }

    @Test
    void withAQuestionMarkAnyOneIsEnough() {
        sbatch("");
        sbatch("");
        sbatch("-d afterok:1?afterok:2");
        sbatch("-d afterok:1?afternotok:2");
        runToEnd("1", 1);
        sbatch("-d afterok:1?afterok:2");
        assertThat(List.of(live("3"), live("4"), live("5")))
                .allMatch(job -> !job.wantsStart() && job.waits().never() == null);

        runToEnd("2", 0);
        sbatch("-d afterok:1?afterok:2");
        sbatch("-d afterok:1?afternotok:2");
        assertThat(List.of(live("3"), live("5"), live("6"))).allMatch(job -> job.wantsStart());
        assertThat(List.of(live("4"), live("7"))).allMatch(job -> job.waits().never() != null);
    }

    @Test
    void afterMayAddMinutesToTheOthersStart() {
        sbatch("");
        sbatch("-d after:1+5");
        start("1");
        sbatch("-d after:1+7");
        assertThat(live("2").demand().notBefore()).isEqualTo(FakeCluster.NOW.plusSeconds(300));
        assertThat(live("3").demand().notBefore()).isEqualTo(FakeCluster.NOW.plusSeconds(420));
    }

    @Test
    void aTaskWithNoCounterpartWaitsForTheWholeArray() {
        sbatch("-a 1-2");
        sbatch("-a 2-3 -d aftercorr:1");
        runToEnd("1[2]", 0);
        assertThat(dueTasks("3[]")).containsExactly(2);
        runToEnd("1[1]", 0);
        assertThat(dueTasks("3[]")).containsExactly(2, 3);
    }

    /** @param fates of the first array's tasks: 0 succeeds, 1 fails, 2 is deleted unstarted */
    @Property(seed = "1", tries = 100)
    void eachTaskFollowsItsCounterpartWheneverItIsSubmitted(
            @ForAll @Size(value = 4) List<@IntRange(max = 2) Integer> fates,
            @ForAll @IntRange(max = 3) int submittedAfter,
            @ForAll boolean lingers) {
        long first = sbatch("-a 0-4");
        String second = "";
        var due = new ArrayList<Integer>();
        for (int index = 0; index < fates.size(); index++) {
            if (index == submittedAfter) {
                second = sbatch("-a 0-4 -d aftercorr:" + first + (lingers ? "" : " --kill-on-invalid-dep=yes")) + "[]";
                assertThat(dueTasks(second)).isEqualTo(due);
            }
            String task = first + "[" + index + "]";
            switch (fates.get(index)) {
                case 2 -> type("qdel " + task);
                case 1 -> runToEnd(task, 1);
                default -> {
                    runToEnd(task, 0);
                    due.add(index);
                }
            }
        }
        assertThat(dueTasks(second)).isEqualTo(due);
        assertThat(live(second).progress().unstarted().size()).isEqualTo(lingers ? 5 : due.size() + 1);
    }
}
