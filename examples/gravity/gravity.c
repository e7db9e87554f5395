/*
 * Each process lets a cloud of stars fall together, and prints its size before and after. The work grows with the square
 * of the stars, and the last two processes have large clouds, so those ask for a GPU. Their loop runs there if the
 * compiler can offload OpenACC to it, and otherwise on the processor.
 */
#pragma streamap resource [0-3]:C, 4-5:G

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_LARGE = 4, SMALL = 128, LARGE = 1024, STEPS = 50 };
static const double STEP = 0.01, SOFTENING = 0.01;
static double place[LARGE][3], speed[LARGE][3];

static double mean_radius(int stars) {
    double sum = 0;
    for (int star = 0; star < stars; star++) sum += hypot(hypot(place[star][0], place[star][1]), place[star][2]);
    return sum / stars;
}

static void advance(int stars) {
#pragma acc parallel loop copyin(place) copy(speed)
    for (int star = 0; star < stars; star++) {
        for (int other = 0; other < stars; other++) {
            double apart[3], square = SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = place[other][axis] - place[star][axis];
                square += apart[axis] * apart[axis];
            }
            double pull = STEP / stars / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++) speed[star][axis] += pull * apart[axis];
        }
    }
    for (int star = 0; star < stars; star++)
        for (int axis = 0; axis < 3; axis++) place[star][axis] += STEP * speed[star][axis];
}

int main(void) {
    const char *number = getenv("SYMQ_RANK"), *gpu = getenv("CUDA_VISIBLE_DEVICES");
    int rank = number ? atoi(number) : 0, stars = rank < FIRST_LARGE ? SMALL : LARGE;
    uint32_t state = rank;
    for (int star = 0; star < stars; star++)
        for (int axis = 0; axis < 3; axis++) place[star][axis] = (state = state * 1664525u + 1013904223u) / 2147483648.0 - 1;
    double before = mean_radius(stars);
    for (int step = 0; step < STEPS; step++) advance(stars);
    printf("process %d, %s: %d stars, mean radius %.2f, then %.2f\n", rank, gpu && *gpu ? "given a GPU" : "no GPU", stars,
           before, mean_radius(stars));
    return 0;
}
