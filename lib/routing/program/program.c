/* Running a lowered route.
 *
 * A term is computed only when a step or another term asks for it, and is then remembered for as
 * long as its inputs stay the same. A caller that keeps `to` and varies `at`, or the reverse, thus
 * pays for the arithmetic on the fixed one once. The whole answer is kept too, until an input that
 * went into it changes: in dimension order, most vertices agree with the one before. */
#include "base/error.h"
#include "routing/function.h"
#include "routing/program/expression.h"

#include <inttypes.h>

/* Which change of the inputs makes a remembered value stale. */
enum lifetime {
    UNTIL_NEW_AT,
    UNTIL_NEW_TO,
    UNTIL_NEXT_CALL,
    LIFETIMES,
};

/* A set of inputs has these bits, and those above them for the indices of `at`. */
enum {
    INPUT_MODEL = 1,
    INPUT_VC = 2,
    INPUT_FROM = 4,
};

/* Indices past the last bit share it. */
static inline uint32_t index_input(uint64_t index)
{
    return UINT32_C(8) << MIN(index, 28);
}

/* A term and its latest value. Constants and inputs are always up to date. */
struct term_value {
    int64_t value;
    uint64_t computed_at;
    uint32_t operands[3];
    uint8_t operation, lifetime;
};

struct route_evaluator {
    const route_program *program;
    const weft_network *network;
    struct term_value *cells; /* by term, then a spare one for the inputs that no term reads */
    uint32_t *at_cells, *to_cells;
    uint32_t *inputs; /* by term: those that it depends on, `to` aside */
    uint32_t model_cell, vc_cell, from_cell;

    uint64_t clock, changed_at[LIFETIMES];
    uint32_t at, at_array, to;
    const struct route_body *body;

    const char *fault;
    uint32_t fault_place;

    weft_choice *choices;
    size_t choice_count;
    uint32_t consulted;   /* the inputs that `choices` depend on */
    unsigned ports;       /* of `at` */
    uint64_t *offered_at; /* by port */
    pool memory;
};

static uint32_t inputs_of(const route_evaluator *evaluator, const struct term *term)
{
    uint32_t inputs = term->operation == OPERATION_AT      ? index_input(term->value)
                      : term->operation == OPERATION_MODEL ? INPUT_MODEL
                      : term->operation == OPERATION_VC    ? INPUT_VC
                      : term->operation == OPERATION_FROM  ? INPUT_FROM
                                                           : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(term->operands); i++)
        inputs |= term->operands[i] == WEFT_NONE ? 0 : evaluator->inputs[term->operands[i]];
    return inputs;
}

static void prepare_cell(route_evaluator *evaluator, uint32_t number)
{
    const struct term *term = &evaluator->program->terms.items[number];
    evaluator->inputs[number] = inputs_of(evaluator, term);
    evaluator->cells[number] = (struct term_value){
        .value = term->value,
        .computed_at = term->operation < OPERATION_FAIL ? UINT64_MAX : 0,
        .operands = {term->operands[0], term->operands[1], term->operands[2]},
        .operation = term->operation,
        .lifetime = term->reads == READS_AT   ? UNTIL_NEW_AT
                    : term->reads == READS_TO ? UNTIL_NEW_TO
                                              : UNTIL_NEXT_CALL,
    };
    if (term->operation == OPERATION_AT)
        evaluator->at_cells[term->value] = number;
    else if (term->operation == OPERATION_TO)
        evaluator->to_cells[term->value] = number;
    else if (term->operation == OPERATION_MODEL)
        evaluator->model_cell = number;
    else if (term->operation == OPERATION_VC)
        evaluator->vc_cell = number;
    else if (term->operation == OPERATION_FROM)
        evaluator->from_cell = number;
}

static void forget_inputs(route_evaluator *evaluator)
{
    evaluator->at = evaluator->at_array = evaluator->to = WEFT_NONE;
    evaluator->fault = NULL;
}

weft_status route_evaluator_create(const route_program *program, const weft_network *network,
                                   route_evaluator **evaluator, weft_error *error)
{
    uint32_t rank = 0, spare = program->terms.count;
    for (uint32_t a = 0; a < network->array_count; a++)
        rank = MAX(rank, network->arrays[a].rank);
    route_evaluator *made = g_new0(route_evaluator, 1);
    made->program = program;
    made->network = network;
    made->cells = pool_new(&made->memory, struct term_value, spare + 1);
    made->inputs = pool_new(&made->memory, uint32_t, spare);
    made->at_cells = pool_new(&made->memory, uint32_t, rank);
    made->to_cells = pool_new(&made->memory, uint32_t, rank);
    made->choices = pool_new(&made->memory, weft_choice, program->steps.count);
    made->offered_at = pool_new(&made->memory, uint64_t, MAX_PORT + 1);
    if (made->memory.failed) {
        route_evaluator_destroy(made);
        return weft_out_of_memory(error);
    }
    made->model_cell = made->vc_cell = made->from_cell = spare;
    for (uint32_t i = 0; i < rank; i++)
        made->at_cells[i] = made->to_cells[i] = spare;
    for (uint32_t t = 0; t < spare; t++)
        prepare_cell(made, t);
    forget_inputs(made);
    *evaluator = made;
    return WEFT_OK;
}

