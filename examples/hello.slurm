#!/bin/sh
#SBATCH --job-name=hello --time=1

srun echo "Hello from job $SLURM_JOB_ID on $SLURMD_NODENAME."
