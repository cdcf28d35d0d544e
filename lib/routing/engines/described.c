/* The description's own route, evaluated for every input that some packet can present. */
#include "base/error.h"
#include "base/parallel.h"
#include "routing/dense/column.h"
#include "routing/engines/engine.h"
#include "routing/repair/repair.h"

struct described_job {
    dense_table *table;
    const route_program *program;
    const char *name;
    bool by_port, by_vc, marks_escapes;
    bool *covered;    /* by vertex: whether the route has a body for it */
    bool *dead_ports; /* indexed as the network's port_channels: whether the channel out failed */
};

struct route_input {
    uint32_t vertex;
    uint32_t word; /* of its bit in `seen` */
    uint16_t port, vc;
};

struct described_worker {
    const struct described_job *job;
    route_evaluator *evaluator;
    column draft;
    uint32_t destination;
    uint32_t *exit_port; /* by vertex: its port to the destination, if that is a host */
    uint64_t *seen;      /* a bit for each input that the route can tell apart */
    VECTOR(struct route_input) inputs;
    bool reached_all; /* so that no choice can lead to a further one */
    VECTOR(weft_choice) working;
    pool memory;
};

static bool is_dead(const struct described_job *job, uint32_t vertex, unsigned port)
{
    return job->dead_ports[job->table->network->port_first[vertex] + port];
}

static inline bool reach(struct described_worker *worker, uint32_t vertex, unsigned port,
                         unsigned vc)
{
    const struct described_job *job = worker->job;
    size_t key = job->by_port ? job->table->network->port_first[vertex] + port : vertex;
    size_t bit = job->by_vc ? key * MAX_VCS + vc : key;
    if (vertex == worker->destination || job->table->slot_of[vertex] == WEFT_NONE ||
        worker->seen[bit / 64] >> bit % 64 & 1)
        return true;
    worker->seen[bit / 64] |= UINT64_C(1) << bit % 64;
    return vector_push(&worker->inputs, (struct route_input){vertex, bit / 64, port, vc});
}

/* An adaptive route can do without an alternative, but not without all, nor without its escape. */
static weft_status drop_dead_choices(struct described_worker *worker, uint32_t vertex,
                                     const weft_choice **choices, size_t *count, weft_error *error)
{
    const struct described_job *job = worker->job;
    const weft_choice *dead = NULL;
    worker->working.count = 0;
    for (const weft_choice *choice = *choices; choice < *choices + *count; choice++) {
        if (is_dead(job, vertex, choice->port))
            dead = dead && dead->escape ? dead : choice;
        else if (!vector_push(&worker->working, *choice))
            return weft_out_of_memory(error);
    }
    if (dead && (dead->escape || !worker->working.count))
        return weft_fail(error, WEFT_INFEASIBLE, "the route '%s' needs the failed link %s:%u",
                         job->name, weft_vertex_name(job->table->network, vertex), dead->port);
    *choices = worker->working.items;
    *count = worker->working.count;
    return WEFT_OK;
}

static weft_status choose(struct described_worker *worker, struct route_input input,
                          const weft_choice **choices, size_t *count, weft_error *error)
{
    const struct described_job *job = worker->job;
    const weft_network *network = job->table->network;
    if (!worker->exit_port[input.vertex]) {
        if (!job->covered[input.vertex])
            return weft_fail(error, WEFT_INFEASIBLE, "the route '%s' has no body for %s", job->name,
                             weft_vertex_name(network, input.vertex));
        TRY(route_evaluate(worker->evaluator, input.vertex, worker->destination, input.port,
                           input.vc, choices, count, error));
    }
    if (!network->counts.failed_channels)
        return WEFT_OK;
    return drop_dead_choices(worker, input.vertex, choices, count, error);
}

static weft_status answer(struct described_worker *worker, struct route_input input,
                          weft_error *error)
{
    const struct described_job *job = worker->job;
    const weft_network *network = job->table->network;
    weft_choice delivery = {worker->exit_port[input.vertex], WEFT_ANY, job->marks_escapes};
    const weft_choice *choices = &delivery;
    size_t count = 1;
    TRY(choose(worker, input, &choices, &count, error));
    column_add(&worker->draft, input.vertex, job->by_port ? input.port : WEFT_ANY,
               job->by_vc ? input.vc : WEFT_ANY, choices, count);
    for (size_t i = 0; !worker->reached_all && i < count; i++) {
        uint32_t c = channel_from_port(network, input.vertex, choices[i].port);
        unsigned vc = choices[i].vc == WEFT_ANY ? input.vc : choices[i].vc;
        if (vc >= MAX_VCS)
            return weft_fail(error, WEFT_LIMIT, "the route '%s' climbs to VC %u; the last is %d",
                             job->name, vc, MAX_VCS - 1);
        if (c != WEFT_NONE && is_router(network, network->channels[c].to) &&
            !reach(worker, network->channels[c].to, network->channels[c].to_port,
                   job->by_vc ? vc : 0))
            return weft_out_of_memory(error);
    }
    return WEFT_OK;
}

