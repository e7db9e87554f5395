package symq.app.tasks.mpi;

import java.util.stream.Stream;
import symq.cli.command.Failure;
import symq.model.text.Names;

/** The value of {@code srun --mpi}. */
public enum MpiType {
    /** None was named. Either family of MPI finds its server. */
    ANY,
    /** As {@link #ANY}, and each task inherits a socket, which is all that Slurm's own PMI libraries look for. */
    PMI2,
    /** As {@link #ANY}, but a step of one task is a rank like any other, and runs one MPI program at a time. */
    PMIX,
    /** Several tasks that call MPI are ended, and told why. */
    NONE;

    /** The value that asks for {@link #LISTING}, on stdout with status 0, in place of a step. */
    public static final String LIST = "list";

    public static final String LISTING = """
            MPI plugin types are...
            \tnone
            \tpmi2
            \tpmix
            specific pmix plugin versions available: pmix_v3,pmix_v4,pmix_v5
            """;

    /**
     * @param value of {@code --mpi}, or else of {@code SLURM_MPI_TYPE}; empty if there is neither
     * @throws Failure if it names no type
     */
    public static MpiType parse(String value) {
        return switch (value) {
            case "" -> ANY;
            case "none" -> NONE;
            case "pmi2" -> PMI2;
            case "pmix", "pmix_v3", "pmix_v4", "pmix_v5" -> PMIX;
            default -> throw unknown(Names.brief(value));
        };
    }

    private static Failure unknown(String type) {
        return Failure.ofAll(Stream.of(
                        "Couldn't find the specified plugin name for mpi/%s looking at all files".formatted(type),
                        "cannot find mpi plugin for mpi/" + type,
                        "MPI: Cannot create context for mpi/" + type,
                        "MPI: Unable to load any plugin",
                        "Invalid MPI type '%s', --mpi=list for acceptable types; MPI needs no --mpi here"
                                .formatted(type))
                .map(line -> new Failure(Failure.GENERAL, line))
                .toList());
    }
}
