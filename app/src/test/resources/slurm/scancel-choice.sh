# Which jobs scancel chooses, and what it says of those that it cannot find.

check 'scancel'
check 'scancel -s USR1'
check 'scancel --bogus'
check 'scancel -s'
check 'scancel 999 abc'
check 'scancel 0'
check 'scancel "1_[1-"'
check 'scancel -s FOO 999'
check 'scancel -t FOO'
check 'SCANCEL_STATE=foo scancel'
check 'scancel -u nosuchuser'
check 'scancel 999999 999999_3 "999999_[1-3]" 999998,999997'
check 'scancel -v 999999'
check 'scancel -s USR1 999999'
check 'scancel -Q -s USR1 999999'
check 'scancel -s KILL 999999'
check 'scancel -b 999999'
check 'scancel -f 999999'
check 'scancel -s USR1 "999999_[1-2]"'
check 'scancel 999999.0'
check 'scancel -n x 999999'
check 'scancel -v -n x -u root -p all -t PD -A a -q b -R r --wckey k -w n1'
check 'SCANCEL_BATCH=foo scancel --ctld -H 999999'

submit a -H -J one --wrap true
submit b -H -J 'two words' --wrap true
submit c -H -J one --wrap true
submit d -H -J other --wrap true
check 'scancel -n other $a; scancel -t R $a; scancel $a.0 ${a}_1; scancel -p nosuch; squeue -h -o %i -S i'
check 'printf "x\nn\n" | scancel -i $a'
check 'echo y | scancel -i $a'
check 'scancel $a'
check 'scancel -v $a'
check 'scancel -s USR1 $a'
check 'scancel --name "two words"; squeue -h -o %i -S i'
check 'SCANCEL_NAME=one scancel --me; squeue -h -o %i'
check 'scancel -b $d; squeue -h -t all -j $d -o %T'

submit e -H -a 1-20 --wrap true
check 'scancel -v ${e}_3 "${e}_[5-7,9]" 2>&1 | sort'
check 'scancel ${e}_1,${e}_2 ${e}_3 ${e}_50; squeue -h -o %i'
check 'echo n | scancel -i $e'
check 'scancel -u root -t PENDING; squeue -h'
