package symq.cli.command;

/**
 * One option of a command.
 *
 * @param label what stands for its value in the help; empty for a flag
 * @param words how many words its value takes
 * @param supported if not, it is refused by name and left out of the help
 */
record Declared(String name, String label, String description, int words, boolean supported) {}
