#include "analysis/commands/build_folder.h"

#include "base/files/capture.h"
#include "base/files/file_identity.h"

#include <stdlib.h>

/* What the commit must know to judge the groups.csv that it finds then. */
struct groups_rule {
    weft_context context;
    char found_digest[2 * 32 + 1]; /* of the file when it was last judged; "" if there was none */
    bool found_is_own;
};

static char *digest_text(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* NULL unless it is a regular file that can be read. */
static char *digest_file(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

/* Of the groups, or of the network if there are none. The caller frees it. */
static weft_status write_text(const weft_network *network, const weft_groups *groups, char **text,
                              weft_error *error)
{
    return CAPTURE(text, error,
                   groups ? weft_groups_write(groups, captured, error)
                          : weft_network_write(network, NULL, captured, error));
}

static bool is_named_by(const weft_request *call, const char *option, const char *path)
{
    if (!option_text(call, option))
        return false;
    g_autoptr(file_identity) named = file_identity_create(option_text(call, option));
    g_autoptr(file_identity) other = file_identity_create(path);
    return is_same_file(named, other);
}

static weft_status open_recorded(const char *folder, const weft_context *context,
                                 weft_network **network, weft_error *error)
{
    g_autofree char *path = g_build_filename(folder, "network.json", NULL);
    return weft_network_open(path, &(weft_open_options){context}, network, error);
}

/* Weft 0.1 recorded no digest. Its groups.csv is known by being spelt as Weft spells it, and by
 * having just the groups and members that the folder's multicast.csv delivers to. */
static weft_status matches_tables(const char *folder, const struct groups_rule *rule, bool *matches,
                                  weft_error *error)
{
    g_autofree char *path = g_build_filename(folder, "groups.csv", NULL), *text = NULL;
    g_autofree char *multicast = g_build_filename(folder, "multicast.csv", NULL);
    g_autofree char *routes = g_build_filename(folder, "routes.csv", NULL);
    g_autoptr(weft_network) network = NULL;
    g_autoptr(weft_groups) groups = NULL;
    g_autoptr(weft_table) table = NULL;
    g_autoptr(weft_multicast_audit) audit = NULL;
    TRY(open_recorded(folder, &rule->context, &network, error));
    TRY(weft_groups_open(network, path, &rule->context, &groups, error));
    TRY(write_text(network, groups, &text, error));
    TRY(weft_table_open(network, routes, &rule->context, &table, error));
    weft_multicast_audit_options options = {&rule->context, .groups = groups};
    TRY(weft_multicast_audit_file(table, multicast, &options, &audit, error));
    g_autofree char *digest = digest_text(text);
    *matches =
        g_str_equal(digest, rule->found_digest) && !audit->fault_total && !audit->inferred_groups;
    return WEFT_OK;
}

static weft_status judge_groups(weft_output *output G_GNUC_UNUSED, const char *folder, void *data,
                                weft_error *error)
{
    struct groups_rule *rule = data;
    g_autofree char *path = g_build_filename(folder, "groups.csv", NULL);
    g_autofree char *digest = digest_file(path);
    if (digest && g_str_equal(digest, rule->found_digest))
        return WEFT_OK;
    g_strlcpy(rule->found_digest, digest ? digest : "", sizeof rule->found_digest);
    rule->found_is_own = !digest && !g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (!digest)
        return WEFT_OK;
    g_autofree char *report_path = g_build_filename(folder, "report.json", NULL);
    g_autoptr(json_t) report = g_file_test(report_path, G_FILE_TEST_IS_REGULAR)
                                   ? json_load_file(report_path, JSON_DECODE_INT_AS_REAL, NULL)
                                   : NULL;
    const json_t *recorded = json_object_get(report, GROUPS_DIGEST_KEY);
    rule->found_is_own = !g_strcmp0(json_string_value(recorded), digest);
    if (recorded || !json_object_get(report, "multicast"))
        return WEFT_OK;
    weft_status status = matches_tables(folder, rule, &rule->found_is_own, error);
    return status == WEFT_SYSTEM || status == WEFT_INTERRUPTED ? status : WEFT_OK;
}

static weft_status refuse_others_groups(weft_output *output, const char *folder, void *data,
                                        weft_error *error)
{
    TRY(judge_groups(output, folder, data, error));
    if (((struct groups_rule *)data)->found_is_own)
        return WEFT_OK;
    g_autofree char *path = g_build_filename(folder, "groups.csv", NULL);
    return weft_fail(error, WEFT_INVALID,
                     "%s is not as a build wrote it, so it is left alone" REMEDY
                     "use it with --groups %s, move it away, or choose another folder",
                     path, path);
}

static weft_status settle_groups(const weft_request *call, build_folder *folder, weft_error *error)
{
    g_autofree char *path = g_build_filename(folder->path, "groups.csv", NULL);
    g_autofree char *digest = digest_text(folder->groups_text);
    struct groups_rule rule = {context_aside(&call->context)};
    TRY(output_try_rule(call->output, folder->path, judge_groups, &rule, error));
    folder->keeps_groups = is_named_by(call, "groups", path) ||
                           (!rule.found_is_own && g_str_equal(digest, rule.found_digest));
    const char *own = !folder->keeps_groups ? digest : rule.found_is_own ? rule.found_digest : NULL;
    folder->groups_digest = g_strdup(own);
    if (folder->keeps_groups) {
        output_watch(call->output, path);
        return WEFT_OK;
    }
    TRY(output_check_path(call->output, path, error));
    output_add_rule(call->output, folder->path, refuse_others_groups,
                    g_memdup2(&rule, sizeof rule));
    return output_try_rule(call->output, folder->path, refuse_others_groups, &rule, error);
}

/* The two are compared as this release writes them, since an earlier one may have saved the file.
 */
static weft_status keep_network(const weft_request *call, build_folder *folder,
                                const weft_network *network, weft_error *error)
{
    g_autofree char *path = g_build_filename(folder->path, "network.json", NULL);
    if (folder->keeps_network || !output_protects(call->output, path))
        return WEFT_OK;
    const weft_context context = context_aside(&call->context);
    g_autoptr(weft_network) recorded = NULL;
    g_autofree char *then = NULL, *now = NULL;
    output_watch(call->output, path);
    if (open_recorded(folder->path, &context, &recorded, error) == WEFT_OK) {
        TRY(write_text(recorded, NULL, &then, error));
        TRY(write_text(network, NULL, &now, error));
        folder->keeps_network = g_str_equal(then, now);
    }
    return folder->keeps_network ? WEFT_OK : output_check_path(call->output, path, error);
}

weft_status build_folder_keep_inputs(const weft_request *call, build_folder *folder,
                                     const weft_network *network, weft_error *error)
{
    g_autofree char *routes = g_build_filename(folder->path, "routes.csv", NULL);
    folder->keeps_routes =
        is_named_by(call, "tables", routes) ||
        (is_named_by(call, "tables", folder->path) && output_protects(call->output, routes));
    if (folder->keeps_routes)
        output_watch(call->output, routes);
    return keep_network(call, folder, network, error);
}

weft_status build_folder_open(const weft_request *call, const char *path,
                              const weft_network *network, const weft_groups *groups,
                              build_folder *folder, weft_error *error)
{
    /* Tables are yet to be read, so an input at routes.csv is something else. */
    static const char *const replaced[] = {"routes.csv",  "multicast.csv", "gates.json",
                                           "diagram.svg", "report.html",   "report.json"};
    *folder = (build_folder){path};
    for (size_t i = 0; i < G_N_ELEMENTS(replaced); i++) {
        g_autofree char *inside = g_build_filename(path, replaced[i], NULL);
        TRY(output_check_path(call->output, inside, error));
    }
    TRY(keep_network(call, folder, network, error));
    TRY(write_text(network, groups, &folder->groups_text, error));
    return settle_groups(call, folder, error);
}

void build_folder_clear(build_folder *folder)
{
    free(folder->groups_text);
    g_free(folder->groups_digest);
}
