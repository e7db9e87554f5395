# The exact commands of the clients that clients/run does not install. What they do not read is filtered out.

cat >gated.sh <<'END'
#!/bin/bash
until [ -e "$1" ]; do sleep 0.1; done
exit "${2:-0}"
END
chmod +x gated.sh
mkdir logs

# Snakemake's plugin
run=5f0c2a9e-77c1-4b0e-9d55-0a1b2c3d4e5f
check 'sinfo -o %P'
check 'scontrol show config | grep -E "^MinJobAge "'
check 'scontrol show config | grep -cE "^MaxArraySize += [0-9]+$"'
differs 'any account will do, which an empty answer says' 'sacctmgr -n -s list user root format=account%256 | sort -u | tr -s " "' </dev/null
differs 'any account will do, which an empty answer says' 'sshare -U --format Account%256 --noheader | sort -u | tr -s " "' </dev/null
snakemake=(--job-name "$run" --output "$PWD/logs/%j.log" --export=ALL --comment rule_align_wildcards_a -A root -p all -t 10
  --mem 100 --ntasks=1 --cpus-per-task=2 -D "$PWD")
submit a "${snakemake[@]}" --requeue --wrap='srun -n1 --cpu-bind=q --cpus-per-task=2 printenv SLURM_CPUS_PER_TASK'
submit b "${snakemake[@]}" --gpus=1 --qos=normal --wrap='exit 1'
check 'c=$(sbatch --parsable "${snakemake[@]}" /dev/stdin <<<$'\''#!/bin/sh\nsleep 600'\''); name_job c; echo $c'
await_accounted "$a"
await_accounted "$b"
await_state "$c" RUNNING
check 'tail -n 1 logs/$a.log'
check 'squeue --format="%i|%T" --states=all --noheader --name $run | sort'
check 'scancel $c $a --clusters=all'
await_accounted "$c"
# A job is not in a period that ends with the second of its submission.
ended=$(date +%s)
await '(($(date +%s) > ended))'
check 'sacct -X --parsable2 --clusters all --noheader --format=JobIdRaw,State --starttime $(date -d "2 days ago" +%Y-%m-%dT%H:00) --endtime now --name $run | sort'
check 'sacct -nu root -o Account%256 -j $a | tr -s " "'

# Nextflow
cat >.command.run <<END
#!/bin/bash
#SBATCH -J nf-ALIGN_(1)
#SBATCH -o $PWD/.command.log
#SBATCH --no-requeue
#SBATCH --signal B:USR2@30
#SBATCH -c 2
#SBATCH -t 00:10:00
#SBATCH --mem 2048M
#SBATCH -p all
#SBATCH -A root
#SBATCH --array 0-1
trap 'touch trapped.\$SLURM_ARRAY_TASK_ID; exit 143' TERM INT USR2
touch up.\$SLURM_ARRAY_TASK_ID
sleep 600 & wait
END
check 'sbatch .command.run | tee said'
d=$(grep -oE '[0-9]+' said)
name_job d
await 'test -e up.0 -a -e up.1'
check 'squeue --noheader -o "%i %t" -t all -p all -u root | grep ^$d | sort'
check 'scancel ${d}_0 ${d}_1'
await_gone "$d"
check 'squeue --noheader -o "%i %t" -t all -u root | grep ^$d | sort; ls trapped.*'

# PSI/J
cat >psij.job <<'END'
#!/bin/bash
#SBATCH --job-name="psij job"
#SBATCH --chdir="."
#SBATCH --nodes=1
#SBATCH --ntasks=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=4
#SBATCH --mem=262144K
#SBATCH --time=0:10:0
#SBATCH --partition="all"
#SBATCH -e /dev/null
#SBATCH -o /dev/null
#SBATCH --export=ALL
scontrol show hostnames >"$SLURM_JOB_ID.part" && mv "$SLURM_JOB_ID.part" "$SLURM_JOB_ID.nodefile"
exec ./gated.sh psij 3
END
submit e psij.job
await 'test -e $e.nodefile'
submit f --hold psij.job
submit g --dependency="afterok:$e" psij.job
submit h --begin=2099-01-01 psij.job
await '[[ $(squeue -h -j $g -o %r) == Dependency && $(squeue -h -j $h -o %r) == BeginTime ]]'
check 'cat $e.nodefile'
check 'squeue -O JobArrayID,StateCompact,Reason -t all --me | grep -E "^(JOBID|$e|$f|$g|$h) " | sort'
check 'squeue -O JobArrayID,StateCompact,Reason -t all --me | awk "NF != 3"'
check 'squeue --me -o %i -h -r -t all | grep -cE "^($e|$f|$g|$h)$"'

# AiiDA, which gives a lone id twice
aiida='%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V'
check 'SLURM_TIME_FORMAT=standard squeue --noheader -o $aiida --jobs=$e,$e'
check 'SLURM_TIME_FORMAT=standard squeue --noheader -o $aiida --jobs=$f,$g | sort'
check 'SLURM_TIME_FORMAT=standard squeue --noheader -o $aiida --jobs=999999,999999'
check 'scancel -Q $f; scancel -Q $g; scancel -Q $h'
touch psij
await_accounted "$e"
check 'scancel -Q $e'
check 'squeue -O JobArrayID,StateCompact,Reason -t all --me | grep ^$e'
check 'sacct --format=$(sacct --helpformat | tr -s "\n" " " | tr " " ,) --parsable --jobs=$e |
  awk -F "|" '\''NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; width = NF } NR == 2 { print $at["State"], $at["ExitCode"], NF == width }'\'
