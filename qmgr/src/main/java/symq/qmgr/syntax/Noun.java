package symq.qmgr.syntax;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.agenda.Reservation;
import symq.model.site.Budget;
import symq.model.site.Field;
import symq.model.site.Host;
import symq.model.site.Mode;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.sitefile.Section;
import symq.sitefile.SiteText;

/** The kinds of object. Any start of the word will do, and the first that fits is meant. */
public enum Noun {
    SERVER(Section.Kind.SERVER),
    QUEUE(Section.Kind.QUEUE),
    NODE(null),
    FIELD(Section.Kind.FIELD),
    MODE(Section.Kind.MODE),
    BUDGET(Section.Kind.BUDGET),
    /** Before RESERVATION, since in PBS "d r NAME" deletes a resource. */
    RESOURCE(Section.Kind.RESOURCE),
    JOB(null),
    RESERVATION(null),
    DAEMON(null),
    USER(null);

    private static final List<String> ONLY_IN_PBS = List.of("hook", "pbshook", "sched");

    /** Its kind of table in the site file. */
    public final Section.@Nullable Kind kind;

    Noun(Section.@Nullable Kind kind) {
        this.kind = kind;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean goesWith(Verb verb) {
        return switch (verb) {
            case CREATE -> kind != null && this != SERVER;
            case DELETE -> this != SERVER && this != DAEMON && this != USER;
            case SET -> kind != null || this == NODE || this == JOB;
            case UNSET, PRINT -> kind != null || this == NODE;
            default -> true;
        };
    }

    public static List<String> wordsFor(Verb verb) {
        return Stream.of(values())
                .filter(noun -> noun.goesWith(verb))
                .map(Noun::word)
                .toList();
    }

    /** The names that can follow it. */
    public List<String> names(State state) {
        Site site = state.site();
        Stream<String> names = switch (this) {
            case SERVER, DAEMON -> Stream.empty();
            case QUEUE -> site.usableQueues().stream().map(QueueSpec::name);
            case NODE ->
                Stream.concat(
                        state.machine().hosts().stream(), state.hosts().stream().map(Host::name));
            case FIELD -> state.machine().fields().stream().map(Field::name);
            case MODE ->
                Stream.concat(site.modes().stream(), Stream.of(Mode.DEFAULT)).map(Mode::name);
            case BUDGET -> site.budgets().stream().map(budget -> SiteText.nameOf(budget.account()));
            case RESOURCE -> site.catalog().resources().stream().map(ResourceSpec::name);
            case JOB -> state.jobs().stream().map(job -> job.id().toString());
            case RESERVATION -> state.agenda().reservations().stream().map(Reservation::id);
            case USER ->
                Stream.of(
                                Stream.of(state.owner().name()).filter(name -> !name.isEmpty()),
                                site.operators().stream(),
                                site.groups().values().stream().flatMap(List::stream),
                                site.queues().stream().flatMap(queue -> queue.access().users().stream()),
                                site.budgets().stream()
                                        .map(Budget::account)
                                        .filter(account -> account.kind() == Budget.Kind.USER)
                                        .map(Budget.Account::name),
                                state.jobs().stream().map(job -> job.owner().name()))
                        .flatMap(some -> some)
                        .distinct()
                        .sorted();
        };
        return names.distinct().toList();
    }

    /** Throws unless one of its kind has this name. */
    public void checkKnown(State state, List<String> given) {
        List<String> known = names(state);
        for (String name : given) {
            if (!known.contains(name)) {
                throw state.site()
                        .queueOrAlias(name)
                        .filter(_ -> this == QUEUE)
                        .map(queue ->
                                CommandErrors.of("%s is an alias of queue %s; give that name", name, queue.name()))
                        .orElseGet(() -> CommandErrors.unknown(word(), name, known));
            }
        }
    }

    public static Optional<Noun> find(String typed) {
        String word = typed.toLowerCase(Locale.ROOT);
        return switch (word) {
            case "" -> Optional.empty();
            case "host", "hosts", "vnode" -> Optional.of(NODE);
            case "resv" -> Optional.of(RESERVATION);
            case "manager", "managers", "handler", "handlers" -> Optional.of(DAEMON);
            default ->
                Stream.of(values())
                        .filter(noun -> (noun.word() + "s").startsWith(word))
                        .findFirst();
        };
    }

    public static Noun of(String typed) {
        return find(typed)
                .orElseThrow(() -> ONLY_IN_PBS.stream()
                        .filter(word -> !typed.isEmpty() && word.startsWith(typed.toLowerCase(Locale.ROOT)))
                        .findFirst()
                        .map(word -> CommandErrors.of("symq has no %s objects; 'help' lists those that it has", word))
                        .orElseGet(() -> CommandErrors.unknown("object", typed, wordsFor(Verb.LIST))));
    }
}
