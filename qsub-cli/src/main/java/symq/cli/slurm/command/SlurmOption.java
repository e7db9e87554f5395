package symq.cli.slurm.command;

import org.jspecify.annotations.Nullable;

/**
 * One option of one of Slurm's commands.
 *
 * @param name the long one, with its dashes
 * @param label what stands for its value in the help
 * @param supported if not, it is refused by name, and its description says why
 */
record SlurmOption(
        String name, @Nullable Character letter, Value value, String label, String description, boolean supported) {
    enum Value {
        NONE,
        REQUIRED,
        /** Only one that is attached counts, as in {@code --nice=5} and {@code -j12}. */
        OPTIONAL
    }
}
