#include "formats/tables/network_mark.h"

#include "base/error.h"
#include "base/random.h"
#include "formats/formats.h"
#include "network/pairing.h"

#include <inttypes.h>
#include <string.h>

/* Letters first, so that no spreadsheet takes the cell for a number, a date or a formula. */
#define PREFIX "weft-network-"

enum {
    DIGEST_DIGITS = 10,
    DIGEST_SHIFT = 64 - 4 * DIGEST_DIGITS,
};

static uint64_t mix(uint64_t digest, uint64_t value)
{
    return random_next(&(struct random){digest ^ value});
}

static uint64_t mix_name(uint64_t digest, const weft_network *network, uint32_t vertex)
{
    for (const char *c = weft_vertex_name(network, vertex); *c; c++)
        digest = mix(digest, (unsigned char)*c);
    return mix(digest, 0);
}

/* A sum, so that order does not matter. */
static uint64_t digest_wiring(const weft_network *network)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < built_channel_count(network); i++) {
        const struct channel *c = built_channel(network, i);
        uint64_t ends = mix_name(mix_name(0, network, c->from), network, c->to);
        sum += mix(ends, (uint64_t)c->from_port << 16 | c->to_port);
    }
    for (uint32_t v = 0; v < network->vertex_count; v++)
        sum += mix(mix_name(0, network, v), network->vertices[v].kind);
    return sum >> DIGEST_SHIFT;
}

/* An endpoint's own address has no port here, so that a design and a dump of it agree. With no
 * list, the addresses are the first. */
static uint64_t digest_addresses(const weft_network *network, const uint32_t *listed,
                                 uint32_t count, bool by_guid)
{
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = listed ? listed[i] : i;
        const struct address *address = &network->addresses[a];
        uint32_t v = address->vertex;
        uint64_t guid = by_guid && network->fabric_nodes ? network->fabric_nodes[v].guid : 0;
        digest = guid >= LEAST_MAKERS_GUID ? mix(digest, guid) : mix_name(digest, network, v);
        if (network->vertices[v].endpoint != a)
            digest = mix(digest, (uint64_t)address->port << 8 | address->offset);
    }
    return digest >> DIGEST_SHIFT;
}

static network_mark mark_first_addresses(const weft_network *network, uint32_t count)
{
    return (network_mark){true, count, digest_wiring(network),
                          digest_addresses(network, NULL, count, false),
                          digest_addresses(network, NULL, count, true)};
}

network_mark network_mark_of(const weft_network *network)
{
    return mark_first_addresses(network, network->address_count);
}

/* A replaced adapter keeps its name, and a renamed one its GUID. */
static bool same_addresses(const network_mark *a, const network_mark *b)
{
    return a->address_count == b->address_count && (a->names == b->names || a->guids == b->guids);
}

mark_fit network_mark_fit(const network_mark *mark, const weft_network *network)
{
    network_mark own =
        mark_first_addresses(network, MIN(mark->address_count, network->address_count));
    if (!same_addresses(mark, &own))
        return FIT_NONE;
    bool same_guids = mark->guids == mark->names || mark->guids == own.guids;
    return same_guids && mark->names == own.names && mark->wiring == own.wiring ? FIT_EXACT
                                                                                : FIT_ADDRESSES;
}

bool network_mark_fits_addresses(const network_mark *mark, const weft_network *network,
                                 const uint32_t *addresses)
{
    return mark->names == digest_addresses(network, addresses, mark->address_count, false) ||
           mark->guids == digest_addresses(network, addresses, mark->address_count, true);
}

void network_mark_write(const network_mark *mark, FILE *stream)
{
    fprintf(stream, PREFIX "%u-%0*" PRIx64 "-%0*" PRIx64, mark->address_count, DIGEST_DIGITS,
            mark->wiring, DIGEST_DIGITS, mark->names);
    if (mark->guids != mark->names)
        fprintf(stream, "-%0*" PRIx64, DIGEST_DIGITS, mark->guids);
}

static bool scan_digest(const char **at, uint64_t *digest)
{
    if (**at != '-' || strspn(*at + 1, "0123456789abcdef") != DIGEST_DIGITS)
        return false;
    *digest = g_ascii_strtoull(*at + 1, NULL, 16);
    *at += 1 + DIGEST_DIGITS;
    return true;
}

static bool scan_mark(const char *at, network_mark *mark)
{
    char *end;
    uint64_t count = g_ascii_strtoull(at, &end, 10);
    *mark = (network_mark){true, count};
    at = end;
    if (count > UINT32_MAX || !scan_digest(&at, &mark->wiring) || !scan_digest(&at, &mark->names))
        return false;
    mark->guids = mark->names;
    return *at != '-' || scan_digest(&at, &mark->guids);
}

weft_status network_mark_find(const text_file *file, network_mark *mark, weft_error *error)
{
    *mark = (network_mark){0};
    for (const char *at = file->text; (at = strstr(at, PREFIX)); at++) {
        network_mark found;
        if (!scan_mark(at + strlen(PREFIX), &found))
            continue;
        if (mark->present && !same_addresses(mark, &found))
            return file_fail(file, at, error,
                             "these rows were made for another network than the rows above" REMEDY
                             "keep each network's table in a file of its own");
        *mark = found;
    }
    return WEFT_OK;
}
