/* Messages that show their place, and what the compiler was doing there. */
#include "language/compiler.h"

enum {
    EXCERPT_REACH = 100, /* characters on either side of the caret */
    MOST_FRAMES = 12,
    LONGEST_VALUE = 60,
};

GString *excerpt_at(const struct source_place *place)
{
    const char *start = place->at, *end = place->at;
    for (uint32_t i = 1; i < place->column && i <= EXCERPT_REACH; i++)
        start = g_utf8_prev_char(start);
    for (int i = 0; i < EXCERPT_REACH && *end && *end != '\n' && *end != '\r'; i++)
        end = g_utf8_next_char(end);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "    %.*s\n    ", (int)(end - start), start);
    for (const char *at = start; at < place->at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character))
            g_string_append(text, *at == '\t' ? "\t" : g_unichar_iswide(character) ? "  " : " ");
    }
    return g_string_append_c(text, '^');
}

/* Appends the loop values up to the next call, outermost first, and returns that call's frame. */
static const struct frame *append_loop_values(GString *text, const struct frame *frame)
{
    g_autoptr(GString) values = g_string_new(NULL);
    for (int shown = 0; frame && frame->variable; frame = frame->outer) {
        if (g_str_equal(frame->variable->name, "_") || ++shown > MOST_FRAMES)
            continue;
        g_autoptr(GString) one = g_string_new(NULL);
        g_string_printf(one, "%s = ", frame->variable->name);
        append_value(one, frame->variable->value, one->len + LONGEST_VALUE);
        g_string_prepend(values, values->len ? ", " : "");
        g_string_prepend(values, one->str);
    }
    if (values->len)
        g_string_append_printf(text, "\nwhile %s", values->str);
    return frame;
}

static void append_frames(GString *text, const struct frame *frame)
{
    const struct node *previous = NULL;
    for (int shown = 0; (frame = append_loop_values(text, frame)); frame = frame->outer) {
        const struct node *call = frame->call;
        if (++shown > MOST_FRAMES)
            return;
        if (call != previous)
            g_string_append_printf(text, "\nin %s, called at %s:%u:%u",
                                   call->left->name ? call->left->name : "a function",
                                   call->place.source->path, call->place.line, call->place.column);
        previous = call;
    }
}

/* What goes wrong within a family is down to its arguments, so the blame moves out to the call. */
static const struct source_place *blame(const struct source_place *place,
                                        const struct frame **frame)
{
    for (const struct frame *f = *frame; f && place->source->is_family; f = f->outer) {
        if (f->call && !f->call->place.source->is_family) {
            *frame = f->outer;
            return &f->call->place;
        }
    }
    return place;
}

static void record_failure(compiler *c, enum failure failure, const struct source_place *place)
{
    c->failure = failure;
    if (!place)
        return;
    const struct frame *frame = c->frame;
    place = blame(place, &frame);
    g_autoptr(GString) lines = excerpt_at(place);
    append_frames(lines, frame);
    error_add_detail(&c->error, "%s", lines->str);
    error_locate(&c->error, place->source->path, place->line, place->column);
}

struct value fail_as(compiler *c, enum failure failure, weft_status status,
                     const struct source_place *place, const char *format, ...)
{
    if (failed(c))
        return NOTHING;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error_set(&c->error, status, "%s", text);
    record_failure(c, failure, place);
    return NOTHING;
}

void fail_with(compiler *c, enum failure failure, const weft_error *error)
{
    if (failed(c))
        return;
    c->error = *error;
    c->failure = failure;
}

bool succeeded(compiler *c, const struct node *node, weft_status status)
{
    if (status != WEFT_OK && !failed(c))
        record_failure(c, FAILURE_FATAL, &node->place);
    return !failed(c);
}

struct value fail_type(compiler *c, const struct node *node, const char *wanted, struct value found)
{
    if (failed(c))
        return NOTHING;
    if (found.kind == VALUE_TERM) {
        c->wanted = found.term;
        return fail_as(c, FAILURE_UNKNOWN_TERM, WEFT_INVALID, &node->place,
                       "expected %s that does not depend on the packet", wanted);
    }
    g_autoptr(GString) shown = g_string_new(kind_name(found));
    if (found.kind <= VALUE_STRING || found.kind == VALUE_TUPLE) {
        g_string_append(shown, ", ");
        append_value(shown, found, LONGEST_VALUE);
    }
    return fail(c, node, "expected %s, but this is %s", wanted, shown->str);
}

const char *did_you_mean(compiler *c, const char *nearest)
{
    g_autofree char *text = nearest ? g_strdup_printf(REMEDY "did you mean '%s'?", nearest) : NULL;
    return text ? keep_text(c, text, strlen(text)) : "";
}
