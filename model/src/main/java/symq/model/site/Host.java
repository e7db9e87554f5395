package symq.model.site;

import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import symq.model.Position;

/**
 * A host whose handler has been heard from.
 *
 * @param incarnation names one boot of one machine and its handler's local directory
 * @param enrolled where that incarnation entered the ledger
 * @param beat the handler's counter when {@code contact} was last judged
 * @param offline the reason that it takes no new jobs, perhaps empty; null if it takes them
 * @param strikes launches that failed here in a row
 * @param revised the last entry that changed its orders
 * @param residence that of the incarnation
 * @param silentSince about when it was last heard, if it is silent
 */
public record Host(
        String name,
        String incarnation,
        Hardware hardware,
        Position enrolled,
        Contact contact,
        long beat,
        @Nullable String offline,
        int strikes,
        Position revised,
        @Nullable HostIdentity residence,
        @Nullable Instant silentSince,
        List<DrainedGpu> drainedGpus) {

    public enum Contact {
        UP,
        /** Stopped cleanly. Its jobs run on, and it never times out. */
        STOPPED,
        /** Unheard for {@code manager_timeout}: it gets no new work. */
        SILENT,
        /** Unheard for {@code host_timeout}: its jobs' owners are told, and the site's fence program is run. */
        LOST
    }

    public boolean takesJobs() {
        return contact == Contact.UP && offline == null;
    }

    public boolean isSilent() {
        return contact == Contact.SILENT || contact == Contact.LOST;
    }

    /** @param by null to put the GPU back */
    public Host withDrain(int device, @Nullable String by) {
        Hardware.Gpu gpu = hardware.gpu(device);
        return with(it -> it.drainedGpus = Stream.concat(
                        drainedGpus.stream().filter(drain -> !drain.is(device, gpu)),
                        Stream.ofNullable(by).map(user -> new DrainedGpu(device, gpu.uuid(), user)))
                .toList());
    }

    /** A copy that differs only in what {@code change} sets. */
    public Host with(Consumer<Builder> change) {
        var copy = new Builder(this);
        change.accept(copy);
        return new Host(
                name,
                incarnation,
                copy.hardware,
                enrolled,
                copy.contact,
                copy.beat,
                copy.offline,
                copy.strikes,
                copy.revised,
                residence,
                copy.silentSince,
                copy.drainedGpus);
    }

    /** What can change within one incarnation. */
    public static final class Builder {
        public Hardware hardware;
        public Contact contact;
        public long beat;
        public @Nullable String offline;
        public int strikes;
        public Position revised;
        public @Nullable Instant silentSince;
        public List<DrainedGpu> drainedGpus;

        private Builder(Host from) {
            hardware = from.hardware;
            contact = from.contact;
            beat = from.beat;
            offline = from.offline;
            strikes = from.strikes;
            revised = from.revised;
            silentSince = from.silentSince;
            drainedGpus = from.drainedGpus;
        }
    }
}
