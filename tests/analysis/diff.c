/* Designs are exported, recabled at random and renamed; the differences must be those made. */
#include "base/random.h"
#include "tests/support/support.h"

struct cabling {
    uint32_t vertex[2], port[2];
    const char *speed; /* NULL once unplugged */
};

struct site {
    weft_network *design;
    GArray *links;
    struct random random;
    bool *touched; /* by vertex, so that the faults stay apart */
};

enum naming {
    EXACT,
    DECORATED,
    GENERIC_SWITCHES,
    GENERIC_BUT_ONE,
};

static struct site export_site(const char *call, uint64_t seed)
{
    g_assert_cmpint(WEFT("export", call, "--format", "ibnetdiscover", "-o", "design.topo").status,
                    ==, 0);
    weft_network *design = open_network(scratch_path("design.topo"));
    struct site site = {design,
                        g_array_new(false, false, sizeof(struct cabling)),
                        {seed},
                        g_new0(bool, design->vertex_count)};
    for (uint32_t i = 0; i < design->channel_count; i++) {
        const struct channel *c = &design->channels[i];
        struct cabling link = {{c->from, c->to}, {c->from_port, c->to_port}, "4xEDR"};
        if (i < c->reverse)
            g_array_append_val(site.links, link);
    }
    return site;
}

static void site_clear(struct site *site)
{
    weft_network_destroy(site->design);
    g_array_unref(site->links);
    g_free(site->touched);
}

static struct cabling *link_at(const struct site *site, size_t index)
{
    return &g_array_index(site->links, struct cabling, index);
}

static struct cabling *pick_link(struct site *site, bool between_switches)
{
    for (;;) {
        struct cabling *link = link_at(site, random_below(&site->random, site->links->len));
        uint32_t a = link->vertex[0], b = link->vertex[1];
        if (!site->touched[a] && !site->touched[b] &&
            (is_router(site->design, a) && is_router(site->design, b)) == between_switches) {
            site->touched[a] = site->touched[b] = true;
            return link;
        }
    }
}

static void swap_cables(struct site *site, bool between_switches)
{
    struct cabling *a = pick_link(site, between_switches), *b = pick_link(site, between_switches);
    struct cabling was = *a;
    a->vertex[1] = b->vertex[1], a->port[1] = b->port[1];
    b->vertex[1] = was.vertex[1], b->port[1] = was.port[1];
}

static void write_header(GString *text, const weft_network *design, uint32_t v, enum naming naming)
{
    bool is_switch = is_router(design, v);
    const char *name = weft_vertex_name(design, v);
    g_string_append_printf(text, "\n%s 64 \"%c-%016x\" # \"", is_switch ? "Switch" : "Ca",
                           is_switch ? 'S' : 'H', (v + 1) * 2654435761U);
    if (naming == EXACT || v == design->vertex_count - 1)
        g_string_append(text, name);
    else if (naming == GENERIC_BUT_ONE || (naming == GENERIC_SWITCHES && is_switch))
        g_string_append(text, "Mellanox Technologies");
    else
        g_string_append_printf(text, is_switch ? "MF0;%s:MQM8700/U1" : "%s HCA-1", name);
    g_string_append(text, "\"\n");
}

/* The GUIDs are new, and in another order. */
static const char *write_dump(const struct site *site, enum naming naming)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t v = 0; v < site->design->vertex_count; v++) {
        write_header(text, site->design, v, naming);
        for (size_t i = 0; i < 2 * (size_t)site->links->len; i++) {
            const struct cabling *link = link_at(site, i / 2);
            uint32_t far = link->vertex[!(i % 2)];
            if (link->speed && link->vertex[i % 2] == v)
                g_string_append_printf(text, "[%u] \"%c-%016x\"[%u] # \"\" lid 0 %s\n",
                                       link->port[i % 2], is_router(site->design, far) ? 'S' : 'H',
                                       (far + 1) * 2654435761U, link->port[!(i % 2)], link->speed);
        }
    }
    return scratch_file("site.topo", text->str);
}

static void assert_counts(json_t *result, const char *expected)
{
    const char *keys[] = {"missing",          "extra",         "miscabled", "slow",
                          "missing_vertices", "extra_vertices"};
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_string_append_printf(counts, "%s%zu", i ? " " : "",
                               json_array_size(json_at(result, keys[i])));
    g_assert_cmpstr(counts->str, ==, expected);
}

