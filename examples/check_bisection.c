/* Rechecks a bisection certificate against network.json. It shares no code with Weft.
 *
 *     cc check_bisection.c -o check_bisection -ljansson -lm
 *     ./check_bisection network.json certificate.json
 *
 * Exit status: 0 both bounds hold; 1 the certificate is wrong; 2 a file cannot be read; 3 the cut
 * holds, and the lower bound rests on an exact search. docs/methods/bisection.md gives the
 * arguments. */
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Sums are rounded, so figures count as equal within this share. */
#define TOLERANCE 1e-9L
#define FOR(i, count) for (size_t i = 0; (i) < (count); (i)++)

typedef long double real;

struct arc {
    size_t from, to, mate, orbit;
    real capacity;
};

/** Links that cost `capacity` to cut, and carry `load`. */
struct burden {
    real load, capacity;
};

/* Vertices below `core` are the certificate's core, in its order. Arcs are in order of (from, to),
 * each with a mate the other way, and those below `core_arcs` join two vertices of the core. */
static json_t *network, *certificate, *numbers;
static size_t vertices, core, arc_count, core_arcs, *first, *orbit;
static struct arc *arcs;
static real *endpoints, endpoint_count;
static struct burden *burdens; /* the pendant endpoints' links come first */
static size_t pendants;
static bool eulerian = true;

static void require(bool condition, const char *complaint)
{
    if (!condition) {
        printf("rejected: %s\n", complaint);
        exit(1);
    }
}

/** Zeroed memory that lasts until the program ends. */
static void *allocate(size_t count, size_t size)
{
    static max_align_t *latest;
    max_align_t *block = calloc(count * size / sizeof *block + 2, sizeof *block);
    if (!block) {
        fputs("out of memory\n", stderr);
        exit(2);
    }
    *(void **)block = latest;
    latest = block;
    return block + 1;
}

static real number(const json_t *value)
{
    require(json_is_number(value) && json_number_value(value) >= 0,
            "a number is missing or negative");
    return json_is_integer(value) ? (real)json_integer_value(value) : json_number_value(value);
}

static size_t index_below(const json_t *value, size_t limit)
{
    require(json_is_integer(value) && number(value) < limit, "a vertex or an arc is unknown");
    return (size_t)json_integer_value(value);
}

static const char *text(const json_t *value)
{
    require(json_is_string(value), "a name is missing");
    return json_string_value(value);
}

static size_t vertex_named(const json_t *name)
{
    return index_below(json_object_get(numbers, text(name)), vertices);
}

static void number_vertex(const json_t *name)
{
    if (!json_object_get(numbers, text(name)))
        json_object_set_new(numbers, text(name), json_integer((json_int_t)vertices++));
}

static void read_vertices(void)
{
    json_t *listed = json_object_get(certificate, "core"),
           *all = json_object_get(network, "vertices");
    numbers = json_object();
    FOR (i, json_array_size(listed))
        number_vertex(json_array_get(listed, i));
    core = vertices;
    endpoints = allocate(core + json_array_size(all), sizeof *endpoints);
    FOR (i, json_array_size(all)) {
        json_t *vertex = json_array_get(all, i);
        number_vertex(json_object_get(vertex, "name"));
        if (json_object_get(vertex, "endpoint") &&
            !json_is_true(json_object_get(vertex, "service")))
            endpoint_count += endpoints[vertex_named(json_object_get(vertex, "name"))] = 1;
    }
}

