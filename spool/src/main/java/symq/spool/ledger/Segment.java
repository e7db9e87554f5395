package symq.spool.ledger;

import java.util.List;
import java.util.Map;
import symq.model.JobId;
import symq.model.job.Job;
import symq.model.state.State;

/**
 * A fixed run of entries, with the jobs that finished in them. Its bounds follow from entry numbers alone, so managers
 * that pack it at the same time write the same files.
 *
 * @param last the link to its last entry
 * @param state the state after that entry
 */
public record Segment(long number, List<Chain.Stored> entries, Map<JobId, Job> finished, Link last, State state) {}
