/* One rank's file: protobuf messages, each after its length. The metadata is first, then the nodes.
 * So few fields matter that reading the wire format is shorter than a generated decoder's use. */
#include "base/limits.h"
#include "base/search.h"
#include "formats/workloads/chakra.h"

#include <string.h>

enum wire_type {
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5,
};

enum node_field {
    FIELD_ID = 1,
    FIELD_TYPE = 3,
    FIELD_CONTROL = 4,
    FIELD_DATA = 5,
    FIELD_DURATION = 7,
    FIELD_INPUTS = 8,
    FIELD_ATTRIBUTE = 10,
};

enum attribute_field {
    FIELD_NAME = 1,
    FIELD_DOCUMENTATION = 2,
    FIELD_INT32 = 7,
    FIELD_SINT32 = 15,
    FIELD_SINT64 = 17,
    FIELD_BOOL = 27,
    FIELD_BOOL_LIST = 28,
};

static const char *const value_names[NODE_VALUES] = {
    "comm_type", "comm_size", "comm_src", "comm_dst", "comm_tag", "is_cpu_op", "num_ops", "rf_id"};

struct bytes {
    const uint8_t *at, *end;
};

struct field {
    uint64_t number, value;
    enum wire_type type;
    struct bytes bytes;
};

struct rank_reader {
    chakra_trace *trace;
    const text_file *file;
    const uint8_t *damage; /* the first place that is not protobuf */
    bool out_of_memory, from_pytorch;

    /* Of the node that is being read. */
    struct trace_node node;
    struct bytes inputs;
    bool skips_dimension;
    const char *bad_attribute;
};

/* Damage ends the message, so the loops over its fields need no checks. */
static uint64_t give_up(struct rank_reader *reader, struct bytes *from)
{
    reader->damage = reader->damage ? reader->damage : from->at;
    from->at = from->end;
    return 0;
}

static uint64_t take_varint(struct rank_reader *reader, struct bytes *from)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && from->at < from->end; shift += 7) {
        value |= (uint64_t)(*from->at & 0x7f) << shift;
        if (*from->at++ < 0x80)
            return value;
    }
    return give_up(reader, from);
}

static struct bytes take_bytes(struct rank_reader *reader, struct bytes *from, uint64_t length)
{
    if (length > (uint64_t)(from->end - from->at))
        length = give_up(reader, from);
    from->at += length;
    return (struct bytes){from->at - length, from->at};
}

static bool take_field(struct rank_reader *reader, struct bytes *from, struct field *field)
{
    if (from->at == from->end)
        return false;
    uint64_t key = take_varint(reader, from);
    *field = (struct field){key >> 3, .type = key & 7};
    if (field->type == WIRE_VARINT) {
        field->value = take_varint(reader, from);
    } else if (field->type == WIRE_BYTES) {
        field->bytes = take_bytes(reader, from, take_varint(reader, from));
    } else if (field->type == WIRE_FIXED32 || field->type == WIRE_FIXED64) {
        struct bytes fixed = take_bytes(reader, from, field->type == WIRE_FIXED32 ? 4 : 8);
        while (fixed.end > fixed.at)
            field->value = field->value << 8 | *--fixed.end;
    } else {
        give_up(reader, from);
    }
    if (!field->number)
        give_up(reader, from);
    return !reader->damage;
}

static bool spells(struct bytes bytes, const char *word)
{
    return (size_t)(bytes.end - bytes.at) == strlen(word) &&
           memcmp(bytes.at, word, strlen(word)) == 0;
}

static uint32_t find_group(struct rank_reader *reader, const char *name)
{
    chakra_trace *trace = reader->trace;
    uint32_t group = names_add(&trace->groups, name);
    if (group == WEFT_NONE ||
        (group == trace->group_sizes.count && !vector_push(&trace->group_sizes, 0))) {
        reader->out_of_memory = true;
        return WEFT_NONE;
    }
    return group;
}

static void read_group(struct rank_reader *reader, const struct field *value)
{
    g_autofree char *name = NULL;
    if (value->type != WIRE_BYTES)
        name = g_strdup_printf("%" PRIu64, value->value);
    else if (value->bytes.end > value->bytes.at)
        name = g_utf8_make_valid((const char *)value->bytes.at, value->bytes.end - value->bytes.at);
    reader->node.group = name ? find_group(reader, name) : WEFT_NONE;
}

static void read_dimensions(struct rank_reader *reader, struct bytes list)
{
    for (struct field field; take_field(reader, &list, &field);) {
        reader->skips_dimension |= field.type != WIRE_BYTES && !field.value;
        while (field.bytes.at != field.bytes.end)
            reader->skips_dimension |= !take_varint(reader, &field.bytes);
    }
}

