package symq.model.state;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import symq.model.JobId;

/**
 * Who is on one host.
 *
 * @param tenants by job id
 * @param busy how many processors they have been given
 */
record HostTenants(List<Tenant> tenants, int busy) {
    static final HostTenants NONE = new HostTenants(List.of(), 0);

    HostTenants with(Tenant tenant) {
        var all = new ArrayList<>(tenants);
        all.add(-1 - placeOf(tenant.job().id()), tenant);
        return new HostTenants(Collections.unmodifiableList(all), busy + tenant.processors());
    }

    HostTenants without(JobId job) {
        var all = new ArrayList<>(tenants);
        Tenant gone = all.remove(placeOf(job));
        return new HostTenants(Collections.unmodifiableList(all), busy - gone.processors());
    }

    private int placeOf(JobId job) {
        var ids = new AbstractList<JobId>() {
            @Override
            public JobId get(int index) {
                return tenants.get(index).job().id();
            }

            @Override
            public int size() {
                return tenants.size();
            }
        };
        return Collections.binarySearch(ids, job);
    }
}
