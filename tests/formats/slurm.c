/* Slurm's topology.conf: its text, and what slurmctld makes of it. */
#include "tests/support/support.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glob.h>
#include <net/if.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void test_names(void)
{
    scratch_file("site.csv", "from,to,from_kind,to_kind\n"
                             "c08,l1,host,switch\nc09,l1,host,\nc10,l1,host,\nc12,l1,host,\n"
                             "c8,l 2,host,switch\nc9,l 2,host,\nc11,l 2,host,\nx=#y,l 2,host,\n"
                             "l1,top,,switch\nl 2,top,,\nl 2,top,,\nstore,top,host,\n");
    assert_contains(WEFT("export", "site.csv", "--format", "slurm").out,
                    "SwitchName=l-2 Nodes=c[8-9,11],x-y\nSwitchName=l1 Nodes=c[08-10,12]\n"
                    "SwitchName=top-hosts Nodes=store\nSwitchName=top Switches=l-2,l1,top-hosts\n");
    scratch_file("fabric.csv", "from,to,from_kind,to_kind\ngpu1 mlx5_0,s,host,switch\n"
                               "gpu1 mlx5_1,s,host,\ngpu2 HCA-1,s,host,\n"
                               "MT4123 ConnectX6 Mellanox Technologies,s,host,\n");
    scratch_file("dump", WEFT("export", "fabric.csv", "--format", "ibnetdiscover").out);
    struct outcome fabric = WEFT("export", "dump", "--format", "slurm");
    assert_contains(fabric.out, "SwitchName=s Nodes=gpu[1-2]\n");
    assert_contains(fabric.err, "no hostname");
}

static const char *topology(const char *network)
{
    struct outcome outcome = WEFT("export", network, "--format", "slurm");
    g_assert_cmpint(outcome.status, ==, 0);
    return strchr(outcome.out, '\n') + 1;
}

static const char *as_dump(const char *cables)
{
    scratch_file("cables.csv", cables);
    return scratch_file("dump", WEFT("export", "cables.csv", "--format", "ibnetdiscover").out);
}

/* Two pods of four servers on four rails. Each server lists another rail first, and gpu1 has lost
 * an adapter. `more` has further cables. */
static const char *rails(const char *more)
{
    g_autoptr(GString) cables = g_string_new("from,to,from_kind,to_kind\n");
    for (int leaf = 0; leaf < 8; leaf++)
        g_string_append_printf(cables, "pod%d-rail%d,spine,switch,switch\n", leaf / 4, leaf % 4);
    for (int server = 0; server < 8; server++) {
        for (int i = server == 1; i < 4; i++)
            g_string_append_printf(cables, "gpu%d mlx5_%d,pod%d-rail%d,host,\n", server, i,
                                   server / 4, (server + i) % 4);
    }
    return as_dump(g_string_append(cables, more)->str);
}

static void test_rails(void)
{
    g_assert_cmpstr(topology(rails("store HCA-1,pod0-rail2,host,\nstore HCA-2,pod1-rail2,host,\n")),
                    ==,
                    "SwitchName=pod0-rail0 Nodes=gpu[0-3],store\n"
                    "SwitchName=pod1-rail0 Nodes=gpu[4-7]\n"
                    "SwitchName=spine Switches=pod0-rail0,pod1-rail0\n");
    g_assert_cmpstr(topology("rail_cluster(1, 3, 4, 0)"), ==,
                    "SwitchName=leaf0-0 Nodes=host0-[0-2]\n");
}

