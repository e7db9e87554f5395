package symq.planner.scheduling;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import symq.model.resource.Amounts;
import symq.model.resource.Chunk;
import symq.model.resource.Confinement;
import symq.model.resource.Resources;
import symq.model.site.Host;
import symq.model.state.State;
import symq.planner.placement.Feasibility;
import symq.planner.placement.Room;
import symq.planner.rules.Wait;

/** Finds what stands in the way of a job that the rules would let start, and words it for the job's owner. */
record WaitReasons(State state) {
    /** For a job that would not fit even if nothing else ran. */
    Wait whyImpossible(Seeker seeker) {
        List<String> away = state.machine().hosts().stream()
                .filter(host -> state.machine().fieldsOn(host).stream()
                        .anyMatch(seeker.allowed().and(seeker.request()::mayUse)))
                .flatMap(host -> absence(host).or(() -> failedGpu(host, seeker.request())).stream())
                .toList();
        return state.queue(seeker.job().queue())
                .flatMap(queue -> Feasibility.whyNever(state, queue, seeker.request()))
                .map(never -> new Wait("the site has changed, and " + never, "submit a smaller job", null))
                .orElseGet(() -> away.isEmpty()
                        ? new Wait("the fields that are open to it now are too small for it", "ask for less", null)
                        : new Wait(
                                "it cannot run while " + String.join(", ", away.subList(0, Math.min(3, away.size())))
                                        + (away.size() > 3
                                                ? " and %d more hosts are away".formatted(away.size() - 3)
                                                : ""),
                                "ask for less, or have the host brought back; see pbsnodes "
                                        + (seeker.request().gpus() > 0 ? "-a" : "-l"),
                                null));
    }

    /** Enough processors are free, so this finds the need without which the job would fit. */
    Wait lackOf(Seeker seeker, Room room) {
        Resources request = seeker.request();
        if (!seeker.withheld().isEmpty() && seeker.fitsIn(room, seeker.allowed())) {
            return state.agenda()
                    .behind(seeker.job().queue())
                    .map(home -> new Wait("what it needs of " + home.title() + " is busy", "ask for less", null))
                    .orElseGet(() -> new Wait(
                            "what is free is set aside for a reservation or for maintenance",
                            "give it a walltime that ends before that begins; see pbs_rstat",
                            null));
        }
        Room open = room.less(seeker.withheld());
        if (seeker.placer() != null && open.fits(request, seeker.allowed())) {
            return new Wait("enough processors are free, but not within one cluster", "ask for fewer processors", null);
        }
        Optional<String> busy = open.whatIsBusy(request, seeker.allowed());
        if (busy.isPresent()) {
            return new Wait(busy.get(), "", null);
        }
        if (request.gpus() > 0 && open.fits(changed(request, WaitReasons::withoutGpus), seeker.allowed())) {
            return new Wait(
                    "the GPUs that it could use are busy: it needs " + request.gpus(),
                    request.gpus() > 1 ? "ask for fewer GPUs" : "",
                    null);
        }
        if (request.memoryBytes() > 0 && open.fits(changed(request, chunk -> chunk.withMemory(0)), seeker.allowed())) {
            return new Wait("too little memory is free beside the free processors", "ask for less memory", null);
        }
        Confinement confinement = request.confinement();
        if (!confinement.isAnywhere() && open.fits(request.confinedTo(Confinement.ANYWHERE), seeker.allowed())) {
            return new Wait(
                    "it is kept to %s, where too little is free".formatted(confinement.describe()),
                    "ask for less, or use another launch key",
                    null);
        }
        if (seeker.fitsIn(open, _ -> true)) {
            return new Wait("the fields that are open to it are busy", "ask for less, or choose another queue", null);
        }
        String wanted = (request.gpus() > 0 ? "GPUs, " : "") + (request.memoryBytes() > 0 ? "memory, " : "");
        return new Wait(
                "enough processors are free, but not with the %shosts or fields that it needs".formatted(wanted),
                "ask for less, or for smaller chunks that may spread with place=free",
                null);
    }

    private static Resources changed(Resources request, UnaryOperator<Chunk> change) {
        return request.withChunks(request.chunks().stream().map(change).toList());
    }

    private static Chunk withoutGpus(Chunk chunk) {
        return new Chunk(
                chunk.count(),
                Amounts.of(chunk.processors(), chunk.memoryBytes(), 0),
                Chunk.Needs.NONE.withHost(chunk.host()),
                chunk.mpiProcesses(),
                chunk.ompThreads());
    }

    private Optional<String> failedGpu(String host, Resources request) {
        return state.machine().fieldsOn(host).stream()
                .flatMap(field -> field.gpus().stream())
                .filter(gpu -> request.gpus() > 0 && gpu.fault() != null)
                .findFirst()
                .map(_ -> "a GPU of host " + host + " is out of service");
    }

    private Optional<String> absence(String name) {
        Host host = state.host(name).orElse(null);
        if (host == null) {
            return Optional.of("host " + name + " has never started");
        }
        if (host.takesJobs()) {
            return Optional.empty();
        }
        boolean stopped = host.contact() == Host.Contact.STOPPED;
        return Optional.of("host " + name + " is "
                + (host.contact() == Host.Contact.UP ? "offline" : stopped ? "stopped" : "down"));
    }
}
