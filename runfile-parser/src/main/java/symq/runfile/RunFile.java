package symq.runfile;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import symq.model.resource.Chunk;
import symq.model.resource.Misfit;
import symq.model.resource.Ranks;
import symq.model.resource.Resources;

/** The processes of one parallel job, as a run file lists them. Its {@code #PBS} lines are comments here. */
public final class RunFile {
    public static final int MOST_PROCESSES = 10_000;
    public static final int MOST_BYTES = 1 << 20;

    /**
     * @param words the program and its arguments
     * @param offset of the program in the file's text
     */
    public record Line(Ranks.Line placement, List<String> words, int offset) {}

    private final SourceText source;
    private final List<Line> lines;
    private final Pragmas.@Nullable GpuNeed[] needs;

    private RunFile(SourceText source, List<Line> lines, Pragmas.@Nullable GpuNeed[] needs) {
        this.source = source;
        this.lines = lines;
        this.needs = needs;
    }

    /**
     * @param name for messages
     * @throws SourceException at the first fault
     */
    public static RunFile parse(String name, byte[] bytes) {
        SourceText source = SourceText.of(name, bytes, MOST_BYTES);
        var lines = new ArrayList<Line>();
        var directives = new ArrayList<LogicalLine>();
        var pinned = new HashMap<Integer, Integer>();
        Integer anchor = null;
        int size = 0;
        for (int at = 0, number = 1; at < source.text().length(); at = source.lineEnd(at) + 1, number++) {
            at = source.skipBlanks(at, source.lineEnd(at));
            if (source.text().startsWith("#", at)) {
                var directive = new LogicalLine(source);
                boolean continues = addDirective(source, at, at + 1, directive)
                        && (Pragmas.isOurs(directive) || source.text().regionMatches(true, at, "#PBS", 0, 4));
                while (continues && source.lineEnd(at) < source.text().length()) {
                    at = source.lineEnd(at) + 1;
                    number++;
                    continues = addDirective(source, at, at, directive);
                }
                directives.add(directive);
            } else if (at < source.lineEnd(at)) {
                Line line = new ProcessLine(source, at).read(number, MOST_PROCESSES - size, anchor, pinned);
                lines.add(line);
                size += line.placement().count();
                anchor = line.placement().pins().isEmpty()
                        ? anchor
                        : line.placement().pins().getFirst();
            }
        }
        if (lines.isEmpty()) {
            throw new SourceException(name, "it lists no process; a line is [COUNT:] program [arguments]");
        }
        return new RunFile(source, List.copyOf(lines), new Pragmas.GpuNeed[size]).with(Pragmas.of(directives));
    }

    /** Adds a line, without any comment that starts from {@code body} on. Returns whether a backslash ends it. */
    private static boolean addDirective(SourceText source, int start, int body, LogicalLine directive) {
        int backslash = source.finalBackslash(start);
        int end = backslash < 0 ? source.lineEnd(start) : backslash;
        int comment = source.text().indexOf('#', body, end);
        directive.addRange(start, comment < 0 ? end : comment);
        return backslash >= 0;
    }

    /** These clauses come after the file's own, and so win. */
    public RunFile with(Pragmas pragmas) {
        Pragmas.@Nullable GpuNeed[] merged = needs.clone();
        pragmas.applyTo(merged);
        return new RunFile(source, lines, merged);
    }

    /** With plain line ends and no byte order mark. */
    public String text() {
        return source.text();
    }

    public List<Line> lines() {
        return lines;
    }

    public Ranks ranks() {
        return new Ranks(
                lines.stream().map(Line::placement).toList(),
                IntStream.range(0, needs.length)
                        .filter(rank -> needs[rank] != null)
                        .boxed()
                        .toList(),
                null);
    }

    /** A chunk of one processor for each process, and no limits. */
    public Resources resources() {
        List<Chunk> chunks = List.of(Chunk.of(needs.length, 1));
        return Resources.of(chunks, Resources.Arrangement.FREE).withRanks(ranks());
    }

    /** Each process's program and arguments, by logical number. */
    public List<List<String>> commands() {
        return lines.stream()
                .flatMap(line -> Collections.nCopies(line.placement().count(), line.words()).stream())
                .toList();
    }

    /** A fault that someone else found in the processes of the line with this number. */
    public SourceException fault(int lineNumber, String problem) {
        return lines.stream()
                .filter(line -> line.placement().number() == lineNumber)
                .findFirst()
                .map(line -> source.fault(line.offset(), problem))
                .orElseGet(() -> new SourceException(source.name(), problem));
    }

    /** A fault of the clause that gave the first GPU process its GPU. */
    private SourceException gpuFault(String problem) {
        for (Pragmas.GpuNeed need : needs) {
            if (need != null) {
                return need.fault(problem);
            }
        }
        return new SourceException(source.name(), problem);
    }

    /** The problem with its line; empty if the misfit is not about one of this file's. */
    public Optional<SourceException> explain(Misfit misfit, String problem) {
        return switch (misfit) {
            case Misfit.OfLine about -> Optional.of(fault(about.line(), problem));
            case Misfit.OfGpuTasks _ -> Optional.of(gpuFault(problem));
            default -> Optional.empty();
        };
    }
}
