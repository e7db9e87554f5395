package symq.app.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives a lab's hosts the stand-in for {@code nvidia-smi}, whose script says how it works. Make it before the daemon starts:
 *
 * <pre>{@code
 * var gpus = new FakeGpus(lab).cards(card("GPU-a", "NVIDIA GeForce RTX 3090", 24576));
 * lab.ok("qsub -l ngpus=1 -- " + gpus.use(7000, 90));
 * }</pre>
 */
final class FakeGpus {
    /** A line of the file {@code cards}. */
    record Card(String uuid, String model, String mebibytes, String state, String utilization, String instances) {
        /** @param other {@code lost}, or a fault such as {@code [GPU requires reset]} */
        Card in(String other) {
            return new Card(uuid, model, mebibytes, other, utilization, instances);
        }

        /** @param reading a percentage that no process accounts for, or a remark such as {@code [N/A]} */
        Card at(String reading) {
            return new Card(uuid, model, mebibytes, state, reading, instances);
        }

        Card withInstance(String id, String profile, int size) {
            String added = "%s %s:%s:%d".formatted(instances, id, profile, size);
            return new Card(uuid, model, mebibytes, state, utilization, added.strip());
        }

        private String line() {
            return String.join("|", uuid, model, mebibytes, state, utilization, instances) + "\n";
        }
    }

    private final Lab lab;
    private final Path programs;
    private final Path state;

    /** For every host that has no cards of its own. The driver is not loaded until {@link #cards} is called. */
    FakeGpus(Lab lab) {
        this(lab, "any");
        lab.ok("install -m 755 '%s'/* '%s'"
                .formatted(Lab.CHECKOUT.resolve("app/src/test/resources/symq/app/e2e/gpus"), programs));
        lab.environment.compute("PATH", (_, path) -> programs + ":" + path);
    }

    private FakeGpus(Lab lab, String host) {
        this.lab = lab;
        programs = lab.root().resolve("gpus");
        state = programs.resolve(host);
        // The daemon and the jobs may be other users'.
        lab.ok("umask 0; mkdir -p '%s/processes'; : >>'%s/calls'".formatted(state, state));
    }

    static Card card(String uuid, String model, int mebibytes) {
        return new Card(uuid, model, Integer.toString(mebibytes), "P0", "0", "");
    }

    /** The cards of one host alone. */
    FakeGpus on(String host) {
        return new FakeGpus(lab, host);
    }

    /** In the order of the bus. They may change at any time. */
    FakeGpus cards(Card... cards) {
        write("cards", Stream.of(cards).map(Card::line).collect(Collectors.joining()));
        return this;
    }

    /** Each is two cards' numbers and what joins them, as in {@code 0 1 NV4}. */
    FakeGpus links(String... links) {
        write("links", String.join("\n", links) + "\n");
        return this;
    }

    /**
     * A command that prints the UUIDs of the GPUs that it sees, and has this much of each until it is ended. If more words
     * follow, it has that for as long as they run.
     */
    String use(int mebibytes, int utilization) {
        return "%s %d %d".formatted(programs.resolve("use-gpu"), mebibytes, utilization);
    }

    /** Starts a process outside the queue, and gives its pid once it computes. */
    long outsider(String uuid, String program, int mebibytes, int utilization) {
        return start(uuid, "C", program, mebibytes, utilization);
    }

    /** @param type {@code C}, {@code G} or {@code C+G} */
    long start(String uuid, String type, String program, int mebibytes, int utilization) {
        long pid = Long.parseLong(lab.ok("sleep 600 >/dev/null 2>&1 & echo $!"));
        write("processes/" + pid, "%s|%s|%d|%d|%s\n".formatted(uuid, type, mebibytes, utilization, program));
        return pid;
    }

    void hang() {
        write("hung", "");
    }

    void recover() {
        lab.ok("rm '%s/hung'".formatted(state));
    }

    /** The arguments of each call so far. */
    List<String> calls() {
        return lab.lines(state.resolve("calls").toString());
    }

    private void write(String name, String text) {
        try {
            Path draft = Files.writeString(state.resolve("draft"), text);
            Files.setAttribute(draft, "unix:mode", 0644);
            Files.move(draft, state.resolve(name), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
