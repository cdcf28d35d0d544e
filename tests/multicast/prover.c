/* Whatever is exported is proven again from the files alone, and is not once it has been tampered
 * with. */
#include "tests/multicast/plans.h"

#include <weft/multicast_audit.h>

enum column {
    OUT_PORT = 6,
    OUT_VC,
    TOKEN = 9,
};

/* The table as a file gives it, so that nothing of the planner's own is left. */
static weft_table *reopen(const weft_network *network, const char *call, const char *routing)
{
    if (routing)
        WEFT_JSON(0, "route", call, "--route", routing, "-o", "routes.csv");
    else
        WEFT_JSON(0, "route", call, "-o", "routes.csv");
    weft_table *table;
    assert_ok(weft_table_open(network, scratch_path("routes.csv"), NULL, &table, &error));
    return table;
}

static weft_multicast_audit *audit_text(const weft_table *table, const char *csv)
{
    weft_multicast_audit *audit;
    assert_ok(
        weft_multicast_audit_file(table, scratch_file("rows.csv", csv), NULL, &audit, &error));
    return audit;
}

/* Returns whether the plan is safe, and so would be exported. */
static bool round_trip(const weft_table *table, const weft_groups *groups,
                       weft_multicast_options options)
{
    g_autoptr(weft_multicast) plan = NULL;
    if (weft_multicast_plan(table, groups, &options, &plan, NULL) != WEFT_OK ||
        !weft_multicast_get_verdict(plan)->safe)
        return false;
    const weft_multicast_verdict *verdict = weft_multicast_get_verdict(plan);
    g_autofree char *csv = csv_of(plan);
    g_autoptr(weft_multicast_audit) audit = audit_text(table, csv);
    g_test_message("%s, %s, %u: %s", verdict->scheme, verdict->switching, verdict->ejection,
                   audit->method);
    g_assert_true(audit->safe);
    g_assert_cmpstr(audit->switching, ==, verdict->switching);
    g_assert_cmpuint(audit->ejection, ==, verdict->ejection);
    g_assert_cmpuint(audit->vcs, ==, verdict->vcs);
    return true;
}

/* Returns how many of the schemes, and of trees with tokens, have a safe plan. */
static unsigned round_trip_schemes(const weft_table *table, const weft_groups *groups)
{
    unsigned schemes = 0;
    for (size_t s = 0; !s || weft_scheme_info(s - 1).name; s++) {
        weft_multicast_options options = {.scheme = weft_scheme_info(s).name};
        options.tokens = !options.scheme;
        bool safe = false;
        for (size_t mode = 0; (options.switching = weft_switching_info(mode).name); mode++) {
            for (options.ejection = 0; options.ejection <= 4; options.ejection++)
                safe |= round_trip(table, groups, options);
        }
        schemes += safe;
    }
    return schemes;
}

