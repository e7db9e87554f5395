# What sacctmgr and sshare list, and their errors.

check 'sacctmgr show user'
check 'sacctmgr list account'
check 'sacctmgr show qos'
check 'sacctmgr -p show qos normal format=name,id,priority,maxwall,maxtresperuser,maxjobspu,flags,description'
check 'sacctmgr show tres'
check 'sacctmgr -nP show cluster format=cluster,nodecount'
check 'sacctmgr show assoc user=root format=cluster,user%-10,account%3,partition,fairshare,id'
check 'sacctmgr -nP show users withassoc format=account,cluster,partition where user=root'
check 'for what in assoc cluster "user withassoc" "account withassoc" "user withcoord"; do sacctmgr show $what | sed -n 1,2p; done'
check 'sacctmgr -n -s list user nosuch format=account%256'
check 'sacctmgr foo'
check 'sacctmgr show user format=foo'
check 'sacctmgr show assoc foo=bar'
check 'sacctmgr --foo'
differs 'any account may be named, which clients learn from an empty list' 'sacctmgr -n -s list user root format=account' <<'END'
END

check 'for option in "" -l -m; do sshare $option | sed -n 1,2p; done'
check 'sshare --helpformat'
check 'sshare -U -p -o Account,User,Cluster,ID'
check 'sshare -A nosuch'
check 'sshare -o foo'
check 'sshare --foo'
differs 'any account may be named, which clients learn from an empty list' 'sshare -U --format Account --noheader' <<'END'
END
