/* Groups files: CSV with a row for each member of each multicast group. */
#include "multicast/groups.h"

#include "base/context.h"
#include "base/values/spellings.h"
#include "formats/csv/csv.h"

enum groups_column {
    GROUP,
    SOURCE,
    MEMBER,
};

static const struct csv_column columns[] = {
    [GROUP] = {"group"},
    [SOURCE] = {"source"},
    [MEMBER] = {"member"},
};

/* A group's rows need not be together, so its members are chained until the file ends. */
struct partial_group {
    uint32_t source;
    size_t line;
    uint32_t last_member;
};

struct member_link {
    uint32_t vertex, previous;
};

typedef struct groups_reader {
    weft_groups *groups;
    csv_reader *csv;
    const weft_context *context;
    const char *path;
    name_table names;
    VECTOR(struct partial_group) drafts; /* in the order of `names` */
    VECTOR(struct member_link) members;
} groups_reader;

static void groups_reader_clear(groups_reader *in)
{
    weft_groups_destroy(in->groups);
    g_clear_pointer(&in->csv, csv_reader_destroy);
    names_clear(&in->names);
    g_free(in->drafts.items);
    g_free(in->members.items);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(groups_reader, groups_reader_clear)

static weft_status located(const groups_reader *in, enum groups_column column, weft_status status,
                           weft_error *error)
{
    if (status != WEFT_OK)
        csv_locate(in->csv, column, error);
    return status;
}

/* A host or node, or WEFT_NONE for an empty cell. */
static weft_status read_endpoint(const groups_reader *in, enum groups_column column,
                                 uint32_t *vertex, weft_error *error)
{
    *vertex = WEFT_NONE;
    if (!*csv_text(in->csv, column))
        return WEFT_OK;
    TRY(csv_vertex(in->csv, column, in->groups->network, vertex, error));
    return located(in, column, groups_check_member(in->groups, *vertex, error), error);
}

static char *describe_source(const groups_reader *in, uint32_t source)
{
    if (source == WEFT_NONE)
        return g_strdup("no source");
    return g_strdup_printf("the source '%s'", weft_vertex_name(in->groups->network, source));
}

static weft_status sources_conflict(const groups_reader *in, const struct partial_group *draft,
                                    uint32_t source, weft_error *error)
{
    g_autofree char *here = describe_source(in, source);
    g_autofree char *there = describe_source(in, draft->source);
    return csv_fail(
        in->csv, SOURCE, error,
        "group '%s' has %s here but %s on line %zu" REMEDY
        "give the same source on all of its rows, or leave them all empty to let any member send",
        csv_text(in->csv, GROUP), here, there, draft->line);
}

static weft_status warn_of_twins(const groups_reader *in, weft_error *error)
{
    uint32_t twins[2];
    TRY(names_find_twins(&in->names, twins, error));
    if (twins[1] < in->drafts.count)
        context_warn(in->context,
                     "line %zu of %s starts a new group, '%s'; it and '%s' " TWINS_DIFFER,
                     in->drafts.items[twins[1]].line, in->path, names_at(&in->names, twins[1]),
                     names_at(&in->names, twins[0]));
    return WEFT_OK;
}

static weft_status find_draft(groups_reader *in, uint32_t source, struct partial_group **draft,
                              weft_error *error)
{
    const char *name = csv_text(in->csv, GROUP);
    uint32_t number = names_add_typed(&in->names, name);
    if (number == WEFT_NONE)
        return weft_out_of_memory(error);
    if (number == in->drafts.count) {
        TRY(located(in, SOURCE, groups_check_source(in->groups, name, source, error), error));
        if (csv_says_total(in->csv))
            context_warn(
                in->context,
                "line %zu of %s starts a group named '%s'; if it is a row of totals, delete it",
                csv_line(in->csv), in->path, name);
        if (!vector_push(&in->drafts, (struct partial_group){source, csv_line(in->csv), WEFT_NONE}))
            return weft_out_of_memory(error);
    }
    *draft = &in->drafts.items[number];
    return (*draft)->source == source ? WEFT_OK : sources_conflict(in, *draft, source, error);
}

static weft_status read_row(groups_reader *in, weft_error *error)
{
    uint32_t source, member;
    struct partial_group *draft;
    if (!*csv_text(in->csv, GROUP))
        return csv_fail(in->csv, GROUP, error,
                        "this row has no group" REMEDY "name it on every row");
    TRY(read_endpoint(in, SOURCE, &source, error));
    TRY(read_endpoint(in, MEMBER, &member, error));
    if (member == WEFT_NONE)
        return csv_fail(in->csv, MEMBER, error,
                        "this row has no member" REMEDY "name one on every row");
    TRY(find_draft(in, source, &draft, error));
    if (!vector_push(&in->members, (struct member_link){member, draft->last_member}))
        return weft_out_of_memory(error);
    draft->last_member = in->members.count - 1;
    return WEFT_OK;
}

static weft_status add_groups(groups_reader *in, weft_error *error)
{
    g_autofree uint32_t *members = g_try_new(uint32_t, in->members.count + 1);
    if (!members)
        return weft_out_of_memory(error);
    for (uint32_t number = 0; number < in->drafts.count; number++) {
        const struct partial_group *draft = &in->drafts.items[number];
        size_t count = 0;
        for (uint32_t at = draft->last_member; at != WEFT_NONE; at = in->members.items[at].previous)
            members[count++] = in->members.items[at].vertex;
        TRY(weft_groups_add(in->groups, names_at(&in->names, number), draft->source, members, count,
                            error));
    }
    return WEFT_OK;
}

weft_status weft_groups_open(const weft_network *network, const char *path,
                             const weft_context *context, weft_groups **groups, weft_error *error)
{
    g_auto(text_file) file = {0};
    g_auto(groups_reader) in = {
        .groups = weft_groups_create(network), .context = context, .path = path};
    TRY(text_file_read(path, context, &file, error));
    TRY(csv_reader_create(&file, columns, G_N_ELEMENTS(columns), &in.csv, error));
    for (bool found;;) {
        TRY(csv_next(in.csv, &found, error));
        if (!found)
            break;
        if (in.members.count % 4096 == 0 &&
            !context_progress(context, "reading groups", csv_progress(in.csv)))
            return weft_interrupted(error);
        TRY(read_row(&in, error));
    }
    if (!in.drafts.count)
        context_warn(context, "%s has no groups", path);
    TRY(warn_of_twins(&in, error));
    TRY(add_groups(&in, error));
    *groups = g_steal_pointer(&in.groups);
    return WEFT_OK;
}

static void write_row(const weft_network *network, const weft_group *group, uint32_t member,
                      FILE *stream)
{
    csv_write_text(stream, group->name);
    fputc(',', stream);
    if (!is_shared(group))
        csv_write_text(stream, weft_vertex_name(network, group->source));
    fputc(',', stream);
    csv_write_text(stream, weft_vertex_name(network, member));
    fputc('\n', stream);
}

weft_status weft_groups_write(const weft_groups *groups, FILE *stream, weft_error *error)
{
    fputs("group,source,member\n", stream);
    for (size_t g = 0; g < groups->list.count; g++) {
        const weft_group *group = &groups->list.items[g];
        /* A group of its source alone still needs a row. */
        if (!group->member_count)
            write_row(groups->network, group, group->source, stream);
        for (size_t i = 0; i < group->member_count; i++)
            write_row(groups->network, group, group->members[i], stream);
    }
    return ferror(stream) ? weft_fail(error, WEFT_SYSTEM, "cannot write the groups") : WEFT_OK;
}
