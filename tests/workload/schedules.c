/* Every algorithm is executed on symbolic data: a piece's value is the set of the members whose
 * contributions have been added into it. */
#include "tests/workload/networks.h"
#include "workload/schedule.h"

#include <math.h>

struct execution {
    const struct schedule *schedule;
    enum collective_operation operation;
    uint64_t pieces;
    uint64_t *held; /* by place and piece */
};

static uint64_t everyone(const struct execution *run)
{
    return (UINT64_C(1) << run->schedule->members) - 1;
}

static uint32_t owner_of(const struct execution *run, uint64_t piece)
{
    return piece / (run->pieces / run->schedule->members);
}

/* What a place has of a piece at the start, or must have at the end. 0 is nothing. */
static uint64_t value_of(const struct execution *run, uint32_t place, uint64_t piece, bool at_end)
{
    uint64_t own = UINT64_C(1) << place;
    switch (run->operation) {
    case BROADCAST:
        return at_end || !place;
    case SCATTER:
        return place == (at_end ? owner_of(run, piece) : 0);
    case ALLGATHER:
    case GATHER:
        if (at_end ? place && run->operation == GATHER : place != owner_of(run, piece))
            return 0;
        return UINT64_C(1) << owner_of(run, piece);
    case ALLTOALL:
        return place == (at_end ? piece % run->schedule->members : owner_of(run, piece));
    case REDUCE:
        return !at_end ? own : place ? 0 : everyone(run);
    case REDUCE_SCATTER:
        return !at_end ? own : place == owner_of(run, piece) ? everyone(run) : 0;
    default:
        return at_end ? everyone(run) : own;
    }
}

/* All messages of a step carry what their senders had before it. Nothing is added twice. */
static void execute_step(struct execution *run, const struct schedule_step *step)
{
    g_autoptr(GArray) sent = g_array_new(false, false, sizeof(uint64_t));
    const struct transfer *first = step->transfers.items;
    for (size_t i = 0; i < step->transfers.count; i++) {
        g_assert_cmpuint(first[i].from, !=, first[i].to);
        g_assert_cmpuint(MAX(first[i].from, first[i].to), <, run->schedule->members);
        if (run->operation == BARRIER)
            g_array_append_vals(sent, run->held + first[i].from, 1);
        else if (first[i].piece_count)
            g_array_append_vals(sent,
                                run->held + first[i].from * run->pieces + first[i].first_piece,
                                first[i].piece_count);
    }
    for (size_t i = 0, next = 0; i < step->transfers.count; i++) {
        if (run->operation == BARRIER) {
            run->held[first[i].to] |= g_array_index(sent, uint64_t, next++);
            continue;
        }
        for (uint64_t p = 0; p < first[i].piece_count; p++) {
            g_assert_cmpuint(first[i].first_piece + p, <, run->pieces);
            uint64_t *kept = &run->held[first[i].to * run->pieces + first[i].first_piece + p];
            uint64_t value = g_array_index(sent, uint64_t, next++);
            g_assert_cmpuint(value, !=, 0);
            g_assert_false(first[i].adds && *kept & value);
            *kept = first[i].adds ? *kept | value : value;
        }
    }
}

/* What is timed, for each pair of members, is what is itemised; and that is the pieces' size. */
static void assert_same_amounts(const struct schedule *schedule, double bytes,
                                const struct schedule_step *timed,
                                const struct schedule_step *itemised)
{
    size_t members = schedule->members;
    g_autofree double *balance = g_new0(double, members *members);
    for (size_t i = 0; i < timed->transfers.count; i++) {
        const struct transfer *one = &timed->transfers.items[i];
        balance[one->from * members + one->to] += one->bytes;
    }
    for (size_t i = 0; i < itemised->transfers.count; i++) {
        const struct transfer *one = &itemised->transfers.items[i];
        balance[one->from * members + one->to] -= one->bytes;
        g_assert_cmpfloat_with_epsilon(
            one->bytes, bytes * (double)MAX(one->piece_count, 1) / (double)schedule->pieces, 1e-6);
    }
    for (size_t i = 0; i < members * members; i++)
        g_assert_cmpfloat(fabs(balance[i]), <, 1e-6);
}

