/* The calls and their parameters, and the parser of both. A value is whatever stands before the
 * next comma or bracket, so that numbers and units are read as they are in any option. */
#include "formats/workloads/call.h"

#include "base/error.h"
#include "base/files/text.h"
#include "base/lookup.h"
#include "base/values/quantity.h"
#include "formats/workloads/files.h"
#include "formats/workloads/open.h"
#include "workload/jobs/builder.h"
#include "workload/schedule.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

enum {
    MOST_COUNT = 1 << 28
};

/* Masks of the calls that take a parameter. */
enum {
    COLLECTIVES = 1,
    ROOTED = 2,
    TRAINING = 4,
};

static const struct call_kind {
    weft_info info;
    unsigned takes;
    enum collective_operation operation;
} kinds[] = {
    {{"allreduce", "Every rank gets the sum of all ranks' buffers"}, COLLECTIVES, ALLREDUCE},
    {{"allgather", "Every rank has one part of the buffer, and gets all the others"},
     COLLECTIVES,
     ALLGATHER},
    {{"reduce_scatter", "Every rank gets one part of the sum of all ranks' buffers"},
     COLLECTIVES,
     REDUCE_SCATTER},
    {{"alltoall", "Every rank sends one part of its buffer to each rank"}, COLLECTIVES, ALLTOALL},
    {{"broadcast", "Every rank gets the root's buffer"}, COLLECTIVES | ROOTED, BROADCAST},
    {{"training", "One step of training a transformer"}, TRAINING, ALLREDUCE},
};

typedef weft_status value_reader(const char *name, const char *text, void *field,
                                 weft_error *error);

static weft_status read_whole(const char *name, const char *text, uint32_t least, uint32_t *field,
                              weft_error *error)
{
    double value = quantity_value(text, DIMENSION_NONE);
    if (!(value >= least && value <= MOST_COUNT) || value != floor(value))
        return weft_fail(error, WEFT_INVALID, "%s must be a whole number from %u to %d, not '%s'",
                         name, least, MOST_COUNT, text);
    *field = (uint32_t)value;
    return WEFT_OK;
}

static weft_status read_count(const char *name, const char *text, void *field, weft_error *error)
{
    return read_whole(name, text, 1, field, error);
}

static weft_status read_rank(const char *name, const char *text, void *field, weft_error *error)
{
    return read_whole(name, text, 0, field, error);
}

static weft_status read_positive(const char *name, const char *text, void *field, weft_error *error)
{
    double *value = field;
    *value = quantity_value(text, DIMENSION_NONE);
    if (*value >= 1 / MOST_BYTES && *value <= MOST_BYTES)
        return WEFT_OK;
    return weft_fail(
        error, WEFT_INVALID,
        "%s must be a plain number above 0 and up to 1e18, such as 2 or 70e9, not '%s'", name,
        text);
}

static weft_status read_size(const char *name, const char *text, void *field, weft_error *error)
{
    double *bytes = field;
    *bytes = quantity_value(text, DIMENSION_SIZE);
    if (*bytes >= 1 && *bytes <= MOST_BYTES)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "%s must be from 1 to 1e18 bytes, not '%s'" REMEDY
                     "write it as in 1.5 GB, with B, kB, MB, GB, TB, KiB, MiB, GiB or TiB",
                     name, text);
}

/* A bare number would be nanoseconds, which no one means here. */
static weft_status read_time(const char *name, const char *text, void *field, weft_error *error)
{
    double *ns = field;
    *ns = quantity_value(text, DIMENSION_TIME);
    if (*ns <= MOST_NS && !(quantity_value(text, DIMENSION_NONE) > 0))
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID,
                     "%s must be a time with its unit, such as 250 ms or 1.5 s, not '%s'", name,
                     text);
}

static weft_status read_flag(const char *name, const char *text, void *field, weft_error *error)
{
    bool *flag = field;
    *flag = g_ascii_strcasecmp(text, "true") == 0;
    if (*flag || g_ascii_strcasecmp(text, "false") == 0)
        return WEFT_OK;
    return weft_fail(error, WEFT_INVALID, "%s must be true or false, not '%s'", name, text);
}

