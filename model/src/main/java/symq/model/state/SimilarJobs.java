package symq.model.state;

import java.util.AbstractCollection;
import java.util.Iterator;
import org.pcollections.TreePMap;
import symq.model.JobId;
import symq.model.job.Job;

/** The waiting jobs that have one key, by id. Immutable, and never empty. */
public final class SimilarJobs extends AbstractCollection<Job> {
    private final DemandKey key;
    private final TreePMap<JobId, Job> jobs;

    /** A plan reads it of every run, and most often no other. */
    private final Job first;

    SimilarJobs(DemandKey key, TreePMap<JobId, Job> jobs) {
        this.key = key;
        this.jobs = jobs;
        first = jobs.firstEntry().getValue();
    }

    public DemandKey key() {
        return key;
    }

    public Job first() {
        return first;
    }

    @Override
    public Iterator<Job> iterator() {
        return jobs.values().iterator();
    }

    @Override
    public int size() {
        return jobs.size();
    }
}
