#include "formats/tables/table_formats.h"

#include "base/error.h"
#include "base/lookup.h"
#include "multicast/plan.h"
#include "routing/protocol/protocol.h"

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

weft_status table_format_find(const char *name, const struct table_format **format,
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
    return table_format_find(name, &format, NULL) == WEFT_OK && format->needs_fabric;
}

static weft_status check_additions(const weft_table *table, const struct table_format *format,
                                   weft_error *error)
{
    TRY(table_require_plain(table_without_protocol(table), "a file of tables cannot", error));
    return format->needs_fabric ? table_require_plain(table, "InfiniBand's tables cannot", error)
                                : WEFT_OK;
}

weft_status weft_table_fits_format(const weft_table *table, const char *name, weft_error *error)
{
    const struct table_format *format;
    TRY(table_format_find(name, &format, error));
    TRY(check_additions(table, format, error));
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
    TRY(table_format_find(given.format, &format, error));
    TRY(check_additions(table, format, error));
    if (given.multicast && !format->write_groups)
        return weft_fail(error, WEFT_UNSUPPORTED, "the format '%s' has no place for groups",
                         format->name);
    if (given.multicast && given.multicast->table != table)
        return weft_fail(error, WEFT_INVALID, "the groups were planned for another table");
    g_autoptr(weft_table) narrowed = NULL;
    if (table->design && !format->needs_fabric) {
        TRY(table_require_plain(table, "a design's tables, made from its fabric's, cannot", error));
        TRY(table_for_design(table, given.context, &narrowed, error));
        table = narrowed;
    }
    if (!table->proof.verdict.safe && !given.unsafe)
        return weft_fail(error, WEFT_INFEASIBLE,
                         "the table was not written because %s" REMEDY "--unsafe writes it anyway",
                         flaw(&table->proof.verdict));
    TRY(weft_table_fits_format(table, given.format, error));
    given.lanes = MAX(MIN(given.lanes, WEFT_DATA_LANES), table->proof.verdict.vcs);
    TRY(format->write(table, &given, output, path, error));
    if (format->needs_fabric)
        TRY(table_claim_folder(table, format->name, path, given.context, output, error));
    if (format->write_groups)
        TRY(format->write_groups(given.multicast, output, path, error));
    retire_stages(format, output, path);
    if (given.advice && format->command) {
        fprintf(given.advice, "%s the tables with\n", format->verb);
        format->command(table, given.lanes, path, given.advice);
        format->caveats(table, given.lanes, given.advice);
    }
    return WEFT_OK;
}

const char *table_standing(const weft_table *table)
{
    if (table->is_stage)
        return "A stage on the way to other tables. Load it only in its turn; some of its routes "
               "may not arrive.";
    if (table->protocol && table->proof.verdict.safe)
        return "Requests and replies arrive, and are proven free of deadlock if a reply starts on "
               "VC REPLY_VC_OFFSET, is looked up with that much less than its VC, and leaves on "
               "that much more than the table gives. Requests use the table as it is; 'weft verify "
               "--protocol request-reply' lists the other conditions.";
    return table->proof.verdict.safe
               ? "Every route arrives, and the table is proven free of deadlock "
                 "if endpoints always consume what arrives; 'weft verify' lists "
                 "the other conditions."
               : "UNSAFE: this table failed its check.";
}