static void test_makers_descriptions(void)
{
    g_assert_cmpstr(
        topology(as_dump("from,to,from_kind,to_kind\nIntel Infiniband HCA n1,s,host,switch\n"
                         "QLogic Infiniband HCA n2,s,host,\nQLogic Infiniband HCA,s,host,\n"
                         "Intel Infiniband HCA localhost.localdomain,s,host,\nHCA-1,s,host,\n"
                         "NVIDIA Aggregation,s,host,\n(none) mlx4_0,s,host,\n"
                         "intel3 hfi1_0,s,host,\nnvidia mlx5_0,s,host,\n")),
        ==, "SwitchName=s Nodes=intel3,n[1-2],nvidia\n");
    g_assert_cmpstr(
        topology(as_dump("from,to,from_kind,to_kind\nAcme HCA n1,s,host,switch\n"
                         "Mellanox ConnectX-5 HCA n2,s,host,\nCornelis Omni-Path HFI n3,s,host,\n"
                         "Acme fast card n4,s,host,\nAcme HCA,s,host,\nAcme HCA mlx5_0,s,host,\n"
                         "Login HCA 1,s,host,\nStore mlx5_0 port 1,s,host,\nn5 HCA A,s,host,\n")),
        ==, "SwitchName=s Nodes=Login,Store,n[1-3,5]\n");
}

static void test_roots(void)
{
    g_assert_true(g_str_has_suffix(topology("dragonfly_plus(2, 2, 2, 1)"),
                                   "SwitchName=spine2-0 Switches=leaf2-[0-1]\n"
                                   "SwitchName=fabric Switches=spine0-0,spine1-0,spine2-0\n"));
    struct outcome torus = WEFT("export", "torus(2, 3, hosts = 1)", "--format", "slurm");
    assert_exits(torus, 0, "do not form a tree");
    assert_contains(torus.out, "SwitchName=fabric Switches=n0-[0-2],n1-[0-2]\n");
    struct outcome cut =
        WEFT("export", "leaf_spine(2, 1, 2)", "--fail", "spine[0]", "--format", "slurm");
    assert_exits(cut, 0, "2 pieces");
    g_assert_null(strstr(cut.out, "Switches="));
    assert_exits(WEFT("export", "ring(4)", "--format", "slurm"), 2, "nodes");
}

static void test_switches_inside_servers(void)
{
    scratch_file("gpus.weft", "network gpus() { host gpu[2, 2]\n switch inner[2]\n switch leaf[2]\n"
                              "switch top\n for r in 0..<2 { leaf[r] -- top }\n"
                              "for s in 0..<2, r in 0..<2 { gpu[s, r] -- inner[s] }\n"
                              "for s in 0..<2, r in 0..<2 { gpu[s, r] -- leaf[r] } }");
    g_assert_cmpstr(topology("gpus.weft"), ==,
                    "SwitchName=leaf0 Nodes=gpu0-0,gpu1-0\nSwitchName=leaf1 Nodes=gpu0-1,gpu1-1\n"
                    "SwitchName=top Switches=leaf[0-1]\n");
}

/* Its 200 compute leaves are 25 groups of 8 rails. */
static void test_selene(void)
{
    const char *path = sample_path("infiniband/selene-compute.txt");
    if (!path)
        return;
    g_auto(GStrv) parts = g_strsplit(topology(path), "Nodes=luna-", -1);
    g_assert_cmpuint(g_strv_length(parts) - 1, ==, 25);
}

static bool write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && (write(file, text, strlen(text)) > 0) + (close(file) == 0) == 2;
}

/* Moves this process to a network that has only loopback, as the user nobody: root would have to
 * set its groups. Slurm resolves no address unless there is one besides 127.0.0.1. */
static bool enter_private_network(void)
{
    g_autofree char *user = g_strdup_printf("65534 %u 1", geteuid());
    g_autofree char *group = g_strdup_printf("65534 %u 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0 || !write_setting("/proc/self/uid_map", user) ||
        !write_setting("/proc/self/setgroups", "deny") ||
        !write_setting("/proc/self/gid_map", group))
        return false;
    struct ifreq up = {.ifr_name = "lo", .ifr_flags = IFF_UP}, second = {.ifr_name = "lo:1"};
    struct sockaddr_in address = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK + 1)};
    memcpy(&second.ifr_addr, &address, sizeof address);
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return control >= 0 && ioctl(control, SIOCSIFFLAGS, &up) == 0 &&
           ioctl(control, SIOCSIFADDR, &second) == 0 && close(control) == 0;
}

