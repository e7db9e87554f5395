package symq.handler.environment;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import symq.handler.launch.Launch;
import symq.handler.shepherd.Spec;
import symq.model.payload.Payload;
import symq.spool.requests.TaskFiles;

/**
 * Puts a job's first process on this host under the check of {@code native/messages/messages.h}, which passes itself on
 * from there. Pure.
 */
public record MessageCheck(Launch launch) {
    private static final String PRELOAD = "LD_PRELOAD";
    private static final String FAULT = "SYMQ_CHECK_FAULT";
    private static final String MARK = "SYMQ_CHECK_MARK";
    private static final String ALOUD = "SYMQ_CHECK_ALOUD";

    /** MPICH, Intel MPI and Open MPI each refuse to start with such a value in one of these. */
    private static final String BARRIER = "symq-cannot-check-the-messages-of-this-program";

    private static final List<String> BARRED =
            List.of("MPIR_CVAR_IEXSCAN_INTRA_ALGORITHM", "MPIR_CVAR_CH4_COMM_CONNECT_TIMEOUT", "OMPI_MCA_hook");
    private static final Pattern SEPARATOR = Pattern.compile("[ :]");

    /** First takes out what {@code qsub -V} has brought from a checked job. */
    void putIn(Map<String, String> variables) {
        Path library = launch.installation().messageCheck();
        if (variables.remove(FAULT) != null) {
            variables.remove(MARK);
            variables.remove(ALOUD);
            BARRED.forEach(name -> variables.remove(name, BARRIER));
            variables.computeIfPresent(PRELOAD, (_, list) -> {
                String others = SEPARATOR
                        .splitAsStream(list)
                        .filter(other -> !other.endsWith("/" + library.getFileName()))
                        .collect(Collectors.joining(":"));
                return others.isEmpty() ? null : others;
            });
        }
        if (launch.order().spec().checksMessages()) {
            variables.merge(PRELOAD, library.toString(), (others, own) -> others + ":" + own);
            variables.put(FAULT, fault().toString());
            variables.put(MARK, (isFirstHost() ? ownMark() : othersMark()).toString());
            BARRED.forEach(name -> variables.put(name, BARRIER));
            if (launch.order().spec().isInteractive()) {
                variables.put(ALOUD, "1");
            }
        }
    }

    /** Tells the shepherd where to look. */
    public void addTo(Spec spec) {
        if (!launch.order().spec().checksMessages()) {
            return;
        }
        spec.add("check_fault", fault());
        if (isFirstHost() && mustRunMpi()) {
            spec.addAll("check_mark", List.of(ownMark(), othersMark()));
        }
    }

    /**
     * An application's options are for all its components, a person at a prompt sees what has run, and a job that carries on
     * may have run its MPI already.
     */
    private boolean mustRunMpi() {
        return !(launch.payload().program() instanceof Payload.Components)
                && !launch.order().spec().isInteractive()
                && !launch.order().carriesOn();
    }

    private boolean isFirstHost() {
        return launch.order()
                .slices()
                .getFirst()
                .host()
                .equals(launch.installation().host());
    }

    private Path fault() {
        return launch.files().resolve("message-fault");
    }

    private Path ownMark() {
        return launch.files().resolve("messages-checked");
    }

    private Path othersMark() {
        return TaskFiles.checkMark(launch.installation().spool(), launch.order().attempt());
    }
}
