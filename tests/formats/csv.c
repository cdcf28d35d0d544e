#include "formats/csv/csv.h"

#include "files.h"

static const struct csv_column columns[] = {{"name"}, {"out_port"}, {"weight", true}};

/* Lists the records as name=port, each with a space after it. */
static weft_status read_all(const char *text, GString *records, weft_error *error)
{
    g_auto(text_file) file = {0};
    g_autoptr(csv_reader) reader = NULL;
    TRY(text_file_read(scratch_file("t.csv", text), NULL, &file, error));
    TRY(csv_reader_create(&file, columns, G_N_ELEMENTS(columns), &reader, error));
    for (bool found;;) {
        TRY(csv_next(reader, &found, error));
        if (!found)
            return WEFT_OK;
        uint64_t port;
        TRY(csv_integer(reader, 1, 0, 5000, &port, error));
        g_string_append_printf(records, "%s=%u ", csv_text(reader, 0), (unsigned)port);
    }
}

static void test_saved_forms(void)
{
    const char *const forms[] = {
        "name,out_port\n\"n[0,1]\",3\nb,12\n",
        "name,out_port\nn[0,1],3\nb,12",
        "# Ports\n#Name,OutPort\nn[0,1],3\nb,12",
        "name,out_port\nn[0, 1],3\nb,12",
        "\xef\xbb\xbfname,out_port\r\n\"n[0,1]\",3\r\nb,12\r\n",
        "name;out_port\nn[0,1];3,0\nb;12\n",
        "name\tout_port\nn[0,1]\t3.0\nb\t12.00\n",
        "name,out_port\n-,-\nn[0,1],3\nb,12",
        "sep=:\nname:out_port\nn[0,1]:3\nb:12\n",
        "Ports of the 19\" rack,\nname,\n\n Name , Out Port \n \"n[0,1]\" , 3 \nb,12\n",
        "# name,out_port\nname,out_port\n# a \" remark\n\"n[0,1]\",3\n,\n\n\"# x, y\",\nb,12\n",
        "note,OUT_PORT,name\n\"two\nlines\",3,n[0,1]\n,12,b,,,\n",
        "id,name,out_port\n#1,n[0,1],3\n#N/A,b,12\n",
        "name,out_port\n\"n[0,1]\",3\nname,out_port\nb,12\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) records = g_string_new(NULL);
        assert_ok(read_all(forms[i], records, &error));
        g_assert_cmpstr(records->str, ==, "n[0,1]=3 b=12 ");
    }
}

static void test_messages(void)
{
    const char *const cases[][2] = {
        {"", "t.csv:1:1: there is no column 'name' or 'out_port'; add it"},
        {"title\nname,port\n", "t.csv:2:1: there is no column 'out_port'"},
        {"name,out_port,wieght\n", "t.csv:1:15: unknown column 'wieght'; did you mean 'weight'?"},
        {"name,out_port,Name\n", "t.csv:1:15: there are two columns named 'name'"},
        {"name,out_port\n\né[0,0], 3.5\n", "t.csv:3:9: out_port must be a whole number"},
        {"name,out_port\na,1.000\n", "t.csv:2:3: out_port must be a whole number"},
        {"name,out_port\na,1\n#REF!,2\n", "t.csv:3:1: #REF! is a spreadsheet's error"},
        {"out_port;name\n2;#N/A\n", "t.csv:2:3: #N/A is a spreadsheet's error"},
        {"name,out_port\na,-1\n", "not '-1'"},
        {"name,out_port\na,18446744073709551617\n", "t.csv:2:3:"},
        {"name,out_port\na\n", "t.csv:2:1: out_port must be"},
        {"name,out_port\na,1,024\n", "t.csv:2:5: this row has more cells"},
        {"name,out_port\n\"a,1\nb,2\n", "t.csv:2:1: unbalanced quotes"},
        {"name,out_port\na\"b,1\n", "t.csv:2:2: unbalanced quotes"},
    };
    g_autoptr(GString) records = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(read_all(cases[i][0], records, &error), WEFT_INVALID, cases[i][1]);
}

static void test_names_stay_text(void)
{
    const char *const names[] = {"=1+1", "+a",   "-a",  "@a", "'=a", "''-a", "'a",
                                 " =a",  "a\"b", "a,b", "#1", " a ", "a[",   "a;b"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *cell = NULL;
        size_t length;
        FILE *stream = open_memstream(&cell, &length);
        csv_write_text(stream, names[i]);
        fclose(stream);
        g_assert_null(strchr("=+-@", cell[strspn(cell, "\" ")]));
        g_autofree char *text = g_strdup_printf("name,out_port\n%s,7\n", cell);
        g_autofree char *expected = g_strdup_printf("%s=7 ", names[i]);
        g_autoptr(GString) records = g_string_new(NULL);
        assert_ok(read_all(text, records, &error));
        g_assert_cmpstr(records->str, ==, expected);
    }
}

static void test_endpoints_as_decimals(void)
{
    scratch_file("m.csv", "source,destination,rate\n0.0,2.0,30\n1.0,2.0,20\n");
    json_t *result =
        WEFT_JSON(0, "analyze", "crossbar(3)", "--only", "throughput", "--traffic", "m.csv");
    g_assert_cmpfloat_with_epsilon(number_at(result, "throughput.upper_gbps"), 60, 1e-6);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/csv/saved-forms", test_saved_forms);
    g_test_add_func("/csv/messages", test_messages);
    g_test_add_func("/csv/names-stay-text", test_names_stay_text);
    g_test_add_func("/csv/endpoints-as-decimals", test_endpoints_as_decimals);
    return g_test_run();
}
