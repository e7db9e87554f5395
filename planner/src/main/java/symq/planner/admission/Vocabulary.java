package symq.planner.admission;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.User;
import symq.model.job.JobSpec;
import symq.model.job.Label;
import symq.model.job.Labels;
import symq.model.request.Attribute;
import symq.model.request.Reason;
import symq.model.request.Rule;
import symq.model.resource.Amounts;
import symq.model.resource.Confinement;
import symq.model.resource.Features;
import symq.model.resource.Resources;
import symq.model.site.Catalog;
import symq.model.site.QueueSpec;
import symq.model.site.ResourceSpec;
import symq.model.site.Site;
import symq.model.state.State;
import symq.model.text.Wildcards;

/**
 * Holds the names in one request against the site's. A word of a kind that the site has none of is taken out and noted. Any
 * other unknown word is objected to, and taken out too, so that the rest can still be checked.
 */
final class Vocabulary {
    /** Each costs a search for what was meant. */
    private static final int MOST_OBJECTIONS = 20;

    private static final Pattern RESERVATION_ID = Pattern.compile("[RM][0-9]+");

    private final State state;
    private final Site site;
    private final Set<Reason> objections = new LinkedHashSet<>();
    private final Set<Labels.Foreign> notes = new LinkedHashSet<>();

    private final Set<Map.Entry<Reason.Noun, String>> reported = new HashSet<>();

    Vocabulary(State state) {
        this.state = state;
        site = state.site();
    }

    List<Reason> objections() {
        return List.copyOf(objections);
    }

    /** With a note of each word that has been taken out so far. */
    JobSpec noted(JobSpec spec) {
        return notes.isEmpty()
                ? spec
                : spec.withLabels(spec.labels()
                        .withForeign(Stream.concat(spec.labels().foreign().stream(), notes.stream())
                                .distinct()
                                .limit(Limits.NOTES_PER_JOB)
                                .toList()));
    }

    /**
     * The queues that names, aliases and patterns stand for, in order; none only if there is an objection.
     *
     * @param takesForeign whether a site with no queues takes another's for its built-in one
     */
    List<QueueSpec> queues(List<String> words, boolean takesForeign) {
        var found = new LinkedHashSet<QueueSpec>();
        boolean unknown = false;
        for (String word : words) {
            List<QueueSpec> named = queuesCalled(word);
            found.addAll(named);
            if (!named.isEmpty()) {
                continue;
            }
            // A job that is meant for a reservation must not run outside it.
            if (takesForeign
                    && !site.declaresQueues()
                    && !(state.agenda().lastReservation() > 0
                            && RESERVATION_ID.matcher(word).matches())) {
                notes.add(new Labels.Foreign(Labels.Foreign.Kind.QUEUE, word));
            } else {
                unknown = true;
                unknown(
                        Reason.Noun.QUEUE,
                        word,
                        site.usableQueues().stream().map(QueueSpec::name).toList());
            }
        }
        if (words.stream().distinct().count() > 1
                && words.stream().anyMatch(word -> state.agenda().behind(word).isPresent())) {
            objections.add(Reason.of(Rule.RESERVATION_IN_LIST));
        }
        if (found.size() > Limits.QUEUES_PER_JOB) {
            objections.add(new Reason.OutOfRange(Attribute.QUEUE));
            return List.of();
        }
        return found.isEmpty() && !unknown ? List.of(site.defaultQueue()) : List.copyOf(found);
    }

    private List<QueueSpec> queuesCalled(String word) {
        Optional<QueueSpec> exact = state.queue(word).or(() -> site.queueOrAlias(word));
        if (exact.isPresent()) {
            return List.of(exact.get());
        }
        Predicate<String> matches = name -> Wildcards.matches(word, name);
        return site.usableQueues().stream()
                .filter(queue ->
                        matches.test(queue.name()) || queue.aliases().stream().anyMatch(matches))
                .toList();
    }

