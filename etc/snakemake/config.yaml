# snakemake --profile PATH/TO/etc/snakemake
cluster: submit
cluster-status: status
cluster-cancel: qdel
jobs: 1000
max-jobs-per-second: 100
max-status-checks-per-second: 100
# A network filesystem may show another host's new file late.
latency-wait: 60
