package symq.qmgr.listing;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import symq.calendar.Timetable;
import symq.cli.status.job.JobFacts;
import symq.cli.wording.ResourceWords;
import symq.model.User;
import symq.model.job.Attempt;
import symq.model.job.Job;
import symq.model.resource.Amounts;
import symq.model.resource.Slice;
import symq.model.site.Budget;
import symq.model.site.Catalog;
import symq.model.site.Field;
import symq.model.site.ResourceSpec;
import symq.model.state.Spending;
import symq.model.state.State;
import symq.model.text.Sizes;
import symq.planner.rules.BudgetStanding;
import symq.qmgr.edit.Attribute;
import symq.qmgr.edit.AttributeCatalog;
import symq.qmgr.edit.EntityLimits;
import symq.qmgr.edit.Printout;
import symq.qmgr.syntax.Directive;
import symq.qmgr.syntax.Noun;
import symq.sitefile.Section;
import symq.sitefile.SiteText;

/** Shows the site's objects with what is going on in them, and its users. */
public record ObjectListing(State state, Instant now, Display display) {
    private static final String ASSIGNED = "resources_assigned.";

    public void show(Directive directive) {
        Noun noun = directive.noun();
        List<String> names =
                noun == Noun.SERVER ? List.of("") : directive.names().isEmpty() ? noun.names(state) : directive.names();
        if (noun == Noun.USER) {
            users(names);
            return;
        }
        var sections = new HashMap<String, Section>();
        state.machine().fields().stream()
                .filter(field -> noun == Noun.FIELD && !field.declared())
                .forEach(field -> sections.put(field.name(), SiteText.declaring(field)));
        SiteText.sections(state.site()).stream()
                .filter(section -> section.kind() == noun.kind)
                .forEach(section -> sections.put(section.name(), section));
        if (noun == Noun.FIELD
                && directive.names().isEmpty()
                && directive.terms().isEmpty()) {
            fields();
            return;
        }
        for (String name : names) {
            Map<String, String> shown = facts(noun, name);
            shown.putAll(Printout.attributes(
                    state.site(),
                    noun,
                    sections.getOrDefault(name, new Section(Objects.requireNonNull(noun.kind), name))));
            if (!directive.terms().isEmpty()) {
                shown.keySet().retainAll(chosen(noun, directive.terms(), shown.keySet()));
            }
            String kind = noun.name().charAt(0) + noun.word().substring(1);
            display.block(kind + " " + (noun == Noun.SERVER ? state.site().name() : name), shown);
        }
    }

    /** As in PBS, resources_max stands for all of resources_max.*. */
    private Set<String> chosen(Noun noun, List<Directive.Term> terms, Set<String> present) {
        var chosen = new HashSet<String>();
        Catalog catalog = state.site().catalog();
        for (Directive.Term term : terms.stream()
                .flatMap(typed -> EntityLimits.expand(noun, typed).stream())
                .toList()) {
            List<String> named = Stream.concat(
                            present.stream(),
                            AttributeCatalog.of(noun, catalog).stream().map(Attribute::name))
                    .filter(name -> name.equalsIgnoreCase(term.attribute()) || name.startsWith(term.attribute() + "."))
                    .toList();
            chosen.addAll(
                    named.isEmpty()
                            ? List.of(AttributeCatalog.of(noun, term.attribute(), catalog)
                                    .name())
                            : named);
        }
        return chosen;
    }

    /** What is shown and cannot be set. */
    private Map<String, String> facts(Noun noun, String name) {
        var facts = new LinkedHashMap<String, String>();
        switch (noun) {
            case SERVER -> {
                countJobs(_ -> true, facts);
                facts.put("ledger_entry", String.valueOf(state.position().number()));
                facts.put("mode", mode());
                state.amendments()
                        .ifPresent(amended -> facts.put("changed_since_apply_by", String.join(",", amended.by())));
                facts.put(
                        AttributeCatalog.DEFAULT_QUEUE,
                        state.site().defaultQueue().name());
                siteWide(
                        state.site().catalog().resources().stream()
                                .filter(ResourceSpec::isSiteWide)
                                .toList(),
                        facts);
            }
            case QUEUE -> countJobs(job -> JobFacts.queues(job).contains(name), facts);
            case MODE -> facts.put("in_force", Attribute.spelt(mode().equals(name)));
            case FIELD -> {
                facts.put(ASSIGNED + "ncpus", String.valueOf(busy().getOrDefault(name, 0)));
                state.machine().fields().stream()
                        .filter(field -> field.name().equals(name))
                        .forEach(field -> {
                            Amounts held = state.pooledInUse(field);
                            field.spec()
                                    .resources()
                                    .declared()
                                    .keySet()
                                    .forEach(resource -> put(facts, ASSIGNED, resource, held));
                        });
            }
            case RESOURCE ->
                siteWide(state.site().catalog().resource(name).stream().toList(), facts);
            case BUDGET ->
                state.site().budgets().stream()
                        .filter(budget -> SiteText.nameOf(budget.account()).equals(name))
                        .forEach(budget -> {
                            Budget.Account account = budget.account();
                            ZoneId zone = state.site().zone();
                            Spending.Cost spent = new BudgetStanding(state, now).spent(account);
                            facts.put("processor_hours_charged", hours(spent, Amounts.PROCESSORS));
                            facts.put("gpu_hours_charged", hours(spent, Amounts.GPUS));
                            budget.hours().keySet().stream()
                                    .filter(resource ->
                                            !resource.equals(Amounts.PROCESSORS) && !resource.equals(Amounts.GPUS))
                                    .forEach(resource ->
                                            facts.put("resource_hours_charged." + resource, hours(spent, resource)));
                            facts.put(
                                    "renewed",
                                    LocalDate.ofInstant(account.per().end(now, zone), zone)
                                            .toString());
                        });
            default -> {}
        }
        return facts;
    }

