package symq.app.tasks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.command.Arguments;
import symq.cli.command.Failure;
import symq.model.text.Names;

/** Tells when {@code srun} must go through {@code mpiexec}. Started singly, each copy would think itself alone. */
final class MpiPrograms {
    /** A program names its libraries near its start. */
    private static final int HEAD_BYTES = 4 << 20;

    private MpiPrograms() {}

    /** The {@code mpiexec} for the program that these arguments name, or empty if it needs none. */
    static Optional<String> launcher(Caller caller, Arguments arguments) {
        String type = arguments.value("--mpi").orElse("");
        if (!type.matches("|none|pmi2|pmix(_v\\d)?")) {
            throw new Failure(
                    Failure.USAGE, "illegal --mpi value '" + Names.brief(type) + "': expected none, pmi2 or pmix");
        }
        if (type.equals("none")) {
            return Optional.empty();
        }
        String head = head(caller, arguments);
        if (type.isEmpty()
                && !head.contains("\0libmpi.so")
                && !head.contains("\0libmpich")
                && !head.contains("\0libmpi_")) {
            return Optional.empty();
        }
        // Debian keeps both MPIs in one directory, where the bare name is either's.
        String suffix = head.contains("\0libmpich") ? ".mpich" : head.contains("\0libmpi") ? ".openmpi" : "";
        return Optional.of(caller.variable("SYMQ_MPIEXEC")
                .or(() -> find(caller, "mpiexec")
                        .map(plain -> find(caller, plain + suffix).orElse(plain)))
                .orElseThrow(() -> RunningJob.refusal("an MPI program needs mpiexec, which is not on PATH; put it"
                        + " there, or give --mpi=none for separate copies")));
    }

    /** Whether the program is linked to Open MPI. */
    static boolean isOpenMpi(Caller caller, Arguments arguments) {
        return head(caller, arguments).contains("\0libmpi.so.40");
    }

    private static String head(Caller caller, Arguments arguments) {
        return find(caller, arguments.operands().getFirst())
                .map(path -> binaryHead(caller, path))
                .orElse("");
    }

    private static Optional<String> find(Caller caller, String program) {
        Stream<String> places = program.contains("/")
                ? Stream.of(program)
                : Stream.of(caller.variable("PATH").orElse("").split(":", -1))
                        .map(directory -> (directory.isEmpty() ? "." : directory) + "/" + program);
        return places.filter(path -> {
                    Caller.FileFacts facts = caller.inspect(path);
                    return facts.kind() == Caller.FileKind.REGULAR && facts.executable();
                })
                .findFirst();
    }

    /** Empty for a script, and for a program that may be run but not read. */
    private static String binaryHead(Caller caller, String path) {
        try {
            String head = new String(caller.read(path, 0, HEAD_BYTES), StandardCharsets.ISO_8859_1);
            return head.startsWith("\177ELF") ? head : "";
        } catch (IOException unreadable) {
            return "";
        }
    }
}
