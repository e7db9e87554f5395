# Where sbatch takes its options from, and what a job is then told and given.
cat >job.sh <<'END'
#!/bin/bash
#SBATCH --job-name=script --account=script -t 5
#SBATCH -c 2 # a comment
echo "$SLURM_JOB_NAME ${SLURM_CPUS_PER_TASK-} $*"
#SBATCH -c 3
END
check 'sbatch -Q -W -o out job.sh a -b "c d"; cat out'
check 'SBATCH_JOB_NAME=variable SBATCH_WAIT=1 SBATCH_OUTPUT=out sbatch -Q job.sh; cat out'
check 'SBATCH_JOB_NAME=variable sbatch -QW --out=out --job-n "two words" -c1 job.sh; cat out'
check 'sbatch -Q -W -o out <job.sh; cat out'
differs 'the job is named as the manual of sbatch says' 'printf "#!/bin/sh\n" | sbatch -Q -W -o %x.out; ls *.out' <<'END'
> sbatch.out
END
check 'printf "#!/bin/sh\n#PBS -N old\necho \$SLURM_JOB_NAME\n" | sbatch -Q -W -o out; cat out'

told() {
  sbatch -Q -W -o out "$@" --wrap env &&
    grep -E '^SLURM_(N(TASKS|PROCS)|CPUS|MEM|GPUS|TASKS_PER|JOB_CPUS|OPEN|EXPORT|OVERC|DISTR|JOB_DEP|RESTART)' out | sort
}
check 'told'
check 'told -n2 -c2 --mem-per-cpu=100'
check 'told --ntasks-per-node=2 --mem=1G --open-mode=truncate -m cyclic'
check 'told -G2 --cpus-per-gpu=2 --mem-per-gpu=1G'
check 'told -G2 --ntasks-per-gpu=1'
check 'told -n5 -O'
check 'MINE=1 OTHER=2 sbatch -Q -W -o out --export=MINE,NEW=3 --wrap "echo \$MINE,\$OTHER,\$NEW"; cat out'
check 'MINE=1 sbatch -Q -W -o out --export=ALL,NEW=3 --wrap "echo \$MINE,\$NEW"; cat out'
check 'MINE=1 sbatch -Q -W -o out --export=NEW=3,UNSET,ALL --mem=100K --wrap "echo \$MINE,\$NEW,\${UNSET-none},\$SLURM_MEM_PER_NODE"; cat out'
check 'mkdir bin; printf "#!/bin/sh\necho \$SLURM_JOB_NAME\n" >bin/far; PATH=$PWD/bin:$PATH sbatch -Q -W -a 1, -o out far; cat out'
check 'MINE=1 sbatch -Q -W -o out --export=NONE --wrap "echo \$MINE,\$SLURM_EXPORT_ENV"; cat out'
check 'mkdir sub; sbatch -Q -W -D sub -o out --wrap "basename \$PWD; echo \$SLURM_SUBMIT_DIR"; cat sub/out'

check 'sbatch -Q -W -o /dev/null --wrap "exit 3"'
check 'sbatch -Q -W -o /dev/null --wrap "kill -KILL \$\$"'
check 'sbatch -Q -W -o /dev/null -a 1-3 --wrap "exit \$((SLURM_ARRAY_TASK_ID % 3 * 4))"'
check 'sbatch -W -o /dev/null --parsable -M peer --wrap true'

submit a -H -t 0:61 --nice=5 --comment 'a b' -J 'x/y z' --hint=nomultithread --wrap true
check 'squeue -h -j $a -o "%j|%l|%k|%y|%T|%r"'
scancel "$a"

mkdir names
submit a -W -J 'a b' -o 'names/%x_%u_%N_%n_%2t_%s_%a_%z_%%' -e 'names/\%j' --wrap true
check 'ls names'
check 'sbatch -Q -W -o padded.%10j --wrap true; ls padded.* | tr -d "\n" | wc -c'
