/* Cable lists as other tools and people write them, and what all text files have in common. */
#include "files.h"

#include <unistd.h>
#include <zlib.h>

/* Some cells of the first cable, once the list has been exported. */
static void assert_cable(const char *list, const char *cells)
{
    struct outcome outcome = WEFT("export", scratch_file("a.csv", list), "--format", "cables");
    g_assert_cmpint(outcome.status, ==, 0);
    assert_contains(outcome.out, cells);
}

/* `links` has the ends, ports and bandwidth of each cable. `warning` is NULL if there is none. */
static void assert_links(const char *name, const char *list, const char *links, const char *warning)
{
    struct outcome outcome = WEFT("export", scratch_file(name, list), "--format", "cables");
    g_autoptr(GRegex) row = g_regex_new("((?:[^,]*,){4}[^,]*).*\n", 0, 0, NULL);
    g_assert_cmpint(outcome.status, ==, 0);
    g_autofree char *found =
        g_regex_replace(row, strchr(outcome.out, '\n') + 1, -1, 0, "\\1 ", 0, NULL);
    g_assert_cmpstr(g_strchomp(found), ==, links);
    if (warning)
        assert_contains(outcome.err, warning);
    else
        g_assert_cmpstr(outcome.err, ==, "");
}

static void test_units_in_headings(void)
{
    const char *const headings[] = {"GB/s",
                                    "Bandwidth (GB/s)",
                                    "speed_GBps",
                                    "Speed \uff08GB/s\uff09",
                                    "Rate [GB/s]",
                                    "BW (GB/s)",
                                    "Link Bandwidth (GB/s)",
                                    "Link speed in GB/s"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autofree char *text = g_strdup_printf("from,to,%s\na,b,50\nb,c,25G\n", headings[i]);
        assert_links("a.csv", text, "a,1,b,1,400 b,2,c,1,25", NULL);
    }
    assert_cable("from,to,Speed (Mbps),Length (ft),Latency (us),Power (mW),Price ($)\n"
                 "a,b,40000,10,2,500,\"1,200\"\n",
                 ",3.048,2000,,1200,0.5,");
    assert_links("a.csv", "from,to,speed\n,,(GB/s)\na,b,50\n", "a,1,b,1,400", NULL);
    assert_cable("from,to,Distance (km),Delay (us),Cost ($)\na,b,2,10,7\n", ",2000,10000,,7,");
    assert_links("a.csv", "from,to,BW (GB/s),speed\na,b,1,25G\n", "a,1,b,1,25", "'BW (GB/s)'");
    assert_links("a.csv", "from,to,gbps\n,,-\na,b,50\n", "a,1,b,1,50", NULL);
    assert_refused("a.csv", "from,to,gbps\n,,GB/s\na,b,50\n", "2:3: the heading says gbps");
    assert_refused("a.csv", "from,to,Length (yd)\na,b,5\n", "1:9: '(yd)' is not a unit");
    assert_refused("a.csv", "from,to,speed,length\n,,GB/s,yd\na,b,5,5\n",
                   "2:8: 'yd' is not a unit");
    assert_refused("a.csv", "FROM,TO,GB/S\na,b,5\n", "leaves its unit in doubt");
}

static void test_bare_speeds(void)
{
    assert_links("a.csv", "from,to,speed\na,b,1000\nb,c,40000\n", "a,1,b,1,1 b,2,c,1,40",
                 "as Mb/s");
    assert_links("a.csv", "from,to,speed\na,b,1600\n", "a,1,b,1,1600", "as Gb/s");
    assert_refused("a.csv", "from,to,speed\na,b,100\nb,c,40000\n", "3:5: cannot tell the unit");
    assert_refused("a.csv", "from,to,speed\na,b,40000\nb,c,100\n", "3:5: cannot tell the unit");
    assert_refused("a.csv", "from,to,speed\na,b,25000000\n", "cannot tell the unit");
}

static void test_ethernet_names(void)
{
    assert_links("a.csv", "from,to,speed\na,b,10 Gigabit Ethernet\nb,c,400G-DR4\nc,d,40 Gig\n",
                 "a,1,b,1,10 b,2,c,1,400 c,2,d,1,40", NULL);
    assert_refused("a.csv", "from,to,speed\na,b,10G-40G\n", "must be a bandwidth");
}

static void test_labels_of_totals(void)
{
    assert_links("a.csv", "from,from_port,to,gbps\na,1,b,25\nTotal cables,1,,25\n", "a,1,b,1,25",
                 "totals");
    assert_links("a.csv", "from,to,gbps\na,b,25\n,,25\n", "a,1,b,1,25", "totals");
    assert_refused("a.csv", "from,to,gbps\n,,25\na,b,25\n", "from is empty");
}

static void test_netbox(void)
{
#define IMPORT                                                                                     \
    "side_a_device,side_a_type,side_a_name,side_b_device,side_b_type,side_b_name,type,status,"     \
    "color,length,length_unit\n"
    const char *list = IMPORT "a,dcim.interface,eth1,b,dcim.interface,eth1,aoc,connected,,50,cm\n"
                              "a,dcim.powerport,psu,pdu,dcim.poweroutlet,1,power,connected,,1,m\n";
    assert_cable(list, ",0.5,");
    g_assert_null(strstr(WEFT("export", "a.csv").out, "pdu"));
    assert_refused("a.csv", IMPORT "a,dcim.interface,eth1,p,dcim.frontport,1\n", "patch panel");
#define EXPORT                                                                                     \
    "ID,Label,Termination A,Termination B,Device A,Device B,Location A,Rack A,Site A,Status,Type," \
    "Tenant,Length,Color,Tags,Created\n"
    assert_cable(EXPORT "1,,eth1,eth2,a,b,,,,Connected,CAT6,,10 Feet,,,\n", ",3.048,");
    assert_refused("a.csv", EXPORT "1,,eth1,\"eth2,eth3\",a,b\n", "several ports");
    assert_refused("a.csv", "ID,Termination A,Termination B,Device A\n1,eth1,eth2,a\n",
                   "there is no column 'to'; add it");
}

