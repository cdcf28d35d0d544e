#include "language/syntax/parser.h"

/* Longer symbols come before those they start with. */
static const char *const symbols[] = {
    "..<", "...", "--", "->", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&",
    "||",  "(",   ")",  "[",  "]",  "{",  "}",  ",",  ";",  ":",  ".",  "?",
    "=",   "<",   ">",  "+",  "-",  "*",  "/",  "%",  "&",  "|",  "^",  "!",
};

/* Habits from other languages, and what word processors make of hyphens. */
static const struct {
    const char *text, *advice;
} slips[] = {
    {"//", "a comment starts with #, and / divides integers"},
    {"/*", "a comment starts with #"},
    {"<->", "a two-way link is written --"},
    {"..=", "a range is written a..<b, and leaves b out"},
    {"'", "a string is written in double quotes"},
    {"\u2018", "a string is written in double quotes"},
    {"\u2013", "this is an en dash; write - or --"},
    {"\u2014", "this is an em dash; write --"},
    {"\u2212", "this is a typographic minus sign; write -"},
    {"\u2192", "a one-way link is written ->"},
    {"\u2026", "this is an ellipsis character; write three dots"},
    {"\u00d7", "multiplication is written *"},
};

enum {
    LEFT_QUOTE = 0x201c,
    RIGHT_QUOTE = 0x201d,
    LOW_QUOTE = 0x201e,
};

static bool starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && g_str_has_prefix(text, prefix);
}

static void move_to(struct source_place *cursor, const char *end)
{
    for (; cursor->at < end; cursor->at = g_utf8_next_char(cursor->at)) {
        cursor->line += *cursor->at == '\n';
        cursor->column = *cursor->at == '\n' ? 1 : cursor->column + 1;
    }
}

/* Takes in the no-break and zero-width spaces that come with pasted text. */
static bool is_blank(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return *at != '\n' && (g_unichar_isspace(character) || character == 0x200b ||
                           character == 0x2060 || character == 0xfeff);
}

static const char *skip_blanks(const char *at)
{
    while (is_blank(at))
        at = g_utf8_next_char(at);
    return at;
}

/* Notes the last run of ## lines on the way. */
static void skip_to_token(struct source_place *cursor, struct token *token)
{
    uint32_t first_line = cursor->line, help_line = 0;
    for (;;) {
        move_to(cursor, skip_blanks(cursor->at));
        if (starts_with(cursor->at, "##")) {
            if (!token->help || cursor->line != help_line + 1)
                token->help = cursor->at;
            help_line = cursor->line;
        }
        if (*cursor->at == '#')
            move_to(cursor, cursor->at + strcspn(cursor->at, "\n"));
        if (*cursor->at != '\n')
            break;
        move_to(cursor, cursor->at + 1);
    }
    token->starts_line = cursor->line != first_line;
}

static const char *skip_word(const char *at)
{
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

static void read_word(compiler *c, struct token *token)
{
    token->kind = TOKEN_WORD;
    token->end = skip_word(token->place.at);
    token->text = intern_word(c, token->place.at, token->end - token->place.at);
    if (token->end - token->place.at > MAX_NAME_LENGTH)
        fail_at(c, &token->place, "a name can have at most %d characters", MAX_NAME_LENGTH);
}

static void fail_unit(compiler *c, struct source_place place, const char *start, const char *end)
{
    g_autofree char *word = g_strndup(start, MIN(end - start, MAX_NAME_LENGTH));
    struct suggestion nearest = {.word = word};
    for (size_t i = 0; unit_at(i); i++)
        suggestion_offer(&nearest, unit_at(i)->symbol);
    g_autofree char *per_bit = g_strconcat(word, "/b", NULL);
    const struct unit_symbol *energy = unit_find(per_bit, strlen(per_bit));
    nearest.best = energy ? energy->symbol : nearest.best;
    move_to(&place, start);
    fail_at(c, &place, "unknown unit '%s'%s", word,
            nearest.best ? did_you_mean(c, nearest.best)
                         : "; units are such as Gb/s, ns, m and W, and a product needs a *");
}

static bool may_follow_number(const char *start, const char *end)
{
    static const char *const keywords[] = {"and", "escape", "for", "if", "on", "or", NULL};
    g_autofree char *word = g_strndup(start, end - start);
    return g_strv_contains(keywords, word);
}

/* A word after a number is its unit, unless the word can go on with the statement or start one. */
static void read_unit(compiler *c, struct token *token)
{
    const char *start = skip_blanks(token->end);
    if (!g_unichar_isalpha(g_utf8_get_char(start)))
        return;
    const char *word_end = skip_word(g_utf8_next_char(start)), *end = word_end;
    if (starts_with(end, "/s") || (end[-1] == 'J' && *end == '/'))
        end = skip_word(end + 1);
    const struct unit_symbol *unit = unit_find(start, end - start);
    if (!unit && (unit = unit_find(start, word_end - start)))
        end = word_end;
    if (!unit) {
        const char *after = skip_blanks(end);
        bool ends = !*after || strchr(",;)]}#\n", *after);
        if ((start == token->end || end != word_end || ends) && !may_follow_number(start, end))
            fail_unit(c, token->place, start, end);
        return;
    }
    double amount = token->kind == TOKEN_REAL ? token->real : (double)token->integer;
    token->kind = TOKEN_REAL;
    token->real = unit_convert(unit, amount);
    token->dimension = unit->dimension;
    token->end = end;
}

static void read_integer(compiler *c, struct token *token)
{
    const char *at = token->place.at;
    int base = starts_with(at, "0x") && g_ascii_isxdigit(at[2])  ? 16
               : starts_with(at, "0b") && g_ascii_isdigit(at[2]) ? 2
                                                                 : 10;
    token->kind = TOKEN_INTEGER;
    for (at += base == 10 ? 0 : 2;; at++) {
        at += *at == '_' && g_ascii_isxdigit(at[1]);
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base)
            break;
        if (__builtin_mul_overflow(token->integer, base, &token->integer) ||
            __builtin_add_overflow(token->integer, digit, &token->integer))
            fail_at(c, &token->place, "this number does not fit in a 64-bit integer");
    }
    token->end = at;
}

