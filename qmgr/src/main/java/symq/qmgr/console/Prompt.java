package symq.qmgr.console;

import java.io.IOError;
import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import picocli.CommandLine;
import picocli.shell.jline3.PicocliJLineCompleter;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.state.State;
import symq.model.text.OsText;
import symq.qmgr.help.Completion;
import symq.qmgr.syntax.Script;
import symq.qmgr.syntax.Statement;
import symq.qmgr.syntax.Verb;
import symq.qmgr.terminal.Capabilities;
import symq.qmgr.terminal.Terminals;
import symq.qmgr.top.Top;
import symq.spool.store.SpoolException;

/** The console at a terminal: line editing, history and completion. */
final class Prompt {
    private static final int HISTORY_LINES = 1000;

    private final Caller caller;
    private final ConsoleContext context;
    private final Terminal terminal;
    private volatile boolean interrupted;

    private Prompt(Caller session, ConsoleContext context, Terminal terminal) {
        this.caller = new AtTerminal(session, terminal);
        this.context = context;
        this.terminal = terminal;
    }

    static int run(Caller caller, ConsoleContext context) {
        try (Terminal terminal = Terminals.open(caller)) {
            new Prompt(caller, context, terminal).converse();
        } catch (IOException | IOError hungUp) {
            return Failure.GENERAL;
        }
        return 0;
    }

    private void converse() {
        terminal.handle(Terminal.Signal.INT, _ -> interrupted = true);
        LineReader reader = reader();
        var interpreter =
                new Interpreter(caller, context, () -> Top.run(terminal, caller, context.cluster()), () -> interrupted);
        String prompt = Capabilities.of(caller).colour() ? "\033[1;34mQmgr:\033[0m " : "Qmgr: ";
        caller.print("Tab completes, help explains, Ctrl-D leaves.\n");
        while (true) {
            caller.flush();
            String line;
            try {
                line = reader.readLine(prompt);
                while (line.endsWith("\\")) {
                    line += "\n" + reader.readLine("    > ");
                }
            } catch (UserInterruptException abandoned) {
                continue;
            } catch (EndOfFileException end) {
                return;
            }
            interrupted = false;
            for (Statement statement : Script.parse(line)) {
                if (Interpreter.quits(statement)) {
                    return;
                }
                if (interpreter.run(statement, "") != 0 || interrupted) {
                    break;
                }
            }
            caller.print(interrupted ? "\n" : "");
        }
    }

    private LineReader reader() {
        var parser = new DefaultParser() {
            @Override
            public boolean isDelimiterChar(CharSequence buffer, int position) {
                return super.isDelimiterChar(buffer, position) || ",=;".indexOf(buffer.charAt(position)) >= 0;
            }
        };
        parser.setEscapeChars(null);
        var reader = new ResizableReader(terminal);
        reader.setParser(parser);
        reader.setCompleter(this::complete);
        reader.option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                // Tab must not turn a slip into the name of another queue or job.
                .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
                .variable(LineReader.HISTORY_SIZE, HISTORY_LINES)
                .variable(LineReader.HISTORY_FILE_SIZE, HISTORY_LINES);
        if (!Capabilities.of(caller).colour()) {
            List.of(
                            LineReader.COMPLETION_STYLE_STARTING,
                            LineReader.COMPLETION_STYLE_DESCRIPTION,
                            LineReader.COMPLETION_STYLE_GROUP,
                            LineReader.COMPLETION_STYLE_BACKGROUND,
                            LineReader.COMPLETION_STYLE_LIST_STARTING,
                            LineReader.COMPLETION_STYLE_LIST_BACKGROUND)
                    .forEach(style -> reader.setVariable(style, "bold"));
        }
        Path history = Path.of(caller.variable("HOME").orElse(caller.home()), ".qmgr_history");
        if (caller.inspect(history.toString()).writable()
                || caller.inspect(String.valueOf(history.getParent())).writable()) {
            reader.setVariable(LineReader.HISTORY_FILE, history);
        }
        return reader;
    }

    private void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        if (line.wordIndex() > 0 && line.words().getFirst().equals(Verb.LEDGER.word())) {
            ParsedLine options = reader.getParser().parse(line.word(), line.wordCursor());
            new PicocliJLineCompleter(new CommandLine(new LedgerTail()).getCommandSpec())
                    .complete(reader, options, candidates);
            return;
        }
        State state;
        try {
            state = context.cluster().state();
        } catch (SpoolException | Failure unreachable) {
            state = State.EMPTY;
        }
        String before = line.line().substring(0, line.cursor() - line.wordCursor());
        for (String word : Completion.after(before, state)) {
            String hint = before.isBlank() ? Verb.of(word).summary : null;
            candidates.add(new Candidate(OsText.printable(word), OsText.printable(word), null, hint, null, null, true));
        }
    }

    /** Writes to the terminal itself: what went by way of the client could arrive after the next prompt. */
    private static final class AtTerminal extends DelegatingCaller {
        private final Caller session;
        private final Terminal terminal;

        AtTerminal(Caller session, Terminal terminal) {
            super(session, session.command(), session.arguments());
            this.session = session;
            this.terminal = terminal;
        }

        @Override
        public void write(Channel channel, byte[] bytes) {
            if (channel == Channel.STDERR && !isTerminal(channel)) {
                session.write(channel, bytes);
            } else {
                terminal.writer().write(new String(bytes, StandardCharsets.UTF_8));
            }
        }

        @Override
        public void flush() {
            terminal.flush();
            session.flush();
        }
    }
}
