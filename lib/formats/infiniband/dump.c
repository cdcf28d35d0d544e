#include "formats/infiniband/dump.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/search.h"
#include "formats/infiniband/link_speed.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_REPORTED = 5
};

/* What is amiss with a dump's links. Each kind is counted, and only its first few are reported. */
struct dump_defects {
    size_t one_ended, speeds, lids, loopbacks;
    struct dump_link first_one_ended;
};

void dump_clear(fabric_dump *dump)
{
    names_clear(&dump->keys);
    g_free(dump->nodes.items);
    g_free(dump->links.items);
}

weft_status dump_add_node(fabric_dump *dump, const char *key, const struct dump_node *first_sight,
                          uint32_t *node, weft_error *error)
{
    *node = names_add(&dump->keys, key);
    if (*node < dump->nodes.count)
        return WEFT_OK;
    if (*node == WEFT_NONE || !vector_push(&dump->nodes, *first_sight))
        return weft_out_of_memory(error);
    return file_blame(dump->file, first_sight->place,
                      limit_check(dump->context, LIMIT_VERTICES, dump->nodes.count, error), error);
}

weft_status dump_add_link(fabric_dump *dump, const struct dump_link *link, weft_error *error)
{
    if (MIN(link->near.port, link->far.port) < 1 || MAX(link->near.port, link->far.port) > MAX_PORT)
        return file_fail(dump->file, link->place, error, "a cabled port's number is from 1 to %d",
                         MAX_PORT);
    if (!vector_push(&dump->links, *link))
        return weft_out_of_memory(error);
    return file_blame(dump->file, link->place,
                      limit_check(dump->context, LIMIT_CHANNELS, dump->links.count, error), error);
}

weft_status dump_bad_line(fabric_dump *dump, const char *at, const char *expected,
                          weft_error *error)
{
    const char *rest = line_end(at);
    if (rest[strspn(rest, " \t\n")])
        return file_fail(dump->file, at, error, "cannot read this line; expected one like %s",
                         expected);
    dump->cut = rest;
    return WEFT_OK;
}

char *dump_plain_text(struct span description)
{
    GString *text = g_string_new_len(description.text, (gssize)description.length);
    g_string_replace(text, "\u00a0", " ", 0);
    for (char *c = text->str; *c; c++) {
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    }
    return g_strstrip(g_string_free(text, false));
}

bool dump_scan_speed(const char **at, unsigned *speed)
{
    uint32_t lanes = 0;
    struct span generation;
    if (!(scan_decimal(at, &lanes) ? scan_literal(at, "x") : scan_literal(at, "??")) ||
        !scan_word(at, &generation))
        return false;
    *speed = link_speed_find(lanes, generation.text, generation.length);
    return *speed || !lanes || generation.length >= 3;
}

/* A node as messages name it. */
struct node_label {
    char text[160];
};

static struct node_label label_of(const fabric_dump *dump, uint32_t number)
{
    const struct dump_node *node = &dump->nodes.items[number];
    struct node_label label;
    int id = (int)MIN(node->id.length, 64), description = (int)MIN(node->description.length, 64);
    if (description)
        g_snprintf(label.text, sizeof label.text, "'%.*s' (%.*s)", description,
                   node->description.text, id, node->id.text);
    else
        g_snprintf(label.text, sizeof label.text, "'%.*s'", id, node->id.text);
    return label;
}

static size_t line_of(const fabric_dump *dump, const char *place)
{
    size_t line, column;
    text_locate(dump->file->text, place, &line, &column);
    return line;
}

static int compare_ports(const struct dump_port *a, const struct dump_port *b)
{
    ORDER_BY(a->node, b->node);
    return THREE_WAY(a->port, b->port);
}

static int compare_near_ends(const void *left, const void *right)
{
    const struct dump_link *a = left, *b = right;
    return compare_ports(&a->near, &b->near);
}

