package symq.spool.hosts;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import symq.model.AttemptId;
import symq.model.JobId;
import symq.model.host.StepBook;
import symq.model.outcome.Step;
import symq.spool.store.Context;
import symq.spool.store.Layout;
import symq.spool.store.Store;

/**
 * The books of attempts' steps, which stay for as long as their jobs are in the history. Each has one writer. Nothing is
 * forced, since no attempt outlives a power loss and nothing depends on an ended step.
 */
public final class StepFiles {
    private static final int JOBS_PER_DIRECTORY = 1000;
    private static final int FORGOTTEN_AT_ONCE = 10_000;
    private static final Pattern DIRECTORY = Pattern.compile("\\d{1,18}k");

    private final Context context;
    private final Store store;

    public StepFiles(Context context) {
        this.context = context;
        store = context.store();
    }

    /** Empty until the attempt's first step. */
    public Optional<StepBook> book(AttemptId attempt) {
        return read(file(attempt, ""), StepBook.class);
    }

    /** Past this host's caches, for one who waits for it to change. Its directories may be new too. */
    public Optional<StepBook> freshBook(AttemptId attempt) {
        store.disk().refresh(directory(attempt.job()));
        return book(attempt).or(() -> {
            store.disk().refresh(context.layout().root());
            store.disk().refresh(context.layout().steps());
            return book(attempt);
        });
    }

    /** By number, of the attempt that had this id and started then. */
    public List<Step> steps(AttemptId attempt, Instant started) {
        var steps = new ArrayList<Step>();
        book(attempt).filter(book -> book.started().equals(started)).ifPresent(book -> {
            for (int page = 0; page < book.pages(); page++) {
                read(file(attempt, "." + page), StepBook.Page.class).ifPresent(found -> steps.addAll(found.steps()));
            }
            steps.addAll(book.ended());
            book.running().forEach(open -> steps.add(open.step()));
        });
        steps.sort(Comparator.comparingInt(Step::number));
        return steps;
    }

    /** Returns the book as it was written, which is without its full pages. */
    public StepBook publish(AttemptId attempt, StepBook book) {
        store.makeDirectory(context.layout().steps(), Layout.PUBLIC_DIRECTORY);
        store.makeDirectory(directory(attempt.job()), Layout.PUBLIC_DIRECTORY);
        StepBook rest = book;
        for (; rest.fullPage().isPresent(); rest = rest.turned()) {
            write(file(attempt, "." + rest.pages()), rest.fullPage().orElseThrow());
        }
        write(file(attempt, ""), rest);
        return rest;
    }

    /** Deletes the oldest, up to the first of a job that is still in the history. */
    public void forget(Predicate<JobId> finished, Predicate<JobId> inHistory) {
        List<Path> directories = store.names(context.layout().steps()).stream()
                .filter(DIRECTORY.asMatchPredicate())
                .sorted(Comparator.comparingInt(String::length))
                .map(context.layout().steps()::resolve)
                .toList();
        int looked = 0;
        for (Path directory : directories) {
            for (String name : store.names(directory)) {
                Optional<JobId> job = AttemptId.parse(name.replaceFirst("\\..*", ""))
                        .map(AttemptId::job)
                        .filter(finished);
                if (job.filter(inHistory).isPresent() || ++looked > FORGOTTEN_AT_ONCE) {
                    return;
                }
                job.ifPresent(_ -> store.discard(directory.resolve(name)));
            }
            store.discard(directory);
        }
    }

    private <T> Optional<T> read(Path file, Class<T> type) {
        return store.read(file).map(bytes -> context.envelope().open(bytes, type, file));
    }

    private void write(Path file, Object body) {
        store.publish(file, context.envelope().seal(body), Layout.PUBLIC_FILE, false);
    }

    private Path file(AttemptId attempt, String ending) {
        return directory(attempt.job()).resolve(attempt + ending);
    }

    /** An array's tasks are spread as so many jobs would be. */
    private Path directory(JobId job) {
        return context.layout()
                .steps()
                .resolve((job.number() + (job.isTask() ? job.index() : 0)) / JOBS_PER_DIRECTORY + "k");
    }
}
