#include "formats/tables/table_formats.h"

#include "base/context.h"
#include "base/error.h"
#include "base/lookup.h"
#include "formats/infiniband/forwarding.h"
#include "multicast/plan.h"

#include "formats/tables/table_folder.h"
#include <string.h>

/* The first is the default. */
static const struct table_format *const formats[] = {
    &csv_table_format,    &c_table_format,       &memh_table_format,
    &opensm_table_format, &ibdmchk_table_format,
};

weft_info weft_table_writer_info(size_t index)
{
    if (index >= G_N_ELEMENTS(formats))
        return (weft_info){0};
    return (weft_info){formats[index]->name, formats[index]->summary};
}

static weft_status find_format(const char *name, const struct table_format **format,
                               weft_error *error)
{
    size_t index = 0;
    if (name)
        TRY(info_find(weft_table_writer_info, "table format", name, &index, error));
    *format = formats[index];
    return WEFT_OK;
}

bool weft_table_format_needs_fabric(const char *name)
{
    const struct table_format *format;
    return find_format(name, &format, NULL) == WEFT_OK && format->needs_fabric;
}

weft_status weft_table_fits_format(const weft_table *table, const char *name, weft_error *error)
{
    const struct table_format *format;
    TRY(find_format(name, &format, error));
    return format->check ? format->check(table, error) : WEFT_OK;
}

static const char *flaw(const weft_verdict *verdict)
{
    if (verdict->deadlock_free == WEFT_REFUTED)
        return "it can deadlock";
    if (verdict->unreachable || verdict->other_unreachable)
        return "some of its routes do not arrive";
    return "it is not proven free of deadlock";
}

weft_status weft_table_write(const weft_table *table, const weft_table_write_options *options,
                             weft_output *output, const char *path, weft_error *error)
{
    weft_table_write_options given =
        options ? *options : (weft_table_write_options)WEFT_TABLE_WRITE_OPTIONS_INIT;
    const struct table_format *format;
    TRY(find_format(given.format, &format, error));
    if (given.multicast && !format->write_groups)
        return weft_fail(error, WEFT_UNSUPPORTED, "the format '%s' has no place for groups",
                         format->name);
    if (given.multicast && given.multicast->table != table)
        return weft_fail(error, WEFT_INVALID, "the groups were planned for another table");
    g_autoptr(weft_table) narrowed = NULL;
    if (table->design && !format->needs_fabric) {
        TRY(table_for_design(table, given.context, &narrowed, error));
        table = narrowed;
    }
    if (!table->proof.verdict.safe && !given.unsafe)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the table was not written because %s" REMEDY "--unsafe writes it anyway",
                         flaw(&table->proof.verdict));
    TRY(weft_table_fits_format(table, given.format, error));
    TRY(format->write(table, given.context, output, path, error));
    if (format->needs_fabric)
        TRY(weft_table_claim_folder(table, format->name, path, given.context, output, error));
    if (format->write_groups)
        TRY(format->write_groups(given.multicast, output, path, error));
    if (given.advice && format->advise)
        format->advise(table, path, given.advice);
    return WEFT_OK;
}

static void name_source(weft_table *table, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    g_autofree char *remark = table->reason;
    table->engine = "file";
    table->reason = g_strconcat("read from ", valid_name, remark ? "; " : NULL, remark, NULL);
}

weft_status table_open_file(const weft_network *network, const char *path, const char *folder,
                            bool audit, const weft_context *context, weft_table **table,
                            weft_error *error)
{
    g_auto(table_files) files = {0};
    g_autoptr(weft_table) made = NULL;
    TRY(table_files_read(path, false, context, &files, error));
    if (is_forwarding_text(files.items->text)) {
        TRY(table_read_forwarding(&files, folder, audit, network, context, &made, error));
    } else {
        TRY(table_read_csv(files.items, network, context, &made, error));
        table_files_clear(&files);
        TRY(table_check(made, context, error));
    }
    name_source(made, path);
    *table = g_steal_pointer(&made);
    return WEFT_OK;
}

weft_status weft_table_open(const weft_network *network, const char *path,
                            const weft_context *context, weft_table **table, weft_error *error)
{
    *table = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return table_open_file(network, path, NULL, false, context, table, error);
    return table_open_folder(network, path, context, table, error);
}

const char *table_standing(const weft_table *table)
{
    return table->proof.verdict.safe
               ? "Every route arrives, and the table is proven free of deadlock "
                 "if endpoints always consume what arrives; 'weft verify' lists "
                 "the other conditions."
               : "UNSAFE: this table failed its check.";
}
