package symq.app.admin;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;
import symq.app.admin.attach.Attach;
import symq.app.admin.hosts.Dead;
import symq.app.admin.hosts.Doctor;
import symq.app.admin.hosts.Drain;
import symq.app.admin.hosts.Remove;
import symq.app.admin.hosts.Start;
import symq.app.admin.hosts.Status;
import symq.app.admin.hosts.Stop;
import symq.app.admin.hosts.Undrain;
import symq.app.admin.recovery.Repair;
import symq.app.admin.recovery.Restore;
import symq.app.admin.recovery.Upgrade;
import symq.app.admin.recovery.Verify;
import symq.app.admin.recovery.WriteBackup;
import symq.app.admin.reports.Place;
import symq.app.admin.reports.ShowGpus;
import symq.app.admin.reports.ShowMetrics;
import symq.app.admin.reports.ShowTop;
import symq.app.admin.reports.Simulate;
import symq.app.admin.reports.WriteReport;
import symq.app.admin.site.Apply;
import symq.app.admin.site.Config;
import symq.app.admin.site.Discover;
import symq.app.admin.site.ForceMode;
import symq.app.admin.site.Init;
import symq.app.admin.site.ShowCalendar;
import symq.app.admin.site.SlurmPath;
import symq.app.admin.subcommand.Subcommand;
import symq.app.daemon.Daemon;
import symq.app.locate.Address;
import symq.app.locate.MissingSpoolException;
import symq.app.locate.OpenSpools;
import symq.app.session.Session;
import symq.app.startstop.MigrationFollowUp;
import symq.app.startstop.UntrackedJobs;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.model.text.OsText;
import symq.model.text.Spelling;
import symq.spool.store.OutcomeUnknownException;
import symq.spool.store.SpoolException;

/** Parses the command line, and turns failures into messages. Exits 0, 1 on failure, or 2 on a usage error. */
@Command(
        name = "symq",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        description = "Sets up and looks after a batch cluster that lives in a shared directory.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  qsub job.sh             no set-up is needed: this makes a spool and starts",
            "  symq start              on another machine with the same home: adds it",
            "  symq apply site.toml    fields, queues and limits",
            "",
            "SYMQ_SPOOL names the spool (default: /etc/symq/spool's, else",
            "~/.local/state/symq), and SYMQ_HOST this host."
        },
        subcommands = {
            Init.class,
            Start.class,
            Stop.class,
            Status.class,
            ShowTop.class,
            ShowGpus.class,
            Attach.class,
            ShowMetrics.class,
            WriteReport.class,
            Apply.class,
            Config.class,
            SlurmPath.class,
            ShowCalendar.class,
            ForceMode.class,
            Verify.class,
            WriteBackup.class,
            Restore.class,
            Repair.class,
            Upgrade.class,
            Doctor.class,
            Discover.class,
            Simulate.class,
            Place.class,
            Drain.class,
            Undrain.class,
            Dead.class,
            Remove.class
        })
public final class SymqCommand {
    /** Long or heavy: they need the full JIT, and must not take a daemon's memory or pause it. */
    private static final Set<Class<? extends Subcommand>> RUN_ALONE = Set.of(
            Discover.class,
            Simulate.class,
            WriteReport.class,
            WriteBackup.class,
            Restore.class,
            Repair.class,
            Upgrade.class);

    private SymqCommand() {}

    public static CommandLine parser() {
        return new CommandLine(new SymqCommand()).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    public static int run(Session session, OpenSpools spools, @Nullable Daemon daemon) {
        CommandLine symq = parser();
        try {
            CommandLine chosen = symq.parseArgs(withHelpAsOption(session.arguments()))
                    .asCommandLineList()
                    .getLast();
            if (symq.isVersionHelpRequested() || chosen.isVersionHelpRequested()) {
                session.print("symq " + Version.number() + "\n");
                return 0;
            }
            if (symq.isUsageHelpRequested() || chosen.isUsageHelpRequested()) {
                session.print(chosen.getUsageMessage(CommandLine.Help.Ansi.OFF));
                return 0;
            }
            if (chosen.getCommand() instanceof Subcommand subcommand) {
                if (RUN_ALONE.contains(subcommand.getClass())) {
                    session.runAlone();
                }
                Address address = Address.of(session);
                int status = subcommand.run(new Subcommand.Desk(session, address, spools, daemon));
                new MigrationFollowUp(session, address, spools).finish();
                return status;
            }
            session.write(Caller.Channel.STDERR, OsText.encode(symq.getUsageMessage(CommandLine.Help.Ansi.OFF)));
            return 2;
        } catch (CommandLine.ParameterException misuse) {
            session.complain(explain(misuse, symq));
            return 2;
        } catch (OutcomeUnknownException unknown) {
            session.complain(
                    "the outcome is unknown: " + unknown.getMessage() + "; look with symq config and pbsnodes -a");
            return 1;
        } catch (MissingSpoolException missing) {
            session.complain(UntrackedJobs.explain(session, missing));
            return 1;
        } catch (SpoolException | Failure failure) {
            String.valueOf(failure.getMessage()).lines().forEach(session::complain);
            return 1;
        }
    }

    /** Reads {@code help start} as {@code start --help}. */
    private static String[] withHelpAsOption(List<String> words) {
        boolean help = !words.isEmpty() && words.getFirst().equals("help");
        return (help ? Stream.concat(words.stream().skip(1), Stream.of("--help")) : words.stream())
                .toArray(String[]::new);
    }

    private static String explain(CommandLine.ParameterException misuse, CommandLine symq) {
        CommandLine command = misuse.getCommandLine();
        String help = "; see " + command.getCommandSpec().qualifiedName() + " --help";
        if (misuse instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && command.getParent() == null) {
            String word = unmatched.getUnmatched().getFirst();
            return "unknown command '" + word + "'"
                    + Spelling.nearest(word, symq.getSubcommands().keySet())
                            .map(near -> "; did you mean " + near + "?")
                            .orElse(help);
        }
        if (misuse instanceof CommandLine.UnmatchedArgumentException unmatched) {
            String word = unmatched.getUnmatched().getFirst();
            boolean takesCommand = command.getCommand() instanceof Attach;
            return (unmatched.isUnknownOption() ? "unknown option '" : "unexpected '") + word + "'"
                    + (takesCommand ? "; a command goes after --" : help);
        }
        return String.valueOf(misuse.getMessage()).replace("is not an int", "is not a whole number") + help;
    }
}
