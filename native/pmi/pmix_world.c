/* What libpmix is told, and passes on to Open MPI. The keys are the standard's. Nothing is freed: it is said once. */
#include "pmi.h"
#include "pmix_abi.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD_FACTS 24
#define RANK_FACTS 8

static struct pmix_array new_facts(size_t room) {
    return (struct pmix_array){.type = PMIX_INFO, .items = allocate(room, sizeof(struct pmix_info))};
}

static struct pmix_info *add(struct pmix_array *facts, const char *key, uint16_t type) {
    struct pmix_info *fact = &facts->items[facts->count++];
    snprintf(fact->key, sizeof fact->key, "%s", key);
    fact->value.type = type;
    return fact;
}

static void add_text(struct pmix_array *facts, const char *key, const char *text) {
    add(facts, key, PMIX_STRING)->value.as.text = text;
}

static void add_number(struct pmix_array *facts, const char *key, uint16_t type, int number) {
    if (type == PMIX_UINT16) add(facts, key, type)->value.as.u16 = number;
    else add(facts, key, type)->value.as.u32 = number;
}

int pmix_start_server(struct pmix_callbacks *callbacks, const char *directory) {
    struct pmix_array facts = new_facts(WORLD_FACTS);
    add_text(&facts, "pmix.srv.nspace", format("%s.server", step.world));
    add_number(&facts, "pmix.srv.rank", PMIX_RANK, step.here);
    add_text(&facts, "pmix.hname", step.hosts[step.here].name);
    add(&facts, "pmix.fqdn", PMIX_BOOL)->value.as.flag = true;
    add_text(&facts, "pmix.srvr.tmpdir", directory);
    add_text(&facts, "pmix.sys.tmpdir", directory);
    return pmix.init(callbacks, facts.items, facts.count);
}

static void join(struct bytes *list, const char *separator, const char *item) {
    if (list->size > 0) bytes_add(list, separator, strlen(separator));
    bytes_add(list, item, strlen(item));
}

static char *ranks_on(int host) {
    struct bytes list = {0};
    for (int rank = 0; rank < step.size; rank++)
        if (step.host_of[rank] == host) join(&list, ",", format("%d", rank));
    return list.data;
}

static void add_maps(struct pmix_array *facts) {
    struct bytes names = {0}, ranks = {0};
    for (int host = 0; host < step.host_count; host++) {
        join(&names, ",", step.hosts[host].name);
        join(&ranks, ";", ranks_on(host));
    }
    char *hosts = NULL, *places = NULL;
    if (pmix.fold_hosts(names.data, &hosts) != PMIX_SUCCESS || pmix.fold_ranks(ranks.data, &places) != PMIX_SUCCESS) return;
    add_text(facts, "pmix.nmap", hosts);
    add_text(facts, "pmix.pmap", places);
}

static struct pmix_array *describe_rank(int rank, int local_rank) {
    struct pmix_array *facts = allocate(1, sizeof *facts);
    *facts = new_facts(RANK_FACTS);
    add_number(facts, "pmix.rank", PMIX_RANK, rank);
    add_number(facts, "pmix.grank", PMIX_RANK, rank);
    add_number(facts, "pmix.apprank", PMIX_RANK, rank);
    add_number(facts, "pmix.appnum", PMIX_UINT32, 0);
    add_number(facts, "pmix.lrank", PMIX_UINT16, local_rank);
    add_number(facts, "pmix.nrank", PMIX_UINT16, local_rank);
    add_number(facts, "pmix.nodeid", PMIX_UINT32, step.host_of[rank]);
    add_text(facts, "pmix.hname", step.hosts[step.host_of[rank]].name);
    return facts;
}

static struct pmix_array describe_world(const char *directory) {
    struct pmix_array facts = new_facts(WORLD_FACTS + step.size);
    add_text(&facts, "pmix.jobid", step.world);
    add_number(&facts, "pmix.univ.size", PMIX_UINT32, step.size);
    add_number(&facts, "pmix.job.size", PMIX_UINT32, step.size);
    add_number(&facts, "pmix.max.size", PMIX_UINT32, step.size);
    add_number(&facts, "pmix.app.size", PMIX_UINT32, step.size);
    add_number(&facts, "pmix.job.napps", PMIX_UINT32, 1);
    add_number(&facts, "pmix.num.nodes", PMIX_UINT32, step.host_count);
    add_number(&facts, "pmix.local.size", PMIX_UINT32, task_count);
    add_number(&facts, "pmix.node.size", PMIX_UINT32, task_count);
    add_number(&facts, "pmix.lldr", PMIX_RANK, tasks[0].rank);
    add_text(&facts, "pmix.lpeers", ranks_on(step.here));
    add_text(&facts, "pmix.tmpdir", directory);
    add_text(&facts, "pmix.nsdir", directory);
    add(&facts, "pmix.tdir.rmclean", PMIX_BOOL)->value.as.flag = true;
    add_maps(&facts);
    int *seen = allocate(step.host_count, sizeof *seen);
    for (int rank = 0; rank < step.size; rank++)
        add(&facts, "pmix.pdata", PMIX_ARRAY)->value.as.array = describe_rank(rank, seen[step.host_of[rank]]++);
    return facts;
}

static bool succeeded(int status) { return status == PMIX_SUCCESS || status == PMIX_DONE_AT_ONCE; }

/* Given no callback, each call returns when it is done. */
int pmix_describe_world(const char *directory) {
    struct pmix_array facts = describe_world(directory);
    struct pmix_process process = {0};
    snprintf(process.world, sizeof process.world, "%s", step.world);
    int status = pmix.register_world(process.world, task_count, facts.items, facts.count, NULL, NULL);
    for (struct task *task = tasks; succeeded(status) && task < tasks + task_count; task++) {
        process.rank = task->rank;
        status = pmix.register_client(&process, geteuid(), getegid(), task, NULL, NULL);
    }
    return succeeded(status) ? PMIX_SUCCESS : status;
}