static void assert_link(const struct site *site, json_t *entry, const struct cabling *link)
{
    int from =
        !g_str_equal(string_at(entry, "from"), weft_vertex_name(site->design, link->vertex[0]));
    g_assert_cmpstr(string_at(entry, "from"), ==,
                    weft_vertex_name(site->design, link->vertex[from]));
    g_assert_cmpstr(string_at(entry, "to"), ==,
                    weft_vertex_name(site->design, link->vertex[!from]));
    g_assert_cmpfloat(number_at(entry, "from_port"), ==, link->port[from]);
    g_assert_cmpfloat(number_at(entry, "to_port"), ==, link->port[!from]);
}

static const char *const designs[] = {"fat_tree(8)", "torus(4, 5, 6, hosts = 1)",
                                      "leaf_spine(12, 8, 4, links = 2)"};

static void test_mutations(void)
{
    for (uint64_t seed = 0; seed < 4 * G_N_ELEMENTS(designs); seed++) {
        const char *call = designs[seed % G_N_ELEMENTS(designs)];
        struct site site = export_site(call, seed);
        swap_cables(&site, true);
        swap_cables(&site, false);
        struct cabling *gone = pick_link(&site, true), *slow = pick_link(&site, true);
        gone->speed = NULL;
        slow->speed = "1xEDR";
        struct cabling added = *pick_link(&site, true);
        added.port[0] = added.port[1] = 60;
        struct cabling was_gone = *gone, was_slow = *slow;
        g_array_append_val(site.links, added);
        for (enum naming naming = EXACT; naming <= GENERIC_SWITCHES; naming++) {
            json_t *result = WEFT_JSON(1, "diff", call, write_dump(&site, naming));
            assert_counts(result, "1 1 4 1 0 0");
            assert_link(&site, json_at(result, "missing.0"), &was_gone);
            assert_link(&site, json_at(result, "slow.0"), &was_slow);
            g_assert_cmpfloat(number_at(result, "slow.0.found.gbps"), ==, 25);
            g_assert_cmpfloat(number_at(result, "extra.0.to_port"), ==, 60);
            g_assert_cmpfloat(number_at(result, "paired.wiring"), ==,
                              naming == GENERIC_SWITCHES ? site.design->counts.switches : 0);
        }
        site_clear(&site);
    }
}

static void test_one_name_places_all(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(designs); i++) {
        struct site site = export_site(designs[i], i);
        json_t *result = WEFT_JSON(0, "diff", designs[i], write_dump(&site, GENERIC_BUT_ONE));
        g_assert_cmpuint(json_array_size(json_at(result, "placed")), ==,
                         site.design->vertex_count - 1);
        swap_cables(&site, true);
        assert_counts(WEFT_JSON(1, "diff", designs[i], write_dump(&site, GENERIC_BUT_ONE)),
                      "0 0 2 0 0 0");
        site_clear(&site);
    }
}

static void test_ignore_ports(void)
{
    struct site site = export_site("fat_tree(8)", 1);
    for (size_t i = 0; i < 2 * (size_t)site.links->len; i++) {
        struct cabling *link = link_at(&site, i / 2);
        if (is_router(site.design, link->vertex[i % 2]))
            link->port[i % 2] += 10;
    }
    assert_counts(WEFT_JSON(1, "diff", "fat_tree(8)", write_dump(&site, EXACT)), "0 0 384 0 0 0");
    WEFT_JSON(0, "diff", "fat_tree(8)", write_dump(&site, EXACT), "--ignore-ports");
    struct outcome guessed =
        WEFT("diff", "fat_tree(8)", write_dump(&site, GENERIC_SWITCHES), "--ignore-ports");
    g_assert_cmpint(guessed.status, ==, 0);
    assert_contains(guessed.err, "by a guess");
    swap_cables(&site, false);
    assert_counts(WEFT_JSON(1, "diff", "fat_tree(8)", write_dump(&site, EXACT), "--ignore-ports"),
                  "0 0 2 0 0 0");
    site_clear(&site);
}

