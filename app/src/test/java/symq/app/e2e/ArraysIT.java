package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Arrays and dependencies with real daemons and jobs. */
class ArraysIT {
    @RegisterExtension
    final Lab lab = new Lab();

    @Test
    void eachOf200TasksRunsOnceThoughDaemonsAreKilledAlongTheWay() {
        lab.init("manager_timeout = '2s'\n");
        lab.on("alpha", "symq start --processors 3");
        lab.on("beta", "symq start --processors 3");
        // Tasks stop at gates, so each kill comes while some run and others have yet to start.
        lab.write("task.sh", """
                #!/bin/sh
                echo $PBS_ARRAY_INDEX >>ran
                until [ -e gate$((PBS_ARRAY_INDEX / 50)) ]; do sleep 0.05; done
                """);
        String array = lab.ok("qsub -J 0-199 -o /dev/null -e /dev/null task.sh");
        String ifOk = after("afterok:" + array, "ok");
        String ifNot = after("afternotok:" + array, "notok");

        for (int gate = 0; gate < 4; gate++) {
            String host = gate % 2 == 0 ? "alpha" : "beta";
            lab.awaitLines("ran", 50 * gate + 1);
            long daemon = lab.daemonPid(host, "handler");
            assertThat(lab.job(ifOk).path("job_state").asString()).isEqualTo("H");
            lab.ok("touch gate" + gate);
            lab.awaitLines("ran", 50 * gate + 15);
            lab.kill(daemon);
            lab.on(host, "symq start --processors 3");
        }
        lab.awaitEmptyQueue();

        assertThat(lab.lines("ran").stream().map(Integer::valueOf).sorted().toList())
                .isEqualTo(IntStream.range(0, 200).boxed().toList());
        assertThat(lab.awaitExit(array)).isZero();
        assertThat(lab.lines("followed")).containsExactly("ok");
        assertThat(lab.job(ifNot).path("comment").asString()).contains("can never be met");
        assertThat(lab.ok("qstat -xJt | grep -c ' F '")).isEqualTo("200");
        lab.ok("symq verify");
    }

    @Test
    void oneFailingTaskTurnsAfterokAndAfternotokRound() {
        lab.init("");
        lab.write(
                "task.sh",
                "#!/bin/sh\necho $PBS_JOBID $PBS_ARRAY_ID $PBS_ARRAYID $SGE_TASK_ID\n[ $PBS_ARRAY_INDEX != 7 ]\n");
        String array = lab.ok("qsub -h -t 1,5-9:2%2 task.sh");
        after("afterok:" + array, "ok");
        after("afternotok:" + array, "notok");
        lab.ok("qrls '" + array + "'");
        lab.awaitEmptyQueue();
        after("afterok:1[5],afternotok:1[7],afternotok:1", "from-history");
        after("afterok:1[7]", "never");
        lab.awaitEmptyQueue();

        assertThat(lab.awaitExit(array)).isEqualTo(1);
        assertThat(lab.lines("followed")).containsExactly("notok", "from-history");
        assertThat(lab.lines("task.sh.o1-7")).containsExactly("1[7].symq 1[].symq 7 7");
        assertThat(lab.sh("qsub -W depend=afterok:1[2] task.sh").status()).isEqualTo(153);
        assertThat(lab.sh("qsub -W block=true -J 6-7 task.sh").status()).isEqualTo(1);
        lab.ok("symq verify");
    }

    @Test
    void aJobSubmittedFromATaskInheritsNoneOfItsIdentity() {
        lab.init("");
        lab.write("inner.sh", "#!/bin/sh\nenv >inner.env\n");
        lab.write("outer.sh", "#!/bin/sh\nexport KEPT=yes\npbsdsh -- true && qsub -V inner.sh\n");
        lab.ok("qsub -W block=true -J 77-77 outer.sh");
        assertThat(lab.awaitExit("2.symq")).isZero();
        assertThat(lab.lines("inner.env"))
                .contains("KEPT=yes", "PBS_JOBID=2.symq", "PBS_JOBNAME=inner.sh")
                .noneMatch(line -> line.matches("\\w*(ARRAY|TASK_ID)\\w*=.*") || line.contains("1[77]"));
    }

    @Test
    void aMillionTasksAreSubmittedAndDeletedInAFewKilobytes() {
        lab.init("");
        lab.ok("symq start --processors 2");
        lab.write("task.sh", "#!/bin/sh\necho $PBS_ARRAY_INDEX >>ran\nexec sleep 600\n");
        String array = lab.ok("qsub -J 1-1000000%1 -o /dev/null -e /dev/null task.sh");
        lab.awaitLines("ran", 1);
        lab.ok("qdel '1[1-999998]'");
        lab.awaitLines("ran", 2);
        lab.ok("qdel '" + array + "'");

        assertThat(lab.awaitExit(array)).isEqualTo(1);
        assertThat(lab.lines("ran")).containsExactly("1", "999999");
        assertThat(Long.parseLong(lab.ok("cat \"$SYMQ_SPOOL\"/entries/* | wc -c")))
                .isLessThan(20_000);
        Lab.await(() -> lab.ok("find \"$SYMQ_SPOOL\"/payloads/*k -type f").isEmpty());
    }

    private String after(String depend, String word) {
        return lab.ok("echo 'echo %s >>followed' | qsub -W 'depend=%s'".formatted(word, depend));
    }
}