static struct dump_link *other_view(const fabric_dump *dump, const struct dump_link *link)
{
    struct dump_link key = {.near = link->far};
    return bsearch(&key, dump->links.items, dump->links.count, sizeof key, compare_near_ends);
}

static weft_status check_port(const fabric_dump *dump, const struct dump_link *link,
                              const struct dump_port *end, weft_error *error)
{
    uint32_t ports = dump->nodes.items[end->node].ports;
    if (!ports || end->port <= ports)
        return WEFT_OK;
    return file_fail(dump->file, link->place, error, "%s has no port %u; its header gives it %u",
                     label_of(dump, end->node).text, end->port, ports);
}

static weft_status check_link(const fabric_dump *dump, const struct dump_link *link,
                              weft_error *error)
{
    const struct dump_link *other = other_view(dump, link);
    TRY(check_port(dump, link, &link->near, error));
    TRY(check_port(dump, link, &link->far, error));
    if (link > dump->links.items && compare_near_ends(link - 1, link) == 0)
        return file_fail(dump->file, MAX(link->place, link[-1].place), error,
                         "port %u of %s is already listed on line %zu" REMEDY "keep one of the two",
                         link->near.port, label_of(dump, link->near.node).text,
                         line_of(dump, MIN(link->place, link[-1].place)));
    if (other && compare_ports(&other->far, &link->near) != 0)
        return file_fail(dump->file, link->place, error,
                         "this line cables port %u of %s to port %u of %s, but line %zu cables "
                         "that to port %u of %s" REMEDY
                         "correct one of them, or take the dump again",
                         link->near.port, label_of(dump, link->near.node).text, link->far.port,
                         label_of(dump, link->far.node).text, line_of(dump, other->place),
                         other->far.port, label_of(dump, other->far.node).text);
    return WEFT_OK;
}

weft_status dump_add_other_views(fabric_dump *dump, weft_error *error)
{
    size_t count = dump->links.count;
    if (count)
        qsort(dump->links.items, count, sizeof *dump->links.items, compare_near_ends);
    for (size_t i = 0; i < count; i++) {
        struct dump_link link = dump->links.items[i];
        struct dump_link other = {link.place, link.far, link.near, link.speed};
        if (!bsearch(&other, dump->links.items, count, sizeof other, compare_near_ends))
            TRY(dump_add_link(dump, &other, error));
    }
    for (size_t n = 0; n < dump->nodes.count; n++)
        dump->nodes.items[n].listed = true;
    return WEFT_OK;
}

/* A port's own line is believed before the other end's. */
static void merge_port(const fabric_dump *dump, const char *place, struct dump_port *own,
                       const struct dump_port *seen, struct dump_defects *defects)
{
    if (own->lid && seen->lid && own->lid != seen->lid && defects->lids++ < MOST_REPORTED)
        file_warn(dump->file, place, dump->context,
                  "port %u of %s has LID %u here but %u at the link's other end; taking %u",
                  own->port, label_of(dump, own->node).text, own->lid, seen->lid, own->lid);
    own->lid = own->lid ? own->lid : seen->lid;
    own->guid = own->guid ? own->guid : seen->guid;
}

static void merge_speed(const fabric_dump *dump, struct dump_link *link, unsigned other,
                        struct dump_defects *defects)
{
    unsigned own = link->speed;
    if (!own || (other && link_speed_gbps(other) < link_speed_gbps(own)))
        link->speed = other;
    char names[3][LINK_SPEED_NAME_SIZE];
    if (own && other && own != other && defects->speeds++ < MOST_REPORTED)
        file_warn(dump->file, link->place, dump->context,
                  "this link is %s here but %s at its other end; taking the slower, %s",
                  link_speed_name(own, names[0]), link_speed_name(other, names[1]),
                  link_speed_name(link->speed, names[2]));
}

