package symq.qmgr.top;

import java.util.Arrays;
import symq.model.JobId;
import symq.qmgr.terminal.Capabilities;

/** Run by {@code bench/top}. */
final class FrameBenchmark {
    private FrameBenchmark() {}

    public static void main(String[] args) {
        FakeCluster model = FakeCluster.large(1000, 10_000);
        var capabilities = new Capabilities(Capabilities.Colours.MANY, true);
        time(
                "a new scene and its first frame, 80x24",
                () -> draw(model.scene(), View.START, new Canvas(80, 24, capabilities)));
        Scene scene = model.scene();
        View last = View.START.at(new View.Cursor(JobId.of(11_000), 0, 0));
        time("a frame, 80x24", () -> draw(scene, last, new Canvas(80, 24, capabilities)));
        time("a frame, 200x60", () -> draw(scene, last, new Canvas(200, 60, capabilities)));
        time("the map alone, 200x60", () -> draw(scene, last.on(View.Page.MAP, 0), new Canvas(200, 60, capabilities)));
    }

    private static void draw(Scene scene, View view, Canvas canvas) {
        Screen.draw(scene, view, canvas, FakeCluster.NOW).lines().forEach(Line::ansi);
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
