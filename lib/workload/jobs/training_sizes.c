/* The named models, and the defaults of a training step. */
#include "base/error.h"
#include "base/lookup.h"
#include "workload/jobs/training.h"

#include <math.h>

enum {
    USUAL_TENSOR = 8,
    USUAL_PIPELINE = 4,
    USUAL_MICROBATCHES = 8,
    USUAL_BUCKETS = 4,
    USUAL_TOP_K = 2,
    HALF_PRECISION = 2,
};

#define USUAL_DENSE "gpt3-175b"
#define USUAL_MIXTURE "mixtral-8x7b"

/* From the examples of NVIDIA's Megatron-LM, and Meta's llama-models. */
static const struct {
    weft_info info;
    struct transformer sizes;
} models[] = {
    {{USUAL_DENSE, "GPT-3"}, {96, 12288, 2048, 49152, 12288, 50257, 1, 2, 1, 1}},
    {{"llama3-8b", "Llama 3"}, {32, 4096, 8192, 14336, 1024, 128256, 2, 3, 1, 1}},
    {{"llama3-70b", "Llama 3"}, {80, 8192, 8192, 28672, 1024, 128256, 2, 3, 1, 1}},
    {{"llama3-405b", "Llama 3.1"}, {126, 16384, 8192, 53248, 1024, 128256, 2, 3, 1, 1}},
    {{USUAL_MIXTURE, "Mixtral"}, {32, 4096, 4096, 14336, 1024, 32000, 2, 3, 8, 2}},
};

weft_info transformer_info(size_t index)
{
    return index < G_N_ELEMENTS(models) ? models[index].info : (weft_info){0};
}

void transformer_weights(const struct transformer *sizes, double *expert, double *shared)
{
    double rows = (double)sizes->layers * sizes->hidden;
    double blocks = rows * sizes->matrices * sizes->feed_forward * sizes->experts;
    double attention = rows * 2 * ((double)sizes->hidden + sizes->key_width);
    double embeddings = (double)sizes->embeddings * sizes->vocabulary * sizes->hidden;
    *expert = sizes->experts > 1 ? blocks : 0;
    *shared = attention + embeddings + (sizes->experts > 1 ? 0 : blocks);
}

static void fill(uint32_t *value, uint32_t usual)
{
    *value = *value ? *value : usual;
}

static uint32_t scale_width(uint32_t width, double scale)
{
    return (uint32_t)fmin(ceil(width * scale), UINT32_MAX);
}

static weft_status complete_model(struct training *step, weft_error *error)
{
    struct transformer *sizes = &step->sizes;
    bool is_named = step->model;
    const char *usual = step->expert > 1 || sizes->experts > 1 ? USUAL_MIXTURE : USUAL_DENSE;
    size_t index;
    TRY(info_find(transformer_info, "model", is_named ? step->model : usual, &index, error));
    const struct transformer *model = &models[index].sizes;
    step->model = models[index].info.name;
    fill(&sizes->layers, model->layers);
    fill(&sizes->hidden, model->hidden);
    fill(&sizes->sequence, model->sequence);
    double scale = (double)sizes->hidden / model->hidden;
    fill(&sizes->feed_forward, scale_width(model->feed_forward, scale));
    fill(&sizes->key_width, scale_width(model->key_width, scale));
    fill(&sizes->vocabulary, model->vocabulary);
    fill(&sizes->embeddings, model->embeddings);
    fill(&sizes->matrices, model->matrices);
    fill(&sizes->experts,
         !is_named && model->experts % step->expert ? step->expert : model->experts);
    fill(&sizes->top_k, MIN(USUAL_TOP_K, sizes->experts));
    if (sizes->experts % step->expert)
        return weft_fail(error, WEFT_INVALID,
                         "expert = %u does not divide the model's %u expert%s" REMEDY
                         "give experts = %u, or a multiple of it",
                         step->expert, sizes->experts, sizes->experts == 1 ? "" : "s",
                         step->expert);
    if (sizes->top_k > sizes->experts)
        return weft_fail(error, WEFT_INVALID, "top_k = %u is more than experts = %u", sizes->top_k,
                         sizes->experts);
    return WEFT_OK;
}

/* With no degree given: a server's worth of tensor parallelism and a short pipeline, as far as
 * they leave two replicas and divide any stated number of ranks. */
static void choose_degrees(struct training *step, uint32_t offered)
{
    uint32_t room = (step->ranks ? step->ranks : offered) / MAX(step->expert, 2);
    uint32_t whole = step->ranks / step->expert;
    step->tensor = step->pipeline = 1;
    while (step->tensor < USUAL_TENSOR && 2 * step->tensor <= room &&
           whole % (2 * step->tensor) == 0)
        step->tensor *= 2;
    while (2 * step->pipeline <= MIN(USUAL_PIPELINE, step->sizes.layers) &&
           2 * step->pipeline * step->tensor <= room &&
           whole % (2 * step->pipeline * step->tensor) == 0)
        step->pipeline *= 2;
}

static weft_status complete_degrees(struct training *step, uint32_t offered, weft_error *error)
{
    if (!step->tensor && !step->pipeline && !step->data)
        choose_degrees(step, offered);
    if (step->ranks && step->data) {
        uint32_t replica = step->ranks / step->data;
        fill(&step->pipeline, step->tensor ? replica / step->tensor : 1);
        fill(&step->tensor, replica / MAX(step->pipeline, 1));
    }
    fill(&step->tensor, 1);
    fill(&step->pipeline, 1);
    uint64_t replica = (uint64_t)step->tensor * step->pipeline;
    fill(&step->data, step->ranks ? MAX(step->ranks / replica, 1)
                                  : MAX(offered / replica / step->expert, 1) * step->expert);
    double ranks = (double)replica * step->data;
    if (ranks >= WEFT_NONE)
        return weft_fail(error, WEFT_INVALID, "no network has room for %.0f ranks", ranks);
    if (step->ranks && ranks != step->ranks)
        return weft_fail(error, WEFT_INVALID,
                         "tensor = %u, pipeline = %u and data = %u make %.0f ranks, not %u" REMEDY
                         "change one of them, or leave out ranks",
                         step->tensor, step->pipeline, step->data, ranks, step->ranks);
    step->ranks = (uint32_t)ranks;
    if (step->data % step->expert)
        return weft_fail(error, WEFT_INVALID,
                         "expert = %u does not divide data = %u" REMEDY
                         "the experts are spread over the replicas, so make data a multiple of it",
                         step->expert, step->data);
    if (step->pipeline > step->sizes.layers)
        return weft_fail(error, WEFT_INVALID, "pipeline = %u is more than the model's %u layers",
                         step->pipeline, step->sizes.layers);
    return WEFT_OK;
}

weft_status training_complete(struct training *step, uint32_t offered, weft_error *error)
{
    fill(&step->expert, 1);
    TRY(complete_model(step, error));
    TRY(complete_degrees(step, offered, error));
    fill(&step->microbatches, MAX(USUAL_MICROBATCHES, step->pipeline));
    fill(&step->microbatch_size, 1);
    fill(&step->buckets, USUAL_BUCKETS);
    step->value_bytes = step->value_bytes > 0 ? step->value_bytes : HALF_PRECISION;
    step->gradient_bytes = step->gradient_bytes > 0 ? step->gradient_bytes : HALF_PRECISION;
    double expert, shared;
    transformer_weights(&step->sizes, &expert, &shared);
    step->parameters = step->parameters > 0 ? step->parameters : expert + shared;
    return WEFT_OK;
}
