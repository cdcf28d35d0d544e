/* The built-in gate model, and models as JSON files. */
#include "hardware/gates/model.h"

#include "base/error.h"
#include "base/files/text.h"

#include <jansson.h>
#include <math.h>

#define MODEL_FORMAT "weft-gate-model"

enum {
    MODEL_VERSION = 1
};

/* What `weft calibrate` writes. tests/bench/gates.c checks that it still does. */
static const weft_gate_model built_in = {
    .flip_flop_gates = 4,
    .area = {1.112, 1.155, 0.968},
    .delay_ns = {0.277, 0.512, 0.542, 0.118},
    .least = {3, 1, 2, 16},
    .most = {16, 4, 16, 128},
};

static const struct constant {
    const char *key;
    size_t offset;
} constants[] = {
    {"flip_flop_gates", offsetof(weft_gate_model, flip_flop_gates)},
    {"storage_logic", offsetof(weft_gate_model, area[STORAGE_LOGIC])},
    {"datapath_logic", offsetof(weft_gate_model, area[DATAPATH_LOGIC])},
    {"control_logic", offsetof(weft_gate_model, area[CONTROL_LOGIC])},
    {"fixed_ns", offsetof(weft_gate_model, delay_ns[FIXED_DELAY])},
    {"port_ns", offsetof(weft_gate_model, delay_ns[PORT_DELAY])},
    {"vc_ns", offsetof(weft_gate_model, delay_ns[VC_DELAY])},
    {"buffer_ns", offsetof(weft_gate_model, delay_ns[BUFFER_DELAY])},
    {"least_ports", offsetof(weft_gate_model, least[PORT_RANGE])},
    {"most_ports", offsetof(weft_gate_model, most[PORT_RANGE])},
    {"least_vcs", offsetof(weft_gate_model, least[VC_RANGE])},
    {"most_vcs", offsetof(weft_gate_model, most[VC_RANGE])},
    {"least_buffer", offsetof(weft_gate_model, least[BUFFER_RANGE])},
    {"most_buffer", offsetof(weft_gate_model, most[BUFFER_RANGE])},
    {"least_flit_bits", offsetof(weft_gate_model, least[FLIT_RANGE])},
    {"most_flit_bits", offsetof(weft_gate_model, most[FLIT_RANGE])},
};

const weft_gate_model *model_or_default(const weft_gate_model *model)
{
    return model ? model : &built_in;
}

void weft_gate_model_destroy(weft_gate_model *model)
{
    if (!model)
        return;
    g_free(model->liberty);
    g_free(model->samples);
    g_free(model);
}

const weft_gate_sample *weft_gate_model_sample(const weft_gate_model *model, size_t index)
{
    return model && index < model->sample_count ? &model->samples[index] : NULL;
}

weft_status weft_gate_model_write(const weft_gate_model *model, FILE *stream, weft_error *error)
{
    model = model_or_default(model);
    g_autoptr(json_t) object = json_pack("{ss si ss?}", "format", MODEL_FORMAT, "version",
                                         MODEL_VERSION, "liberty", model->liberty);
    if (!object)
        return weft_fail(error, WEFT_INVALID, "the library's path is not UTF-8" REMEDY "rename it");
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        double value = G_STRUCT_MEMBER(double, model, constants[i].offset);
        json_object_set_new(object, constants[i].key,
                            value == floor(value) ? json_integer((json_int_t)value)
                                                  : json_real(value));
    }
    json_dumpf(object, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(4));
    fputc('\n', stream);
    return ferror(stream) ? weft_fail(error, WEFT_SYSTEM, "cannot write the model") : WEFT_OK;
}

/* Bad input, placed at the key if the file has it. */
static weft_status reject(const text_file *file, const char *key, const char *reason,
                          weft_error *error)
{
    g_autofree char *quoted = g_strdup_printf("\"%s\"", key);
    const char *at = strstr(file->text, quoted);
    size_t line, column;
    text_locate(file->text, at ? at : file->text, &line, &column);
    return weft_fail_at(error, file->path, line, column, "%s %s", quoted, reason);
}

static weft_status read_constants(const text_file *file, const json_t *object,
                                  weft_gate_model *model, weft_error *error)
{
    if (g_strcmp0(json_string_value(json_object_get(object, "format")), MODEL_FORMAT) != 0)
        return reject(file, "format",
                      "is not \"" MODEL_FORMAT "\"" REMEDY "'weft calibrate' writes such a file",
                      error);
    double version = json_number_value(json_object_get(object, "version"));
    if (version != MODEL_VERSION)
        return reject(file, "version",
                      version > MODEL_VERSION ? "is later than this Weft reads" REMEDY
                                                "use a newer Weft"
                                              : "must be a whole number from 1",
                      error);
    const json_t *liberty = json_object_get(object, "liberty");
    if (liberty && !json_is_null(liberty) && !json_is_string(liberty))
        return reject(file, "liberty", "must be a path or null", error);
    model->liberty = g_strdup(json_string_value(liberty));
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++) {
        const json_t *member = json_object_get(object, constants[i].key);
        double value = json_number_value(member);
        if (!json_is_number(member) || value < 0 || value > 1e6)
            return reject(file, constants[i].key, "must be a number from 0 to 1000000", error);
        G_STRUCT_MEMBER(double, model, constants[i].offset) = value;
    }
    return WEFT_OK;
}

weft_status weft_gate_model_read(const char *path, const weft_context *context,
                                 weft_gate_model **model, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(text_file_read(path, context, &file, error));
    json_error_t failure;
    g_autoptr(json_t) object = json_loadb(file.text, file.length, JSON_REJECT_DUPLICATES, &failure);
    if (!object)
        return weft_fail_at(error, path, MAX(failure.line, 1), MAX(failure.column, 1),
                            "%s" REMEDY "a gate model is the JSON that 'weft calibrate' writes",
                            failure.text);
    g_autoptr(weft_gate_model) made = g_new0(weft_gate_model, 1);
    TRY(read_constants(&file, object, made, error));
    *model = g_steal_pointer(&made);
    return WEFT_OK;
}