static void execute(const struct schedule *schedule, const struct collective_call *call)
{
    uint32_t members = call->members;
    struct execution run = {schedule, call->operation, schedule->pieces};
    run.pieces = call->operation == BARRIER    ? 1
                 : call->operation == ALLTOALL ? run.pieces * members
                                               : run.pieces;
    g_autofree uint64_t *held = run.held = g_new(uint64_t, members * run.pieces);
    for (uint64_t i = 0; i < members * run.pieces; i++)
        held[i] = value_of(&run, i / run.pieces, i % run.pieces, false);
    struct schedule_step timed = {0}, itemised = {.itemised = true};
    for (uint32_t strand = 0; strand < schedule->strands; strand++) {
        for (uint32_t index = 0; schedule->step(schedule, strand, index, &timed); index++) {
            for (itemised.turn = 0; itemised.turn < timed.repeats; itemised.turn++) {
                g_assert_true(schedule->step(schedule, strand, index, &itemised));
                assert_same_amounts(schedule, call->operation == BARRIER ? 0 : call->bytes, &timed,
                                    &itemised);
                execute_step(&run, &itemised);
            }
        }
    }
    g_free(timed.transfers.items);
    g_free(itemised.transfers.items);
    for (uint64_t i = 0; i < members * run.pieces; i++) {
        uint64_t wanted = value_of(&run, i / run.pieces, i % run.pieces, true);
        g_assert_cmpuint(wanted ? held[i] : 0, ==, wanted);
    }
}

static void assert_has_members(const struct schedule *schedule, const struct collective_call *call)
{
    g_assert_cmpuint(schedule->members, ==, call->members);
    for (uint32_t m = 0; m < call->members; m++) {
        uint32_t found = 0;
        for (uint32_t place = 0; place < call->members; place++)
            found += schedule->vertices[place] == call->vertices[m];
        g_assert_cmpuint(found, ==, 1);
    }
    g_assert_true(!collective_has_root(call->operation) || schedule->vertices[0] == call->root);
}

static void execute_all(const struct schedule_setting *setting, struct collective_call call)
{
    for (call.operation = 0; call.operation < COLLECTIVE_OPERATIONS; call.operation++) {
        const char *name, *candidates[MOST_CANDIDATES];
        size_t count = schedule_candidates(setting, &call, candidates);
        g_assert_cmpuint(count, >, 0);
        while (count--) {
            assert_ok(schedule_check_algorithm(candidates[count], call.operation, &error));
            g_assert_cmpstr(candidates[count], !=, "in-network");
        }
        for (size_t i = 0; (name = schedule_algorithm_info(i).name); i++) {
            if (schedule_check_algorithm(name, call.operation, NULL) != WEFT_OK ||
                g_str_equal(name, "in-network"))
                continue;
            g_autoptr(schedule_handle) schedule = NULL;
            assert_ok(schedule_plan(setting, &call, name, &schedule, &error));
            assert_has_members(schedule, &call);
            execute(schedule, &call);
        }
    }
}

struct routed {
    weft_network *network;
    weft_table *table;
    struct region_map *regions;
    struct schedule_setting setting;
    uint32_t vertices[256]; /* the endpoints, shuffled */
};

static void routed_open(struct routed *routed, const char *name, uint64_t seed)
{
    routed->network = open_network(name);
    assert_ok(weft_route(routed->network, NULL, &routed->table, &error));
    assert_ok(region_map_find(routed->network, &routed->regions, &error));
    routed->setting = (struct schedule_setting){NULL, routed->regions, routed->table};
    list_endpoints(routed->network, &(struct random){seed}, routed->vertices);
}

static void routed_close(struct routed *routed)
{
    region_map_destroy(routed->regions);
    weft_table_destroy(routed->table);
    weft_network_destroy(routed->network);
}

