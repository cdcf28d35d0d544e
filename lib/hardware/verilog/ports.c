#include "hardware/verilog/ports.h"

#include "base/error.h"
#include "hardware/circuits/barrier.h"
#include "hardware/verilog/test_bench.h"

enum signal_width {
    FLAG,
    DATA,
    FLIT,
    KEEP,
    ADDRESS
};

struct signal {
    const char *name;
    bool is_input;
    enum signal_width width;
    const char *in_bench;
};

static const struct signal flit_signals[] = {
    {"tx_valid", true, FLAG, "send_valid"},
    {"tx_last", true, FLAG, "send_last"},
    {"tx_data", true, FLIT, "send_data"},
    {"tx_ready", false, FLAG, "send_ready"},
    {"rx_valid", false, FLAG, "take_valid"},
    {"rx_last", false, FLAG, "take_last"},
    {"rx_data", false, FLIT, "take_data"},
    {"rx_ready", true, FLAG, "take_ready"},
    {0},
};

/* After its prefix, each name is that of a port of weft_framer or weft_deframer. */
static const struct signal axi_signals[] = {
    {"s_axis_tvalid", true, FLAG, "send_valid"}, {"s_axis_tready", false, FLAG, "send_ready"},
    {"s_axis_tdata", true, DATA, "send_data"},   {"s_axis_tkeep", true, KEEP, "send_keep"},
    {"s_axis_tlast", true, FLAG, "send_last"},   {"s_axis_tdest", true, ADDRESS, "send_dest"},
    {"s_axis_error", false, FLAG, "send_error"}, {"m_axis_tvalid", false, FLAG, "take_valid"},
    {"m_axis_tready", true, FLAG, "take_ready"}, {"m_axis_tdata", false, DATA, "take_data"},
    {"m_axis_tkeep", false, KEEP, "take_keep"},  {"m_axis_tlast", false, FLAG, "take_last"},
    {"m_axis_tid", false, ADDRESS, "take_id"},   {0},
};

#define FOR_EACH_SIGNAL(s, list) for (const struct signal *(s) = (list); (s)->name; (s)++)

static const struct signal *signals_of(const struct circuit *circuit)
{
    return circuit->is_framed ? axi_signals : flit_signals;
}

static bool is_sending(const struct signal *signal)
{
    return g_str_has_prefix(signal->in_bench, "send");
}

/* For one endpoint. */
static size_t signal_bits(const struct circuit *circuit, const struct signal *signal)
{
    const size_t bits[] = {[FLAG] = 1,
                           [DATA] = circuit->spec.flit_bits,
                           [FLIT] = circuit->flit_bits,
                           [KEEP] = (circuit->spec.flit_bits + 7) / 8,
                           [ADDRESS] = circuit->address_bits};
    return bits[signal->width];
}

static size_t vector_bits(const struct circuit *circuit, const struct signal *signal)
{
    return circuit->network->endpoint_limit * signal_bits(circuit, signal);
}

static void write_slice(const struct circuit *circuit, const char *vector,
                        const struct signal *signal, size_t index, FILE *stream)
{
    size_t bits = signal_bits(circuit, signal);
    fprintf(stream, "%s[%zu +: %zu]", vector, index * bits, bits);
}

static void declare_vectors(const struct circuit *circuit, const struct signal *list, FILE *stream)
{
    FOR_EACH_SIGNAL (s, list)
        fprintf(stream, "    wire [%zu:0] %s;\n", vector_bits(circuit, s) - 1, s->name);
}

static void start_module(const char *name, FILE *stream)
{
    fprintf(stream,
            "`default_nettype none\n\nmodule %s (\n    input  wire clock,\n    input  wire reset",
            name);
}

static void end_ports(const struct verilog *job, FILE *stream)
{
    if (job->options.barrier)
        barrier_write_ports(job->circuit.network, stream);
    fputs("\n);\n", stream);
}

