package symq.spool.format1;

import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import symq.model.host.Report;
import symq.model.job.Job;
import symq.model.orders.Orders;
import symq.model.payload.Payload;
import symq.spool.ledger.CheckpointCodec;
import symq.spool.ledger.Entry;
import symq.spool.ledger.Families;
import symq.spool.store.Context;

/** Rewrites each kind of body in place, down to the jobs and sites in it. */
final class Bodies {
    private static final String USUAL_DIALECT = "PBS";
    private static final String NO_ACCOUNT = "this host has no account with uid ";

    private final Function<Tree, Optional<String>> dialectOfPayload;
    /** By job number, for jobs whose dialect is not the usual one. */
    private final Map<Long, String> dialects = new ConcurrentHashMap<>();

    Bodies(Function<Tree, Optional<String>> dialectOfPayload) {
        this.dialectOfPayload = dialectOfPayload;
    }

    void rewrite(Tree body, Class<?> type) {
        if (type == Entry.class) {
            body.list("events").forEach(this::event);
        } else if (type == Job.class) {
            job(body);
        } else if (type == CheckpointCodec.Heading.class) {
            state(body.get("state"));
        } else if (type == Families.class) {
            families(body);
        } else if (type == Payload.class) {
            var _ = takeDialect(body);

        } else if (type == Orders.class) {
            body.list("orders").forEach(this::order);
        } else if (type == Report.class) {
            body.list("attempts")
                    .forEach(item -> item.get("progress").find("end").ifPresent(Bodies::partEnd));
        }
    }

    /** It was one of a payload's variables. */
    static String takeDialect(Tree payload) {
        return switch (payload.child("variables").takeText("SYMQ_DIALECT").orElse("")) {
            case "grid_engine" -> "GRID_ENGINE";
            case "slurm" -> "SLURM";
            default -> USUAL_DIALECT;
        };
    }

    private void event(Tree event) {
        switch (event.type()) {
            case "Founded" -> founded(event);
            case "SiteApplied" -> Sites.site(event.get("site"));
            case "Submitted", "Altered" -> spec(event, event.text("job"));
            case "Started" -> event.list("slices").forEach(Specs::slice);
            case "PartEnded" -> partEnd(event.get("end"));
            case "Requeued" -> Causes.setback(event.get("setback"));
            case "Finished" -> Causes.outcome(event.get("outcome"));
            case "Booked" -> purpose(event.get("reservation"));
            case "Fired" ->
                event.put(
                        "firing",
                        event.takeText("job")
                                .map(job -> Tree.member("Made").put("job", job))
                                .orElseGet(() ->
                                        Causes.skip(event.takeText("skipped").orElse(""))));
            case "Answered" -> event.get("answer").list("refusals").forEach(Bodies::refusal);
            default -> {}
        }
    }

    /** These were constants of the replay, but for the window, which suits what is learnt over it now. */
    private static void founded(Tree founded) {
        founded.child("learning")
                .put("halfLife", "P7D")
                .put("runsKept", 30)
                .put("lengthsWindow", 5000)
                .put("pacesKept", 200)
                .put("paceWeight", 0.5)
                .put("shortestPaceSeconds", 1)
                .put("leastComputingShare", 0.1);
    }

    /** Drops what the planner no longer learns from. */
    private static void experience(Tree experience) {
        experience.find("lengths").ifPresent(lengths -> lengths.drop("mean", "meanSquare"));
        experience
                .find("runs")
                .ifPresent(runs -> runs.names().forEach(uid -> runs.list(uid).forEach(run -> run.drop("processors"))));
    }

    private void state(Tree state) {
        founded(state.get("founding"));
        state.find("experience").ifPresent(Bodies::experience);
        Sites.site(state.get("site"));
        state.find("amendments").ifPresent(amendments -> {
            Sites.site(amendments.get("filed"));
            amendments.list("replaced").forEach(Sites::site);
        });
        state.find("agenda").ifPresent(agenda -> {
            agenda.list("reservations").forEach(Bodies::purpose);
            agenda.list("series")
                    .forEach(series ->
                            series.takeText("skipped").ifPresent(why -> series.put("skipped", Causes.skip(why))));
        });
        state.list("answers")
                .forEach(answered -> answered.get("answer").list("refusals").forEach(Bodies::refusal));
        state.list("jobs").forEach(this::job);
    }

    /** A task and a single job could be siblings, as could jobs of two dialects, so each becomes a family of its own. */
    private void families(Tree line) {
        var jobs = new ArrayList<Tree>();
        for (Tree family : line.list("families")) {
            Tree first = family.get("first");
            jobs.add(first);
            for (Tree sibling : family.list("siblings")) {
                Tree job = first.copy().put("modified", sibling.text("submitted"));
                sibling.moveTo(job, "id", "payload", "submitted", "modified")
                        .moveTo(job.get("spec"), "name", "output", "origin");
                jobs.add(job);
            }
        }
        jobs.forEach(this::job);
        line.put(
                "families",
                jobs.stream().map(job -> Tree.empty().put("first", job)).toList());
    }

    private void job(Tree job) {
        job.find("attempt").ifPresent(attempt -> {
            attempt.put("queue", job.get("spec").text("queue"));
            attempt.list("slices").forEach(Specs::slice);
            attempt.list("parts").forEach(part -> part.find("end").ifPresent(Bodies::partEnd));
        });
        spec(job, job.text("id"));
        job.list("setbacks").forEach(Causes::setback);
        job.find("outcome").ifPresent(Causes::outcome);
        job.find("waits")
                .ifPresent(
                        waits -> waits.takeText("never").ifPresent(remark -> waits.put("never", Causes.cause(remark))));
        job.moveAs("tasks", job, "progress");
    }

    private void order(Tree order) {
        spec(order, order.text("attempt"));
        order.list("slices").forEach(Specs::slice);
    }

    /** @param id of the holder's job, or of an attempt of it */
    private void spec(Tree holder, String id) {
        long number = Context.leadingNumber(id);
        holder.find("payload")
                .flatMap(dialectOfPayload)
                .filter(dialect -> !dialect.equals(USUAL_DIALECT))
                .ifPresent(dialect -> dialects.put(number, dialect));
        Specs.spec(holder.get("spec"), dialects.getOrDefault(number, USUAL_DIALECT));
        if (id.contains("[") && !id.contains("[]")) {
            holder.get("spec").put("kind", Tree.member("Task"));
        }
    }

    private static void refusal(Tree refusal) {
        Tree reason = Tree.member("Migrated");
        refusal.moveTo(reason, "code").moveAs("detail", reason, "text").put("reason", reason);
    }

    private static void purpose(Tree reservation) {
        boolean forJobs = reservation.has("resources");
        Tree purpose = Tree.member(forJobs ? "ForJobs" : "ForMaintenance");
        Tree unused = Tree.empty();
        reservation.find("resources").ifPresent(Specs::resources);
        reservation.list("slices").forEach(Specs::slice);
        reservation
                .moveTo(forJobs ? purpose : unused, "users", "resources", "slices")
                .moveTo(forJobs ? unused : purpose, "hosts")
                .put("purpose", purpose);
    }

    private static void partEnd(Tree end) {
        end.take("hostAtFault").ifPresent(host -> {
            String fault = host.booleanValue() ? "HOST" : "JOB";
            end.put("fault", end.text("reason").startsWith(NO_ACCOUNT) ? "NO_ACCOUNT" : fault);
        });
    }
}