/* The one match below the folder that ./dev unpacks Slurm into, or NULL. */
static char *unpacked(const char *pattern)
{
    g_autofree char *path = g_build_filename(g_getenv("WEFT_BUILD"), "slurm", pattern, NULL);
    glob_t found;
    char *match = glob(path, 0, NULL, &found) == 0 ? g_strdup(found.gl_pathv[0]) : NULL;
    globfree(&found);
    return match;
}

static void die_with_parent(void *unused)
{
    (void)unused;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

/* Starts slurmctld on the network's topology.conf, and asks where a job would run. */
static const char *place_job(const char *network, const char *nodes, const char *size,
                             const char *most_leaves)
{
    g_autofree char *controller = unpacked("usr/sbin/slurmctld*");
    g_autofree char *sbatch = unpacked("usr/bin/sbatch");
    g_autofree char *plugins = unpacked("usr/lib/*/slurm-wlm");
    g_autofree char *settings = g_strdup_printf(
        "ClusterName=test\nSlurmctldHost=localhost(127.0.0.1)\nSlurmUser=nobody\n"
        "AuthType=auth/none\nCredType=cred/none\nMailProg=/bin/true\nMpiDefault=none\n"
        "ProctrackType=proctrack/pgid\nSelectType=select/cons_tres\nMessageTimeout=60\n"
        "TopologyPlugin=topology/tree\nPluginDir=%s\nStateSaveLocation=%s\n"
        "SlurmctldPidFile=%s\nNodeName=%s State=CLOUD\nPartitionName=all Nodes=ALL Default=YES\n",
        plugins, scratch_path("."), scratch_path("pid"), nodes);
    scratch_file("topology.conf", topology(network));
    g_autofree char *file = g_strconcat("SLURM_CONF=", scratch_file("slurm.conf", settings), NULL);
    g_autofree char *libraries = g_strconcat("LD_LIBRARY_PATH=", plugins, NULL);
    const char *words[] = {"env", "-i", file, libraries, controller, "-D", "-c", "-i", NULL};
    GPid child;
    g_assert_true(g_spawn_async(scratch_path("."), (char **)words, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                die_with_parent, NULL, &child, NULL));
    /* sbatch keeps trying until the controller listens. */
    struct outcome outcome = RUN("env", "-i", file, libraries, sbatch, "--test-only", "--nodes",
                                 size, "--switches", most_leaves, "--wrap=true");
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_exits(outcome, 0, " on nodes ");
    return outcome.err;
}

static void test_under_slurmctld(void)
{
    g_autofree char *controller = unpacked("usr/sbin/slurmctld*");
    if (!controller) {
        g_test_skip("slurmctld is not in the build folder; ./dev test unpacks it");
        return;
    }
    if (!enter_private_network()) {
        g_test_skip("slurmctld needs a private network namespace, which cannot be made here");
        return;
    }
    const char *placed = place_job(rails(""), "gpu[0-7]", "4", "1");
    g_test_message("%s", placed);
    g_assert_true(strstr(placed, " gpu[0-3] ") || strstr(placed, " gpu[4-7] "));
    assert_contains(place_job("dragonfly_plus(2, 2, 2, 1)", "host[0-2]-[0-1]-[0-1]", "12", "6"),
                    "using 12 processors");
}

int main(int count, char **words)
{
    test_init(&count, &words);
    g_test_add_func("/slurm/names", test_names);
    g_test_add_func("/slurm/rails", test_rails);
    g_test_add_func("/slurm/makers-descriptions", test_makers_descriptions);
    g_test_add_func("/slurm/roots", test_roots);
    g_test_add_func("/slurm/switches-inside-servers", test_switches_inside_servers);
    g_test_add_func("/slurm/selene", test_selene);
    /* Last, since the process stays in the namespace. */
    g_test_add_func("/slurm/under-slurmctld", test_under_slurmctld);
    return g_test_run();
}
