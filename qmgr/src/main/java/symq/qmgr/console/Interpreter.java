package symq.qmgr.console;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import symq.cli.Caller;
import symq.cli.Cluster;
import symq.cli.command.Failure;
import symq.cli.dispatch.Commands;
import symq.model.state.State;
import symq.qmgr.edit.JobCommands;
import symq.qmgr.edit.NodeCommands;
import symq.qmgr.edit.Printout;
import symq.qmgr.help.Help;
import symq.qmgr.listing.Display;
import symq.qmgr.listing.ObjectListing;
import symq.qmgr.syntax.CommandErrors;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.qmgr.syntax.Statement;
import symq.qmgr.syntax.Verb;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/**
 * Carries out commands.
 *
 * @param map shows the cluster, live if there is a terminal
 * @param interrupted whether Ctrl-C has been pressed since the line was entered
 */
record Interpreter(Caller caller, ConsoleContext context, Runnable map, BooleanSupplier interrupted) {
    static boolean quits(Statement statement) {
        return Verb.find(statement.words().getFirst()).equals(Optional.of(Verb.QUIT));
    }

    /** Reports any failure, with {@code where} before it, and gives the exit status. */
    int run(Statement statement, String where) {
        try {
            return obey(statement);
        } catch (Failure failure) {
            caller.complain(where + failure.getMessage());
            return failure.status();
        } catch (OutcomeUnknownException unknown) {
            caller.complain(
                    where + "the outcome is unknown, so look with list before trying again: " + unknown.getMessage());
        } catch (SpoolException unreachable) {
            caller.complain(where + unreachable.getMessage());
        }
        return Failure.GENERAL;
    }

    private int obey(Statement statement) {
        Verb verb = Verb.of(statement.words().getFirst());
        if (statement.unclosed()) {
            throw CommandErrors.of("a quote is not closed");
        }
        List<String> rest = statement.wordsAfter(1);
        return switch (verb) {
            case CREATE, DELETE, SET, UNSET, LIST, PRINT -> onObject(verb, statement);
            case HOLD -> hand(rest, "qhold");
            case RELEASE -> hand(rest, "qrls");
            case SIGNAL -> hand(rest, "qsig");
            case WHY -> hand(rest, "qstat", "--why");
            case RESERVE -> hand(rest, "pbs_rsub");
            case FORCE -> hand(rest, "symq", "mode");
            case CALENDAR -> hand(rest, "symq", "calendar");
            case HELP ->
                done(() -> Help.show(
                        new Display(caller),
                        rest,
                        () -> context.cluster().state().site().catalog()));
            case LEDGER -> done(() -> LedgerTail.parse(rest).show(caller, context, interrupted));
            case TOP -> {
                if (!rest.isEmpty()) {
                    throw CommandErrors.of("top takes no arguments");
                }
                yield done(map);
            }
            case QUIT -> 0;
        };
    }

    private int onObject(Verb verb, Statement statement) {
        String objects = String.join(", ", Noun.wordsFor(verb));
        if (statement.words().size() < 2) {
            throw CommandErrors.of("%s what? One of: %s", verb.word(), objects);
        }
        Noun noun = Noun.of(statement.words().get(1));
        if (!noun.goesWith(verb)) {
            throw CommandErrors.of(
                    "cannot %s a %s; %s",
                    verb.word(),
                    noun.word(),
                    switch (noun) {
                        case NODE -> "run symq start on it, and declare its processors with: create field NAME";
                        case JOB -> "jobs come from qsub, and change by set, hold, release, signal and delete job";
                        case RESERVATION -> "use reserve and delete reservation";
                        default -> verb.word() + " takes: " + objects;
                    });
        }
        List<String> rest = statement.wordsAfter(2);
        if (noun == Noun.JOB && verb == Verb.SET) {
            return hand(
                    JobCommands.of(
                            directive(verb, noun, statement, context.cluster().state())),
                    "qalter");
        }
        return switch (noun) {
            case JOB ->
                verb == Verb.DELETE
                        ? hand(ids(rest), "qdel")
                        : rest.isEmpty() || rest.getFirst().startsWith("-")
                                ? hand(rest, "qstat")
                                : hand(ids(rest), "qstat", "-f");
            case RESERVATION ->
                verb == Verb.DELETE
                        ? hand(ids(rest), "pbs_rdel")
                        : rest.isEmpty() ? hand(rest, "pbs_rstat") : hand(ids(rest), "pbs_rstat", "-f");
            case DAEMON -> done(() -> daemons(rest));
            default -> {
                State state = context.cluster().state();
                yield direct(directive(verb, noun, statement, state), state, statement);
            }
        };
    }

    private static Directive directive(Verb verb, Noun noun, Statement statement, State state) {
        List<Statement.Token> tokens = statement.tokens();
        return Directive.parse(
                verb, noun, tokens.subList(2, tokens.size()), state.site().name());
    }

    private int direct(Directive directive, State state, Statement statement) {
        Noun noun = directive.noun();
        boolean reading = directive.verb().onlyReads();
        // symq remove also knows hosts that have had only a manager.
        if (reading || (noun == Noun.NODE && directive.verb() != Verb.DELETE)) {
            noun.checkKnown(state, directive.names());
        }
        var display = new Display(caller);
        if (directive.verb() == Verb.PRINT) {
            return done(() -> Printout.of(state, noun, directive.names()).forEach(display::line));
        }
        if (noun == Noun.NODE) {
            List<List<String>> commands = NodeCommands.of(directive, state);
            List<Directive.Term> ofFields = directive.terms().stream()
                    .filter(term -> NodeCommands.isOfFields(term, state.site().catalog()))
                    .toList();
            if (!ofFields.isEmpty()) {
                SiteChange.make(
                        caller,
                        context,
                        new Directive(directive.verb(), noun, directive.names(), ofFields),
                        statement.text());
            }
            return commands.stream()
                    .mapToInt(words -> hand(List.of(), words.toArray(String[]::new)))
                    .reduce(0, Math::max);
        }
        return done(
                reading
                        ? () -> new ObjectListing(state, context.cluster().now(), display).show(directive)
                        : () -> SiteChange.make(caller, context, directive, statement.text()));
    }

    private void daemons(List<String> rest) {
        if (!rest.isEmpty()) {
            throw CommandErrors.of("list daemon takes no names");
        }
        List<ConsoleContext.Worker> daemons = context.daemons();
        Cluster cluster = context.cluster();
        new Display(caller)
                .table(DaemonTable.rows(
                        daemons, cluster.state().site().settings().activeManagers(), cluster.now()));
    }

    private static List<String> ids(List<String> words) {
        return words.stream()
                .flatMap(word -> word.contains("[") ? Stream.of(word) : Stream.of(word.split(",")))
                .filter(id -> !id.isEmpty())
                .toList();
    }

    /** Has the command that already does this do it. */
    private int hand(List<String> rest, String... command) {
        var subcommand = new DelegatingCaller(
                caller,
                command[0],
                Stream.concat(Stream.of(command).skip(1), rest.stream()).toList());
        return command[0].equals("symq") ? context.symq(subcommand) : Commands.run(subcommand, context.cluster());
    }

    private static int done(Runnable action) {
        action.run();
        return 0;
    }
}