void ports_write_top(const struct verilog *job, FILE *stream)
{
    const struct circuit *circuit = &job->circuit;
    fprintf(stream,
            "// Endpoint e has bit e of each flag, and bits [e*%u +: %u] of the data. A flit moves "
            "when valid\n// and ready are both high.",
            circuit->spec.flit_bits, circuit->spec.flit_bits);
    if (!circuit->is_framed)
        fprintf(stream, " The lowest %u bits of a packet's first flit are its destination.",
                circuit->address_bits);
    putc('\n', stream);
    start_module("weft_network", stream);
    FOR_EACH_SIGNAL (s, signals_of(circuit)) {
        if (g_str_equal(s->name, "rx_ready") && !circuit_has_planes(circuit))
            fprintf(stream, ",\n    output wire [%zu:0] rx_stream",
                    (size_t)circuit->network->endpoint_limit * verilog_stream_bits(circuit) - 1);
        fprintf(stream, ",\n    %s wire [%zu:0] %s", s->is_input ? "input " : "output",
                vector_bits(circuit, s) - 1, s->name);
    }
    end_ports(job, stream);
    if (!circuit->is_framed)
        return;
    declare_vectors(circuit, flit_signals, stream);
    fprintf(stream,
            "    localparam [%zu:0] DESTINATIONS = ", ((size_t)1 << circuit->address_bits) - 1);
    bench_write_endpoints(stream, circuit, (size_t)1 << circuit->address_bits, bench_is_working);
    fputs(";\n", stream);
}

/* The signals of one direction, at an endpoint that lacks it. */
static void tie_off(const struct circuit *circuit, uint32_t endpoint, bool sending, FILE *stream)
{
    const struct signal *lists[] = {axi_signals, flit_signals};
    for (size_t inner = 0; inner < G_N_ELEMENTS(lists); inner++) {
        FOR_EACH_SIGNAL (s, lists[inner]) {
            bool drives = s->is_input == inner;
            if (is_sending(s) != sending)
                continue;
            if (drives)
                fputs("    assign ", stream);
            else
                fprintf(stream, "    wire unused%u_%s = ^", endpoint, s->name);
            write_slice(circuit, s->name, s, endpoint, stream);
            fputs(drives ? " = 0;\n" : ";\n", stream);
        }
    }
}

static void write_framer(const struct circuit *circuit, uint32_t endpoint, bool sending,
                         FILE *stream)
{
    const char *name = sending ? "framer" : "deframer";
    fprintf(stream, "    weft_%s #(.WIDTH(%u), .ADDRESS_BITS(%u)", name, circuit->spec.flit_bits,
            circuit->address_bits);
    if (sending)
        fprintf(stream, ", .SELF(%u), .DESTINATIONS(DESTINATIONS), .LOOPED(%d)", endpoint,
                bench_is_looped(circuit, endpoint));
    fprintf(stream, ") %s%u (\n        .clock(clock), .reset(reset)", name, endpoint);
    const struct signal *lists[] = {axi_signals, flit_signals};
    for (size_t inner = 0; inner < G_N_ELEMENTS(lists); inner++) {
        FOR_EACH_SIGNAL (s, lists[inner]) {
            if (is_sending(s) != sending)
                continue;
            fprintf(stream, ",\n        .%s(", s->name + (inner ? 0 : strlen("s_axis_")));
            write_slice(circuit, s->name, s, endpoint, stream);
            putc(')', stream);
        }
    }
    fputs(");\n", stream);
}

void ports_write_framers(const struct circuit *circuit, uint32_t endpoint, FILE *stream)
{
    bool works = bench_is_working(circuit, endpoint);
    (works ? write_framer : tie_off)(circuit, endpoint, true, stream);
    (works ? write_framer : tie_off)(circuit, endpoint, false, stream);
}

void ports_write_idle(const struct circuit *circuit, FILE *stream)
{
    FOR_EACH_SIGNAL (s, signals_of(circuit)) {
        if (s->is_input)
            fprintf(stream, " .%s(%zu'd0),", s->name, vector_bits(circuit, s));
    }
    putc('\n', stream);
}

/* The runs of letters and digits in each endpoint's name, with an underscore after each. A name
 * that is taken gets the endpoint's number. */
