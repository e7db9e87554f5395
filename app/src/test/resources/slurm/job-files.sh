# How a job's files are opened: the first time, after it has requeued itself, and by the tasks of an array.

cat >again.sh <<'END'
#!/bin/sh
echo "run ${SLURM_RESTART_COUNT:-0}"
[ "$SLURM_RESTART_COUNT" ] && exit
scontrol requeue "$SLURM_JOB_ID"
exec sleep 600
END
echo old | tee fixed.out >appended.out
echo fed >input

submit a --mem=200 -o own-%j.out again.sh
submit b --mem=200 -o fixed.out again.sh
submit c --mem=200 -o appended.out --open-mode=append again.sh
submit d --mem=200 -o task-%j.out -a 4 again.sh
submit e --mem=200 -o all-%A.out --open-mode=append -a 1-3 --wrap 'echo $SLURM_ARRAY_TASK_ID'
submit f --mem=200 -o fed.out -i input --wrap cat
submit g --mem=200 -o starved.out -i absent --wrap cat
for job in "$a" "$b" "$c" "$d" "$e" "$f" "$g"; do PATIENCE=120 await_gone "$job"; done

check 'cat own-$a.out fixed.out task-$d.out'
check 'cat appended.out'
check 'sort all-$e.out'
check 'cat fed.out; squeue -h -t all -j $g -o %T'
check 'ls -A'
