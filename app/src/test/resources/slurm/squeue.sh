# squeue's layouts, formats, filters and errors, on one job of each kind.

printf '#!/bin/sh\nsleep 300\n' >job.sh
submit f -J failing --wrap 'exit 3'
submit r -J running -t 10 -c 6 --gres=gpu:1 --comment 'a note' job.sh one two
await_state $f FAILED
await_state $r RUNNING
submit w -J waiting -c 4 -t 1-2:3 job.sh
submit b -J behind -c 4 job.sh
submit n -J never -d afterok:$f job.sh
submit d -J 'two words' -d afterany:$r,afterok:$w job.sh
submit l -J later -b 2099-01-02T03:04:05 job.sh
submit h -J held -H -n 2 --mem-per-cpu=512M --nice=5 -w peer job.sh
submit g -J held -H --mem=1536M --no-requeue job.sh
await '[[ $(squeue -h -j $w,$b,$n -o %r | sort | xargs) == "DependencyNeverSatisfied Priority Resources" ]]'

check 'squeue'
check 'squeue -l | tail -n +2'
check 'squeue -l | head -n 1 | grep -cE "^[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9]{2} [0-9:]{8} [0-9]{4}$"'
check 'squeue --start -j $l,$h'
check 'squeue -s'
check 'squeue --steps -h -j $r -O StepID,StepName:.7,NumTasks:.3,StepState:.9'
check 'squeue -M peer -j $r'
check 'squeue -M all -h -j $r'

# Formats.
check 'squeue -S i -o "%i|%j|%t|%T|%r|%R|%B|%N|%D|%C|%c|%l|%m|%k|%y|%n|%x|%f|%W|%v|%h|%b"'
check 'squeue -S i -o "%A|%F|%K|%u|%U|%g|%G|%a|%q|%P|%w|%E|%o|%Z|%V"'
check 'squeue -j $r -o "x%iy %5j|%.9j|%.j|%2j%%z"'
check 'squeue -j $r,$w,$l -o "%.3l|%3l|%.3N|%3N|%.3R"'
check 'squeue -j $r -o "%i %& x"'
check 'squeue -j $r -o %all | head -n 1'
check 'squeue -j $r -O "JobID,bad,name:.9|,Name:|,NAME:"'
check 'squeue -j $h,$g -S i -O JobID:7,NumTasks:7,NumCPUs:6,MinMemory:11,Requeue:9,tres-alloc:40,StdIn:10,PriorityLong'
check 'squeue -j $g --noconvert -O MinMemory'
check 'squeue -t all -j $f -O State,Reason,exit_code,ReasonList'
check 'SLURM_TIME_FORMAT="%d.%m.%Y %-H %a %j" squeue -j $l -o %S'
check 'SLURM_TIME_FORMAT=relative squeue -j $l -o %S'
check 'SLURM_TIME_FORMAT=junk squeue -j $l -o %S'
check 'SQUEUE_FORMAT=%j SQUEUE_STATES=r squeue'
check 'SQUEUE_FORMAT2=name SQUEUE_NAMES=later squeue'
check 'SQUEUE_FORMAT=%j SQUEUE_FORMAT2=name squeue -o %i -j $r'

# Filters and orders.
check 'squeue -h -o %j -t r,CG'
check 'squeue -h -o %i --name HELD,later --me'
check 'squeue -h -o %i -w localhost -u 0 -p all -A root -q normal'
check 'squeue -h -p other; squeue -h -A other; squeue -h -R other; squeue -h -L other; squeue -h -u nobody'
check 'squeue -h -u nobody-at-all 2>&1 | grep .'
check 'squeue -h --jobs='
for order in i -i j,-i -t,i -l,i C,i; do check "squeue -h -o %j -S $order | xargs"; done

# A finished job is known, but listed only if the states ask.
check 'squeue -h -j $f'
check 'squeue -h -j $f -t all'
check 'squeue -j 9999999'
check 'squeue -j 9999999,9999999'

check 'squeue -j abc'
check 'squeue -s 12'
check 'squeue -t junk 2>&1 | grep .'
check 'squeue -w nope'
check 'squeue -M nope'
check 'squeue -i 0 2>&1 | grep . | cut -c 1-26'
check 'squeue -S "&"'
check 'squeue -o %i -O name'
check 'squeue -o %i -l'
check 'squeue --bad'
check 'squeue 12 2>&1 | head -n 1 | cut -c 1-38'

# Clients' own lines.
check 'squeue --user=$USER --states=PD,CF,RF,RH,RQ,SE --noheader --format=%i -r'
check 'squeue --user=$USER --states=R,S,CG,RS,SI,SO,ST --noheader --format=%i -r'
check 'squeue --noheader --format="%i %t" --job $r,$w'
check 'squeue --format="%i|%T" --states=all --noheader --name failing -j $f,$r'
check 'squeue -O JobArrayID,StateCompact,Reason -t all --me -j $f,$r,$n'
check 'squeue -h -j $r -o "%T %B"'
check 'SLURM_TIME_FORMAT=standard squeue --noheader -o "%i^^^%t^^^%r^^^%B^^^%u^^^%D^^^%C^^^%R^^^%P^^^%l^^^%M^^^%S^^^%j^^^%V" --jobs=$r,$r'
check 'squeue --all --states=all --noconvert -j $h -O "$(printf "%s:\037," Account JobID BatchHost MinCpus NumCPUs MinTmpDisk NumNodes EndTime Dependency Feature ArrayJobID GroupName GroupID OverSubscribe Sockets JobArrayID Cores Name Threads Comment ArrayTaskID TimeLimit TimeLeft MinMemory TimeUsed ReqNodes NodeList Command Contiguous QOS Partition PriorityLong Reason StartTime StateCompact State UserName UserID Reservation SubmitTime WCKey Licenses CoreSpec Nice SchedNodes SCT WorkDir tres-alloc tres-per-node)" | tr "\037" "|"'
