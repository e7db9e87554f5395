package symq.cli.submit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.model.job.Component;
import symq.model.text.Names;
import symq.runfile.application.ApplicationFile;

/** Looks for the program that each component's command begins with, and has MPI programs started by mpiexec. */
final class ComponentCommands {
    /** Anything else needs a shell to be understood. */
    private static final Pattern FIRST_WORD =
            Pattern.compile("(?:([^\\s'\"\\\\$`~=*?\\[{}()<>|&;#!]++)|'([^']++)'|\"([^\"$`\\\\]++)\")(?=[\\s|&;]|$)");

    private static final Set<String> SHELL_WORDS = Set.of(("if for while until case . : alias break cd command continue"
                    + " echo eval exec exit export false getopts hash kill local printf pwd read readonly return set"
                    + " shift test times trap true type ulimit umask unalias unset wait")
            .split(" ", -1));

    /** The names of the functions that a program takes from libraries come early in its file. */
    private static final int BYTES_SEARCHED = 2 << 20;

    private static final Pattern MPI_CALL = Pattern.compile("MPI_Init|mpi_init");

    private final Caller caller;
    private final ApplicationFile file;
    private final Programs programs;
    private final Map<String, Boolean> callsMpi = new HashMap<>();

    ComponentCommands(Caller caller, Programs programs, ApplicationFile file) {
        this.caller = caller;
        this.programs = programs;
        this.file = file;
    }

    /** @throws SourceException for a program that is missing */
    List<String> checked() {
        return IntStream.range(0, file.commands().size())
                .mapToObj(this::checked)
                .toList();
    }

    private String checked(int index) {
        String command = file.commands().get(index);
        Optional<String> word = firstWord(command).filter(first -> !SHELL_WORDS.contains(first));
        if (word.isEmpty()) {
            return command;
        }
        Component component = file.application().component(index);
        String program =
                programs.find(word.get()).orElseThrow(() -> file.faultOfCommand(index, absence(word.get(), component)));
        if (component.run() != Component.Run.MESSAGE_PASSING || !callsMpi.computeIfAbsent(program, this::callsMpi)) {
            return command;
        }
        if (programs.find("mpiexec").isEmpty()) {
            throw file.faultOfCommand(
                    index, "this is an MPI program, and mpiexec is not on your PATH; add its directory");
        }
        return "mpiexec -n " + component.processors() + " " + command;
    }

    private static Optional<String> firstWord(String command) {
        Matcher word = FIRST_WORD.matcher(command);
        return word.lookingAt()
                ? Stream.of(word.group(1), word.group(2), word.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                : Optional.empty();
    }

    private String absence(String word, Component component) {
        String program = "program " + Names.brief(word);
        String near = programs.fromStart(word);
        if (!word.contains("/")) {
            return program + " is not on your PATH; "
                    + (programs.isRunnable(near) ? "write ./ before it" : "install it, or give its path");
        }
        String remedy = component.inputs().isEmpty()
                ? "correct the path"
                : "write exec before it if an earlier component makes it";
        String where = word.startsWith("/") ? "" : " in " + Names.brief(programs.fromStart(""));
        return program + " " + programs.flawOf(near).orElse("does not exist" + where + "; build it, or " + remedy);
    }

    private boolean callsMpi(String program) {
        try {
            String head = new String(caller.read(program, 0, BYTES_SEARCHED), StandardCharsets.ISO_8859_1);
            return head.startsWith("\u007FELF") && MPI_CALL.matcher(head).find();
        } catch (IOException executableOnly) {
            return false;
        }
    }
}
