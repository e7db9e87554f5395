library(batchtools)

registry <- function(name) {
  reg <- makeRegistry(name)
  if (commandArgs(TRUE)[2] == "pbs") {
    reg$cluster.functions <- makeClusterFunctionsTORQUE(commandArgs(TRUE)[1], fs.latency = 5)
  } else {
    # The template is batchtools' own, which needs all of these.
    reg$cluster.functions <- makeClusterFunctionsSlurm("slurm-simple", fs.latency = 5)
    reg$default.resources <- list(ncpus = 1, memory = 500, walltime = 600)
  }
  reg
}

reg <- registry("squares")
ids <- batchMap(function(n) n^2, 1:4)
submitJobs(ids[1], resources = list(ncpus = 2, memory = 500, walltime = 600))
submitJobs(cbind(ids[2:4], chunk = 1L), resources = list(chunks.as.arrayjobs = TRUE))
stopifnot(waitForJobs(sleep = 0.5), reduceResults(`+`) == 30, any(grepl("successfully", getLog(3))))

reg <- registry("failures")
batchMap(function(killed) if (killed) tools::pskill(Sys.getpid(), tools::SIGKILL) else stop("broken"), c(FALSE, TRUE))
submitJobs()
stopifnot(!waitForJobs(sleep = 0.5), findErrors()$job.id == 1, findExpired()$job.id == 2)

reg <- registry("endless")
batchMap(Sys.sleep, 600)
submitJobs()
while (nrow(findRunning()) == 0) Sys.sleep(0.2)
id <- getJobStatus()$batch.id
stopifnot(killJobs()$killed)
while (!"    Exit_status = 271" %in% system2("qstat", c("-x", "-f", id), stdout = TRUE)) Sys.sleep(0.2)
