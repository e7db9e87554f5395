package symq.qmgr.console;

import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.BooleanSupplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import symq.cli.Caller;
import symq.cli.command.Zones;
import symq.model.event.Event;
import symq.model.state.State;
import symq.model.text.Names;
import symq.qmgr.listing.Display;
import symq.qmgr.listing.EventText;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Verb;
import symq.spool.ledger.Journal;

/** Shows the end of the ledger, and follows it. */
@Command(name = "ledger")
final class LedgerTail {
    private static final int MOST_ENTRIES = 100_000;
    private static final Duration POLL = Duration.ofMillis(200);

    @Option(names = "-n", paramLabel = "ENTRIES", description = "how many entries to show")
    int count = 20;

    @Option(
            names = {"-f", "--follow"},
            description = "go on until Ctrl-C")
    boolean follow;

    static LedgerTail parse(List<String> arguments) {
        var tail = new LedgerTail();
        try {
            new CommandLine(tail).setExpandAtFiles(false).parseArgs(arguments.toArray(String[]::new));
        } catch (CommandLine.ParameterException misuse) {
            throw CommandErrors.of(
                    "%s; write: %s", Names.brief(String.valueOf(misuse.getMessage())), Verb.LEDGER.synopsis);
        }
        if (tail.count < 0 || tail.count > MOST_ENTRIES) {
            throw CommandErrors.of("-n takes 0 to %d entries", MOST_ENTRIES);
        }
        return tail;
    }

    void show(Caller caller, ConsoleContext context, BooleanSupplier interrupted) {
        var display = new Display(caller);
        Journal journal = context.spool().journal();
        DateTimeFormatter clock = DateTimeFormatter.ofPattern("MM-dd HH:mm:ss", Locale.ROOT)
                .withZone(Zones.of(caller).orElse(ZoneOffset.UTC));
        State state = context.cluster().state();
        long shown =
                caller.resumed().map(Long::parseLong).orElse(state.position().number() - count);
        while (true) {
            for (Journal.Item item : journal.since(shown, journal.head())) {
                String stamp = item.link().position().number() + "  " + clock.format(item.time()) + "  ";
                for (Event event : item.events()) {
                    display.line(stamp + EventText.of(event, state.site().name()));
                }
                shown = item.link().position().number();
            }
            if (!follow || interrupted.getAsBoolean()) {
                return;
            }
            caller.resumeWith(Long.toString(shown));
            context.cluster().awaitChange(state, POLL);
            caller.flush();
            state = context.cluster().state();
        }
    }
}