void route_evaluator_destroy(route_evaluator *evaluator)
{
    if (evaluator)
        pool_clear(&evaluator->memory);
    g_free(evaluator);
}

bool route_program_covers(const route_program *program, const weft_network *network, uint32_t at)
{
    uint32_t array = network->vertices[at].array;
    return array != WEFT_NONE && program->first_body[array] != WEFT_NONE;
}

static int64_t compute(route_evaluator *evaluator, uint32_t term);

static inline int64_t value_of(route_evaluator *evaluator, uint32_t term)
{
    const struct term_value *cell = &evaluator->cells[term];
    bool fresh = cell->computed_at >= evaluator->changed_at[cell->lifetime];
    return fresh ? cell->value : compute(evaluator, term);
}

/* After a fault the values mean nothing, so only the first is kept, and no lookup is made. */
static int64_t compute(route_evaluator *evaluator, uint32_t term)
{
    const route_program *program = evaluator->program;
    struct term_value *cell = &evaluator->cells[term];
    const char *fault = NULL;
    if (cell->operation == OPERATION_FAIL) {
        fault = "";
    } else if (cell->operation < OPERATION_LOOKUP) {
        int64_t a = value_of(evaluator, cell->operands[0]);
        int64_t b = value_of(evaluator, cell->operands[1]);
        fault = arithmetic_apply(cell->operation, a, b, &cell->value);
    } else if (cell->operation == OPERATION_SELECT) {
        bool holds = value_of(evaluator, cell->operands[0]);
        cell->value = value_of(evaluator, cell->operands[holds ? 1 : 2]);
    } else {
        int64_t index = value_of(evaluator, cell->operands[0]);
        if (!evaluator->fault)
            cell->value = program->constants.items[program->terms.items[term].value + index];
    }
    if (G_UNLIKELY(fault) && !evaluator->fault) {
        evaluator->fault = fault;
        evaluator->fault_place = program->terms.items[term].place;
    }
    cell->computed_at = evaluator->clock;
    return cell->value;
}

/* As value_of(), for a term that a step needs. */
static inline int64_t consult(route_evaluator *evaluator, uint32_t term)
{
    evaluator->consulted |= evaluator->inputs[term];
    return value_of(evaluator, term);
}

/* Returns `input` if the value is new, else 0. */
static inline uint32_t load(route_evaluator *evaluator, uint32_t cell, int64_t value,
                            uint32_t input)
{
    bool changed = evaluator->cells[cell].value != value;
    evaluator->cells[cell].value = value;
    return changed ? input : 0;
}

/* Returns the indices that changed. */
static inline uint32_t load_index(route_evaluator *evaluator, const uint32_t *cells,
                                  uint32_t vertex)
{
    const weft_network *network = evaluator->network;
    const int32_t *index = vertex_index(network, vertex);
    uint32_t rank = network->arrays[network->vertices[vertex].array].rank;
    uint32_t changed = 0;
    for (uint32_t i = 0; i < rank; i++)
        changed |= load(evaluator, cells[i], index[i], index_input(i));
    return changed;
}

/* Takes the body for packets bound for `target`, if there is one. */
static bool aim_at(route_evaluator *evaluator, uint32_t at_array, uint32_t target)
{
    const route_program *program = evaluator->program;
    for (uint32_t b = program->first_body[at_array]; b != WEFT_NONE;
         b = program->bodies.items[b].next) {
        if (program->bodies.items[b].to_array != evaluator->network->vertices[target].array)
            continue;
        evaluator->body = &program->bodies.items[b];
        evaluator->changed_at[UNTIL_NEW_TO] = evaluator->clock;
        load_index(evaluator, evaluator->to_cells, target);
        return true;
    }
    return false;
}

/* Where the route has no body for a host, it leads to the host's router instead. */
static weft_status choose_body(route_evaluator *evaluator, uint32_t at, uint32_t to,
                               weft_error *error)
{
    const weft_network *network = evaluator->network;
    uint32_t array = network->vertices[at].array;
    bool found = array != WEFT_NONE && aim_at(evaluator, array, to);
    if (array != WEFT_NONE && network->vertices[to].kind == WEFT_HOST) {
        for (uint32_t i = network->in_first[to]; !found && i < network->in_first[to + 1]; i++)
            found = aim_at(evaluator, array, network->channels[network->in_channels[i]].from);
    }
    if (found) {
        evaluator->at_array = array;
        evaluator->to = to;
        return WEFT_OK;
    }
    g_autofree char *reason = g_strdup_printf(
        "route %s has no body for a packet at %s to %s", evaluator->program->traits.name,
        weft_vertex_name(network, at), weft_vertex_name(network, to));
    return route_place_fail(&evaluator->program->places.items[0], reason, error);
}

