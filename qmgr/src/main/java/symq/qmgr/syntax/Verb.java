package symq.qmgr.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A command's first word. PBS's come first, and may be cut down to a letter. */
public enum Verb {
    CREATE(
            "create OBJECT NAME [ATTRIBUTE = VALUE, ...]",
            "add a queue, field, mode, budget or resource",
            "create queue short enabled = True, started = True",
            "create field n3 processors = 8, memory = 2gb",
            "create budget user:ann:month processor_hours = 500",
            "create resource scratch type = size, flag = nh"),
    DELETE(
            "delete OBJECT NAME",
            "remove one of those, a job, a reservation or a node",
            "delete queue short",
            "delete job 12 13"),
    SET(
            "set OBJECT NAME ATTRIBUTE = VALUE, ...",
            "change attributes; += and -= edit lists and counts",
            "set queue short resources_max.walltime = 1:00:00",
            "set server default_queue = short",
            "set server resources_available.matlab = 5",
            "set node n3 features += ib, resources_available.scratch = 2tb",
            "set job 12 Resource_List.walltime = 4:00:00",
            "set node n3 state = offline, comment = \"new disk\""),
    UNSET(
            "unset OBJECT NAME ATTRIBUTE, ...",
            "put attributes back to their defaults",
            "unset queue short resources_max.walltime"),
    LIST(
            "list OBJECT [NAME [ATTRIBUTE, ...]]",
            "show objects",
            "list server",
            "list queue short",
            "list job -a",
            "list daemon"),
    PRINT("print OBJECT [NAME]", "write the commands that would make them again", "print server"),
    HELP("help [COMMAND | OBJECT]", "explain a command, or list an object's attributes", "help queue"),
    QUIT("quit", "leave; so do exit and Ctrl-D"),
    HOLD("hold JOB...", "keep jobs from starting, as qhold", "hold 12"),
    RELEASE("release JOB...", "let them start again, as qrls", "release 12"),
    SIGNAL("signal [-s SIGNAL] JOB...", "signal running jobs, as qsig", "signal -s USR1 12"),
    WHY("why [JOB...]", "say why jobs wait, as qstat --why", "why 12"),
    RESERVE(
            "reserve OPTIONS",
            "make a reservation, as pbs_rsub",
            "reserve -R 1400 -D 2h -l select=2:ncpus=8",
            "reserve -R 0800 -D 1h --hosts n1 n2"),
    FORCE("force [MODE --for TIME | --clear]", "show or force the mode, as symq mode", "force service --for 2h"),
    CALENDAR("calendar [OPTIONS]", "draw the week's modes, as symq calendar"),
    LEDGER(
            "ledger [-n ENTRIES] [-f]",
            "show the ledger's last entries; -f follows it until Ctrl-C",
            "ledger -n 50",
            "ledger -f"),
    TOP("top", "the live map of the fields; q leaves it");

    public final String synopsis;
    public final String summary;
    private final String examples;

    Verb(String synopsis, String summary, String... examples) {
        this.synopsis = synopsis;
        this.summary = summary;
        this.examples = String.join("\n", examples);
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public List<String> examples() {
        return examples.lines().toList();
    }

    public boolean takesObject() {
        return compareTo(PRINT) <= 0;
    }

    /** Of those that take an object. */
    public boolean onlyReads() {
        return this == LIST || this == PRINT;
    }

    public static List<String> words() {
        return Stream.of(values()).map(Verb::word).toList();
    }

    public static Optional<Verb> find(String typed) {
        String word = typed.toLowerCase(Locale.ROOT);
        return switch (word) {
            case "" -> Optional.empty();
            case "?" -> Optional.of(HELP);
            case "exit" -> Optional.of(QUIT);
            default ->
                Stream.of(values())
                        .filter(verb -> verb.compareTo(QUIT) <= 0
                                ? verb.word().startsWith(word)
                                : verb.word().equals(word))
                        .findFirst();
        };
    }

    public static Verb of(String typed) {
        if (typed.equalsIgnoreCase("active")) {
            throw CommandErrors.of(
                    "symq has no 'active' command; name the objects in each command, as in: set queue a,b priority = 1");
        }
        return find(typed).orElseThrow(() -> CommandErrors.unknown("command", typed, words()));
    }
}
