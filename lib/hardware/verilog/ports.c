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

/* One endpoint's signals for one kind of message. Ports are numbered kind by kind. */
struct port {
    uint32_t endpoint;
    const char *prefix;
    bool has[2]; /* by whether a signal is for sending */
};

static size_t port_count(const struct circuit *circuit)
{
    return (size_t)circuit_kinds(circuit) * circuit->network->endpoint_limit;
}

static struct port port_of(const struct circuit *circuit, uint32_t endpoint, unsigned kind)
{
    uint32_t vertex = circuit->network->addresses[endpoint].vertex;
    return (struct port){endpoint,
                         ports_prefix(kind),
                         {circuit_has_port(circuit, vertex, kind, false),
                          circuit_has_port(circuit, vertex, kind, true)}};
}

static struct port port_at(const struct circuit *circuit, size_t number)
{
    uint32_t count = circuit->network->endpoint_limit;
    return port_of(circuit, number % count, number / count);
}

static void write_slice(const struct circuit *circuit, struct port port,
                        const struct signal *signal, FILE *stream)
{
    size_t bits = signal_bits(circuit, signal);
    fprintf(stream, "%s%s[%zu +: %zu]", port.prefix, signal->name, port.endpoint * bits, bits);
}

/* For one kind: the flits behind the AXI-Stream ports, and the endpoints that may get them. */
static void declare_flits(const struct circuit *circuit, unsigned kind, FILE *stream)
{
    size_t addresses = (size_t)1 << circuit->address_bits;
    FOR_EACH_SIGNAL (s, flit_signals)
        fprintf(stream, "    wire [%zu:0] %s%s;\n", vector_bits(circuit, s) - 1, ports_prefix(kind),
                s->name);
    fprintf(stream, "    localparam [%zu:0] %sreceivers = ", addresses - 1, ports_prefix(kind));
    bench_write_endpoints(stream, circuit, addresses,
                          kind == REPLIES ? bench_is_requester : bench_is_responder);
    fputs(";\n", stream);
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
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            if (g_str_equal(s->name, "rx_ready") && !circuit_has_planes(circuit))
                fprintf(stream, ",\n    output wire [%zu:0] rx_stream",
                        (size_t)circuit->network->endpoint_limit * verilog_stream_bits(circuit) -
                            1);
            fprintf(stream, ",\n    %s wire [%zu:0] %s%s", s->is_input ? "input " : "output",
                    vector_bits(circuit, s) - 1, ports_prefix(kind), s->name);
        }
    }
    end_ports(job, stream);
    for (unsigned kind = 0; circuit->is_framed && kind < circuit_kinds(circuit); kind++)
        declare_flits(circuit, kind, stream);
}

void ports_connect(const struct circuit *circuit, uint32_t endpoint, bool sending, FILE *stream)
{
    FOR_EACH_SIGNAL (s, flit_signals) {
        if (is_sending(s) != sending)
            continue;
        fprintf(stream, ",\n        .%s({", s->name);
        for (unsigned kind = circuit_kinds(circuit); kind-- > 0;) {
            write_slice(circuit, port_of(circuit, endpoint, kind), s, stream);
            fputs(kind ? ", " : "})", stream);
        }
    }
}

/* Stands in for absent logic on the network's side of some signals, or else on the endpoint's. */
static void tie_off(const struct circuit *circuit, struct port port, const struct signal *list,
                    bool sending, bool as_network, FILE *stream)
{
    FOR_EACH_SIGNAL (s, list) {
        bool drives = s->is_input != as_network;
        if (is_sending(s) != sending)
            continue;
        if (drives)
            fputs("    assign ", stream);
        else
            fprintf(stream, "    wire unused%u_%s%s = ^", port.endpoint, port.prefix, s->name);
        write_slice(circuit, port, s, stream);
        fputs(drives ? " = 0;\n" : ";\n", stream);
    }
}

void ports_tie_off(const struct circuit *circuit, uint32_t endpoint, bool sending, FILE *stream)
{
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++)
        tie_off(circuit, port_of(circuit, endpoint, kind), flit_signals, sending, true, stream);
}

