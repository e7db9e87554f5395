package symq.qmgr.top;

import java.util.Arrays;
import symq.model.job.JobId;
import symq.qmgr.terminal.Look;

/** Run by {@code bench/top}. */
final class FrameBenchmark {
    private FrameBenchmark() {}

    public static void main(String[] args) {
        Model model = Model.large(1000, 10_000);
        var look = new Look(Look.Colours.MANY, true);
        time("a new scene and its first frame, 80x24", () -> draw(model.scene(), View.START, new Canvas(80, 24, look)));
        Scene scene = model.scene();
        View last = View.START.at(new View.Cursor(JobId.of(11_000), 0, 0));
        time("a frame, 80x24", () -> draw(scene, last, new Canvas(80, 24, look)));
        time("a frame, 200x60", () -> draw(scene, last, new Canvas(200, 60, look)));
        time("the map alone, 200x60", () -> draw(scene, last.on(View.Page.MAP, 0), new Canvas(200, 60, look)));
    }

    private static void draw(Scene scene, View view, Canvas canvas) {
        Screen.draw(scene, view, canvas, Model.NOW).lines().forEach(Line::ansi);
    }

    private static void time(String what, Runnable work) {
        double[] millis = new double[101];
        for (int run = 0; run < millis.length; run++) {
            long began = System.nanoTime();
            work.run();
            millis[run] = (System.nanoTime() - began) / 1e6;
        }
        double first = millis[0];
        Arrays.sort(millis);
        System.out.printf("%-40s first %6.1f ms, median %5.1f ms%n", what, first, millis[millis.length / 2]);
    }
}
