# What sbatch refuses, in which words, and with which status.
printf '#!/bin/sh\ntrue\n' >job.sh
echo true >bare.sh
: >empty.sh
printf '  \n' >blank.sh
printf '#!/bin/sh\n#SBATCH --nonsense\n' >unknown.sh
printf '#!/bin/sh\n#SBATCH -n 1 stray\n' >stray.sh
for script in bare empty blank missing unknown stray; do
  check "sbatch $script.sh"
done
check 'sbatch </dev/null'
check 'sbatch --wrap=true job.sh'
for option in --nonsense -Y --time=x --mem=x --mem-per-cpu=x --mem-per-gpu=x -Nx -n0 -nx -c0 --ntasks-per-node=x \
  -ax -a5-1 -dx -dafterok:x -dafterok: --open-mode=x --mail-type=x --gres=x -Lx -wx --reservation=x --signal=x -mx \
  --exclusive=x --kill-on-invalid-dep=x; do
  check "sbatch $option job.sh"
done
check 'sbatch -t'
check 'sbatch -px job.sh'
check 'sbatch --mem=100G job.sh'
check 'sbatch --mem=1G --mem-per-cpu=1G job.sh'
check 'sbatch /bin/true'
differs 'an unknown id is refused, as in Slurm since 23.02' 'sbatch -Q -H -d afterok:9999999 job.sh 2>/dev/null' <<'END'
? 1
END
differs 'what the site can never give is refused, as with EnforcePartLimits' 'sbatch -Q -H -c 99 job.sh 2>/dev/null' <<'END'
? 1
END
scancel -u root