static void test_round_trips(void)
{
    static const struct {
        const char *call, *routing;
        unsigned schemes;
    } cases[] = {
        {"mesh(5, 4)", NULL, 8},  {"mesh(4, 4)", "adaptive", 8},       {"torus(4, 5)", NULL, 8},
        {"fat_tree(4)", NULL, 5}, {"leaf_spine(4, 3, 3, 2)", NULL, 5}, {"kautz(2, 3)", NULL, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(weft_network) network = open_network(cases[i].call);
        g_autoptr(weft_table) table = reopen(network, cases[i].call, cases[i].routing);
        g_autoptr(weft_groups) groups = weft_groups_create(network);
        assert_ok(weft_groups_add_random(groups, 20, 2 + i % 3 * 3, i, &error));
        g_test_message("%s", cases[i].call);
        g_assert_cmpuint(round_trip_schemes(table, groups), ==, cases[i].schemes);
    }
}

static void test_commands(void)
{
    scratch_file("groups.csv", "group,source,member\na,0,1\na,0,9\nb,3,2\nb,3,0\nc,5,4\n");
    WEFT_JSON(0, "route", "fat_tree(4)", "-o", "routes.csv");
    WEFT_JSON(0, "multicast", "fat_tree(4)", "--groups", "groups.csv", "--tokens", "-o", "t.csv");
    json_t *result = WEFT_JSON(0, "verify", "fat_tree(4)", "routes.csv", "t.csv");
    g_assert_cmpstr(string_at(result, "multicast.switching"), ==, "wormhole");
    assert_contains(string_at(result, "method"), "token");
    WEFT_JSON(0, "verify", "fat_tree(4)", "routes.csv", "t.csv", "--switching", "wormhole");

    WEFT_JSON(0, "build", "mesh(4, 4)", "--groups", "groups.csv", "-o", "out");
    result = WEFT_JSON(0, "verify", "out/network.json", "out");
    g_assert_cmpfloat(number_at(result, "multicast.groups"), ==, 3);
}

/* A copy of the table with one cell changed, or NULL if `change` leaves that row alone. Vertices
 * may have a comma in their names, so cells count from the end. */
static char *tamper(const char *csv, size_t row, const char *(*change)(char **cells),
                    enum column column)
{
    g_auto(GStrv) lines = g_strsplit(csv, "\n", 0);
    g_auto(GStrv) parts = g_strsplit(lines[row], ",", 0);
    char **cells = parts + g_strv_length(parts) - 14;
    const char *text = change(cells);
    if (!text)
        return NULL;
    g_free(cells[column]);
    cells[column] = g_strdup(text);
    g_free(lines[row]);
    lines[row] = g_strjoinv(",", parts);
    return g_strjoinv("\n", lines);
}

/* Each change on its own, in each row that it applies to, must undo the proof. */
static void assert_tampering_shows(const char *call, weft_multicast_options options,
                                   const char *(*change)(char **cells), enum column column)
{
    g_autoptr(weft_network) network = open_network(call);
    g_autoptr(weft_table) table = route(network, NULL);
    g_autoptr(weft_groups) groups = weft_groups_create(network);
    g_autoptr(weft_multicast) plan = NULL;
    assert_ok(weft_groups_add_broadcast(groups, "a", weft_endpoint_vertex(network, 0), &error));
    assert_ok(weft_groups_add_broadcast(groups, "b", weft_endpoint_vertex(network, 9), &error));
    assert_ok(weft_multicast_plan(table, groups, &options, &plan, &error));
    g_autofree char *csv = csv_of(plan);
    size_t row = 1, changed = 0;
    for (const char *end = strchr(csv, '\n'); end[1]; end = strchr(end + 1, '\n')) {
        g_autofree char *text = tamper(csv, row++, change, column);
        if (!text)
            continue;
        g_autoptr(weft_multicast_audit) audit = audit_text(table, text);
        g_assert_cmpint(audit->deadlock_free, !=, WEFT_PROVEN);
        changed++;
    }
    g_assert_cmpuint(changed, >=, 30);
}

static const char *remove_token(char **cells)
{
    return *cells[TOKEN] ? "" : NULL;
}

static const char *replace_token(char **cells)
{
    return *cells[TOKEN] ? "other" : NULL;
}

static const char *swap_ejection_class(char **cells)
{
    return *cells[OUT_PORT] != '0' ? NULL : *cells[OUT_VC] == '0' ? "1" : "0";
}

static void test_tampering(void)
{
    weft_multicast_options tokens = {.tokens = true};
    assert_tampering_shows("fat_tree(4)", tokens, remove_token, TOKEN);
    assert_tampering_shows("fat_tree(4)", tokens, replace_token, TOKEN);
    for (const char *const *scheme = (const char *[]){"dual-path", "two-phase", NULL}; *scheme;
         scheme++)
        assert_tampering_shows("mesh(4, 4)", (weft_multicast_options){.scheme = *scheme},
                               swap_ejection_class, OUT_VC);
}

#define HEADER                                                                                     \
    "group,step,worm,router,in_port,in_vc,out_port,out_vc,token,scheme,switching,ejection,"        \
    "ejection_classes\n"

/* Hosts a to d are on ports 1 to 4 of switch s. */
static void route_star(void)
{
    scratch_file("star.weft", "network star() {\n  switch s\n  host a\n  host b\n  host c\n"
                              "  host d\n  a -- s.port[1]\n  b -- s.port[2]\n  c -- s.port[3]\n"
                              "  d -- s.port[4]\n}\n");
    WEFT_JSON(0, "route", "star.weft", "-o", "routes.csv");
}

/* Groups g and h each branch to c and d, and can deadlock unless their tokens keep them apart. */
static json_t *verify_star(int status, unsigned vc, const char *g, const char *h)
{
    g_autofree char *text = g_strdup_printf(
        HEADER "g,1,0,a,0,0,1,1,,tree,wormhole\ng,1,0,s,1,1,3,%u,%s\ng,1,0,s,1,1,4,1,%s\n"
               "h,1,0,b,0,0,1,1\nh,1,0,s,2,1,3,1,%s\nh,1,0,s,2,1,4,1,%s\n",
        vc, g, g, h, h);
    scratch_file("multicast.csv", text);
    return WEFT_JSON(status, "verify", "star.weft", ".");
}

static void assert_unproven(json_t *result, const char *reason)
{
    g_assert_true(json_is_null(json_at(result, "deadlock_free")));
    assert_contains(string_at(result, "method"), reason);
}

static void test_token_forest(void)
{
    route_star();
    verify_star(0, 1, "top", "top");
    verify_star(0, 1, "top/x/y", "top");
    verify_star(0, 1, "top", "top/x");
    assert_unproven(verify_star(1, 1, "top/x", "top/y"), "without a token that excludes");
    assert_unproven(verify_star(1, 1, "x", "top/x"), "without a token that excludes");
    assert_unproven(verify_star(1, 1, "", ""), "branches at 's'");
    assert_unproven(verify_star(1, 0, "top", "top"), "a VC class that unicast uses");
}

/* On a line of nodes, g holds a token from a to b. Worm h has none, and on its way from c to a it
 * holds the ejection channel that g needs. */
static void test_token_holders_wait_for_nobody(void)
{
#define G_TO_B HEADER "g,1,0,0,0,0,1,1,t,tree,wormhole\ng,1,0,1,2,1,0,0,t\n"
#define H_TO_A "h,1,0,2,0,0,2,1\nh,1,0,1,1,1,2,1\nh,1,0,0,1,1,0,0\n"
    WEFT_JSON(0, "route", "mesh(3)", "-o", "routes.csv");
    scratch_file("multicast.csv", G_TO_B H_TO_A);
    WEFT_JSON(0, "verify", "mesh(3)", ".");
    scratch_file("multicast.csv", G_TO_B H_TO_A "h,1,0,1,1,1,0,0\n");
    assert_unproven(WEFT_JSON(1, "verify", "mesh(3)", "."), "without a token that excludes");
    scratch_file("multicast.csv", G_TO_B "g,1,0,1,2,1,1,1,t\ng,1,0,1,2,1,1,1,t\n");
    assert_unproven(WEFT_JSON(1, "verify", "mesh(3)", "."), "takes a hop twice");
}

/* On a line of nodes, g takes the token at 0 and then needs the hop to 1. Worm h can hold that hop,
 * and needs the token to go on. Both keep to unicast's routes, and neither branches. */
static void test_waits_for_tokens_always_count(void)
{
    WEFT_JSON(0, "route", "mesh(3)", "-o", "routes.csv");
    static const char *const routers[] = {"unicast,wormhole", "binomial", "tree,cut-through", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(routers); i++) {
        g_autofree char *text =
            g_strdup_printf(HEADER "g,1,0,0,0,0,1,0,t,%s\ng,1,0,1,2,0,0,0,t\n"
                                   "h,1,0,0,0,0,1,0\nh,1,0,1,2,0,1,0,t\nh,1,0,2,2,0,0,0,t\n",
                            routers[i]);
        scratch_file("multicast.csv", text);
        assert_unproven(WEFT_JSON(1, "verify", "mesh(3)", "."), "token");
        assert_unproven(WEFT_JSON(1, "verify", "mesh(3)", ".", "--switching", "cut-through"),
                        "token");
    }
}

/* Two worms that leave a copy at one router, and go on by one hop, would deadlock if one took the
 * hop first and the other the ejection channel. */
static void test_order_of_requests_is_assumed(void)
{
    WEFT_JSON(0, "route", "mesh(3)", "-o", "routes.csv");
    scratch_file("multicast.csv", HEADER "g,1,0,0,0,0,1,1,,,wormhole\ng,1,0,1,2,1,0,0\n"
                                         "g,1,0,1,2,1,1,1\ng,1,0,2,2,1,0,0\n");
    struct outcome outcome = WEFT("verify", "mesh(3)", ".", "--json");
    assert_exits(outcome, 0, "");
    assert_contains(outcome.out, "before it asks for its next hop");
}

/* The file's word for its scheme is not taken. */
static void test_added_branch(void)
{
    route_star();
    scratch_file("multicast.csv", HEADER "g,1,0,a,0,0,1,0,,unicast,wormhole\ng,1,0,s,1,0,3,0\n");
    WEFT_JSON(0, "verify", "star.weft", ".");
    scratch_file("multicast.csv",
                 HEADER "g,1,0,a,0,0,1,0,,unicast,wormhole\ng,1,0,s,1,0,3,0\ng,1,0,s,1,0,4,0\n");
    assert_unproven(WEFT_JSON(1, "verify", "star.weft", "."), "branches at 's'");
}

/* Each worm goes two hops round a square, which a safe table on one VC cannot do for all of them.
 */
static void test_false_unicast(void)
{
    scratch_file("square.weft", "network square() {\n  node a\n  node b\n  node c\n  node d\n"
                                "  a.port[1] -- b.port[2]\n  b.port[1] -- c.port[2]\n"
                                "  c.port[1] -- d.port[2]\n  d.port[1] -- a.port[2]\n}\n");
    WEFT_JSON(0, "route", "square.weft", "--vcs", "1", "-o", "routes.csv");
    g_autoptr(GString) csv = g_string_new(HEADER);
    for (const char *at = "abcdab"; at[2]; at++)
        g_string_append_printf(csv,
                               "%c,1,0,%c,0,0,1,0,,unicast,wormhole\n%c,1,0,%c,2,0,1,0\n"
                               "%c,1,0,%c,2,0,0,0\n",
                               *at, at[0], *at, at[1], *at, at[2]);
    scratch_file("multicast.csv", csv->str);
    g_assert_true(
        json_is_false(json_at(WEFT_JSON(1, "verify", "square.weft", "."), "deadlock_free")));
}

static void assert_row_refused(const char *cells, const char *message)
{
    g_autofree char *text = g_strconcat(HEADER "g,1,0,a,0,0,1,0,", cells, "\n", NULL);
    scratch_file("multicast.csv", text);
    assert_exits(WEFT("verify", "star.weft", "."), 2, message);
}

static void test_bad_cells(void)
{
    route_star();
    assert_row_refused("a//b", "a token has no name");
    assert_row_refused(",trea", "multicast.csv:2:18:");
    assert_row_refused(",tree,circuit", "switching mode");
    assert_row_refused(",dual-path,wormhole,1,2", "multicast.csv:2:39:");
    assert_row_refused(",dual-path,wormhole,3,3", "no path scheme that has 3");
    assert_row_refused(",tree,wormhole,2,2", "no path scheme that has 2");
    scratch_file("multicast.csv", HEADER "g,1,0,a,0,0,1,0,,tree\ng,1,0,s,1,0,3,0,,unicast\n");
    assert_exits(WEFT("verify", "star.weft", "."), 0, "planned for different routers");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/prover/round-trips", test_round_trips);
    g_test_add_func("/prover/commands", test_commands);
    g_test_add_func("/prover/tampering", test_tampering);
    g_test_add_func("/prover/token-forest", test_token_forest);
    g_test_add_func("/prover/token-holders", test_token_holders_wait_for_nobody);
    g_test_add_func("/prover/waits-for-tokens", test_waits_for_tokens_always_count);
    g_test_add_func("/prover/order-of-requests", test_order_of_requests_is_assumed);
    g_test_add_func("/prover/added-branch", test_added_branch);
    g_test_add_func("/prover/false-unicast", test_false_unicast);
    g_test_add_func("/prover/bad-cells", test_bad_cells);
    return g_test_run();
}
