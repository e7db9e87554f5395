# With its own template, and the scheduler that it chooses by itself.
library(clustermq)
stopifnot(clustermq:::qsys_default == "SLURM")
options(clustermq.host = "lo")

stopifnot(sum(Q(function(n) n^2, n = 1:10, n_jobs = 2, rettype = "numeric")) == 385)

stopifnot(grepl("broken", try(Q(function(n) stop("broken"), n = 1, n_jobs = 1))))

# After Ctrl-C, it cancels its workers.
endless <- function(master) {
  writeLines(Sys.getenv("SLURM_JOB_ID"), "began")
  tools::pskill(master, tools::SIGINT)
  Sys.sleep(600)
}
tryCatch(Q(endless, master = Sys.getpid(), n_jobs = 1), interrupt = identity, error = print)
state <- function() system2("sacct", c("-nXP", "-o", "State", "-j", readLines("began")), stdout = TRUE)
while (!any(startsWith(state(), "CANCELLED"))) Sys.sleep(0.2)
