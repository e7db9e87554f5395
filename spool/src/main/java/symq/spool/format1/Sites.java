package symq.spool.format1;

/** Rewrites a site, whose tables each had a field of their own for every resource. */
final class Sites {
    private Sites() {}

    static void site(Tree site) {
        for (Tree field : site.list("fields")) {
            field.moveTo(field.child("stated"), "processors", "memoryBytes", "gpus", "gpuModel");
        }
        for (Tree queue : site.list("queues")) {
            limits(queue);
            queue.moveAs("defaultWalltime", queue.child("defaults"), "walltime")
                    .moveAs("defaultMemoryBytes", queue.child("defaults"), "memoryBytes")
                    .moveTo(queue.child("access"), "users", "groups")
                    .moveAs("enabled", queue, "takesJobs")
                    .moveAs("started", queue, "startsJobs");
        }
        site.list("modes").forEach(Sites::limits);
        for (Tree budget : site.list("budgets")) {
            budget.moveAs("processorHours", budget.child("hours"), "processors")
                    .moveAs("gpuHours", budget.child("hours"), "gpus");
        }
    }

    private static void limits(Tree table) {
        Tree perJob = table.child("perJob");
        Tree perUser = table.child("perUser");
        table.moveAs("maxProcessors", perJob.child("amounts"), "processors").moveAs("maxWalltime", perJob, "walltime");
        perUser.moveTo(perUser.child("amounts"), "processors", "gpus");
    }
}