    /** A user's own groups need no declaring. */
    JobSpec labels(JobSpec spec, User owner, Predicate<Label> toCheck) {
        Labels labels = spec.labels();
        if (labels.texts().isEmpty()) {
            return spec;
        }
        var texts = new HashMap<>(labels.texts());
        texts.entrySet()
                .removeIf(label -> toCheck.test(label.getKey())
                        && !switch (label.getKey()) {
                            case QOS -> knowsQos(label.getValue(), spec.demand().queues());
                            case GROUP ->
                                owner.groups().contains(label.getValue())
                                        || knows(
                                                Reason.Noun.GROUP,
                                                Labels.Foreign.Kind.GROUP,
                                                label.getValue(),
                                                new TreeSet<>(site.groups().keySet()));
                            default -> true;
                        });
        return spec.withLabels(new Labels(texts, labels.mailOn(), labels.keep(), labels.foreign()));
    }

    /** The name of one of the job's queues, or of the default one, needs no declaring. */
    private boolean knowsQos(String word, List<String> queues) {
        return site.queueOrAlias(word)
                        .map(QueueSpec::name)
                        .filter(name -> queues.contains(name)
                                || name.equals(site.defaultQueue().name()))
                        .isPresent()
                || knows(
                        Reason.Noun.QOS,
                        Labels.Foreign.Kind.QOS,
                        word,
                        site.catalog().qos());
    }

    Resources resources(Resources asked) {
        Confinement where = asked.confinement();
        boolean plain = asked.chunks().stream()
                .allMatch(chunk -> chunk.amounts().declared().isEmpty()
                        && chunk.needs().features().isAny());
        if (plain && where.isAnywhere() && asked.siteWide().none()) {
            return asked;
        }
        Set<String> features = site.features();
        return asked.withSiteWide(amounts(asked.siteWide(), true))
                .withChunks(asked.chunks().stream()
                        .map(chunk -> chunk.withAmounts(amounts(chunk.amounts(), false))
                                .withNeeds(chunk.needs()
                                        .withFeatures(features(chunk.needs().features(), features))))
                        .toList())
                .confinedTo(
                        where.withFeatures(features(where.features(), features)).withHosts(hosts(where.hosts())));
    }

    private Amounts amounts(Amounts asked, boolean siteWide) {
        Catalog catalog = site.catalog();
        Amounts kept = asked;
        for (String name : asked.declared().keySet()) {
            ResourceSpec resource = catalog.resource(name).orElse(null);
            if (resource != null && resource.isSiteWide() == siteWide) {
                continue;
            }
            kept = kept.with(name, 0);
            if (resource != null) {
                objections.add(new Reason.WrongScope(name, resource.isSiteWide()));
            } else if (catalog.ignored().contains(name)) {
                notes.add(new Labels.Foreign(Labels.Foreign.Kind.RESOURCE, name + "=" + asked.get(name)));
            } else {
                unknown(
                        Reason.Noun.RESOURCE,
                        name,
                        catalog.resources().stream().map(ResourceSpec::name).toList());
            }
        }
        return kept;
    }

    /** An alternative that the site lacks does no harm while another can be met. */
    private Features features(Features needed, Set<String> declared) {
        boolean possible = needed.metBy(declared);
        for (String name :
                needed.names().filter(each -> !declared.contains(each)).toList()) {
            if (possible || declared.isEmpty()) {
                notes.add(new Labels.Foreign(Labels.Foreign.Kind.FEATURE, name));
            } else {
                unknown(Reason.Noun.FEATURE, name, declared);
            }
        }
        return possible ? needed : Features.any();
    }

    /** An excluded host needs no such check: it may join later, and does no harm until then. */
    private List<String> hosts(List<String> only) {
        Set<String> known = state.machine().hosts();
        List<String> lacking = only.stream()
                .filter(host -> !known.contains(host) && state.host(host).isEmpty())
                .toList();
        lacking.forEach(host -> unknown(Reason.Noun.HOST, host, known));
        return lacking.isEmpty() ? only : List.of();
    }

    private boolean knows(Reason.Noun noun, Labels.Foreign.Kind kind, String word, Collection<String> declared) {
        if (declared.isEmpty()) {
            notes.add(new Labels.Foreign(kind, word));
        } else if (!declared.contains(word)) {
            unknown(noun, word, declared);
        }
        return declared.contains(word);
    }

    private void unknown(Reason.Noun noun, String word, Collection<String> known) {
        if (objections.size() < MOST_OBJECTIONS && reported.add(Map.entry(noun, word))) {
            objections.add(Reasons.unknown(noun, word, known));
        }
    }
}