static void read_number(compiler *c, struct token *token)
{
    const char *after = token->place.at + strspn(token->place.at, "0123456789");
    bool has_fraction = after[0] == '.' && g_ascii_isdigit(after[1]);
    bool has_exponent = g_ascii_tolower(after[0]) == 'e' &&
                        g_ascii_isdigit(after[after[1] == '-' || after[1] == '+' ? 2 : 1]);
    if (has_fraction || has_exponent) {
        char *end;
        token->kind = TOKEN_REAL;
        token->real = g_ascii_strtod(token->place.at, &end);
        token->end = end;
    } else {
        read_integer(c, token);
    }
    read_unit(c, token);
    if (!isfinite(token->real))
        fail_at(c, &token->place, "this number is too large");
}

static bool is_curly_quote(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return character == LEFT_QUOTE || character == RIGHT_QUOTE || character == LOW_QUOTE;
}

static void read_string(compiler *c, struct token *token)
{
    bool curly = is_curly_quote(token->place.at);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = g_utf8_next_char(token->place.at);
    for (; *at != '"' && !(curly && is_curly_quote(at)); at = g_utf8_next_char(at)) {
        if (!*at || *at == '\n') {
            fail_at(c, &token->place, "this string has no closing \" on its line");
            return;
        }
        bool escaped = *at == '\\' && at[1] && strchr("\"\\n", at[1]);
        at += escaped;
        g_string_append_unichar(text, escaped && *at == 'n' ? '\n' : g_utf8_get_char(at));
    }
    token->kind = TOKEN_STRING;
    token->text = keep_text(c, text->str, text->len);
    token->end = g_utf8_next_char(at);
}

static void read_symbol(compiler *c, struct token *token)
{
    const char *at = token->place.at;
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        if (starts_with(at, slips[i].text))
            fail_at(c, &token->place, "%s", slips[i].advice);
    }
    if (starts_with(at, "..") && at[2] != '<' && at[2] != '.')
        fail_at(c, &token->place, "a range is written a..<b, and leaves b out");
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (starts_with(at, symbols[i])) {
            token->kind = TOKEN_SYMBOL;
            token->text = symbols[i];
            token->end = at + strlen(symbols[i]);
            return;
        }
    }
    gunichar character = g_utf8_get_char(at);
    fail_at(c, &token->place, "unexpected character '%.*s' (U+%04X)%s",
            (int)(g_utf8_next_char(at) - at), at, character,
            g_unichar_isalpha(character) ? "; names are made of ASCII letters, digits and _" : "");
}

struct token read_token(compiler *c, struct source_place *cursor)
{
    struct token token = {TOKEN_END};
    skip_to_token(cursor, &token);
    const char *at = cursor->at;
    token.place = *cursor;
    token.end = at;
    if (!*at)
        return token;
    if (g_ascii_isalpha(*at) || *at == '_')
        read_word(c, &token);
    else if (g_ascii_isdigit(*at))
        read_number(c, &token);
    else if (*at == '"' || is_curly_quote(at))
        read_string(c, &token);
    else
        read_symbol(c, &token);
    move_to(cursor, token.end);
    return token;
}