/* The view that is done with loses its place. */
static void merge_views(const fabric_dump *dump, struct dump_link *link,
                        struct dump_defects *defects)
{
    struct dump_link *other = other_view(dump, link);
    if (!other) {
        if (!defects->one_ended++ || link->place < defects->first_one_ended.place)
            defects->first_one_ended = *link;
        return;
    }
    if (other == link && defects->loopbacks++ < MOST_REPORTED)
        file_warn(dump->file, link->place, dump->context,
                  "port %u of %s is looped back to itself; leaving that link out", link->near.port,
                  label_of(dump, link->near.node).text);
    struct dump_port far = other->near;
    merge_port(dump, link->place, &link->near, &other->far, defects);
    merge_port(dump, other->place, &far, &link->far, defects);
    merge_speed(dump, link, other->speed, defects);
    link->far = far;
    other->place = NULL;
}

static void describe_unlisted(const fabric_dump *dump, GString *text)
{
    size_t count = 0;
    bool has_origin = !dump->origin_guid;
    for (uint32_t n = 0; n < dump->nodes.count; n++) {
        has_origin |= dump->nodes.items[n].guid == dump->origin_guid;
        if (!dump->nodes.items[n].listed && count++ < MOST_REPORTED)
            g_string_append_printf(text, "\n  the lines of %s are missing", label_of(dump, n).text);
    }
    if (count > MOST_REPORTED)
        g_string_append_printf(text, "\n  so are those of %zu more", count - MOST_REPORTED);
    if (!has_origin)
        g_string_append_printf(text,
                               "\n  node 0x%016" PRIx64 ", where the dump was taken, is missing",
                               dump->origin_guid);
}

static weft_status check_whole(const fabric_dump *dump, const struct dump_defects *defects,
                               bool partial, weft_error *error)
{
    g_autoptr(GString) missing = g_string_new(NULL);
    const struct dump_link *first = &defects->first_one_ended;
    if (dump->cut)
        g_string_append(missing, "\n  it stops in the middle of a line or a record");
    if (!dump->links.count)
        g_string_append(missing, "\n  it lists no link");
    if (defects->one_ended)
        g_string_append_printf(
            missing, "\n  %zu %s listed at one end only, first from port %u of %s to port %u of %s",
            defects->one_ended, defects->one_ended == 1 ? "link is" : "links are", first->near.port,
            label_of(dump, first->near.node).text, first->far.port,
            label_of(dump, first->far.node).text);
    describe_unlisted(dump, missing);
    if (!missing->len)
        return WEFT_OK;
    const char *place = dump->cut ? dump->cut : first->place ? first->place : dump->file->text;
    if (!partial)
        return file_fail(dump->file, place, error,
                         "the dump is cut short or incomplete" REMEDY
                         "take it again, or pass --partial to use what there is%s",
                         missing->str);
    file_warn(dump->file, place, dump->context, "using what there is of an incomplete dump%s",
              missing->str);
    return WEFT_OK;
}

weft_status dump_join_ends(fabric_dump *dump, bool partial, weft_error *error)
{
    struct dump_link *links = dump->links.items;
    struct dump_defects defects = {0};
    if (dump->links.count)
        qsort(links, dump->links.count, sizeof *links, compare_near_ends);
    for (size_t i = 0; i < dump->links.count; i++)
        TRY(check_link(dump, &links[i], error));
    for (size_t i = 0; i < dump->links.count; i++) {
        if (links[i].place)
            merge_views(dump, &links[i], &defects);
    }
    size_t kept = 0;
    for (size_t i = 0; i < dump->links.count; i++) {
        if (links[i].place)
            links[kept++] = links[i];
    }
    dump->links.count = kept;
    size_t most = MAX(defects.speeds, MAX(defects.lids, defects.loopbacks));
    if (most > MOST_REPORTED)
        file_warn(dump->file, dump->file->text, dump->context,
                  "in all, %zu links have two speeds, %zu ports two LIDs, and %zu are looped back",
                  defects.speeds, defects.lids, defects.loopbacks);
    return check_whole(dump, &defects, partial, error);
}
