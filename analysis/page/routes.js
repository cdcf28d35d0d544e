/* Reads the stream that routes.c packs, and follows routes through it as `weft path` does. */
/* exported Routes */

/**
 * @typedef {{name: string, isHost: boolean, endpoint: number, failed: boolean, shape: number,
 *     port: number, out: Channel[], entries: ?Uint32Array}} Vertex
 *     `endpoint` and `shape` are -1 where there is none. Packets must arrive on `port`, unless 0.
 * @typedef {{from: Vertex, fromPort: number, to: Vertex, toPort: number, line: number}} Channel
 * @typedef {{inPort: number, inVc: number, port: number, vc: number}} Case
 * @typedef {{channel: Channel, vc: number, choices: number}} Hop
 * @typedef {{hops: Hop[], problem: ?string}} Route `problem` says why it does not arrive.
 */

const ANY = 0xffff;
const HOST = 1;

class NumberStream {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
        this.decoder = new TextDecoder('utf-8', {ignoreBOM: true});
    }

    /** @returns {number} */
    next() {
        let number = 0;
        for (let scale = 1; ; scale *= 128) {
            const byte = this.bytes[this.at++];
            number += (byte & 127) * scale;
            if (!(byte & 128))
                return number;
        }
    }

    /** @returns {number} */
    change() {
        const number = this.next();
        return number % 2 ? -(number + 1) / 2 : number / 2;
    }

    /** @returns {string} */
    text() {
        const length = this.next();
        this.at += length;
        return this.decoder.decode(this.bytes.subarray(this.at - length, this.at));
    }

    /**
     * @template T
     * @param {function(): T} read
     * @returns {T[]} as many as the count that comes first
     */
    list(read) {
        return Array.from({length: this.next()}, read);
    }
}

class Routes {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        const stream = new NumberStream(bytes);
        /** @type {Vertex[]} */
        this.vertices = stream.list(() => ({
            name: stream.text(), isHost: stream.next() === HOST, endpoint: stream.next() - 1,
            failed: stream.next() === 1, shape: stream.next() - 1, port: stream.next(),
            out: [], entries: null,
        }));
        this.endpoints = this.vertices.filter(vertex => vertex.endpoint >= 0)
            .sort((a, b) => a.endpoint - b.endpoint);
        this.byName = new Map(this.endpoints.map(vertex => [vertex.name, vertex]));
        this.readChannels(stream);
        this.step = stream.next();
        this.readTable(stream);
    }

    /** @param {NumberStream} stream */
    readChannels(stream) {
        for (let left = stream.next(), from = 0, to = 0, line = -1; left > 0; left--) {
            const vertex = this.vertices[from += stream.change()];
            vertex.out.push({
                from: vertex, fromPort: stream.next(), to: this.vertices[to += stream.change()],
                toPort: stream.next(), line: line += stream.change(),
            });
        }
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
     * @returns {Vertex|undefined} the endpoint with this name or, failing that, this number
     */
    find(text) {
        const bare = text.trim();
        return this.byName.get(text) || this.byName.get(bare) ||
            this.byName.get(bare.replace(/\s+/g, '')) ||
            (/^\d+$/.test(bare) ? this.endpoints[Number(bare)] : undefined);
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
