/* Stochastic gradient descent on the stress, the sum over pairs of (length / hops - 1)^2: one pair
 * at a time moves towards its right distance, by steps that shrink. Moving one vertex at a time by
 * Newton's method, as igraph's Kamada-Kawai layout does, can stall with most still at their start.
 */
#include "base/adjacency.h"
#include "base/random.h"
#include "drawing/picture.h"

enum {
    ROUNDS = 40,
    MAX_PARTNERS = 100, /* of one vertex in one round */
    UNREACHED = UINT16_MAX,
};

static const double LAST_STEP = 0.05;

struct springs {
    uint32_t count;
    adjacency neighbours;
    uint16_t *hops; /* count by count */
    uint32_t *order;
    struct random random;
};

/* Fills the source's row of hops, and returns the greatest. */
static unsigned search_from(struct springs *springs, uint32_t source)
{
    uint16_t *hops = springs->hops + (size_t)source * springs->count;
    uint32_t *queue = springs->order, reached = 1;
    for (uint32_t v = 0; v < springs->count; v++)
        hops[v] = UNREACHED;
    hops[queue[0] = source] = 0;
    for (uint32_t next = 0; next < reached && reached < springs->count; next++) {
        uint32_t at = queue[next];
        FOR_EACH_ADJACENT (other, &springs->neighbours, at) {
            if (hops[*other] == UNREACHED)
                hops[queue[reached++] = *other] = (uint16_t)(hops[at] + 1);
        }
    }
    return hops[queue[reached - 1]];
}

static void relax(struct point *a, struct point *b, double hops, double step)
{
    double x = b->x - a->x, y = b->y - a->y, length = sqrt(x * x + y * y);
    if (length == 0)
        return;
    double share = MIN(step / (hops * hops), 1) * (length - hops) / (2 * length);
    *a = (struct point){a->x + share * x, a->y + share * y};
    *b = (struct point){b->x - share * x, b->y - share * y};
}

/* Pairs each vertex with those that follow it in a random order. Vertices that no path joins are
 * held `apart`. */
static void relax_pairs(struct springs *springs, struct point *places, unsigned apart, double step)
{
    uint32_t count = springs->count, partners = MIN(count - 1, MAX_PARTNERS);
    random_shuffle(&springs->random, springs->order, count, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = springs->order[i];
        const uint16_t *hops = springs->hops + (size_t)a * count;
        for (uint32_t k = 1; k <= partners; k++) {
            uint32_t b = springs->order[(i + k) % count];
            relax(&places[a], &places[b], MIN(hops[b], apart), step);
        }
    }
}

static void relax_all(struct springs *springs, struct point *places)
{
    unsigned diameter = 0;
    for (uint32_t v = 0; v < springs->count; v++) {
        unsigned farthest = search_from(springs, v);
        diameter = MAX(diameter, farthest);
    }
    for (uint32_t v = 0; v < springs->count; v++) {
        springs->order[v] = v;
        places[v] = (struct point){cos(v), sin(v)};
    }
    /* The first step sets even the farthest pair right at once. */
    double first_step = (diameter + 1.0) * (diameter + 1.0);
    for (int round = 0; round < ROUNDS; round++)
        relax_pairs(springs, places, diameter + 1,
                    first_step * pow(LAST_STEP / first_step, round / (ROUNDS - 1.0)));
}

static bool is_spring(const struct shape *shapes, const struct line *line)
{
    return line->from != line->to && shapes[line->from].anchor == WEFT_NONE &&
           shapes[line->to].anchor == WEFT_NONE;
}

double place_on_springs(picture *drawn)
{
    struct shape *shapes = drawn->shapes.items;
    uint32_t *number = pool_new(&drawn->memory, uint32_t, drawn->shapes.count), count = 0;
    for (size_t s = 0; number && s < drawn->shapes.count; s++)
        number[s] = shapes[s].anchor == WEFT_NONE ? count++ : WEFT_NONE;
    struct point *places = pool_new(&drawn->memory, struct point, count);
    struct springs springs = {
        .count = count,
        .hops = pool_new(&drawn->memory, uint16_t, (size_t)count * count),
        .order = pool_new(&drawn->memory, uint32_t, count),
    };
    const struct line *lines = drawn->lines.items;
    BUILD_ADJACENCY (&springs.neighbours, count, &drawn->memory) {
        for (size_t i = 0; i < drawn->lines.count; i++) {
            if (!is_spring(shapes, &lines[i]))
                continue;
            adjacency_add(&springs.neighbours, number[lines[i].from], number[lines[i].to]);
            adjacency_add(&springs.neighbours, number[lines[i].to], number[lines[i].from]);
        }
    }
    if (drawn->memory.failed)
        return 0;
    relax_all(&springs, places);
    for (size_t s = 0; s < drawn->shapes.count; s++) {
        if (number[s] != WEFT_NONE)
            shapes[s].centre = places[number[s]];
    }
    double length = 0, spring_count = springs.neighbours.first[count] / 2.0;
    for (size_t i = 0; i < drawn->lines.count; i++) {
        struct point a = shapes[lines[i].from].centre, b = shapes[lines[i].to].centre;
        length += is_spring(shapes, &lines[i]) ? hypot(a.x - b.x, a.y - b.y) / spring_count : 0;
    }
    return length;
}
