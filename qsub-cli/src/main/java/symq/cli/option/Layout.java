package symq.cli.option;

import java.util.List;
import symq.model.resource.Features;

/**
 * A job's chunks, spelled out.
 *
 * @param byHosts whether each chunk is a host's share, in which case memory may be given for the whole job
 */
public record Layout(List<Group> groups, boolean byHosts) {
    /** So many equal chunks. */
    public record Group(int count, ChunkOptions options, Features features) {}
}
