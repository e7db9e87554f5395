CFLAGS = -O2 -Wall -Wextra -Werror
MPICC = mpicc
PROGRAMS = scene median edges stats preview

all: $(PROGRAMS)

median: MODEL = -fopenmp
edges: MODEL = -fopenacc
stats: CC = $(MPICC)

$(PROGRAMS): %: %.c image.c image.h
	$(CC) $(CFLAGS) $(MODEL) -o $@ $< image.c

clean:
	rm -f $(PROGRAMS) *.pgm stats.txt median.[oe]*

.PHONY: all clean