static void test_default_cable(void)
{
    struct site site = export_site("fat_tree(4)", 1);
    for (size_t i = 0; i < site.links->len; i++)
        link_at(&site, i)->speed = "4xQDR";
    pick_link(&site, true)->speed = "4xDDR";
    struct outcome outcome = WEFT("diff", "fat_tree(4)", write_dump(&site, EXACT), "--json");
    assert_counts(outcome_json(outcome, 1), "0 0 0 1 0 0");
    assert_contains(outcome.err, "states no bandwidth");
    assert_counts(WEFT_JSON(1, "diff", "design.topo", "site.topo"), "0 0 0 48 0 0");
    /* A cable list has cables of its own, but this one states no bandwidth for them. */
    assert_exits(WEFT("export", "fat_tree(4)", "-o", "design.csv"), 0, "");
    assert_counts(WEFT_JSON(1, "diff", "design.csv", "site.topo"), "0 0 0 1 0 0");
    scratch_file("fast.csv", "from,from_port,to,to_port,gbps\na,1,b,1,400\n");
    scratch_file("unknown.csv", "from,from_port,to,to_port\na,1,b,1\n");
    WEFT_JSON(0, "diff", "fast.csv", "unknown.csv");
    site_clear(&site);
}

static void test_adapters_and_services(void)
{
    const char *dump = scratch_file(
        "site.topo", "Switch 8 \"S-0000000000000100\" # \"MF0;Top:MQM8700/U1\"\n"
                     "[1] \"H-0000000000000200\"[1] # \"\" lid 0 4xEDR\n"
                     "[2] \"H-0000000000000300\"[1] # \"\" lid 0 4xEDR\n"
                     "[8] \"H-0000000000000400\"[1] # \"\" lid 0 4xEDR\n\n"
                     "Ca 1 \"H-0000000000000200\" # \"a.example.org mlx5_0\"\n"
                     "[1] \"S-0000000000000100\"[1] # lid 0 lmc 0 \"\" lid 0 4xEDR\n\n"
                     "Ca 1 \"H-0000000000000300\" # \"a HCA-2\"\n"
                     "[1] \"S-0000000000000100\"[2] # lid 0 lmc 0 \"\" lid 0 4xEDR\n\n"
                     "Ca 1 \"H-0000000000000400\" # \"Mellanox Technologies Aggregation Node\"\n"
                     "[1] \"S-0000000000000100\"[8] # lid 0 lmc 0 \"\" lid 0 4xEDR\n");
    const char *design =
        scratch_file("design.weft", "network n() {\n switch top\n host a\n host b\n"
                                    " a -- top\n a -- top\n b -- top\n}\n");
    json_t *result = WEFT_JSON(1, "diff", design, dump);
    assert_counts(result, "1 0 0 0 1 0");
    g_assert_cmpstr(string_at(result, "missing_vertices.0"), ==, "b");
    g_assert_cmpfloat(number_at(result, "paired.bare_name"), ==, 3);
    g_assert_cmpfloat(number_at(result, "ignored_service_hosts"), ==, 1);
}

static void test_nothing_in_common(void)
{
    const char *ring = scratch_file("ring.edges", "a b\nb c\nc d\nd e\ne a\n");
    struct outcome refused = WEFT("diff", "ring(5)", ring);
    g_assert_cmpint(refused.status, ==, 2);
    assert_contains(refused.err, "--pair");
    assert_counts(WEFT_JSON(0, "diff", "ring(5)", ring, "--pair", "0=c", "--ignore-ports"),
                  "0 0 0 0 0 0");
    g_assert_cmpint(WEFT("diff", "ring(5)", ring, "--pair", "0").status, ==, 2);
}

static void test_other_networks(void)
{
    WEFT_JSON(0, "diff", "kautz(2, 3)", "kautz(2, 3)");
    assert_counts(WEFT_JSON(1, "diff", "mesh(4, 4)", "mesh(4, 5)", "--ignore-ports"),
                  "0 7 0 0 0 4");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/diff/mutations", test_mutations);
    g_test_add_func("/diff/one-name-places-all", test_one_name_places_all);
    g_test_add_func("/diff/ignore-ports", test_ignore_ports);
    g_test_add_func("/diff/default-cable", test_default_cable);
    g_test_add_func("/diff/adapters-and-services", test_adapters_and_services);
    g_test_add_func("/diff/nothing-in-common", test_nothing_in_common);
    g_test_add_func("/diff/other-networks", test_other_networks);
    return g_test_run();
}
