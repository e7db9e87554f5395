package symq.app.discover;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;

/** Measures a field's {@code speed}: 1 is a billion floating-point operations a second on one processor. */
public final class Speed {
    /** Three such matrices fit in a second-level cache, so this measures the processor and not its memory. */
    private static final int ORDER = 96;

    private static final double OPERATIONS = 2.0 * ORDER * ORDER * ORDER;
    private static final int PRODUCTS_PER_ROUND = 10;
    private static final Duration LENGTH = Duration.ofSeconds(2);

    private Speed() {}

    /** Takes the best round, which leaves out the compiler's warm-up and the turns of other processes. */
    public static double measure() {
        double[][] left = filled(0.5);
        double[][] right = filled(0.25);
        double[][] sum = filled(0);
        long bestNanos = Long.MAX_VALUE;
        long products = 0;
        for (long began = System.nanoTime(); System.nanoTime() - began < LENGTH.toNanos(); ) {
            long start = System.nanoTime();
            for (int i = 0; i < PRODUCTS_PER_ROUND; i++, products++) {
                addProduct(left, right, sum);
            }
            bestNanos = Math.clamp(System.nanoTime() - start, 1, bestNanos);
        }
        // Using the result also keeps the compiler from dropping the work.
        if (sum[ORDER - 1][ORDER - 1] != products * ORDER / 8.0) {
            throw new IllegalStateException("the benchmark's product is wrong");
        }
        return BigDecimal.valueOf(OPERATIONS * PRODUCTS_PER_ROUND / bestNanos)
                .round(new MathContext(2))
                .doubleValue();
    }

    private static void addProduct(double[][] left, double[][] right, double[][] sum) {
        for (int i = 0; i < ORDER; i++) {
            for (int k = 0; k < ORDER; k++) {
                addScaled(left[i][k], right[k], sum[i]);
            }
        }
    }

    private static void addScaled(double factor, double[] row, double[] sum) {
        for (int j = 0; j < ORDER; j++) {
            sum[j] += factor * row[j];
        }
    }

    private static double[][] filled(double value) {
        double[][] matrix = new double[ORDER][ORDER];
        for (double[] row : matrix) {
            Arrays.fill(row, value);
        }
        return matrix;
    }
}
