/* weft verify on multicast tables that no planner made. */
#include "tests/support/support.h"

#define HEADER "group,step,worm,router,in_port,in_vc,out_port,out_vc\n"

/* Port 1 leads to the right and port 2 to the left. */
static const char line[] = "network line() {\n  node a\n  node b\n  node c\n"
                           "  a.port[1] -- b.port[2]\n  b.port[1] -- c.port[2]\n}\n";

static void route_line(void)
{
    scratch_file("line.weft", line);
    WEFT_JSON(0, "route", "line.weft", "-o", "routes.csv");
}

static json_t *verify_rows(int status, const char *rows)
{
    g_autofree char *text = g_strconcat(HEADER, rows, NULL);
    scratch_file("multicast.csv", text);
    return WEFT_JSON(status, "verify", "line.weft", ".");
}

static void assert_fault(json_t *result, const char *cause, const char *at)
{
    g_assert_cmpstr(string_at(result, "multicast.faults.0.cause"), ==, cause);
    g_assert_cmpstr(string_at(result, "multicast.faults.0.at"), ==, at);
    g_assert_true(json_is_false(json_at(result, "safe")));
}

#define A_TO_C "g,1,0,a,0,0,1,0\ng,1,0,b,2,0,1,0\ng,1,0,c,2,0,0,0\n"
#define AT_B "g,1,0,b,2,0,0,0\n"

static void test_faults(void)
{
    route_line();
    g_assert_cmpfloat(number_at(verify_rows(0, A_TO_C), "multicast.inferred_groups"), ==, 1);
    scratch_file("groups.csv", "group,source,member\ng,a,b\ng,a,c\n");
    g_assert_cmpfloat(number_at(verify_rows(0, A_TO_C AT_B), "multicast.inferred_groups"), ==, 0);
    assert_fault(verify_rows(1, A_TO_C), "missing", "b");
    assert_fault(verify_rows(1, ""), "missing", "b");
    assert_fault(verify_rows(1, A_TO_C AT_B "g,1,0,b,2,0,1,0\n"), "repeated", "c");
    assert_fault(verify_rows(1, A_TO_C AT_B "g,1,0,c,2,0,1,0\n"), "dead-port", "c");
    assert_fault(verify_rows(1, A_TO_C AT_B "g,1,0,b,2,0,2,0\ng,1,0,a,1,0,0,0\n"), "stray", "a");
    json_t *looped = verify_rows(1, A_TO_C AT_B "g,1,0,c,2,0,2,0\ng,1,0,b,1,0,1,0\n");
    g_assert_cmpstr(string_at(looped, "multicast.faults.0.cause"), ==, "loop");
    g_assert_true(json_is_false(json_at(looped, "deadlock_free")));
    g_assert_cmpstr(string_at(looped, "cycle.0.group"), ==, "g");
}

static void test_relays(void)
{
    route_line();
    scratch_file("groups.csv", "group,source,member\ng,a,c\n");
    verify_rows(0, "g,1,0,a,0,0,1,0\n" AT_B "g,2,1,b,0,0,1,0\ng,2,1,c,2,0,0,0\n");
    assert_fault(verify_rows(1, "g,2,1,b,0,0,1,0\ng,2,1,c,2,0,0,0\n"), "missing", "c");
    assert_fault(verify_rows(1, A_TO_C AT_B), "stray", "b");
}

static void test_wormhole(void)
{
    route_line();
    verify_rows(0, "g,1,0,b,0,0,1,0\ng,1,0,b,0,0,2,0\ng,1,0,a,1,0,0,0\ng,1,0,c,2,0,0,0\n");
    json_t *result = WEFT_JSON(1, "verify", "line.weft", "routes.csv", "multicast.csv",
                               "--switching", "wormhole");
    g_assert_true(json_is_null(json_at(result, "deadlock_free")));
    assert_contains(string_at(result, "method"), "branches at 'b'");
}

/* Two worms pass each other, each holding the ejection channel that the other needs next. */
static void test_ejection(void)
{
    route_line();
    verify_rows(0, A_TO_C AT_B "h,1,0,c,0,0,2,0\nh,1,0,b,1,0,0,0\n");
    WEFT_JSON(0, "verify", "line.weft", ".", "--ejection", "1");
    WEFT_JSON(0, "route", "mesh(4)", "-o", "routes.csv");
    scratch_file("multicast.csv", HEADER "g,1,0,0,0,0,1,0\ng,1,0,1,2,0,0,0\ng,1,0,1,2,0,1,0\n"
                                         "g,1,0,2,2,0,0,0\nh,1,0,3,0,0,2,0\nh,1,0,2,1,0,0,0\n"
                                         "h,1,0,2,1,0,2,0\nh,1,0,1,1,0,0,0\n");
    json_t *result = WEFT_JSON(1, "verify", "mesh(4)", ".", "--ejection", "1");
    g_assert_true(json_is_false(json_at(result, "deadlock_free")));
    g_assert_cmpuint(json_array_size(json_at(result, "cycle")), ==, 4);
    WEFT_JSON(0, "verify", "mesh(4)", ".", "--ejection", "2");
    WEFT_JSON(0, "verify", "mesh(4)", ".", "--switching", "cut-through");
}

static void assert_table_refused(const char *text, const char *message)
{
    scratch_file("bad", text);
    struct outcome outcome = WEFT("verify", "crossbar(3)", "routes.csv", "--multicast", "bad");
    assert_exits(outcome, 2, message);
}

static void test_group_spellings(void)
{
    route_line();
    verify_rows(0, "\u00e9,1,0,a,0,0,1,0\ne\u0301,1,0,b,2,0,0,0\n");
    scratch_file("multicast.csv", HEADER "g,1,0,a,0,0,1,0\ng.,1,0,b,2,0,0,0\n");
    assert_contains(WEFT("verify", "line.weft", ".").err, "'g' and 'g.' differ only");
}

static void test_bad_input(void)
{
    WEFT_JSON(0, "route", "crossbar(3)", "-o", "routes.csv");
    assert_table_refused(HEADER "g,0,0,0,0,0,1,0\n", "bad:2:3:");
    assert_table_refused(HEADER "g,1,0,nowhere,0,0,1,0\n", "bad:2:7:");
    assert_table_refused("group,router\n", "step");
    assert_table_refused("Switch 0x99\n0xC000 : 0x001\n", "another fabric");
    assert_table_refused("Switch 0x99\n0xC000 : 10\n", "bad:2:10: expected a port in hexadecimal");
    assert_table_refused("Switch 0x99\n0xC000 : 0x0", "cut short");
    assert_table_refused("LID    : Out Port(s)\n0xC000 : 0x001\n", "bad:2:1:");
    assert_table_refused("Multicast mlids [0xc000-0xc3ff] of switch Lid 2 guid 0x99 (s):\n"
                         "Ports: 0 1 2 3\n0xc000 x x\n1 valid mlids dumped\n",
                         "keep their blanks");
    g_assert_cmpint(WEFT("verify", "crossbar(3)", "routes.csv", "--ejection", "2").status, ==, 2);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/audit/faults", test_faults);
    g_test_add_func("/audit/relays", test_relays);
    g_test_add_func("/audit/wormhole", test_wormhole);
    g_test_add_func("/audit/ejection", test_ejection);
    g_test_add_func("/audit/group-spellings", test_group_spellings);
    g_test_add_func("/audit/bad-input", test_bad_input);
    return g_test_run();
}
