package symq.cli.slurm.accounting;

import java.util.function.IntSupplier;
import symq.cli.Caller;
import symq.cli.command.Failure;
import symq.cli.slurm.command.SlurmSyntax;

/** A failure whose line, in Slurm, does not begin with {@code command: error: }. */
final class Fatal extends RuntimeException {
    private final boolean namesCommand;

    private Fatal(String message, boolean namesCommand) {
        super(message, null, false, false);
        this.namesCommand = namesCommand;
    }

    /** Printed as {@code command: fatal: message}. */
    static Fatal of(String message) {
        return new Fatal("fatal: " + message, true);
    }

    /** Printed as it is. */
    static Fatal bare(String message) {
        return new Fatal(message, false);
    }

    /** The command's exit status. */
    static int reportedFrom(Caller caller, IntSupplier command) {
        try {
            return command.getAsInt();
        } catch (Fatal fatal) {
            SlurmSyntax.say(caller, (fatal.namesCommand ? caller.command() + ": " : "") + fatal.getMessage());
            return Failure.GENERAL;
        }
    }
}