/* The odd fields from int32 to bool are the integers of each width and encoding. */
static void read_number(struct rank_reader *reader, enum node_value which,
                        const struct field *value)
{
    uint64_t number = value->value;
    if (value->number == FIELD_SINT32 || value->number == FIELD_SINT64)
        number = (number >> 1) ^ -(number & 1);
    if (which <= COMM_TAG) {
        if (value->number < FIELD_INT32 || value->number > FIELD_BOOL || value->type == WIRE_BYTES)
            reader->bad_attribute = value_names[which];
        reader->node.values[which] = (int64_t)number;
    }
    if (which <= COMM_TAG || which == RF_ID || number)
        reader->node.given |= 1U << which;
}

static void read_attribute(struct rank_reader *reader, struct bytes attribute)
{
    struct bytes name = {0};
    struct field value = {0};
    for (struct field field; take_field(reader, &attribute, &field);) {
        if (field.number == FIELD_NAME)
            name = field.bytes;
        else if (field.number != FIELD_DOCUMENTATION)
            value = field;
    }
    if (spells(name, "pg_name") && value.number)
        read_group(reader, &value);
    if (spells(name, "involved_dim") && value.number == FIELD_BOOL_LIST)
        read_dimensions(reader, value.bytes);
    for (enum node_value which = 0; which < NODE_VALUES; which++) {
        if (spells(name, value_names[which]))
            read_number(reader, which, &value);
    }
}

/* A repeated field may be packed, or not. */
static void read_dependencies(struct rank_reader *reader, struct field field)
{
    chakra_trace *trace = reader->trace;
    uint64_t most = limit_value(trace->context, LIMIT_TASK_WAITS);
    for (bool single = field.type != WIRE_BYTES; single || field.bytes.at != field.bytes.end;
         single = false) {
        struct trace_dependency dependency = {single ? field.value
                                                     : take_varint(reader, &field.bytes),
                                              field.number == FIELD_CONTROL};
        if (trace->dependencies.count <= most)
            reader->out_of_memory |= !vector_push(&trace->dependencies, dependency);
    }
}

/* PyTorch lists its process groups as JSON, within Python's text for a list of one string. */
static weft_status read_group_sizes(struct rank_reader *reader, weft_error *error)
{
    chakra_trace *trace = reader->trace;
    struct bytes text = {0};
    for (struct field field; take_field(reader, &reader->inputs, &field);)
        text = field.number == 1 ? field.bytes : text;
    g_autoptr(json_t) groups = text.end - text.at > 4 ? json_loadb((const char *)text.at + 2,
                                                                   text.end - text.at - 4, 0, NULL)
                                                      : NULL;
    for (size_t i = 0; i < json_array_size(groups); i++) {
        json_t *group = json_array_get(groups, i), *ranks = json_object_get(group, "ranks");
        const char *name = json_string_value(json_object_get(group, "pg_name"));
        if (!name || !json_is_array(ranks))
            continue;
        /* An empty list stands for all ranks. */
        json_int_t size =
            json_array_size(ranks)
                ? (json_int_t)json_array_size(ranks)
                : MAX(json_integer_value(json_object_get(group, "group_size")), trace->ranks);
        json_int_t highest = size - 1;
        for (size_t r = 0; r < json_array_size(ranks); r++)
            highest = MAX(highest, json_integer_value(json_array_get(ranks, r)));
        if (highest >= trace->ranks)
            return node_fail(trace, &reader->node, error,
                             "process group '%s' has the unknown rank %" JSON_INTEGER_FORMAT
                             "; there are files for ranks 0 to %u",
                             name, highest, trace->ranks - 1);
        uint32_t number = find_group(reader, name);
        if (number != WEFT_NONE)
            trace->group_sizes.items[number] = size;
    }
    return WEFT_OK;
}

static weft_status check_node(struct rank_reader *reader, uint64_t type, weft_error *error)
{
    chakra_trace *trace = reader->trace;
    struct trace_node *node = &reader->node;
    if (type > NODE_COLLECTIVE)
        return node_fail(trace, node, error, "unknown type %" PRIu64, type);
    /* Some converters give the host's call of a collective the type of the kernel that it starts.
     */
    bool is_launch =
        node_has(node, IS_CPU_OP) && !node_has(node, COMM_SIZE) && !node_has(node, COMM_TYPE);
    node->type = is_launch ? NODE_COMPUTE : MAX(type, NODE_COMPUTE);
    if (node->type != NODE_COMPUTE && reader->bad_attribute)
        return node_fail(trace, node, error, "%s is not an integer", reader->bad_attribute);
    if (node->type == NODE_COLLECTIVE && reader->skips_dimension && node->group == WEFT_NONE)
        return node_fail(trace, node, error,
                         "involved_dim leaves out a dimension, and the trace does not say which "
                         "ranks that leaves" REMEDY "give each group of ranks a pg_name");
    reader->from_pytorch |= node_has(node, RF_ID);
    trace->untimed += type == NODE_COMPUTE && node_has(node, NUM_OPS) && !node->microseconds;
    return type == NODE_METADATA ? read_group_sizes(reader, error) : WEFT_OK;
}

