package symq.qmgr.top;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import symq.model.JobId;
import symq.model.job.Hold;
import symq.model.job.Job;
import symq.model.request.Request;

/** What each key does to the screen that the user was looking at. A key is its character, or a name from here. */
final class Keys {
    static final String UP = "Up";
    static final String DOWN = "Down";
    static final String PAGE_UP = "PgUp";
    static final String PAGE_DOWN = "PgDn";
    static final String HOME = "Home";
    static final String END = "End";
    static final String ESCAPE = "\033";
    static final String UNKNOWN = "Unknown";

    /** As a {@link View#scroll}: wherever the selected job is. */
    static final int AT_SELECTED = Integer.MIN_VALUE;

    private static final int FAR = 1 << 30;
    private static final int LONGEST_FILTER = 64;

    sealed interface Effect {}

    record Show(View view) implements Effect {}

    /** @param view to show if the request is granted */
    record Ask(Request request, View view) implements Effect {}

    record Quit() implements Effect {}

    private Keys() {}

    static Effect press(String key, Screen screen) {
        View view = screen.view().noting("");
        if (key.equals("\003") || key.equals("\004")) {
            return new Quit();
        }
        return switch (view.prompt()) {
            case NONE -> command(key, view, screen);
            case FILTER -> new Show(type(key, view));
            case DELETE -> {
                View answered = view.asking(View.Prompt.NONE);
                JobId job = screen.selected().orElseThrow().id();
                yield key.equalsIgnoreCase("y")
                        ? new Ask(
                                new Request.Delete(List.of(job), false),
                                answered.on(View.Page.JOBS, 0).noting("deleted job " + job))
                        : new Show(answered.noting("job " + job + " was not deleted"));
            }
        };
    }

    private static Effect command(String key, View view, Screen screen) {
        boolean atHome = view.page() == View.Page.JOBS;
        View home = view.on(View.Page.JOBS, 0);
        return switch (key) {
            case "q", "Q" -> atHome ? new Quit() : new Show(home);
            case ESCAPE -> new Show(atHome ? view.filtered(View.START.filter()) : home);
            case "?" -> new Show(view.page() == View.Page.HELP ? home : view.on(View.Page.HELP, 0));
            case "\t", "m" -> new Show(view.page() == View.Page.MAP ? home : view.on(View.Page.MAP, AT_SELECTED));
            case "\r", "\n", "i" ->
                new Show(atHome && screen.selected().isPresent() ? view.on(View.Page.DETAILS, 0) : home);
            case "c" -> new Show(view.page() == View.Page.GPUS ? home : view.on(View.Page.GPUS, 0));
            case "/" -> new Show(home.asking(View.Prompt.FILTER));
            case "w" ->
                new Show(home.filtered(
                        new View.Filter(view.filter().text(), !view.filter().waitingOnly())));
            case UP, "k" -> move(view, screen, -1);
            case DOWN, "j" -> move(view, screen, 1);
            case PAGE_UP -> move(view, screen, -screen.pageRows());
            case PAGE_DOWN, " " -> move(view, screen, screen.pageRows());
            case HOME, "g" -> move(view, screen, -FAR);
            case END, "G" -> move(view, screen, FAR);
            case "h", "r", "d" ->
                screen.selected()
                        .filter(_ -> atHome || view.page() == View.Page.DETAILS)
                        .map(job -> act(key, view, job))
                        .orElse(new Show(view));
            default -> new Show(view);
        };
    }

    private static Effect act(String key, View view, Job job) {
        if (key.equals("d")) {
            return new Show(view.asking(View.Prompt.DELETE));
        }
        if (job.id().isTask()) {
            return new Show(view.noting(
                    "holds are on the whole array: select " + job.id().array()));
        }
        List<JobId> jobs = List.of(job.id());
        if (key.equals("h")) {
            String rest = Scene.isUnderWay(job) ? "; it has started, so it runs on" : "";
            return new Ask(new Request.AddHolds(jobs, List.of(Hold.USER)), view.noting("held job " + job.id() + rest));
        }
        if (job.holds().isEmpty()) {
            return new Show(view.noting("job " + job.id() + " has no hold to release"));
        }
        // One at a time, the user's first, so that an operator's hold does not go unnoticed.
        Hold hold = Collections.min(job.holds());
        String done = "released the " + hold.name().toLowerCase(Locale.ROOT) + " hold on job " + job.id();
        return new Ask(new Request.ReleaseHolds(jobs, List.of(hold)), view.noting(done));
    }

    private static Effect move(View view, Screen screen, int rows) {
        if (view.page() != View.Page.JOBS) {
            return new Show(view.on(view.page(), Math.max(0, view.scroll() + rows)));
        }
        if (screen.jobs().isEmpty()) {
            return new Show(view);
        }
        int row = Math.clamp(view.cursor().row() + rows, 0, screen.jobs().size() - 1);
        return new Show(view.at(
                new View.Cursor(screen.jobs().get(row).id(), row, view.cursor().top())));
    }

    private static View type(String key, View view) {
        String old = view.filter().text();
        boolean character = key.codePointCount(0, key.length()) == 1 && !Character.isISOControl(key.charAt(0));
        String text = switch (key) {
            case ESCAPE, "\025" -> "";
            case "\b", "\177" -> old.isEmpty() ? "" : old.substring(0, old.offsetByCodePoints(old.length(), -1));
            default -> character && old.length() < LONGEST_FILTER ? old + key : old;
        };
        boolean done = key.equals(ESCAPE) || key.equals("\r") || key.equals("\n");
        return view.filtered(new View.Filter(text, view.filter().waitingOnly()))
                .asking(done ? View.Prompt.NONE : View.Prompt.FILTER);
    }
}
