package symq.cli.command;

import symq.model.request.Refusal;

/** What a {@link Failure} is about, so that a front end can open it with words of its own. */
public sealed interface Topic {
    Topic NONE = new None();

    record None() implements Topic {}

    /** The words of a command line or directive are not options as the command has them. */
    record Syntax() implements Topic {}

    /** A directive holds something that is no option. */
    record StrayWord(String word) implements Topic {}

    /** Slurm calls it fatal, where it calls most things an error. */
    record Fatal() implements Topic {}

    record Option(String name, String value) implements Topic {}

    record Refused(Refusal refusal) implements Topic {}
}
