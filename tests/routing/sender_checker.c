#include "tests/routing/sender_checker.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PORTS = 64, /* with a LID */
    LANES = 4,
    SERVICE_LEVELS = 16,
};

/* Senders, switches and destinations all go by their places among the fabric's ports. */
struct folder {
    uint8_t out_ports[MOST_PORTS][MOST_PORTS], levels[MOST_PORTS][MOST_PORTS];
    uint8_t lanes[SERVICE_LEVELS];
};

static unsigned place_of(const weft_network *fabric, uint64_t guid, uint32_t vertex)
{
    unsigned p = 0;
    while (fabric->fabric_ports[p].guid != guid && fabric->fabric_ports[p].vertex != vertex)
        g_assert_cmpuint(++p, <, fabric->fabric_port_count);
    return p;
}

static unsigned place_after(const weft_network *fabric, const char *text, const char *word)
{
    return place_of(fabric, strtoull(strstr(text, word) + strlen(word), NULL, 16), WEFT_NONE);
}

static const char *text_in(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? file_text(path) : "";
}

/* A bit for each member of the group that a rule names after `word`. */
static uint64_t members(const weft_network *fabric, const char *policy, const char *rule,
                        const char *word)
{
    const char *name = strstr(rule, word) + strlen(word);
    g_autofree char *heading = g_strdup_printf("name: %.*s\n", (int)strcspn(name, "\n"), name);
    const char *at = strstr(policy, heading), *end = strstr(at, "end-port-group");
    uint64_t found = 0;
    for (; (at = strstr(at, "0x")) && at < end; at++)
        found |= UINT64_C(1) << place_after(fabric, at, "0x");
    return found;
}

static void read_folder(const weft_network *fabric, const char *path, struct folder *read)
{
    *read = (struct folder){0};
    g_auto(GStrv) lines = g_strsplit(text_in(path, "lfts"), "\n", -1);
    unsigned holder = 0;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "Unicast"))
            holder = place_after(fabric, *line, "guid ");
        else if (g_str_has_prefix(*line, "0x"))
            read->out_ports[holder][place_after(fabric, *line, "portguid ")] =
                strtoul(strchr(*line, ' '), NULL, 10);
    }
    const char *policy = text_in(path, "qos-policy.conf");
    for (const char *rule = policy; (rule = strstr(rule, " qos-match-rule\n")); rule++) {
        uint64_t from = members(fabric, policy, rule, "source: ");
        uint64_t to = members(fabric, policy, rule, "destination: ");
        unsigned level = strtoul(strstr(rule, ": lane") + strlen(": lane"), NULL, 10);
        for (unsigned pair = 0; pair < MOST_PORTS * MOST_PORTS; pair++) {
            if (from >> pair / MOST_PORTS & to >> pair % MOST_PORTS & 1)
                read->levels[pair / MOST_PORTS][pair % MOST_PORTS] = level;
        }
    }
    const char *map = strstr(text_in(path, "qos-options.conf"), "qos_sl2vl ");
    for (size_t level = 0; map && level < SERVICE_LEVELS; level++)
        read->lanes[level] = map[strlen("qos_sl2vl ") + 2 * level] - '0';
}

struct step {
    const weft_network *fabric;
    const struct folder *from, *to;
    uint32_t hops;
    bool *waits;   /* by pair of hops */
    uint8_t *seen; /* by hop */
};

/* Whether some way arrives. A loop shows as a cycle among the waits. */
static bool follow(struct step *s, uint32_t vertex, uint32_t held, unsigned destination,
                   unsigned lane)
{
    const weft_network *fabric = s->fabric;
    if (vertex == fabric->fabric_ports[destination].vertex)
        return true;
    unsigned holder = place_of(fabric, 0, vertex);
    bool arrives = false;
    for (int side = 0; side < 2 && fabric->vertices[vertex].kind != WEFT_HOST; side++) {
        unsigned port = (side ? s->to : s->from)->out_ports[holder][destination];
        uint32_t channel = channel_from_port(fabric, vertex, port), hop = channel * LANES + lane;
        if (channel == WEFT_NONE)
            continue;
        if (held != WEFT_NONE)
            s->waits[(size_t)held * s->hops + hop] = true;
        if (!s->seen[hop]) {
            s->seen[hop] = true;
            arrives |= follow(s, fabric->channels[channel].to, hop, destination, lane);
        }
    }
    return arrives;
}

static bool send_on(struct step *s, unsigned source, unsigned destination, unsigned lane)
{
    const struct fabric_port *port = &s->fabric->fabric_ports[source];
    uint32_t link = channel_from_port(s->fabric, port->vertex, port->port);
    g_assert_cmpuint(lane, <, LANES);
    memset(s->seen, 0, s->hops);
    if (port->port && link == WEFT_NONE)
        return false;
    return follow(s, port->port ? s->fabric->channels[link].to : port->vertex, WEFT_NONE,
                  destination, lane);
}

/* Takes away the hops that wait for none, for as long as there are any. */
static bool has_cycle(struct step *s)
{
    memset(s->seen, 0, s->hops);
    for (bool progress = true; progress;) {
        progress = false;
        for (uint32_t hop = 0; hop < s->hops; hop++) {
            uint32_t vertex = s->fabric->channels[hop / LANES].to;
            bool stays = s->seen[hop];
            for (uint32_t next = s->fabric->out_first[vertex] * LANES;
                 !stays && next < s->fabric->out_first[vertex + 1] * LANES; next++)
                stays = s->waits[(size_t)hop * s->hops + next] && !s->seen[next];
            s->seen[hop] |= !stays;
            progress |= !stays;
        }
    }
    return memchr(s->seen, 0, s->hops);
}

struct sender_findings check_senders(const weft_network *fabric, const char *const *folders,
                                     size_t count, size_t refresh_after)
{
    unsigned ports = fabric->fabric_port_count, hops = fabric->channel_count * LANES;
    g_assert_cmpuint(ports, <=, MOST_PORTS);
    g_autofree struct folder *read = g_new(struct folder, count);
    g_autofree uint8_t *seen = g_new(uint8_t, hops);
    g_autofree unsigned *held = g_new0(unsigned, (size_t)ports *ports); /* a bit for each level */
    struct sender_findings found = {0};
    for (size_t i = 0; i < count; i++) {
        read_folder(fabric, folders[i], &read[i]);
        g_autofree bool *waits = g_new0(bool, (size_t)hops *hops);
        struct step s = {fabric, &read[i ? i - 1 : 0], &read[i], hops, waits, seen};
        for (unsigned pair = 0; pair < ports * ports; pair++) {
            unsigned from = pair / ports, to = pair % ports, given = 1U << read[i].levels[from][to];
            bool routed = send_on(&s, from, to, read[i].lanes[read[i].levels[from][to]]);
            found.relevelled += i && routed && !(held[pair] & given);
            held[pair] |= routed || !i ? given : 0;
            for (unsigned level = 0; level < SERVICE_LEVELS; level++) {
                if (held[pair] >> level & 1)
                    send_on(&s, from, to, read[i].lanes[level]);
            }
        }
        found.unsafe_steps += has_cycle(&s);
        s.from = s.to;
        for (unsigned pair = 0; i && i == refresh_after && pair < ports * ports; pair++) {
            if (send_on(&s, pair / ports, pair % ports, 0))
                held[pair] = 1U << read[i].levels[pair / ports][pair % ports];
        }
    }
    return found;
}
