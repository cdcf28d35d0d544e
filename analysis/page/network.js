/* Reads the network that routes.c packs, and finds things in it. */
/* exported Network, NumberStream, byName, linkName, loadText, matching, useOf */

/**
 * @typedef {{name: string, kind: string, isHost: boolean, endpoint: number, failed: boolean,
 *     service: boolean, shape: number, port: number, out: Channel[], links: Link[],
 *     entries: ?Uint32Array}} Vertex
 *     `endpoint` and `shape` are -1 where there is none. Packets must arrive on `port`, unless 0.
 *     `out` has the working channels, and `links` the failed ones too.
 * @typedef {{from: Vertex, fromPort: number, to: Vertex, toPort: number, line: number,
 *     bandwidth: string, oneWay: boolean, failed: boolean, pairs: number, use: number,
 *     back: ?Channel}} Channel `use` is its load over its bandwidth, in % of the highest.
 * @typedef {Channel} Link A cable, as the busier of its channels.
 */

/** In the order of weft_kind. */
const KINDS = ['switch', 'host', 'node'];
const COLLATOR = new Intl.Collator('en', {numeric: true});

/**
 * Numbers within names count by their value, so that leaf9 comes before leaf10.
 * @param {{name: string}} a
 * @param {{name: string}} b
 * @returns {number}
 */
function byName(a, b) {
    return COLLATOR.compare(a.name, b.name);
}

/**
 * @param {Vertex[]} vertices
 * @param {string} text
 * @returns {Vertex[]} those that have it in their names, whatever the letter case and the spaces.
 *     They keep their order, but that whole names come first.
 */
function matching(vertices, text) {
    const plain = name => name.replace(/\s+/g, '').toLowerCase(), part = plain(text);
    const found = vertices.filter(vertex => plain(vertex.name).includes(part));
    const isWhole = vertex => plain(vertex.name) === part;
    return [...found.filter(isWhole), ...found.filter(vertex => !isWhole(vertex))];
}

/**
 * @param {Channel} channel
 * @returns {string}
 */
function linkName({from, fromPort, to, toPort, oneWay}) {
    return `${from.name}:${fromPort} ${oneWay ? '→' : '↔'} ${to.name}:${toPort}`;
}

/**
 * @param {Link[]} links
 * @returns {number} that of the busiest
 */
function useOf(links) {
    return links.reduce((most, link) => Math.max(most, link.use), 0);
}

/**
 * @param {?Channel} channel
 * @returns {string}
 */
function loadText(channel) {
    if (!channel || channel.failed)
        return channel ? 'failed' : '';
    const pairs = channel.pairs.toLocaleString('en');
    return `${channel.use}%, ${pairs} pair${channel.pairs === 1 ? '' : 's'}`;
}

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

class Network {
    /** @param {Uint8Array} bytes */
    constructor(bytes) {
        const stream = new NumberStream(bytes);
        /** @type {Vertex[]} */
        this.vertices = stream.list(() => {
            const name = stream.text(), kind = KINDS[stream.next()];
            return {
                name, kind, isHost: kind === 'host', endpoint: stream.next() - 1,
                failed: stream.next() === 1, service: stream.next() === 1,
                shape: stream.next() - 1, port: stream.next(), out: [], links: [], entries: null,
            };
        });
        this.readChannels(stream);
        /** @type {Link[][]} by line */
        this.bundles = [];
        this.pairChannels();
    }

    /** @param {NumberStream} stream */
    readChannels(stream) {
        const bandwidths = stream.list(() => stream.text());
        this.loaded = stream.next() === 1;
        const working = stream.next();
        let from = 0, to = 0, line = -1;
        /** @type {Channel[]} */
        this.channels = stream.list((_, index) => {
            const failed = index >= working, loaded = this.loaded && !failed;
            return {
                from: this.vertices[from += stream.change()], fromPort: stream.next(),
                to: this.vertices[to += stream.change()], toPort: stream.next(),
                line: line += stream.change(), bandwidth: bandwidths[stream.next()],
                oneWay: stream.next() === 1, failed, pairs: loaded ? stream.next() : 0,
                use: loaded ? stream.next() / 10 : 0, back: null,
            };
        });
        for (const channel of this.channels.slice(0, working))
            channel.from.out.push(channel);
    }

    /** Makes links of the channels. Half of a two-way link waits at its port for the other. */
    pairChannels() {
        const waiting = new Map(this.vertices.map(vertex => [vertex, []]));
        for (const channel of this.channels) {
            const back = channel.oneWay ? null : waiting.get(channel.to)[channel.toPort];
            if (!back && !channel.oneWay) {
                waiting.get(channel.from)[channel.fromPort] = channel;
                continue;
            }
            if (back)
                [channel.back, back.back] = [back, channel];
            const link = back && back.use >= channel.use ? back : channel;
            for (const end of new Set([link.from, link.to]))
                end.links.push(link);
            if (link.line >= 0)
                (this.bundles[link.line] = this.bundles[link.line] || []).push(link);
        }
    }

    /** @returns {Vertex[]} all of them, by name, with the service hosts last */
    sorted() {
        this.order = this.order ||
            [...this.vertices].sort((a, b) => a.service - b.service || byName(a, b));
        return this.order;
    }

    /**
     * @param {number[]} shapes
     * @returns {Vertex[]} what they stand for, but for service hosts that are part of a switch
     */
    inShapes(shapes) {
        const wanted = new Set(shapes), all = this.sorted().filter(one => wanted.has(one.shape));
        return all.some(one => !one.service) ? all.filter(one => !one.service) : all;
    }
}
