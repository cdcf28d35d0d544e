/* Files whose lines have two fields without being links. */
#include "base/sets.h"
#include "formats/graphs/arcs.h"

#include <string.h>

/* Such as "ToRs=set(0,1)", "switches 4 5" or "Hosts: 0-3". */
#define ROLE_LINE                                                                                  \
    "(?i)^\\h*(?:(?:host|server|tor|router|switch)(?:e?s)?\\h*[=:]\\h*[a-z_]*[([{]?|"              \
    "(?:host|server|tor|router|switche)s\\h+[([{]?)\\d[^A-Za-z\\n]*+$"

const char *file_looks_like(const text_file *file)
{
    if (metis_lists_fit(file, 1))
        return "a METIS graph as much as an edge list" REMEDY "give --from metis or --from edges";
    if (metis_lists_fit(file, 0))
        return "an adjacency list as much as an edge list" REMEDY
               "give --from adjacency or --from edges";
    if (file_matches(file, ROLE_LINE))
        return "a list of roles and links" REMEDY
               "give the roles as kinds in a cable list or in DOT";
    if (file_matches(file, "^\\h*[A-Za-z_][\\w.]*\\h*(=|:\\h)"))
        return "a file of settings, or an adjacency list" REMEDY
               "if it is the latter, give --from adjacency";
    if (file_matches(file, "(?i)^p\\h+(edge|col|sp|max)\\h+\\d+\\h+\\d+"))
        return "a DIMACS graph" REMEDY "keep only the two numbers of each link";
    if (file_matches(file, "^\\h*[\\d.]++([\\h,;]++[\\d.]++){2}"))
        return "rows of numbers" REMEDY
               "say what they are with --from adjacency, matrix, metis or edges";
    return NULL;
}

weft_status edges_check_title(const text_file *file, const char *title, const char *end,
                              weft_error *error)
{
    for (const char *line = title; line < end; line = line_after(line)) {
        g_autofree char *text = g_strndup(line, line_end(line) - line);
        if (g_regex_match_simple(ROLE_LINE, text, G_REGEX_RAW, 0))
            return file_fail(
                file, line, error,
                "this line looks like a list of roles, which an edge list cannot hold" REMEDY
                "give them as kinds in a cable list, or put # before the line");
    }
    return WEFT_OK;
}

/* What stands in the two columns. */
struct column_traits {
    bool share_a_name, are_connected;
    bool keys_are_words, keys_end_in_marks, has_number_value;
    bool keys_repeat, has_word_value, has_other_word;
    bool roles_are_apart; /* they stand in one column only */
    size_t roles, lone_pairs;
    size_t kind_uses; /* of the names "host" and "switch" themselves */
};

static void note_names(const listing *list, uint32_t *const *uses, struct column_traits *found)
{
    bool has_role[2] = {false};
    for (uint32_t v = 0; v < list->vertices.count; v++) {
        const char *name = names_at(&list->names, v);
        const char *kind = strpbrk(name, "-_ ") ? NULL : role_kind(name);
        found->share_a_name |= uses[0][v] && uses[1][v];
        found->keys_are_words &= !uses[0][v] || !g_ascii_isdigit(*name);
        found->keys_end_in_marks &= !uses[0][v] || g_str_has_suffix(name, ":") || strchr(name, '=');
        found->has_number_value |= uses[1][v] && g_ascii_isdigit(*name);
        found->has_word_value |= uses[1][v] && !g_ascii_isdigit(*name);
        found->has_other_word |= !kind && !g_ascii_isdigit(*name);
        found->keys_repeat |= uses[0][v] > 1;
        found->roles += kind != NULL;
        if (kind && g_ascii_strcasecmp(name, kind) == 0)
            found->kind_uses += uses[0][v] + uses[1][v];
        for (size_t column = 0; column < 2; column++)
            has_role[column] |= kind && uses[column][v];
    }
    found->roles_are_apart = has_role[0] != has_role[1];
}

static weft_status survey_columns(const listing *list, struct column_traits *found,
                                  weft_error *error)
{
    size_t count = list->vertices.count, parts = count;
    g_auto(pool) scratch = {0};
    uint32_t *uses[] = {pool_new(&scratch, uint32_t, count), pool_new(&scratch, uint32_t, count)};
    uint32_t *parent = pool_new(&scratch, uint32_t, count);
    if (scratch.failed)
        return weft_out_of_memory(error);
    for (uint32_t v = 0; v < count; v++)
        parent[v] = v;
    const struct listed_link *links = list->links.items;
    for (size_t i = 0; i < list->links.count; i++) {
        uses[0][links[i].from]++;
        uses[1][links[i].to]++;
        parts -= set_join(parent, links[i].from, links[i].to);
    }
    *found = (struct column_traits){
        .are_connected = parts == 1, .keys_are_words = true, .keys_end_in_marks = true};
    for (size_t i = 0; i < list->links.count; i++)
        found->lone_pairs += uses[0][links[i].from] == 1 && uses[1][links[i].to] == 1;
    note_names(list, uses, found);
    return WEFT_OK;
}

/* Three columns of nothing but 0 and 1. */
static bool are_matrix_rows(const listing *list)
{
    return list->links.count > 2 && list->vertices.count == 2 &&
           !file_matches(list->file, "[^01.,;\\s]") &&
           file_matches(list->file, "\\A\\s*[01.]+([,;\\h]+[01.]+){2}");
}

weft_status edges_check_links(const listing *list, bool has_words, weft_error *error)
{
    if (are_matrix_rows(list))
        return listing_fail(list, list->links.items[0].place, error,
                            "this looks like an adjacency matrix" REMEDY
                            "give --from matrix or --from edges");
    if (!has_words)
        return WEFT_OK;
    struct column_traits found;
    TRY(survey_columns(list, &found, error));
    const char *likeness = NULL;
    bool is_star = found.kind_uses == list->links.count;
    if (found.roles_are_apart &&
        (found.roles > 1 || !found.has_other_word || (found.kind_uses > 1 && !is_star)))
        likeness = "lines that give roles, which belong in a cable list's kind columns";
    else if (found.keys_end_in_marks ||
             (found.keys_are_words && !found.keys_repeat && !found.has_word_value &&
              list->links.count > 1) ||
             (found.keys_are_words && !found.share_a_name && !found.are_connected &&
              (found.has_number_value || 2 * found.lone_pairs >= list->links.count)))
        likeness = "settings, each a name and a value";
    if (likeness)
        return listing_fail(list, list->links.items[0].place, error,
                            "this looks like a file of %s" REMEDY
                            "if every line is a link, give --from edges",
                            likeness);
    return WEFT_OK;
}