static void test_symbolic_data(void)
{
    const char *names[] = {"gpu_cluster(4, gpus = 4)", "mesh(4, 4)", "fat_tree(4)"};
    for (uint32_t members = 1; members <= 16; members += 1 + (members > 8) + (members > 12)) {
        struct routed routed;
        routed_open(&routed, names[(members + 2) % 3], members);
        if (members % 4 == 1)
            routed.setting.table = NULL;
        execute_all(&routed.setting,
                    (struct collective_call){0, routed.vertices, members,
                                             routed.vertices[members / 2], 3e5, .peers = 100});
        routed_close(&routed);
    }
}

/* However the ranks are given, the ring's routes share no channel. */
static void test_order_of_a_ring(void)
{
    const char *names[] = {"mesh(5, 5)",  "torus(8, 8)",    "ring(9)",       "hypercube(5)",
                           "fat_tree(4)", "gpu_cluster(4)", "torus(3, 4, 5)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct routed routed;
        routed_open(&routed, names[i], i);
        const weft_network *network = routed.network;
        struct collective_call call = {ALLREDUCE, routed.vertices, network->counts.endpoints};
        g_autoptr(schedule_handle) ring = NULL;
        assert_ok(schedule_plan(&routed.setting, &call, "ring", &ring, &error));
        g_autofree bool *used = g_new0(bool, network->channel_count);
        for (uint32_t place = 0; place < call.members; place++) {
            uint32_t from = ring->vertices[place], to = ring->vertices[(place + 1) % call.members];
            weft_hop hops[32];
            size_t count;
            assert_ok(weft_table_path(routed.table, weft_vertex_endpoint(network, from),
                                      weft_vertex_endpoint(network, to), hops, 32, &count, &error));
            while (count--) {
                g_assert_false(used[hops[count].channel]);
                used[hops[count].channel] = true;
            }
        }
        routed_close(&routed);
    }
}

/* In gpu_cluster an endpoint's number is 8 * server + rail. */
static void test_hierarchical_keeps_to_rails(void)
{
    struct routed routed;
    routed_open(&routed, "gpu_cluster(3)", 1);
    const enum collective_operation operations[] = {ALLREDUCE, ALLTOALL, BROADCAST};
    struct schedule_step step = {0};
    for (size_t o = 0; o < G_N_ELEMENTS(operations); o++) {
        struct collective_call call = {operations[o], routed.vertices, 24, routed.vertices[0], 1e6};
        g_autoptr(schedule_handle) schedule = NULL;
        assert_ok(schedule_plan(&routed.setting, &call, "hierarchical", &schedule, &error));
        size_t between_servers = 0;
        for (uint32_t index = 0; schedule->step(schedule, 0, index, &step); index++) {
            for (size_t i = 0; i < step.transfers.count; i++) {
                struct transfer one = step.transfers.items[i];
                uint32_t from = weft_vertex_endpoint(routed.network, schedule->vertices[one.from]);
                uint32_t to = weft_vertex_endpoint(routed.network, schedule->vertices[one.to]);
                g_assert_true(from / 8 == to / 8 || from % 8 == to % 8);
                between_servers += from / 8 != to / 8;
            }
        }
        g_assert_cmpuint(between_servers, >, 0);
    }
    g_free(step.transfers.items);
    routed_close(&routed);
}

static void test_refusals(void)
{
    assert_fails(schedule_check_algorithm("rung", ALLREDUCE, &error), WEFT_INVALID,
                 "unknown algorithm 'rung'");
    assert_fails(schedule_check_algorithm("ring", ALLTOALL, &error), WEFT_INVALID,
                 "these do: pairwise, hierarchical, direct");
    assert_ok(schedule_check_algorithm("Halving_Doubling", ALLGATHER, &error));
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/schedules/symbolic-data", test_symbolic_data);
    g_test_add_func("/schedules/order-of-a-ring", test_order_of_a_ring);
    g_test_add_func("/schedules/hierarchical-keeps-to-rails", test_hierarchical_keeps_to_rails);
    g_test_add_func("/schedules/refusals", test_refusals);
    return g_test_run();
}