/** As info_find(), with the nearest name if there is one. */
static weft_status find_name(weft_info (*list)(size_t), const char *what, const char *name,
                             size_t *index, weft_error *error)
{
    weft_status status = info_find(list, what, name, index, error);
    struct suggestion nearest = {.word = name};
    for (size_t i = 0; status != WEFT_OK && list(i).name; i++)
        suggestion_offer(&nearest, list(i).name);
    if (nearest.best)
        error_set_remedy(error, "did you mean '%s'?", nearest.best);
    return status;
}

/* The quotes may be of any kind, or lost to a shell. */
static weft_status read_choice(weft_info (*list)(size_t), const char *name, const char *text,
                               const char **field, weft_error *error)
{
    g_autofree char *word = g_str_to_ascii(text, "C");
    g_strstrip(g_strdelimit(word, "\"'", ' '));
    g_strdelimit(word, "_", '-');
    size_t index;
    TRY(find_name(list, name, word, &index, error));
    *field = list(index).name;
    return WEFT_OK;
}

static weft_status read_model(const char *name, const char *text, void *field, weft_error *error)
{
    return read_choice(transformer_info, name, text, field, error);
}

static weft_info algorithm_choice(size_t index)
{
    return index ? schedule_algorithm_info(index - 1) : (weft_info){"fastest"};
}

static weft_status read_algorithm(const char *name, const char *text, void *field,
                                  weft_error *error)
{
    const char **algorithm = field;
    TRY(read_choice(algorithm_choice, name, text, algorithm, error));
    if (g_str_equal(*algorithm, algorithm_choice(0).name))
        *algorithm = NULL;
    return WEFT_OK;
}

#define FIELD(member) offsetof(struct job_call, member)
#define SIZE(name, member, summary)                                                                \
    {                                                                                              \
        {name, summary}, TRAINING, read_count, FIELD(step.sizes.member)                            \
    }

/* Only the first may be given without its name. */
static const struct parameter {
    weft_info info;
    unsigned calls;
    value_reader *read;
    size_t field;
} parameters[] = {
    {{"size", "The whole buffer at one rank"}, COLLECTIVES, read_size, FIELD(bytes)},
    {{"ranks", "How many endpoints take part"},
     COLLECTIVES | TRAINING,
     read_count,
     FIELD(step.ranks)},
    {{"algorithm", "How the collectives are run"},
     COLLECTIVES | TRAINING,
     read_algorithm,
     FIELD(algorithm)},
    {{"root", "The rank that has the data"}, ROOTED, read_rank, FIELD(root)},
    {{"tensor", "Ranks that share each layer"}, TRAINING, read_count, FIELD(step.tensor)},
    {{"pipeline", "Stages that the layers are divided into"},
     TRAINING,
     read_count,
     FIELD(step.pipeline)},
    {{"data", "Replicas of the model"}, TRAINING, read_count, FIELD(step.data)},
    {{"expert", "Replicas that share one set of experts"},
     TRAINING,
     read_count,
     FIELD(step.expert)},
    {{"compute", "The time that a rank spends computing in one step"},
     TRAINING,
     read_time,
     FIELD(step.compute_ns)},
    {{"overlap", "Whether gradients are reduced during the last backward pass"},
     TRAINING,
     read_flag,
     FIELD(step.overlap)},
    {{"buckets", "Parts in which a stage's gradients are reduced, with overlap"},
     TRAINING,
     read_count,
     FIELD(step.buckets)},
    {{"microbatches", "Microbatches of each replica in one step"},
     TRAINING,
     read_count,
     FIELD(step.microbatches)},
    {{"microbatch_size", "Sequences in a microbatch"},
     TRAINING,
     read_count,
     FIELD(step.microbatch_size)},
    {{"value_bytes", "Bytes in one activation"}, TRAINING, read_positive, FIELD(step.value_bytes)},
    {{"gradient_bytes", "Bytes in one gradient"},
     TRAINING,
     read_positive,
     FIELD(step.gradient_bytes)},
    {{"model", "The model that gives the sizes below"}, TRAINING, read_model, FIELD(step.model)},
    SIZE("layers", layers, "Transformer layers"),
    SIZE("hidden", hidden, "Activations for each token"),
    SIZE("sequence", sequence, "Tokens in a sequence"),
    SIZE("feed_forward", feed_forward, "The width within a feed-forward block"),
    SIZE("matrices", matrices, "Matrices in a feed-forward block: 2, or 3 with a gate"),
    SIZE("key_width", key_width, "The width of all key heads together"),
    SIZE("vocabulary", vocabulary, "Distinct tokens"),
    SIZE("embeddings", embeddings, "Embedding matrices: 1 if input and output share one, else 2"),
    SIZE("experts", experts, "Feed-forward blocks in each layer"),
    SIZE("top_k", top_k, "Experts that each token visits"),
    {{"parameters", "Weights in the whole model"}, TRAINING, read_positive, FIELD(step.parameters)},
};

