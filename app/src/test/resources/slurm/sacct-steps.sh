# Steps, arrays and requeued jobs in sacct and sstat.

cat >steps.sh <<'END'
#!/bin/sh
srun -n 1 --exact true
srun -J pair -n 2 sh -c 'exit 3'
srun -n 2 sh -c 'touch up.$SLURM_PROCID; exec sleep 600'
END
submit a -n 2 --mem=100 steps.sh
submit b -a 0-5%1 --mem=100 --wrap '[ $SLURM_ARRAY_TASK_ID = 0 ] || exec sleep 600'
submit c --requeue --mem=100 --wrap 'touch first; exec sleep 600'
await 'test -e up.0 -a -e up.1 -a -e first'
await 'sacct -nP -j $a.2 -o State | grep RUNNING'
await 'sacct -nP -j ${b}_1.batch -o State | grep RUNNING && sacct -nP -j $b -o JobID | grep -F "[2-5"'

check 'sacct -j $a'
check 'sacct -P -j $a -o JobID,JobName,NTasks,NNodes,NodeList,AllocCPUS,Layout,End'
check 'sacct -b -j $a.1'
check 'sacct -P -j $b -o JobID,JobIDRaw,State'
check 'sacct -nP -j ${b}_0 -o JobID,State; sacct -nP -j $(sacct -nPX -j ${b}_1 -o JobIDRaw) -o JobID'
differs 'a waiting task that is named is shown, so that no client takes it for gone' 'sacct -nP -j ${b}_3 -o JobID,State' <<'END'
> #b###_3|PENDING
END

check 'sstat --helpformat'
check 'sstat -j $a | sed -n 1,2p'
check 'sstat -j $a -o JobID,NTasks,Nodelist'
check 'sstat -a -p -j $a -o JobID,NTasks'
check 'sstat -nP $a.batch -o JobID'
check 'sstat -j $a.0 -o JobID'
check 'sstat -j 79999 -o JobID'
check 'sstat'
check 'sstat -j x'
check 'sstat -j $a -o foo'

scontrol requeuehold "$c"
scancel "$a" "$b"
await_accounted "$a,$b"
await 'sacct -D -nP -j $c -o State | xargs | grep "REQUEUED CANCELLED PENDING"'
check 'sacct -nP -j $a -o JobID,State,ExitCode'
check 'sacct -nP -j $b -o JobID,State,ExitCode,NodeList'
check 'sacct -b -j $c; sacct -b -D -j $c'
check 'sstat -j $a -o JobID'
scancel "$c"

srun -Q --mem=100 -J acct-alone sh -c 'exit 5' 2>/dev/null
salloc -Q --mem=100 -J acct-allocation srun true
await 'sacct -nP -S now-1hour --name acct-alone,acct-allocation -o State | xargs | grep "FAILED FAILED COMPLETED COMPLETED"'
check 'sacct -S now-1hour --name acct-alone,acct-allocation'
