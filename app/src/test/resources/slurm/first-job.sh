# One script from its submission to its output.

cat >job.sh <<'END'
#!/bin/sh
#SBATCH --job-name=first
#SBATCH --cpus-per-task=2
echo "$SLURM_JOB_NAME is job $SLURM_JOB_ID on $SLURM_JOB_NODELIST, with $SLURM_CPUS_PER_TASK CPUs, in $PWD"
echo "its arguments: $*" >&2
touch "done.$SLURM_JOB_ID"
END

submit a job.sh one 'two words'
await 'test -e done.$a'
check 'cat slurm-$a.out'
check 'sbatch --hold job.sh'
check 'sbatch --wait --output=/dev/null --wrap "exit 3"'
check 'sbatch missing.sh'
