package symq.model.host;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import symq.model.Limits;
import symq.model.outcome.Step;

/**
 * An attempt's steps, as the handler of its first host keeps them. They are not in the ledger.
 *
 * <p>Whoever starts a step reads the book, chooses from what no running step holds, and asks for the number {@code next}.
 * The handler gives each number once, so a choice that was made from a stale book is never taken.
 *
 * @param host the one whose handler keeps it
 * @param started when the attempt did. A restored ledger may give its id to another, to which this book is nothing
 * @param ended those that are not on a page yet
 * @param pages how many lists of {@link #PAGE} ended steps have been moved out, so that the book stays small
 */
public record StepBook(
        String host, int ownerUid, Instant started, int next, List<Open> running, List<Step> ended, int pages) {
    public static final int PAGE = 100;

    /**
     * @param ticket random; its asker knows the step by it
     * @param held empty for a step that shares what it uses
     */
    public record Open(String ticket, Step step, List<Share> held) {}

    /** Processors and GPU slots, each by its place among those that the attempt has on the host. */
    public record Share(String host, List<Integer> processors, List<Integer> gpus) {}

    /** A file of ended steps. */
    public record Page(List<Step> steps) {}

    public static StepBook empty(String host, int ownerUid, Instant started) {
        return new StepBook(host, ownerUid, started, 0, List.of(), List.of(), 0);
    }

    public Optional<Open> find(String ticket) {
        return running.stream().filter(open -> open.ticket().equals(ticket)).findFirst();
    }

    public boolean isFull() {
        return running.size() >= Limits.STEPS_AT_ONCE;
    }

    /** Unchanged unless the step has the next number. */
    public StepBook opening(Open asked) {
        if (asked.step().number() != next || isFull()) {
            return this;
        }
        return new StepBook(
                host,
                ownerUid,
                started,
                next + 1,
                Stream.concat(running.stream(), Stream.of(asked)).toList(),
                ended,
                pages);
    }

    /** Unchanged unless the note is of a running step. */
    public StepBook noting(StepNote note, Instant now) {
        Open open = find(note.ticket()).orElse(null);
        if (open == null) {
            return this;
        }
        Step step = note.applyTo(open.step(), now);
        boolean kept = !step.running() && pages * PAGE + ended.size() < Limits.STEPS_KEPT;
        return new StepBook(
                host,
                ownerUid,
                started,
                next,
                running.stream()
                        .map(each ->
                                each.ticket().equals(open.ticket()) ? new Open(open.ticket(), step, open.held()) : each)
                        .filter(each -> each.step().running())
                        .toList(),
                kept ? Stream.concat(ended.stream(), Stream.of(step)).toList() : ended,
                pages);
    }

    /** What is to be written as page number {@link #pages} before {@link #turned} is. */
    public Optional<Page> fullPage() {
        return ended.size() < PAGE ? Optional.empty() : Optional.of(new Page(List.copyOf(ended.subList(0, PAGE))));
    }

    public StepBook turned() {
        return new StepBook(
                host, ownerUid, started, next, running, List.copyOf(ended.subList(PAGE, ended.size())), pages + 1);
    }
}
