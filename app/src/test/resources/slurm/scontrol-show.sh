# scontrol's records of jobs, nodes and partitions, and its host lists.

printf '#!/bin/sh\nsleep 300\n' >job.sh
submit f -J failing --wrap 'exit 3'
submit r -J running -t 10 -c 2 --gres=gpu:1 --comment note --mail-type=END --mail-user=a@b -o out.%j job.sh one
submit h -J held -H -n 2 --mem-per-cpu=512M job.sh
await_state $f FAILED
await_state $r RUNNING

# Priorities are counted otherwise, and the TRES line became two in 23.02.
steady() { grep -vE '^ *(Req|Alloc)?TRES=' | sed -E 's/Priority=[1-9][0-9]*/Priority=N/; s/Sid=peer:[0-9]+/Sid=peer/'; }
check 'scontrol show job $r | steady'
check 'scontrol show jobid=$h | steady'
check 'scontrol show job $f | grep -E "JobState|ExitCode"'
check 'scontrol -d show job $r | grep -E "GRES|Derived" | sed "s/CPU_IDs=[^ ]*//"'
check 'scontrol -o show job $h | wc -l'
check 'scontrol show step $r | head -n 2'
check 'scontrol show partition'
check 'scontrol show part -o all'
check 'scontrol -d show node peer | grep -oE "(NodeName|CPUAlloc|CPUTot|Gres|GresUsed|RealMemory|State|Partitions|CfgTRES|AllocTRES)=[^ ]*"'
check 'scontrol show config | grep -E "^(MinJobAge|ClusterName|KillWait|AccountingStorageType) "'
check 'scontrol show reservation; scontrol show lic; scontrol ping'
check 'scontrol write batch_script $r -'
check 'scontrol write batch_script $r && cmp job.sh slurm-$r.sh'

for words in 'job 9999999' 'job abc' 'job 1 2' 'node nope' 'part nope' 'res nope' 'step 9999999' junk ''; do
  check "scontrol show $words"
done
check 'scontrol show step $r.9'
check 'scontrol -Q show job 9999999'

check 'scontrol show hostnames "n[01-03,7],gpu1,r[1-2]x[3-4],gpu1"'
check 'SLURM_NODELIST="n[9-10]" scontrol show hostname'
check 'scontrol show hostnames'
for list in n3,n1,n2 n10,n9,n099,n100 n10,n08,n09 a1,b1,a2 n1,n1,n2 n1-ib,n2-ib n1,n 1,2,3; do
  check "scontrol show hostlist $list; scontrol show hostlistsorted $list"
done
printf 'n1\nn2 n5\n' >hosts
check 'scontrol show hostlist $PWD/hosts'
check 'scontrol show hostlist /nope'
check 'scontrol show hostlist "n[3-1]" 2>/dev/null'