G_GNUC_PRINTF(4, 5)
static weft_status report(route_evaluator *evaluator, uint32_t place_number, weft_error *error,
                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const route_program *program = evaluator->program;
    const struct route_place *place = &program->places.items[place_number];
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_string_printf(inputs, "at = %s, to = %s", weft_vertex_name(evaluator->network, evaluator->at),
                    weft_vertex_name(evaluator->network, evaluator->to));
    if (program->traits.reads_vc)
        g_string_append_printf(inputs, ", vc = %" PRId64,
                               evaluator->cells[evaluator->vc_cell].value);
    if (program->traits.reads_port)
        g_string_append_printf(inputs, ", from = %" PRId64,
                               evaluator->cells[evaluator->from_cell].value);
    forget_inputs(evaluator);
    route_place_fail(place, reason, error);
    error_add_detail(error, "while %s", inputs->str);
    return WEFT_INVALID;
}

static weft_status report_fault(route_evaluator *evaluator, weft_error *error)
{
    return report(evaluator, evaluator->fault_place, error, "%s", evaluator->fault);
}

/* An alternative that is named twice counts once. */
static inline void add_choice(route_evaluator *evaluator, weft_choice choice, size_t *count)
{
    bool port_seen = evaluator->offered_at[choice.port] == evaluator->clock;
    evaluator->offered_at[choice.port] = evaluator->clock;
    for (size_t i = 0; port_seen && i < *count; i++) {
        weft_choice *earlier = &evaluator->choices[i];
        if (earlier->port == choice.port && earlier->vc == choice.vc) {
            earlier->escape |= choice.escape;
            return;
        }
    }
    evaluator->choices[(*count)++] = choice;
}

static inline weft_status offer(route_evaluator *evaluator, const struct route_step *step,
                                size_t *count, weft_error *error)
{
    int64_t port = consult(evaluator, step->port);
    int64_t vc = step->vc == WEFT_NONE ? 0 : consult(evaluator, step->vc);
    unsigned ports = evaluator->ports;
    if (G_UNLIKELY(evaluator->fault))
        return report_fault(evaluator, error);
    if (G_UNLIKELY(port < 1 || port > ports))
        return report(evaluator, step->place, error,
                      "there is no port %" PRId64 "; this vertex has ports 1 to %u", port, ports);
    if (G_UNLIKELY(vc < 0 || vc >= MAX_VCS))
        return report(evaluator, step->place, error,
                      "there is no VC %" PRId64 "; they run from 0 to %d", vc, MAX_VCS - 1);
    add_choice(evaluator, (weft_choice){port, step->vc == WEFT_NONE ? WEFT_ANY : vc, step->escape},
               count);
    return WEFT_OK;
}

static inline weft_status run_steps(route_evaluator *evaluator, size_t *count, weft_error *error)
{
    const struct route_step *steps = evaluator->program->steps.items;
    for (uint32_t next = evaluator->body->first_step;;) {
        const struct route_step *step = &steps[next++];
        bool taken = step->guard == WEFT_NONE || consult(evaluator, step->guard);
        if (G_UNLIKELY(evaluator->fault))
            return report_fault(evaluator, error);
        if (!taken) {
            next = step->end;
        } else if (step->action == STEP_SEND || step->action == STEP_OFFER) {
            TRY(offer(evaluator, step, count, error));
            if (step->action == STEP_SEND)
                return WEFT_OK;
        } else if (step->action == STEP_FAIL) {
            return report(evaluator, step->place, error, "%s", "");
        } else if (step->action == STEP_STOP) {
            return *count ? WEFT_OK
                          : report(evaluator, step->place, error,
                                   "the route ends without sending the packet anywhere");
        }
    }
}

weft_status route_evaluate(route_evaluator *evaluator, uint32_t at, uint32_t to, unsigned in_port,
                           unsigned in_vc, const weft_choice **choices, size_t *count,
                           weft_error *error)
{
    const struct vertex *vertex = &evaluator->network->vertices[at];
    evaluator->changed_at[UNTIL_NEXT_CALL] = ++evaluator->clock;
    bool new_body = to != evaluator->to || vertex->array != evaluator->at_array;
    bool stale = new_body || vertex->ports != evaluator->ports;
    if (new_body)
        TRY(choose_body(evaluator, at, to, error));
    uint32_t changed = load(evaluator, evaluator->vc_cell, in_vc, INPUT_VC) |
                       load(evaluator, evaluator->from_cell, in_port, INPUT_FROM);
    if (at != evaluator->at) {
        evaluator->at = at;
        evaluator->ports = vertex->ports;
        evaluator->changed_at[UNTIL_NEW_AT] = evaluator->clock;
        changed |= load(evaluator, evaluator->model_cell, vertex->model, INPUT_MODEL) |
                   load_index(evaluator, evaluator->at_cells, at);
    }
    if (stale || changed & evaluator->consulted) {
        evaluator->choice_count = evaluator->consulted = 0;
        TRY(run_steps(evaluator, &evaluator->choice_count, error));
    }
    *choices = evaluator->choices;
    *count = evaluator->choice_count;
    return WEFT_OK;
}
