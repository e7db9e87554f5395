/* Integrates 4 / (1 + x^2) from 0 to 1 by the midpoint rule. */
#include <omp.h>
#include <stdio.h>

int main(void) {
    const long steps = 2000000000;
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (long i = 0; i < steps; i++) {
        double x = (i + 0.5) / steps;
        sum += 4 / (1 + x * x);
    }
    printf("pi is about %.8f (%d threads)\n", sum / steps, omp_get_max_threads());
    return 0;
}