submit i --no-requeue --get-user-env --nice=100 --job-name=aiida-7 --output=_scheduler-stdout.txt --error=_scheduler-stderr.txt \
  --nodes=1 --ntasks-per-node=1 --time=00:30:00 --wrap='echo done'
await_gone "$i"
check 'cat _scheduler-stdout.txt _scheduler-stderr.txt'

# batchspawner
cat >spawn <<END
#!/bin/bash
#SBATCH --output=$PWD/jupyterhub_slurmspawner_%j.log
#SBATCH --job-name=spawner-jupyterhub
#SBATCH --chdir=$PWD
#SBATCH --export=JUPYTERHUB_API_TOKEN,PATH
#SBATCH --get-user-env=L
#SBATCH --partition=all
#SBATCH --time=12:00:00
#SBATCH --mem=256M
#SBATCH --cpus-per-task=1

set -euo pipefail
trap 'echo SIGTERM received' TERM
srun sh -c 'echo \$JUPYTERHUB_API_TOKEN \${UNLISTED-none} >token; exec sleep 600'
END
check 'j=$(JUPYTERHUB_API_TOKEN=005 UNLISTED=1 sbatch --parsable <spawn); name_job j; echo $j'
await 'test -s token'
check 'cat token; squeue -h -j $j -o "%T %B"'
check 'scancel $j'
await_gone "$j"
check 'squeue -h -j $j -o "%T %B"'

# Open OnDemand
ood() {
  local field format=
  for field; do format+=$field:$'\x1f',; done
  squeue --all --states=all --noconvert -O "${format%,}" -u root -j "$k" -M peer | tr '\037' '|'
}
check 'k=$(sbatch -H -D $PWD -i /dev/null -o logs/ood -J sys/dashboard --begin 2099-01-01T10:00:00 --qos normal -t 01:00:00 -A root \
  --mem 100 --export NONE --parsable -M peer <gated.sh); echo ${k#*;}; k=${k%;*}; name_job k'
check 'ood Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes Dependency Feature ArrayJobID GroupName GroupID'
check 'ood OverSubscribe Sockets JobArrayID Cores Name Threads Comment ArrayTaskID TimeLimit TimeLeft MinMemory TimeUsed'
check 'ood ReqNodes NodeList Contiguous QOS Partition PriorityLong Reason StateCompact State UserName UserID'
check 'ood Reservation SubmitTime WCKey Licenses CoreSpec Nice SchedNodes SCT WorkDir tres-alloc tres-per-node'
differs 'Slurm 22.05 does not know this field by its documented name' 'ood ExcNodes' <<'END'
> CLUSTER: peer
> EXC_NODES|
> |
END
differs 'a script from standard input is shown as that file' 'ood Command' <<'END'
> CLUSTER: peer
> COMMAND|
> /dev/stdin|
END
check 'ood StartTime EndTime | wc -l'
check 'scontrol -M peer release $k; scontrol -M peer hold $k; scancel $k -M peer'
check 'squeue --all --states=all --noconvert -O JobID -j 999999'
check 'scontrol show part -o | grep -oE "\b(PartitionName|AllowAccounts|AllowQos|MaxTime|Nodes|State|TotalCPUs|TRES)=[^ ]*"'
check 'sinfo "-aho %F/%C"'
check 'sinfo -ahNO nodehost:100,gres:512,gresused:512,statelong | tr -s " "'
check 'sinfo -ho "%c %n %f"'
differs 'the QOS that jobs get by default is listed' 'sacctmgr -nP show users withassoc format=account,cluster,partition,qos where user=root' <<'END'
> root|peer||normal
END
await_accounted "$k"
check 'sacct -P --delimiter $'\''\x1f'\'' -n --units G --allocations -j $e,$k \
  -o User,Group,JobId,JobName,Elapsed,ReqMem,AllocCPUS,ReqCPUS,Timelimit,State,TotalCPU,MaxRSS,Partition,Submit,Start,End,ReqTRES |
  cut -d $'\''\x1f'\'' -f 1-10,12- | tr "\037" "|"'

# DeepSpeed's launcher, and what JAX reads
cat >deepspeed.sh <<'END'
#!/bin/sh
srun -n 2 --nodes 1 --gpus 2 --comment deepspeed --export=ALL,NCCL_DEBUG=WARN \
  sh -c 'echo $SLURM_JOB_ID $SLURM_STEP_NODELIST $SLURM_NTASKS $SLURM_PROCID $SLURM_LOCALID $NCCL_DEBUG $CUDA_VISIBLE_DEVICES'
END
submit l --ntasks=2 --gpus=2 deepspeed.sh
await_gone "$l"
check 'sort slurm-$l.out'