static void write_framer(const struct circuit *circuit, struct port port, bool sending,
                         FILE *stream)
{
    if (!port.has[sending]) {
        tie_off(circuit, port, axi_signals, sending, true, stream);
        tie_off(circuit, port, flit_signals, sending, false, stream);
        return;
    }
    const char *name = sending ? "framer" : "deframer";
    fprintf(stream, "    weft_%s #(.WIDTH(%u), .ADDRESS_BITS(%u)", name, circuit->spec.flit_bits,
            circuit->address_bits);
    if (sending)
        fprintf(stream, ", .SELF(%u), .DESTINATIONS(%sreceivers), .LOOPED(%d)", port.endpoint,
                port.prefix, bench_is_looped(circuit, port.endpoint));
    fprintf(stream, ") %s%s%u (\n        .clock(clock), .reset(reset)", port.prefix, name,
            port.endpoint);
    const struct signal *lists[] = {axi_signals, flit_signals};
    for (size_t inner = 0; inner < G_N_ELEMENTS(lists); inner++) {
        FOR_EACH_SIGNAL (s, lists[inner]) {
            if (is_sending(s) != sending)
                continue;
            fprintf(stream, ",\n        .%s(", s->name + (inner ? 0 : strlen("s_axis_")));
            write_slice(circuit, port, s, stream);
            putc(')', stream);
        }
    }
    fputs(");\n", stream);
}

void ports_write_framers(const struct circuit *circuit, uint32_t endpoint, FILE *stream)
{
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
        write_framer(circuit, port_of(circuit, endpoint, kind), true, stream);
        write_framer(circuit, port_of(circuit, endpoint, kind), false, stream);
    }
}

void ports_write_idle(const struct circuit *circuit, FILE *stream)
{
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            if (s->is_input)
                fprintf(stream, " .%s%s(%zu'd0),", ports_prefix(kind), s->name,
                        vector_bits(circuit, s));
        }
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
        /* Such an ending would run into the prefix of another endpoint's replies. */
        while (g_hash_table_contains(taken, name->str) || g_str_has_suffix(name->str, "_reply_"))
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
        for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
            struct port port = port_of(circuit, e, kind);
            FOR_EACH_SIGNAL (s, signals_of(circuit)) {
                if (!port.has[is_sending(s)])
                    continue;
                fprintf(stream, "%s\n    %s wire ", comma, s->is_input ? "input " : "output");
                if (s->width != FLAG)
                    fprintf(stream, "[%zu:0] ", signal_bits(circuit, s) - 1);
                fprintf(stream, "%s%s%s", names[e], port.prefix, s->name);
                comma = ",";
            }
        }
    }
}

/* A concatenation over the endpoints. Those without the port have a wire in its place. */
static void connect_named(const struct circuit *circuit, char *const *names, unsigned kind,
                          const struct signal *signal, FILE *stream)
{
    fprintf(stream, ",\n        .%s%s({", ports_prefix(kind), signal->name);
    for (uint32_t e = circuit->network->endpoint_limit; e-- > 0;) {
        struct port port = port_of(circuit, e, kind);
        if (port.has[is_sending(signal)])
            fprintf(stream, "\n            %s%s%s", names[e], port.prefix, signal->name);
        else
            fprintf(stream, "\n            %s%s_unused%u", port.prefix, signal->name, e);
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
    for (size_t p = 0; p < port_count(circuit); p++) {
        struct port port = port_at(circuit, p);
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            if (!port.has[is_sending(s)])
                fprintf(stream, "    wire [%zu:0] %s%s_unused%u%s;\n", signal_bits(circuit, s) - 1,
                        port.prefix, s->name, port.endpoint, s->is_input ? " = 0" : "");
        }
    }
    fputs("    weft_network network (\n        .clock(clock), .reset(reset)", stream);
    for (unsigned kind = 0; kind < circuit_kinds(circuit); kind++) {
        FOR_EACH_SIGNAL (s, signals_of(circuit))
            connect_named(circuit, names, kind, s, stream);
    }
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
        fprintf(stream, "    tri0 [%zu:0] %s;\n", port_count(circuit) * signal_bits(circuit, s) - 1,
                s->in_bench);
    fputs("\n    weft_named_network network (\n        .clock(clock), .reset(reset)", stream);
    for (size_t p = 0; p < port_count(circuit); p++) {
        struct port port = port_at(circuit, p);
        FOR_EACH_SIGNAL (s, signals_of(circuit)) {
            size_t bits = signal_bits(circuit, s);
            if (port.has[is_sending(s)])
                fprintf(stream, ",\n        .%s%s%s(%s[%zu +: %zu])", names[port.endpoint],
                        port.prefix, s->name, s->in_bench, p * bits, bits);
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