static int compare_arcs(const void *left, const void *right)
{
    const struct arc *a = left, *b = right;
    int a_outside = a->from >= core || a->to >= core, b_outside = b->from >= core || b->to >= core;
    if (a_outside != b_outside)
        return a_outside - b_outside;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static size_t find_arc(size_t from, size_t to)
{
    struct arc *arc = bsearch(&(struct arc){from, to}, arcs, arc_count, sizeof *arcs, compare_arcs);
    require(arc, "an automorphism breaks a link");
    return arc - arcs;
}

static void read_channels(void)
{
    json_t *channels = json_object_get(network, "channels");
    size_t count = 0;
    arcs = allocate(2 * json_array_size(channels), sizeof *arcs);
    FOR (i, json_array_size(channels)) {
        json_t *channel = json_array_get(channels, i);
        size_t from = vertex_named(json_object_get(channel, "from"));
        size_t to = vertex_named(json_object_get(channel, "to"));
        if (from == to)
            continue;
        arcs[count++] =
            (struct arc){from, to, .capacity = number(json_object_get(channel, "gbps"))};
        arcs[count++] = (struct arc){to, from};
    }
    qsort(arcs, count, sizeof *arcs, compare_arcs);
    FOR (a, count) {
        if (arc_count && compare_arcs(&arcs[arc_count - 1], &arcs[a]) == 0)
            arcs[arc_count - 1].capacity += arcs[a].capacity;
        else
            arcs[arc_count++] = arcs[a];
    }
    first = allocate(core + 1, sizeof *first);
    FOR (a, arc_count) {
        arcs[a].mate = find_arc(arcs[a].to, arcs[a].from);
        if (arcs[a].from < core && arcs[a].to < core)
            first[arcs[a].from + 1] = ++core_arcs;
    }
    FOR (v, core)
        first[v + 1] = first[v + 1] ? first[v + 1] : first[v];
}

static bool alike(real a, real b)
{
    return fabsl(a - b) <= 1e-14L * (a + b);
}

static void check_cut(real claimed)
{
    json_t *side = json_object_get(certificate, "side");
    bool *inside = allocate(vertices, sizeof *inside);
    real capacity = 0, held = 0;
    FOR (i, json_array_size(side))
        inside[vertex_named(json_array_get(side, i))] = true;
    FOR (v, vertices)
        held += inside[v] * endpoints[v];
    FOR (a, arc_count)
        capacity += inside[arcs[a].from] && !inside[arcs[a].to] ? arcs[a].capacity : 0;
    require(fabsl(2 * held - endpoint_count) <= 1, "the side does not hold half the endpoints");
    require(fabsl(capacity - claimed) <= TOLERANCE * claimed, "the cut does not carry upper_gbps");
}

/** Counts each vertex outside the core as part of its one neighbour. */
static void fold_pendants(void)
{
    size_t *degree = allocate(vertices, sizeof *degree);
    burdens = allocate(arc_count, sizeof *burdens);
    for (const struct arc *arc = arcs + core_arcs; arc < arcs + arc_count; arc++) {
        if (arc->from < core)
            continue;
        require(arc->to < core, "two vertices outside the core are linked");
        degree[arc->from]++;
        endpoints[arc->to] += endpoints[arc->from];
        if (endpoints[arc->from] > 0)
            burdens[pendants++].capacity = fminl(arc->capacity, arcs[arc->mate].capacity);
    }
    FOR (v, vertices)
        require(v < core || degree[v] == 1, "a vertex outside the core is no pendant");
    FOR (v, core) {
        real out = 0, in = 0;
        for (size_t a = first[v]; a < first[v + 1]; a++) {
            out += arcs[a].capacity;
            in += arcs[arcs[a].mate].capacity;
        }
        eulerian &= alike(out, in);
    }
}

/* Orbits are a forest over the core's vertices and, after them, its arcs. */
static size_t root(size_t item)
{
    while (orbit[item] != item)
        item = orbit[item] = orbit[orbit[item]];
    return item;
}

static void join(size_t a, size_t b)
{
    size_t top = root(a);
    orbit[top] = root(b);
}

static void find_orbits(void)
{
    json_t *automorphisms = json_object_get(certificate, "automorphisms");
    orbit = allocate(core + core_arcs, sizeof *orbit);
    FOR (i, core + core_arcs)
        orbit[i] = i;
    FOR (g, json_array_size(automorphisms)) {
        size_t *image = allocate(core, sizeof *image), *taken = allocate(core, sizeof *taken);
        FOR (v, core) {
            image[v] = index_below(json_array_get(json_array_get(automorphisms, g), v), core);
            require(!taken[image[v]]++ && endpoints[v] == endpoints[image[v]],
                    "an automorphism is no permutation, or changes the endpoints");
            join(v, image[v]);
        }
        FOR (a, core_arcs) {
            size_t b = find_arc(image[arcs[a].from], image[arcs[a].to]);
            require(alike(arcs[a].capacity, arcs[b].capacity),
                    "an automorphism changes a capacity");
            join(core + a, core + b);
        }
    }
    FOR (a, eulerian ? core_arcs : 0)
        join(core + a, core + arcs[a].mate);
    FOR (a, core_arcs)
        arcs[a].orbit = root(core + a) - core;
}

/* Room for one hub's traffic in one direction. Inward traffic is kept as if it flowed outward. */
static real *preference, *flow, *paths, *amount;
static size_t *level, *queue;

static void spread_over_shortest_paths(size_t hub, real weight, bool inward)
{
    size_t queued = 1;
    FOR (v, core) {
        paths[v] = level[v] = v == hub;
        amount[v] = weight * endpoints[v];
    }
    queue[0] = hub;
    FOR (i, queued) {
        for (size_t v = queue[i], a = first[v]; a < first[v + 1]; a++) {
            size_t to = arcs[a].to;
            real liking = preference[inward ? arcs[a].mate : a];
            if (liking > 0 && !level[to])
                level[queue[queued++] = to] = level[v] + 1;
            if (level[to] == level[v] + 1)
                paths[to] += flow[a] = paths[v] * liking;
        }
    }
    while (queued--) {
        for (size_t v = queue[queued], a = first[v]; a < first[v + 1]; a++) {
            if (flow[a] > 0)
                amount[v] += flow[a] = flow[a] / paths[arcs[a].to] * amount[arcs[a].to];
        }
    }
}

/** Adds one direction of a hub's traffic to the loads. Returns how much of it does not arrive. */
static real route(const json_t *entry, size_t hub, real weight, bool inward)
{
    json_t *listed = json_object_get(entry, inward ? "inward" : "outward");
    memset(flow, 0, core_arcs * sizeof *flow);
    if (!listed)
        spread_over_shortest_paths(hub, weight, inward);
    FOR (i, json_array_size(listed) / 2) {
        size_t a = index_below(json_array_get(listed, 2 * i), core_arcs);
        flow[inward ? arcs[a].mate : a] = number(json_array_get(listed, 2 * i + 1));
    }
    real undelivered = 0;
    FOR (v, core) {
        real missing = weight * endpoints[v];
        for (size_t a = first[v]; a < first[v + 1]; a++) {
            require(isfinite(flow[a]), "the preferences overflow");
            missing += flow[a] - flow[arcs[a].mate];
            burdens[pendants + arcs[inward ? arcs[a].mate : a].orbit].load += flow[a];
        }
        undelivered += v == hub ? 0 : fmaxl(missing, 0);
    }
    return undelivered;
}

static void prepare_routing(void)
{
    json_t *given = json_object_get(certificate, "preferences");
    preference = allocate(core_arcs, sizeof *preference);
    flow = allocate(core_arcs, sizeof *flow);
    paths = allocate(core, sizeof *paths);
    amount = allocate(core, sizeof *amount);
    level = allocate(core, sizeof *level);
    queue = allocate(core, sizeof *queue);
    FOR (a, core_arcs) {
        real width = arcs[a].capacity + (eulerian ? arcs[arcs[a].mate].capacity : 0);
        preference[a] = given ? number(json_array_get(given, a)) : width;
        burdens[pendants + arcs[a].orbit].capacity += arcs[a].capacity / (eulerian ? 2 : 1);
    }
}

/** Routes every hub, and returns how much of their traffic any bisection carries. */
static real route_hubs(void)
{
    json_t *hubs = json_object_get(certificate, "hubs");
    real *orbit_weight = allocate(core, sizeof(real)), *orbit_size = allocate(core, sizeof(real));
    real total = 0, undelivered = 0, least = INFINITY;
    FOR (h, json_array_size(hubs)) {
        json_t *entry = json_array_get(hubs, h);
        size_t hub = index_below(json_object_get(entry, "vertex"), core);
        real weight = number(json_object_get(entry, "weight"));
        real outward = route(entry, hub, weight, false);
        undelivered += eulerian ? outward : fmaxl(outward, route(entry, hub, weight, true));
        orbit_weight[root(hub)] += weight;
        total += weight;
    }
    FOR (p, pendants)
        burdens[p].load = total;
    FOR (v, core)
        orbit_size[root(v)]++;
    FOR (v, core) {
        if (endpoints[v] > 0)
            least = fminl(least, orbit_weight[root(v)] / orbit_size[root(v)]);
    }
    bool odd = fmodl(endpoint_count, 2) > 0 && !pendants;
    return (total + (odd ? least : 0)) * floorl(endpoint_count / 2) - undelivered;
}

static int compare_burdens(const void *left, const void *right)
{
    const struct burden *a = left, *b = right;
    real a_price = a->load > 0 ? a->capacity / a->load : INFINITY;
    real b_price = b->load > 0 ? b->capacity / b->load : INFINITY;
    return (a_price > b_price) - (a_price < b_price);
}

static real routing_bound(void)
{
    find_orbits();
    prepare_routing();
    real crossing = route_hubs(), bound = 0;
    qsort(burdens, pendants + core_arcs, sizeof *burdens, compare_burdens);
    for (size_t i = 0; i < pendants + core_arcs && burdens[i].load > 0 && crossing > 0; i++) {
        bound += burdens[i].capacity * fminl(crossing / burdens[i].load, 1);
        crossing -= burdens[i].load;
    }
    return bound;
}

/** Factorises L - lambda M + (2 lambda / N) m m', which succeeds only if it is positive definite.
 */
static real spectral_bound(void)
{
    real lambda = number(json_object_get(certificate, "eigenvalue")) *
                  number(json_object_get(certificate, "unit_gbps"));
    real *matrix = allocate(core * core, sizeof *matrix), half = floorl(endpoint_count / 2);
    FOR (a, core_arcs) {
        real out = arcs[a].capacity, in = arcs[arcs[a].mate].capacity;
        real weight = eulerian ? (out + in) / 2 : fminl(out, in);
        matrix[arcs[a].from * core + arcs[a].to] -= weight;
        matrix[arcs[a].from * (core + 1)] += weight;
    }
    FOR (v, core) {
        real *row = matrix + v * core;
        row[v] += row[v] == 0 && endpoints[v] == 0 ? 1 : -lambda * endpoints[v];
        FOR (u, v + 1) {
            real rest = row[u] + 2 * lambda / endpoint_count * endpoints[v] * endpoints[u];
            FOR (k, u)
                rest -= row[k] * matrix[u * core + k];
            require(u < v || rest > 0, "the eigenvalue is too large");
            row[u] = u < v ? rest / matrix[u * (core + 1)] : sqrtl(rest);
        }
    }
    real bound = lambda * half * (endpoint_count - half) / endpoint_count;
    FOR (p, pendants)
        bound = fminl(bound, half * burdens[p].capacity);
    return bound;
}

/** Whether every cut is an even number of units: so if all links are two-way and degrees even. */
static bool cuts_are_even(real unit)
{
    real *degree = allocate(vertices, sizeof *degree);
    bool even = true;
    FOR (a, arc_count) {
        even &= alike(arcs[a].capacity, arcs[arcs[a].mate].capacity);
        degree[arcs[a].from] += roundl(arcs[a].capacity / unit);
    }
    FOR (v, vertices)
        even &= fmodl(degree[v], 2) == 0;
    return even;
}

/** The first value from `bound` on that a cut can have, looking no farther than `claimed`. */
static real round_up_to_cut(real bound, real claimed)
{
    enum {
        MOST_SUM = 1 << 18
    };
    real unit = number(json_object_get(certificate, "unit_gbps"));
    FOR (a, arc_count) {
        if (!(unit > 0 && alike(arcs[a].capacity, unit * roundl(arcs[a].capacity / unit))))
            return bound;
    }
    int step = cuts_are_even(unit) ? 2 : 1;
    real units = step * ceill(bound / unit * (1 - 1e-12L) / step), most = roundl(claimed / unit);
    if (most > MOST_SUM)
        return units * unit;
    bool *is_sum = allocate(MOST_SUM + 1, sizeof *is_sum);
    is_sum[0] = true;
    FOR (a, arc_count) {
        size_t size = (size_t)fminl(roundl(arcs[a].capacity / unit), MOST_SUM);
        for (size_t sum = is_sum[size] ? MOST_SUM : size; sum < most; sum++)
            is_sum[sum] |= is_sum[sum - size];
    }
    while (units < most && !is_sum[(size_t)units])
        units += step;
    return units * unit;
}

static json_t *load(const char *path, const char *format)
{
    json_error_t error;
    json_t *document = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    const char *found = json_string_value(json_object_get(document, "format"));
    if (found && !strcmp(found, format) &&
        json_integer_value(json_object_get(document, "version")) == 1)
        return document;
    if (document)
        fprintf(stderr, "%s: this is not version 1 of %s\n", path, format);
    else
        fprintf(stderr, "%s:%d:%d: %s\n", path, error.line, error.column, error.text);
    json_decref(document);
    exit(2);
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("Usage: check_bisection NETWORK.json CERTIFICATE.json\n", stderr);
        return 2;
    }
    network = load(words[1], "weft-network");
    certificate = load(words[2], "weft-bisection-certificate");
    real lower = number(json_object_get(certificate, "lower_gbps"));
    real upper = number(json_object_get(certificate, "upper_gbps")), proven = 0;
    const char *proof = text(json_object_get(certificate, "proof"));
    read_vertices();
    read_channels();
    require(endpoint_count >= 2, "the network has fewer than two endpoints");
    check_cut(upper);
    require(lower <= upper, "the bounds are the wrong way round");
    if (!strcmp(proof, "solver")) {
        printf("at most %.12Lg Gb/s; the lower bound rests on a search, and is unchecked\n", upper);
        return 3;
    }
    if (strcmp(proof, "none") != 0) {
        fold_pendants();
        proven = strcmp(proof, "spectral") == 0 ? spectral_bound() : routing_bound();
    }
    require(lower <= round_up_to_cut(proven, lower) * (1 + TOLERANCE),
            "the evidence does not prove lower_gbps");
    printf("verified: the bisection is from %.12Lg to %.12Lg Gb/s\n", lower, upper);
    return 0;
}