/* A failed link is marked too, so that a route that ends with it is seen to need it. */
static void mark_exits(struct described_worker *worker, bool marked)
{
    const weft_network *network = worker->job->table->network;
    uint32_t host = worker->destination;
    if (is_router(network, host))
        return;
    for (uint32_t i = 0; i < network->counts.failed_channels; i++) {
        const struct channel *c = &network->failed_channels[i];
        if (c->to == host)
            worker->exit_port[c->from] = marked ? c->from_port : 0;
    }
    for (uint32_t i = network->in_first[host + 1]; i-- > network->in_first[host];) {
        const struct channel *c = &network->channels[network->in_channels[i]];
        worker->exit_port[c->from] = marked ? c->from_port : 0;
    }
}

/* In a fabric the route serves the endpoints alone; complete_fabric_table() adds the rest. */
static bool reach_from_sources(struct described_worker *worker)
{
    const source_list *from = &worker->job->table->function.sources;
    bool fabric = worker->job->table->network->fabric_nodes != NULL;
    uint32_t groups = fabric ? from->endpoint_groups : from->group_count;
    bool ok = true;
    for (uint32_t g = 0; ok && g < groups; g++) {
        const struct source_group *group = &from->groups[g];
        for (uint32_t s = group->first; ok && s < group->first + group->count; s++) {
            if (from->senders[s].vertex == worker->destination)
                continue;
            ok = reach(worker, group->vertex, from->senders[s].in_port, 0);
            if (!worker->job->by_port)
                break;
        }
    }
    return ok;
}

static weft_status fill_address(void *data, void *state, size_t address, weft_error *error)
{
    const struct described_job *job = data;
    struct described_worker *worker = state;
    const weft_network *network = job->table->network;
    const struct address *to = &network->addresses[address];
    if (to->failed || (network->fabric_nodes && address >= network->endpoint_limit))
        return WEFT_OK;
    worker->destination = to->vertex;
    mark_exits(worker, true);
    if (!reach_from_sources(worker))
        return weft_out_of_memory(error);
    bool has_slot = job->table->slot_of[to->vertex] != WEFT_NONE;
    worker->reached_all =
        !job->by_port && !job->by_vc && worker->inputs.count + has_slot == job->table->slot_count;
    for (size_t i = 0; i < worker->inputs.count; i++)
        TRY(answer(worker, worker->inputs.items[i], error));
    mark_exits(worker, false);
    while (worker->inputs.count)
        worker->seen[worker->inputs.items[--worker->inputs.count].word] = 0;
    return column_store(&worker->draft, job->table, address, error);
}

static weft_status start_worker(void *data, void *state, weft_error *error)
{
    const struct described_job *job = data;
    const weft_network *network = job->table->network;
    struct described_worker *worker = state;
    size_t keys = job->by_port ? network->port_first[network->vertex_count] : network->vertex_count;
    worker->job = job;
    worker->exit_port = pool_new(&worker->memory, uint32_t, network->vertex_count);
    worker->seen = pool_new(&worker->memory, uint64_t, keys * (job->by_vc ? MAX_VCS : 1) / 64 + 1);
    if (worker->memory.failed)
        return weft_out_of_memory(error);
    TRY(column_prepare(&worker->draft, network, error));
    return route_evaluator_create(job->program, network, &worker->evaluator, error);
}

static void finish_worker(void *data, void *state)
{
    struct described_worker *worker = state;
    (void)data;
    route_evaluator_destroy(worker->evaluator);
    column_clear(&worker->draft);
    g_free(worker->inputs.items);
    g_free(worker->working.items);
    pool_clear(&worker->memory);
}