static weft_status read_node(struct rank_reader *reader, struct bytes message, weft_error *error)
{
    chakra_trace *trace = reader->trace;
    struct trace_node *node = &reader->node;
    *node = (struct trace_node){
        .rank = node->rank, .group = WEFT_NONE, .first_dependency = trace->dependencies.count};
    reader->inputs = (struct bytes){0};
    reader->skips_dimension = false;
    reader->bad_attribute = NULL;
    uint64_t type = 0;
    for (struct field field; take_field(reader, &message, &field);) {
        if (field.number == FIELD_ID && field.type != WIRE_VARINT)
            give_up(reader, &message);
        else if (field.number == FIELD_ID)
            node->id = field.value;
        else if (field.number == FIELD_TYPE)
            type = field.value;
        else if (field.number == FIELD_DURATION)
            node->microseconds = field.value;
        else if (field.number == FIELD_CONTROL || field.number == FIELD_DATA)
            read_dependencies(reader, field);
        else if (field.number == FIELD_INPUTS)
            reader->inputs = field.bytes;
        else if (field.number == FIELD_ATTRIBUTE)
            read_attribute(reader, field.bytes);
    }
    if (reader->damage)
        return WEFT_OK;
    node->dependency_count = trace->dependencies.count - node->first_dependency;
    TRY(check_node(reader, type, error));
    if (reader->out_of_memory || !vector_push(&trace->nodes, *node))
        return weft_out_of_memory(error);
    TRY(limit_check(trace->context, LIMIT_TASK_WAITS, trace->dependencies.count, error));
    return limit_check(trace->context, LIMIT_TASKS, trace->nodes.count, error);
}

static weft_status read_messages(struct rank_reader *reader, weft_error *error)
{
    const uint8_t *start = (const uint8_t *)reader->file->text;
    struct bytes rest = {start, start + reader->file->length};
    struct bytes metadata = take_bytes(reader, &rest, take_varint(reader, &rest));
    bool is_metadata = true;
    for (struct field field; take_field(reader, &metadata, &field);)
        is_metadata &= field.type == WIRE_BYTES;
    if (reader->damage || !is_metadata)
        return weft_fail_at(error, reader->file->path, 0, 0,
                            "this does not start with the metadata of a Chakra trace" REMEDY
                            "give the protobuf files that chakra_converter writes");
    while (rest.at < rest.end && !reader->damage)
        TRY(read_node(reader, take_bytes(reader, &rest, take_varint(reader, &rest)), error));
    if (reader->damage)
        return weft_fail_at(error, reader->file->path, 0, 0,
                            "the trace is damaged or cut short, at byte %td",
                            reader->damage - start);
    return WEFT_OK;
}

static int compare_ids(const void *left, const void *right)
{
    return THREE_WAY(((const struct trace_node *)left)->id, ((const struct trace_node *)right)->id);
}

/* In a trace of PyTorch, a control dependency is the caller, which ends after what it calls. */
static weft_status resolve_ids(const struct rank_reader *reader, size_t first, weft_error *error)
{
    chakra_trace *trace = reader->trace;
    struct trace_node *nodes = trace->nodes.items + first;
    size_t count = trace->nodes.count - first;
    qsort(nodes, count, sizeof *nodes, compare_ids);
    for (struct trace_node *node = nodes; node < nodes + count; node++) {
        if (node > nodes && node->id == node[-1].id)
            return node_fail(trace, node, error, "two nodes have this id");
        uint32_t kept = 0;
        for (uint32_t d = 0; d < node->dependency_count; d++) {
            struct trace_dependency *list = trace->dependencies.items + node->first_dependency;
            if (list[d].is_control && reader->from_pytorch)
                continue;
            const struct trace_node *awaited =
                bsearch(&(struct trace_node){list[d].id}, nodes, count, sizeof *nodes, compare_ids);
            if (!awaited)
                return node_fail(trace, node, error,
                                 "it depends on node %" PRIu64 ", which is not in this file",
                                 list[d].id);
            list[kept++].id = awaited - trace->nodes.items;
        }
        node->dependency_count = kept;
    }
    return WEFT_OK;
}

weft_status trace_read_rank(chakra_trace *trace, uint32_t rank, weft_error *error)
{
    g_auto(text_file) file = {0};
    TRY(binary_file_read(trace->paths->pdata[rank], trace->context, &file, error));
    struct rank_reader reader = {trace, &file, .node.rank = rank};
    size_t first = trace->nodes.count;
    weft_status status = read_messages(&reader, error);
    if (status == WEFT_LIMIT)
        error_locate(error, file.path, 0, 0);
    TRY(status);
    return trace->nodes.count > first ? resolve_ids(&reader, first, error) : WEFT_OK;
}
