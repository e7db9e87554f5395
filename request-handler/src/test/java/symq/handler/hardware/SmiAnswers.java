package symq.handler.hardware;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;

/** An {@code nvidia-smi} that prints what a test has left for each question, and fails as it does with a lost card. */
final class SmiAnswers {
    static final String LIVE = "pstate,utilization.gpu,memory.used";
    static final String PLACES = "index,pci.bus_id,memory.total";
    static final String PROCESSES = "pid,used_memory";

    private final Path root;

    SmiAnswers(Path root) {
        this.root = root;
    }

    /** @param question a query's fields after the UUID, or else all the arguments */
    void answer(String question, String... lines) throws IOException {
        Files.write(root.resolve(question), List.of(lines));
    }

    /** The questions since the last call. */
    List<String> asked() throws IOException {
        List<String> lines = Files.readAllLines(root.resolve("asked"));
        Files.delete(root.resolve("asked"));
        return lines;
    }

    NvidiaSmi smi(String choice) throws IOException {
        String body = """
                cd '%s'
                case $1 in --query-*) set -- "${1#*,}" ;; esac
                echo "$*" >>asked; cat "./$*" 2>/dev/null; exit 15""".formatted(root);
        return new NvidiaSmi(program(body), Duration.ofMinutes(1), GpuChoice.parse(choice));
    }

    String program(String body) throws IOException {
        Path file = Files.writeString(root.resolve("nvidia-smi"), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }

    /** The first has MIG on and no instance, and the second has two. */
    void splitCards() throws IOException {
        answer("name", "GPU-a, NVIDIA A100", "GPU-b, NVIDIA A100", "GPU-c1, NVIDIA A100", "GPU-c2, Tesla T4");
        answer("mig.mode.current", "GPU-a, Enabled", "GPU-b, Enabled", "GPU-c1, Disabled", "GPU-c2, [N/A]");
        answer(
                LIVE,
                "GPU-a, P0, [N/A], [Insufficient Permissions]",
                "GPU-b, P0, [N/A], 900 MiB",
                "GPU-c1, P0, 87 %, 7000 MiB",
                "GPU-c2, P8, [Not Supported], 3 MiB");
        answer(
                PLACES,
                "GPU-a, 0, 00000000:07:00.0, [Insufficient Permissions]",
                "GPU-b, 1, 00000000:0F:00.0, 40960 MiB",
                "GPU-c1, 2, 00000000:47:00.0, 40960 MiB",
                "GPU-c2, 3, 00000000:B7:00.0, [N/A]");
        answer(
                "-L",
                "GPU 0: NVIDIA A100 (UUID: GPU-a)",
                "GPU 1: NVIDIA A100 (UUID: GPU-b)",
                "  MIG 3g.20gb     Device  0: (UUID: MIG-1)",
                "  MIG 1g.5gb Device 1: (UUID: MIG-GPU-b/7/0)",
                "GPU 2: NVIDIA A100 (UUID: GPU-c1)",
                "GPU 3: Tesla T4 (UUID: GPU-c2)");
        answer("-q", """
                Attached GPUs                     : 4
                GPU 00000000:0F:00.0
                    MIG Device
                        Index                     : 0
                        GPU Instance ID           : 2
                        Compute Instance ID       : 0
                        Shared FB Memory Usage
                            Total                 : 19968 MiB
                        Shared BAR1 Memory
                            Total                 : 32767 MiB
                    MIG Device
                        Index                     : 1
                        GPU Instance ID           : 7
                        Compute Instance ID       : 0
                        FB Memory Usage
                            Total                 : 4864 MiB
                    FB Memory Usage
                        Total                     : 40960 MiB""");
    }
}
