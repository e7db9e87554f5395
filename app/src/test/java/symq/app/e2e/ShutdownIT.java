package symq.app.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Signals that reach a job's shepherd, and not only the job. */
class ShutdownIT {
    @RegisterExtension
    final Lab lab = new Lab();

    private static Optional<ProcessHandle> keeperOf(ProcessHandle shepherd) {
        return shepherd.parent()
                .filter(parent -> Lab.procText(parent.pid(), "comm").equals("symq-keeper\n"));
    }

    /** The pause gives the job the age at which its shepherd waits longest for a signal of its own. */
    private void writeJob(String name, String work) {
        lab.write(name, """
                [ $SYMQ_ATTEMPT = 1 ] || { echo ${PBS_JOBID%.*} >>reruns; exit; }
                sleep 0.5
                """ + work + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"daemon shepherds jobs", "jobs shepherds daemon", "jobs daemon shepherds"})
    void aJobThatItsHostEndsIsQueuedAgainOrFails(String order) {
        lab.init("[[field]]\nhost = \"alpha\"\nprocessors = 3\n");
        writeJob("plain", "echo $PPID >>up; exec sleep 600");
        writeJob("traps", "trap 'exit 0' TERM; sleep 600 & echo $PPID >>up; wait");
        lab.ok("symq start; qsub plain; qsub traps; qsub -r n traps; qsub -W depend=afterok:3 -- touch followed");
        lab.awaitLines("up", 3);

        long daemon = lab.daemonPid("alpha", "handler");
        List<ProcessHandle> shepherds = noted("up");
        Map<String, Stream<ProcessHandle>> processes = Map.of(
                "daemon", ProcessHandle.of(daemon).stream(),
                "shepherds", shepherds.stream().flatMap(one -> Stream.concat(keeperOf(one).stream(), Stream.of(one))),
                "jobs", shepherds.stream().flatMap(ProcessHandle::descendants));
        lab.sh(Stream.of(order.split(" ", -1))
                .flatMap(processes::get)
                .map(process -> Long.toString(process.pid()))
                .collect(Collectors.joining(" ", "kill -TERM ", "")));
        Lab.await(() -> !Lab.isRunning(daemon));
        lab.ok("symq start");
        lab.awaitEmptyQueue();

        assertThat(lab.lines("reruns")).containsExactlyInAnyOrder("1", "2");
        assertThat(Stream.of("1.symq", "2.symq", "3.symq").map(lab::awaitExit)).containsExactly(0, 0, -4);
        assertThat(lab.job("3.symq").path("comment").asString()).contains("cut short", "not rerunnable");
        assertThat(lab.home().resolve("followed")).doesNotExist();
    }

    @Test
    void aSignalForTheJobAloneEndsItForGood() {
        lab.init("");
        lab.write("job", "echo $$ >>up; exec sleep 600");
        String id = lab.ok("qsub job");
        lab.awaitLines("up", 1);
        lab.ok("kill -TERM $(cat up)");

        assertThat(lab.awaitExit(id)).isEqualTo(271);
        assertThat(lab.lines("up")).hasSize(1);
    }

    /** With its keeper gone too, only the job's cgroup still holds the child. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKilledShepherdLeavesNoChildThatShedItsSessionAndVariables(boolean keeperToo) {
        lab.init("");
        lab.write("job", """
                cat /proc/self/cgroup >groups
                (setsid env -i sh -c 'echo $$ >child; exec sleep 600' &)
                echo $PPID >shepherd; sleep 600""");
        String id = lab.ok("qsub -r n %s job".formatted(keeperToo ? "-l mem=64mb" : ""));
        lab.awaitLines("child", 1);
        lab.awaitLines("shepherd", 1);
        ProcessHandle child = noted("child").getFirst();
        try {
            ProcessHandle shepherd = noted("shepherd").getFirst();
            if (keeperToo) {
                lab.need("grep -q symq-job groups", "jobs get no memory cgroup here");
                keeperOf(shepherd).ifPresent(keeper -> lab.kill(keeper.pid()));
            }
            lab.kill(shepherd.pid());

            assertThat(lab.awaitExit(id)).isEqualTo(-4);
            assertThat(Lab.isRunning(child.pid())).isFalse();
        } finally {
            child.destroyForcibly();
        }
    }

    private List<ProcessHandle> noted(String file) {
        return lab.lines(file).stream()
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
    }
}
