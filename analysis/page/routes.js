/* Reads the table that routes.c packs, and follows routes through it as `weft path` does. */
/* global NumberStream, matching */
/* exported Routes */

/**
 * @typedef {{inPort: number, inVc: number, port: number, vc: number}} Case
 * @typedef {{channel: Channel, vc: number, choices: number}} Hop
 * @typedef {{hops: Hop[], problem: ?string}} Route `problem` says why it does not arrive.
 */

const ANY = 0xffff;

class Routes {
    /**
     * @param {Network} network
     * @param {Uint8Array} bytes
     */
    constructor(network, bytes) {
        const stream = new NumberStream(bytes);
        this.vertices = network.vertices;
        this.endpoints = this.vertices.filter(vertex => vertex.endpoint >= 0)
            .sort((a, b) => a.endpoint - b.endpoint);
        this.byName = new Map(this.endpoints.map(vertex => [vertex.name, vertex]));
        this.step = stream.next();
        this.readTable(stream);
    }

    /** @param {NumberStream} stream */
    readTable(stream) {
        const destinations = Math.ceil(this.endpoints.length / this.step);
        for (let vertex; (vertex = stream.next());) {
            const entries = new Uint32Array(destinations);
            for (let i = 0; i < destinations; i++)
                entries[i] = stream.next();
            this.vertices[vertex - 1].entries = entries;
        }
        /** @type {Case[][]} */
        this.rules = [[]];
        while (stream.at < stream.bytes.length) {
            this.rules.push(stream.list(() => ({
                inPort: stream.next(), inVc: stream.next(), port: stream.next(), vc: stream.next(),
            })));
        }
    }

    /**
     * @param {string} text
     * @returns {Vertex|undefined} the endpoint with this name; failing that, with this number; and
     *     failing that, the only one with this as all or part of its name, in any letter case
     */
    find(text) {
        const bare = text.trim(), exact = this.byName.get(text) || this.byName.get(bare) ||
            (/^\d+$/.test(bare) ? this.endpoints[Number(bare)] : undefined);
        if (exact || !bare)
            return exact;
        const found = matching(this.endpoints, bare);
        const whole = found.filter(one => matching([{name: bare}], one.name).length);
        return [whole, found].filter(list => list.length === 1).map(list => list[0])[0];
    }

    /**
     * @param {Vertex} destination
     * @returns {boolean} whether the page has the routes to it
     */
    covers(destination) {
        return destination.endpoint % this.step === 0;
    }

    /**
     * The cases with the most specific input win, and a host with one link needs none.
     * @param {Vertex} vertex
     * @param {number} inPort
     * @param {number} inVc
     * @param {Vertex} destination
     * @returns {{port: number, vc: number}[]} the ways on
     */
    lookup(vertex, inPort, inVc, destination) {
        const rule = vertex.entries ? vertex.entries[destination.endpoint / this.step] : 0;
        for (const [port, vc] of [[inPort, inVc], [inPort, ANY], [ANY, inVc], [ANY, ANY]]) {
            const matches = this.rules[rule].filter(one => one.inPort === port && one.inVc === vc);
            if (matches.length)
                return matches.map(one => ({port: one.port, vc: one.vc === ANY ? inVc : one.vc}));
        }
        const single = vertex.isHost && vertex.out.length === 1;
        return single ? [{port: vertex.out[0].fromPort, vc: inVc}] : [];
    }

    /**
     * Takes the first of any alternatives. A loop is found by remembering the hop at each power
     * of two, so that the list ends where the library's does.
     * @param {Vertex} source
     * @param {Vertex} destination one that the page covers
     * @returns {Route} the hops, as far as they go
     */
    follow(source, destination) {
        /** @type {Hop[]} */
        const hops = [];
        const lost = problem => ({hops, problem});
        if (source.failed || destination.failed)
            return lost(`${(destination.failed ? destination : source).name} has failed`);
        for (let at = source, inPort = 0, vc = 0, landmark = null; at !== destination;) {
            const ways = this.lookup(at, inPort, vc, destination);
            if (!ways.length)
                return lost(`${at.name} has no route to ${destination.name}`);
            const port = ways[0].port, channel = at.out.find(one => one.fromPort === port);
            if (!channel) {
                return lost(
                    `the route leaves ${at.name} by port ${port}, which has no working link`);
            }
            vc = ways[0].vc;
            if (landmark && landmark.channel === channel && landmark.vc === vc)
                return lost(`the route loops through ${at.name}`);
            hops.push({channel, vc, choices: ways.length});
            if ((hops.length & (hops.length - 1)) === 0)
                landmark = hops[hops.length - 1];
            at = channel.to;
            inPort = channel.toPort;
            if (at === destination ? at.port && at.port !== inPort : at.isHost)
                return lost(`the route ends at port ${inPort} of ${at.name}`);
        }
        return {hops, problem: null};
    }
}