static GStrv name_endpoints(const weft_network *network)
{
    enum {
        LONGEST = 64
    }; /* tools limit an identifier's length */
    GStrv names = g_new0(char *, network->endpoint_limit + 1);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        GString *name = g_string_new(NULL);
        for (const char *at = weft_vertex_name(network, network->addresses[e].vertex);
             *at && name->len < LONGEST; at++) {
            if (g_ascii_isalnum(*at))
                g_string_append_c(name, *at);
            else if (name->len && !g_str_has_suffix(name->str, "_"))
                g_string_append_c(name, '_');
        }
        if (!g_ascii_isalpha(*name->str))
            g_string_prepend_c(name, 'e');
        if (!g_str_has_suffix(name->str, "_"))
            g_string_append_c(name, '_');
        while (g_hash_table_contains(taken, name->str))
            g_string_append_printf(name, "e%u_", e);
        g_hash_table_add(taken, names[e] = g_string_free(name, false));
    }
    return names;
}

static void write_named_ports(const struct circuit *circuit, char *const *names, FILE *stream)
{
    const weft_network *network = circuit->network;
    for (uint32_t e = 0; e < network->endpoint_limit; e++) {
        if (!bench_is_working(circuit, e))
            continue;
        fputs(",\n\n    // ", stream);
        verilog_quote(stream, weft_vertex_name(network, network->addresses[e].vertex));
        fprintf(stream, ", endpoint %u", e);
        const char *comma = "";
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            fprintf(stream, "%s\n    %s wire ", comma, s->is_input ? "input " : "output");
            if (s->width != FLAG)
                fprintf(stream, "[%zu:0] ", signal_bits(circuit, s) - 1);
            fprintf(stream, "%s%s", names[e], s->name);
            comma = ",";
        }
    }
}

/* A concatenation over the endpoints. Those without the port have a wire in its place. */
static void connect_named(const struct circuit *circuit, char *const *names,
                          const struct signal *signal, FILE *stream)
{
    fprintf(stream, ",\n        .%s({", signal->name);
    for (uint32_t e = circuit->network->endpoint_limit; e-- > 0;) {
        if (bench_is_working(circuit, e))
            fprintf(stream, "\n            %s%s", names[e], signal->name);
        else
            fprintf(stream, "\n            %s_unused%u", signal->name, e);
        fputs(e ? "," : "})", stream);
    }
}

weft_status ports_write_named(const struct verilog *job, weft_error *error)
{
    const struct circuit *circuit = &job->circuit;
    FILE *stream;
    TRY(verilog_open(job, "weft_named_network.v", &stream, error));
    g_auto(GStrv) names = name_endpoints(circuit->network);
    fputs("// weft_network, with each endpoint's ports named after its vertex.\n", stream);
    start_module("weft_named_network", stream);
    write_named_ports(circuit, names, stream);
    end_ports(job, stream);
    for (uint32_t e = 0; e < circuit->network->endpoint_limit; e++) {
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            if (!bench_is_working(circuit, e))
                fprintf(stream, "    wire [%zu:0] %s_unused%u%s;\n", signal_bits(circuit, s) - 1,
                        s->name, e, s->is_input ? " = 0" : "");
        }
    }
    fputs("    weft_network network (\n        .clock(clock), .reset(reset)", stream);
    FOR_EACH_SIGNAL (s, signals_of(circuit))
        connect_named(circuit, names, s, stream);
    if (job->options.barrier)
        barrier_write_connections(stream);
    fputs(");\nendmodule\n\n`default_nettype wire\n", stream);
    return WEFT_OK;
}

void ports_write_tested(const struct circuit *circuit, FILE *stream)
{
    g_auto(GStrv) names = name_endpoints(circuit->network);
    fputs("    wire clock, reset;\n", stream);
    FOR_EACH_SIGNAL (s, axi_signals)
        fprintf(stream, "    tri0 [%zu:0] %s;\n", vector_bits(circuit, s) - 1, s->in_bench);
    fputs("\n    weft_named_network network (\n        .clock(clock), .reset(reset)", stream);
    for (uint32_t e = 0; e < circuit->network->endpoint_limit; e++) {
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            if (!bench_is_working(circuit, e))
                continue;
            fprintf(stream, ",\n        .%s%s(", names[e], s->name);
            write_slice(circuit, s->in_bench, s, e, stream);
            putc(')', stream);
        }
    }
    fputs(");\n\n", stream);
}

void ports_connect_bench(FILE *stream)
{
    fputs("        .clock(clock), .reset(reset)", stream);
    FOR_EACH_SIGNAL (s, axi_signals)
        fprintf(stream, ",\n        .%s(%s)", s->in_bench, s->in_bench);
}