static weft_status fill_table(const weft_network *network, const route_program *program,
                              const weft_context *context, weft_table **table, weft_error *error)
{
    const struct route_traits *traits = route_program_traits(program);
    struct described_job job = {
        NULL, program, traits->name, traits->reads_port, traits->reads_vc, traits->marks_escapes};
    g_auto(pool) scratch = {0};
    job.covered = pool_new(&scratch, bool, network->vertex_count);
    job.dead_ports = pool_new(&scratch, bool, network->port_first[network->vertex_count]);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < network->vertex_count; v++)
        job.covered[v] = route_program_covers(program, network, v);
    for (uint32_t i = 0; i < network->counts.failed_channels; i++) {
        const struct channel *c = &network->failed_channels[i];
        job.dead_ports[network->port_first[c->from] + c->from_port] = true;
    }
    TRY(table_create(network, job.covered, context, table, error));
    job.table = table_dense(*table);
    struct parallel_job work = {
        "routing",    network->address_count, &job,         sizeof(struct described_worker),
        start_worker, fill_address,           finish_worker};
    return parallel_run(&work, context, error);
}

weft_status find_described_route(const weft_network *network, const char *name,
                                 const route_program **program, weft_error *error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; (*program = route_program_at(network, i)); i++) {
        const char *candidate = route_program_traits(*program)->name;
        if (!name || g_str_equal(candidate, name))
            return WEFT_OK;
        g_string_append_printf(known, "%s%s", i ? ", " : "; it has ", candidate);
    }
    if (!name)
        return weft_fail(error, WEFT_INFEASIBLE, "the network has no route of its own");
    return weft_fail(error, WEFT_INVALID, "%s has no route '%s'%s", network->name, name,
                     known->str);
}

/* A tree's own routes, or NULL. They are all on VC 0, so a packet that left them for an entry of
 * a table with more would change VC on the way. */
static weft_status find_donor(const weft_table *table, const weft_route_options *options,
                              weft_table **donor, weft_error *error)
{
    if (table->function->vc_limit > 1 || table->proof.verdict.adaptive)
        return WEFT_OK;
    weft_status status = fat_tree_engine.route(table->network, options, donor, error);
    if (status != WEFT_INFEASIBLE)
        return status;
    g_clear_pointer(donor, weft_table_destroy);
    return WEFT_OK;
}

/* The engines that come next prove a fabric's every route, so less will do only if it was asked
 * for. */
static weft_status serve_fabric(weft_table **table, const char *name,
                                const weft_route_options *options, weft_error *error)
{
    g_autoptr(weft_table) donor = NULL;
    TRY(find_donor(*table, options, &donor, error));
    weft_status status = complete_fabric_table(table, donor, options->context, error);
    if (status == WEFT_OK && (*table)->proof.verdict.all_deadlock_free != WEFT_PROVEN &&
        !options->engine && !options->route)
        status = weft_fail(error, WEFT_INFEASIBLE, "leaves the routes among the switches unproven");
    if (status == WEFT_INFEASIBLE)
        error_prefix(error, "the route '%s' ", name);
    return status;
}

static weft_status route_described(const weft_network *network, const weft_route_options *options,
                                   weft_table **table, weft_error *error)
{
    const route_program *program;
    TRY(find_described_route(network, options->route, &program, error));
    const struct route_traits *traits = route_program_traits(program);
    if (traits->reads_vc && !traits->assigns_vcs)
        return weft_fail(error, WEFT_INVALID,
                         "the route '%s' reads `vc` but never says `on`, so it cannot know what "
                         "Weft's VCs mean" REMEDY "set them with `on`",
                         traits->name);
    TRY(fill_table(network, program, options->context, table, error));
    if (!traits->assigns_vcs)
        TRY(table_check(*table, options->context, error));
    if (!traits->assigns_vcs && (*table)->proof.verdict.deadlock_free != WEFT_PROVEN)
        TRY(assign_vcs(table, MAX_VCS, options->context, error));
    if (network->fabric_nodes)
        TRY(serve_fabric(table, traits->name, options, error));
    unsigned vcs = (*table)->function->vc_limit;
    if (options->vcs && vcs > options->vcs)
        return weft_fail(error, WEFT_INFEASIBLE, "the route '%s' needs %u VCs", traits->name, vcs);
    (*table)->program = program;
    (*table)->reason = g_strdup_printf(
        "follows the route '%s'%s%s", traits->name,
        !traits->assigns_vcs && vcs > 1 ? ", with VCs added" : "",
        network->fabric_nodes ? "; adds routes to and from the fabric's switches" : "");
    return WEFT_OK;
}

const struct engine described_engine = {
    .name = "described",
    .summary = "Follows the description's own route",
    .automatic = true,
    .route = route_described,
};
