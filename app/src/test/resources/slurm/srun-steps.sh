# srun in a job: what a step takes, its streams, its failures, and its record.

cat >keep.sh <<'END'
#!/bin/bash
export -p | grep ' SLURM_' >variables.new && mv variables.new variables
until [ -e done ]; do sleep 0.1; done
END
submit a -J keep -n 4 --gres=gpu:2 --mem=500 -o /dev/null keep.sh
await 'test -e variables'
# As the job's script would run it.
inside() { (. ./variables && "$@"); }
cat >show <<'END'
#!/bin/sh
echo "tasks=$SLURM_NTASKS local=$SLURM_LOCALID cpus=$SLURM_CPUS_ON_NODE/$SLURM_CPUS_PER_TASK gpus=$SLURM_GPUS_ON_NODE/$CUDA_VISIBLE_DEVICES/$SLURM_STEP_GPUS"
END
chmod +x show

check 'inside srun -l show | sort'
check 'inside srun -n1 printenv SLURM_STEP_ID SLURM_STEP_NODELIST SLURM_STEP_NUM_TASKS SLURM_GTIDS SLURM_JOB_NAME SLURM_DISTRIBUTION'
check 'inside srun -n1 --exact ./show; inside srun -n1 --exclusive ./show; inside srun -n1 -c2 ./show'
check 'inside srun -l -n2 --gpus-per-task=1 ./show | sort'
check 'inside srun -l --ntasks-per-gpu=2 --gpus=2 ./show | sort'
check 'inside srun -l -n2 --gpu-bind=map_gpu:1,0 ./show | sort'
check 'inside srun -n1 --gres=gpu:1 ./show; inside srun -n1 --gres=none ./show'
check 'inside srun -n1 -E printenv SLURM_NTASKS'
check 'inside srun -n12 -O -l echo a | sort | sed -n "1p;\$p"'
check 'inside srun --ntasks-per-node=2 echo a'
check 'srun --jobid=$a printenv SLURM_NTASKS SLURM_JOB_ID'

check 'inside srun -n5 true'
check 'inside srun -c2 true'
check 'inside srun -N2 true'
check 'inside srun -w other true'
check 'inside srun -x peer true'
check 'inside srun -r1 true'
check 'inside srun --gres=gpu:3 true 2>&1 | grep -o "Unable.*specification"'

check 'echo in | inside srun -n2 -l cat | sort'
check 'echo in | inside srun -n2 -l -i 1 cat; echo in | inside srun -n2 -i none cat'
check 'inside srun -n2 -l printf "a\nb" | sort'
check 'inside srun -n2 -l -o 1 echo a; inside srun -n1 -o none ls absent'
check 'inside srun -n2 -l -J named -o "o-%j-%A-%a-%2t-%n-%N-%x-%u-%%-%z" echo a; head o-*'
check 'inside srun -n2 -l -o one -e two sh -c "echo a; echo b >&2"; sort one two'
check 'for m in truncate append; do inside srun -n1 --open-mode=$m -o one echo $m; done; cat one'
check 'A=1 B=2 inside srun -n1 --export=A,C=3 /bin/sh -c "echo \$A-\$B-\$C"'
check 'A=1 SLURM_EXPORT_ENV=NONE inside srun -Q -n1 /usr/bin/env | grep -c "^PATH=\|^A="'
check 'mkdir below; inside srun -n1 -D "$PWD/below" pwd'
cat >programs <<'END'
0   echo a %t %o
2-3 echo b %t %o 'x  y'
*   echo c %t
END
check 'inside srun -l --multi-prog programs more | sort'
check 'inside srun -n2 --multi-prog programs'
check 'head -n1 programs >few; inside srun --multi-prog few'

check 'inside srun -n1 sh -c "exit 3"'
check 'inside srun -n3 sh -c "exit \$SLURM_PROCID" 2>&1 | sort'
check 'inside srun -n1 sh -c "kill -USR1 \$\$"'
check 'inside srun -n1 no-such-program 2>&1 | grep -o "execve.*directory\|task 0.*" | sort'
check 'inside srun -n2 -K sh -c "[ \$SLURM_PROCID = 1 ] && sleep 0.3 && exit 3; exec sleep 600" 2>&1 | grep "error: peer" | sort'

inside srun -n3 --exact --gres=gpu:1 -J first sh -c 'echo $SLURM_STEP_ID >>up; exec sleep 600' 2>first.err &
first=$!
await '[[ $(wc -l <up) == 3 ]]'
check 'inside srun -n1 -I true'
check 'inside srun -n1 --exact --gres=gpu:1 ./show; inside srun -n1 --overlap ./show'
inside srun -Q -n2 --exact --gres=none -J second echo second >second.out &
check 'scancel $a.$(head -n1 up)'
wait $first $! || :
check 'cat second.out; grep -c "STEP.*CANCELLED" first.err'

touch done
await_accounted "$a"
check 'sacct -nP -j $a -o JobID,JobName,State,ExitCode,AllocCPUS,NTasks'