    /** What the site has of each, all its fields together, and how much of that jobs hold. */
    private void siteWide(List<ResourceSpec> resources, Map<String, String> facts) {
        Amounts available = state.site().resourcesInAll();
        Amounts held = resources.isEmpty()
                ? Amounts.NONE
                : Slice.pooledIn(state.jobsUnderWay().stream().flatMap(ObjectListing::slices))
                        .plus(state.siteWideInUse());
        resources.forEach(resource -> put(facts, AttributeCatalog.AVAILABLE, resource.name(), available));
        resources.forEach(resource -> put(facts, ASSIGNED, resource.name(), held));
    }

    private void put(Map<String, String> facts, String prefix, String resource, Amounts amounts) {
        facts.put(
                prefix + resource,
                ResourceWords.value(
                        resource, amounts.get(resource), state.site().catalog()));
    }

    private String hours(Spending.Cost spent, String resource) {
        double unit = state.site().catalog().chargingUnit(resource);
        return String.format(Locale.ROOT, "%.2f", spent.in(resource) / unit / 3600);
    }

    /** For a user whom no rule names. */
    private String mode() {
        return Timetable.of(state.site())
                .forUser(new User(-1, ""))
                .asForced(state)
                .at(now)
                .mode()
                .name();
    }

    private void countJobs(Predicate<Job> among, Map<String, String> facts) {
        List<Job> jobs = state.jobs().stream().filter(among).toList();
        long running = jobs.stream().filter(job -> job.attempt() != null).count();
        long held = jobs.stream()
                .filter(job -> job.attempt() == null && !job.holds().isEmpty())
                .count();
        facts.put("total_jobs", String.valueOf(jobs.size()));
        facts.put("state_count", "Queued:" + (jobs.size() - running - held) + " Held:" + held + " Running:" + running);
    }

    private static Stream<Slice> slices(Job job) {
        Attempt attempt = job.attempt();
        return attempt == null ? Stream.empty() : attempt.heldSlices().stream();
    }

    private Map<String, Integer> busy() {
        return state.jobsUnderWay().stream()
                .flatMap(ObjectListing::slices)
                .collect(Collectors.groupingBy(
                        Slice::field,
                        Collectors.flatMapping(
                                slice -> slice.processors().stream(),
                                Collectors.collectingAndThen(Collectors.toSet(), Set::size))));
    }

    private void fields() {
        Map<String, Integer> busy = busy();
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("FIELD", "HOST", "BUSY", "PROCESSORS", "MEMORY", "GPUS", "STATE"));
        for (Field field : state.machine().fields()) {
            String condition = state.host(field.host())
                    .map(host -> host.offline() != null
                            ? "offline"
                            : host.contact().name().toLowerCase(Locale.ROOT))
                    .orElse("never started");
            rows.add(List.of(
                    field.name(),
                    field.host(),
                    String.valueOf(busy.getOrDefault(field.name(), 0)),
                    String.valueOf(field.processors()),
                    field.memoryBytes() >= Field.UNKNOWN_MEMORY
                            ? "-"
                            : Sizes.format(
                                    field.memoryBytes() < 1 << 20
                                            ? field.memoryBytes()
                                            : field.memoryBytes() >> 20 << 20),
                    String.valueOf(field.gpus().size()),
                    condition));
        }
        display.table(rows);
    }

    private void users(List<String> names) {
        Map<String, List<Job>> byOwner = state.jobs().stream()
                .collect(Collectors.groupingBy(job -> job.owner().name()));
        var rows = new ArrayList<List<String>>();
        rows.add(List.of("USER", "RUNNING", "WAITING", "PROCESSORS", "ROLE"));
        for (String name : names) {
            List<Job> jobs = byOwner.getOrDefault(name, List.of());
            long running = jobs.stream().filter(job -> job.attempt() != null).count();
            int processors = jobs.stream()
                    .flatMap(ObjectListing::slices)
                    .mapToInt(slice -> slice.processors().size())
                    .sum();
            String role = name.equals(state.owner().name())
                    ? "owner"
                    : state.site().operators().contains(name) ? "operator" : "";
            rows.add(List.of(
                    name,
                    String.valueOf(running),
                    String.valueOf(jobs.size() - running),
                    String.valueOf(processors),
                    role));
        }
        display.table(rows);
    }
}