weft_info job_call_info(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index].info : (weft_info){0};
}

static const struct parameter *parameter_at(const struct call_kind *kind, size_t index)
{
    for (size_t p = 0; p < G_N_ELEMENTS(parameters); p++) {
        if ((parameters[p].calls & kind->takes) && !index--)
            return &parameters[p];
    }
    return NULL;
}

weft_info job_parameter_info(size_t call, size_t index)
{
    const struct parameter *parameter = parameter_at(&kinds[call], index);
    return parameter ? parameter->info : (weft_info){0};
}

struct parser {
    struct job_call *call;
    const struct call_kind *kind;
    const char *at; /* after a failure, the place to blame */
    bool given[G_N_ELEMENTS(parameters)];
};

static const char *skip_blanks(const char *at)
{
    while (g_unichar_isspace(g_utf8_get_char_validated(at, -1)))
        at = g_utf8_next_char(at);
    return at;
}

static weft_status find_parameter(const struct call_kind *kind, const char *name,
                                  const struct parameter **found, weft_error *error)
{
    struct suggestion nearest = {.word = name};
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; (*found = parameter_at(kind, i)); i++) {
        if (g_ascii_strcasecmp((*found)->info.name, name) == 0)
            return WEFT_OK;
        suggestion_offer(&nearest, (*found)->info.name);
        g_string_append_printf(known, "%s%s", i ? ", " : "", (*found)->info.name);
    }
    error_set(error, WEFT_INVALID, "%s has no parameter '%s'" REMEDY "choose from %s",
              kind->info.name, name, known->str);
    if (nearest.best)
        error_set_remedy(error, "did you mean '%s'?", nearest.best);
    return WEFT_INVALID;
}

static weft_status parse_argument(struct parser *parser, bool is_first, weft_error *error)
{
    const struct parameter *parameter = parameters;
    const char *value = parser->at;
    g_autofree char *name = g_strndup(value, strspn(value, NAME_CHARACTERS));
    const char *after = skip_blanks(value + strlen(name));
    if (*after == '=') {
        TRY(find_parameter(parser->kind, name, &parameter, error));
        value = skip_blanks(after + 1);
    } else if (!is_first || parser->call->is_training) {
        return weft_fail(error, WEFT_INVALID, "this value has no name" REMEDY "write it as in %s",
                         parser->call->is_training ? "tensor = 8" : "ranks = 64");
    }
    if (parser->given[parameter - parameters])
        return weft_fail(error, WEFT_INVALID, "%s is given twice", parameter->info.name);
    parser->given[parameter - parameters] = true;
    parser->at = value;
    size_t length = strcspn(value, ",)");
    g_autofree char *text = g_strchomp(g_strndup(value, length));
    if (strchr(text, '='))
        return weft_fail(error, WEFT_INVALID, "a comma is missing in '%s'", text);
    TRY(parameter->read(parameter->info.name, text, (char *)parser->call + parameter->field,
                        error));
    parser->at += length;
    return WEFT_OK;
}

static weft_status parse_arguments(struct parser *parser, weft_error *error)
{
    parser->at = skip_blanks(parser->at + 1);
    for (bool is_first = true; *parser->at != ')'; is_first = false) {
        if (!*parser->at)
            return weft_fail(error, WEFT_INVALID, "the call has no closing )");
        TRY(parse_argument(parser, is_first, error));
        parser->at = skip_blanks(parser->at + (*parser->at == ','));
    }
    parser->at = skip_blanks(parser->at + 1);
    return WEFT_OK;
}

