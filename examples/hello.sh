#!/bin/sh
#PBS -N hello
#PBS -l walltime=00:01:00
#PBS -j oe

echo "Hello from job $PBS_JOBID on $SYMQ_HOST, with $NCPUS processor(s)."