static void test_ufm_and_sonic(void)
{
    assert_links("a.txt", "#Fields:StartDevice,StartPort,EndDevice,EndPort\na,Port 2,b,Port 3\n",
                 "a,2,b,3,100", NULL);
    assert_links("a.csv",
                 "rack #,#Fields:StartDevice,StartPort,EndDevice,EndPort,_2\n,a,Port 2,b,Port 3,\n",
                 "a,2,b,3,100", "ignoring the columns");
    assert_links("a.ndt",
                 "#StartDevice,StartPort,EndDevice,EndPort,LinkType\na,Port 21,b,Port 3,Data\n",
                 "a,21,b,3,100", "ignoring the columns 'LinkType'");
    assert_cable("StartDevice,StartPort,EndDevice,EndPort,BandWidth,VlanID,VlanMode\n"
                 "a,Ethernet0,b,Ethernet4,1000,,Trunk\n",
                 "a,1,b,1,1,");
    assert_links("a.txt", "#source,target\n0,1\n", "0,1,1,1,100", NULL);
}

static void test_gaps_and_totals(void)
{
    assert_links("a.csv", "from,to,speed,length\na,b,25GbE,n/a\nb,c,1000BASE-T,-\nTotal,,,5\n",
                 "a,1,b,1,25 b,2,c,1,1", "4:1: skipping this row of totals");
    assert_links("a.csv", "from,to\n1,2\n2,3\nTotal,5\n", "1,1,2,1,100 2,2,3,1,100",
                 "row of totals");
    assert_links("a.csv", "from,to\na,sum\nsum,b\n", "a,1,sum,1,100 b,1,sum,2,100", NULL);
    assert_links("a.csv", "from,from_port,to\na,1,b\na,2,n/a\nb,2,N/A\n", "a,1,b,1,100",
                 "no other end");
}

static double throughput_of(const char *traffic)
{
    return number_at(WEFT_JSON(0, "analyze", "crossbar(3)", "--only", "throughput", "--traffic",
                               scratch_file("m.txt", traffic)),
                     "throughput.upper_gbps");
}

/* Endpoint 2 takes 100 Gb/s, of which the busier sender has three fifths. */
static void test_traffic_forms(void)
{
    const char *const forms[] = {
        "0 0 30\n0 0 20\n0 0 0\n",
        "# rate from source to destination\n  0.0  0.0  3.0e+01\n  0.0  0.0  2.0e+01 \n 0 0 0\n",
        "source destination rate\n0 2 30\n1  2  20\n",
        "# source destination rate\n0 2 30\n1 2 20\n",
        "cycle source destination flits\n0 0 2 3\n5 1 2 2\n",
        "Our measured traffic\nsource,destination,rate (GB/s)\n0,2,30\n1,2,20\nTotal,,50\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        g_assert_cmpfloat_with_epsilon(throughput_of(forms[i]), 60, 1e-6);
}

static const char *write_gzip(const char *name, const char *text)
{
    const char *path = scratch_file(name, "");
    gzFile stream = gzopen(path, "wb");
    gzputs(stream, text);
    g_assert_cmpint(gzclose(stream), ==, Z_OK);
    return path;
}

static void test_gzip(void)
{
    g_autoptr(GString) text = g_string_new("from,to\n");
    for (int i = 0; i < 20000; i++)
        g_string_append_printf(text, "v%d,v%d\n", i, i + 1);
    const char *path = write_gzip("a.csv.gz", text->str);
    g_autoptr(weft_network) network = open_network(path);
    g_assert_cmpuint(weft_network_counts(network)->channels, ==, 40000);

    g_assert_cmpint(truncate(path, 30000), ==, 0);
    struct outcome outcome = WEFT("export", "a.csv.gz");
    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.err, "the compressed data is cut short");
}

static void test_link_rates(void)
{
    const char *plain = WEFT("simulate", "ring(4)", "--load", "0.1", "--cycles", "200",
                             "--link-gbps", "400,25", "--json")
                            .out;
    g_assert_cmpstr(WEFT("simulate", "ring(4)", "--load", "10%", "--cycles", "200", "--link-gbps",
                         "50GB/s,25GbE", "--json")
                        .out,
                    ==, plain);
    json_t *result =
        WEFT_JSON(0, "analyze", "ring(4)", "--only", "bisection", "--link-gbps", "50GB/s");
    g_assert_cmpfloat(number_at(result, "bisection.upper_gbps"), ==, 800);
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/cable-lists/units-in-headings", test_units_in_headings);
    g_test_add_func("/cable-lists/bare-speeds", test_bare_speeds);
    g_test_add_func("/cable-lists/ethernet-names", test_ethernet_names);
    g_test_add_func("/cable-lists/labels-of-totals", test_labels_of_totals);
    g_test_add_func("/cable-lists/netbox", test_netbox);
    g_test_add_func("/cable-lists/ufm-and-sonic", test_ufm_and_sonic);
    g_test_add_func("/cable-lists/gaps-and-totals", test_gaps_and_totals);
    g_test_add_func("/text/traffic-forms", test_traffic_forms);
    g_test_add_func("/text/gzip", test_gzip);
    g_test_add_func("/text/link-rates", test_link_rates);
    return g_test_run();
}
