#include "tests/routing/stage_checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    VCS = 4,
    ANY = -1,
};

enum fate {
    UNSEEN,
    ARRIVES,
    LOST,
    LOOPS,
};

struct row {
    int in_port, in_vc, port, vc;
    GSList link;
};

/* Lists of rows, by vertex and address. */
typedef struct {
    GSList **rows;
    GPtrArray *memory;
} file_table;

static int number_or_any(const char *text)
{
    return *text == '*' ? ANY : (int)strtol(text, NULL, 10);
}

static file_table read_table(const weft_network *network, const char *path)
{
    file_table table = {g_new0(GSList *, (size_t)network->vertex_count * network->address_count),
                        g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(table.memory, table.rows);
    g_autofree char *text = g_strdup(file_text(path));
    for (char *line = strchr(text, '\n') + 1, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        bool quoted = *line == '"';
        char *rest = strchr(line + quoted, quoted ? '"' : ',');
        *rest = '\0';
        size_t vertex = vertex_named(network, line + quoted);
        g_auto(GStrv) cells = g_strsplit(rest + 1 + quoted, ",", -1);
        for (int a = number_or_any(cells[2]); a <= number_or_any(cells[3]);
             a += number_or_any(cells[4])) {
            GSList **list = &table.rows[vertex * network->address_count + a];
            struct row *row = g_new(struct row, 1);
            *row = (struct row){number_or_any(cells[0]),
                                number_or_any(cells[1]),
                                number_or_any(cells[5]),
                                number_or_any(cells[6]),
                                {row, *list}};
            *list = &row->link;
            g_ptr_array_add(table.memory, row);
        }
    }
    return table;
}

struct walk {
    const weft_network *network;
    const file_table *tables[2];
    uint32_t address, hops;
    uint8_t *fates; /* by hop */
    bool *waits;    /* by pair of hops */
};

static int rank_of(const struct row *row, int in_port, int in_vc)
{
    if ((row->in_port != ANY && row->in_port != in_port) ||
        (row->in_vc != ANY && row->in_vc != in_vc))
        return 0;
    return 1 + 2 * (row->in_port != ANY) + (row->in_vc != ANY);
}

static enum fate leave(struct walk *w, uint32_t vertex, int in_port, uint32_t held);

static enum fate cross(struct walk *w, uint32_t held, uint32_t channel, int vc)
{
    if (channel == WEFT_NONE)
        return LOST;
    g_assert_cmpint(vc, <, VCS);
    const struct channel *c = &w->network->channels[channel];
    const struct address *address = &w->network->addresses[w->address];
    uint32_t hop = channel * VCS + vc;
    if (held != WEFT_NONE)
        w->waits[(size_t)held * w->hops + hop] = true;
    if (c->to == address->vertex && (!address->port || address->port == c->to_port))
        return ARRIVES;
    if (w->network->vertices[c->to].kind == WEFT_HOST)
        return LOST;
    if (w->fates[hop] == UNSEEN) {
        w->fates[hop] = LOOPS;
        w->fates[hop] = leave(w, c->to, c->to_port, hop);
    }
    return w->fates[hop];
}

static enum fate leave(struct walk *w, uint32_t vertex, int in_port, uint32_t held)
{
    const weft_network *network = w->network;
    int in_vc = held == WEFT_NONE ? 0 : (int)(held % VCS);
    enum fate worst = ARRIVES, fate;
    for (int t = 0; t < 2; t++) {
        GSList *rows = w->tables[t]->rows[(size_t)vertex * network->address_count + w->address];
        int best = 0;
        for (GSList *r = rows; r; r = r->next)
            best = MAX(best, rank_of(r->data, in_port, in_vc));
        bool one_way =
            network->vertices[vertex].kind == WEFT_HOST && out_degree(network, vertex) == 1;
        if (!best &&
            (fate = one_way ? cross(w, held, network->out_first[vertex], 0) : LOST) > worst)
            worst = fate;
        for (GSList *r = rows; best && r; r = r->next) {
            const struct row *row = r->data;
            if (rank_of(row, in_port, in_vc) != best)
                continue;
            fate = cross(w, held, channel_from_port(network, vertex, row->port),
                         row->vc == ANY ? in_vc : row->vc);
            worst = MAX(worst, fate);
        }
    }
    return worst;
}

/* `colours` are 0 for a hop not yet met, 1 for one on the path and 2 for one that is done. */
static bool reaches_cycle(const struct walk *w, uint32_t hop, uint8_t *colours)
{
    if (colours[hop])
        return colours[hop] == 1;
    colours[hop] = 1;
    uint32_t vertex = w->network->channels[hop / VCS].to;
    for (uint32_t next = w->network->out_first[vertex] * VCS;
         next < w->network->out_first[vertex + 1] * VCS; next++) {
        if (w->waits[(size_t)hop * w->hops + next] && reaches_cycle(w, next, colours))
            return true;
    }
    colours[hop] = 2;
    return false;
}

/* Marks the pairs that can be lost, and returns whether the step is safe. */
static bool check_step(const weft_network *network, const file_table *from, const file_table *to,
                       bool *lost)
{
    uint32_t hops = network->channel_count * VCS, endpoints = network->endpoint_limit;
    g_autofree uint8_t *marks = g_new(uint8_t, hops);
    g_autofree bool *waits = g_new0(bool, (size_t)hops *hops);
    struct walk w = {network, {from, to}, 0, hops, marks, waits};
    bool safe = true;
    for (; w.address < endpoints; w.address++) {
        memset(marks, UNSEEN, hops);
        for (uint32_t e = 0; e < endpoints && !network->addresses[w.address].failed; e++) {
            if (e == w.address || network->addresses[e].failed)
                continue;
            enum fate fate = leave(&w, network->addresses[e].vertex, 0, WEFT_NONE);
            lost[e * endpoints + w.address] |= fate != ARRIVES;
            safe &= fate != LOOPS;
        }
    }
    memset(marks, 0, hops);
    for (uint32_t hop = 0; safe && hop < hops; hop++)
        safe = !reaches_cycle(&w, hop, marks);
    return safe;
}

struct stage_findings check_stages(const weft_network *network, const char *const *paths,
                                   size_t count)
{
    size_t pairs = (size_t)network->endpoint_limit * network->endpoint_limit;
    g_autofree bool *before = g_new0(bool, pairs), *during = g_new0(bool, pairs),
                    *after = g_new0(bool, pairs);
    struct stage_findings found = {0};
    file_table from = read_table(network, paths[0]);
    check_step(network, &from, &from, before);
    for (size_t i = 1; i < count; i++) {
        file_table to = read_table(network, paths[i]);
        found.unsafe_steps |= (uint32_t)!check_step(network, &from, &to, during) << (i - 1);
        g_ptr_array_unref(from.memory);
        from = to;
    }
    check_step(network, &from, &from, after);
    g_ptr_array_unref(from.memory);
    for (size_t pair = 0; pair < pairs; pair++) {
        found.interrupted += during[pair] && !before[pair];
        found.lost_at_end += after[pair];
    }
    return found;
}