static weft_status parse_call(struct parser *parser, weft_error *error)
{
    struct job_call *call = parser->call;
    g_autofree char *name = g_strndup(parser->at, strspn(parser->at, NAME_CHARACTERS));
    size_t index;
    TRY(find_name(job_call_info, "job", name, &index, error));
    parser->kind = &kinds[index];
    call->is_training = parser->kind->takes == TRAINING;
    call->operation = parser->kind->operation;
    parser->at = skip_blanks(parser->at + strlen(name));
    const char *bracket = parser->at;
    if (*bracket == '(')
        TRY(parse_arguments(parser, error));
    else if (*bracket)
        return weft_fail(error, WEFT_INVALID, "expected (" REMEDY "write it as in '%s(%s)'",
                         parser->kind->info.name, call->is_training ? "tensor = 8" : "1 GB");
    if (*parser->at)
        return weft_fail(error, WEFT_INVALID,
                         "there is more text after the call" REMEDY
                         "give each job as a word of its own");
    parser->at = bracket;
    if (!call->is_training && !parser->given[0])
        return weft_fail(error, WEFT_INVALID, "%s needs a size" REMEDY "write '%s(1 GB)'",
                         parser->kind->info.name, parser->kind->info.name);
    return WEFT_OK;
}

static weft_status blame(const char *text, const char *at, weft_status status, weft_error *error)
{
    if (status != WEFT_INVALID && status != WEFT_LIMIT)
        return status;
    g_autofree char *shown = g_strdelimit(g_strdup(text), BLANKS, ' ');
    size_t line, column;
    text_locate(shown, shown + (at - text), &line, &column);
    error_locate(error, "<job>", line, column);
    error_add_detail(error, "    %s\n    %*s", shown, (int)column, "^");
    return status;
}

bool job_is_call(const char *word)
{
    const char *start = skip_blanks(word);
    g_autofree char *name = g_strndup(start, strspn(start, NAME_CHARACTERS));
    const char *after = skip_blanks(start + strlen(name));
    bool is_known = info_find(job_call_info, "job", name, &(size_t){0}, NULL) == WEFT_OK;
    return !g_str_has_suffix(word, ".csv") &&
           (!*after || *after == '(' || (is_known && !strchr("./", *after)));
}

weft_status job_call_parse(const char *text, struct job_call *call, weft_error *error)
{
    *call = (struct job_call){text, .step.overlap = true};
    if (!g_utf8_validate(text, -1, NULL))
        return weft_fail(error, WEFT_INVALID, "the job is not UTF-8 text");
    struct parser parser = {call, .at = skip_blanks(text)};
    weft_status status = parse_call(&parser, error);
    return blame(text, parser.at, status, error);
}

static weft_status make_job(const struct job_call *call, uint32_t offered,
                            const weft_context *context, struct job *job, weft_error *error)
{
    struct training step = call->step;
    job->algorithm = call->algorithm;
    if (call->is_training)
        TRY(training_complete(&step, offered, error));
    else if (!step.ranks)
        step.ranks = MAX(offered, 2);
    if (call->algorithm)
        TRY(schedule_check_algorithm(call->algorithm, call->operation, error));
    if (call->algorithm && step.expert > 1)
        TRY(schedule_check_algorithm(call->algorithm, ALLTOALL, error));
    job->ranks = step.ranks;
    if (step.ranks > offered)
        return WEFT_OK;
    if (call->is_training)
        return job_make_training(&step, context, job, error);
    if (step.ranks < 2)
        return weft_fail(error, WEFT_INVALID, "a collective needs at least 2 ranks");
    if (call->root >= step.ranks)
        return weft_fail(error, WEFT_INVALID, "root = %u is not among the ranks 0 to %u",
                         call->root, step.ranks - 1);
    return job_make_collective(call->operation, call->bytes, step.ranks, call->root, job, error);
}

weft_status job_call_make(const struct job_call *call, uint32_t offered,
                          const weft_context *context, struct job *job, weft_error *error)
{
    return blame(call->text, skip_blanks(call->text), make_job(call, offered, context, job, error),
                 error);
}
