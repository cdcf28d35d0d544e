/* Choosing two endpoints, by click or by name, and listing the route between them. */
/* global MOST_LISTED, element, matching */
/* exported Finder */

/** @typedef {{network: string, options: string, dashed: boolean}} PathWords quoted for a shell */

/**
 * @param {string} word
 * @returns {string} the same for a shell
 */
function shellWord(word) {
    return /^\w[\w.,:/-]*$/.test(word) ? word : `'${word.split('\'').join('\'\\\'\'')}'`;
}

/**
 * @param {Hop[]} hops
 * @returns {HTMLElement} a table with the columns of `weft path`
 */
function hopTable(hops) {
    const adaptive = hops.some(hop => hop.choices > 1);
    const row = (tag, cells) => element('tr', '', ...cells.slice(0, adaptive ? 6 : 5)
        .map((cell, column) => element(tag, [0, 2].includes(column) ? '' : 'number', `${cell}`)));
    const body = element('tbody', '');
    for (const {channel: {from, fromPort, to, toPort}, vc, choices} of hops)
        body.append(row('td', [from.name, fromPort, to.name, toPort, vc, choices]));
    const titles = row('th', ['From', 'Port', 'To', 'Port', 'VC', 'Alternatives']);
    return element('div', 'scroll',
        element('table', 'columns', element('thead', '', titles), body));
}

class Finder {
    /**
     * @param {HTMLElement} root of the diagram
     * @param {Network} network
     * @param {Routes} routes
     * @param {PathWords} words
     * @param {function(?Overlay): void} onRoute is given what to highlight
     */
    constructor(root, network, routes, words, onRoute) {
        Object.assign(this, {network, routes, words, onRoute});
        const named = name => root.querySelector(`[name=${name}]`);
        /** @type {HTMLInputElement[]} */
        this.inputs = [named('from'), named('to')];
        /** @type {Array<Vertex|undefined>} */
        this.ends = [undefined, undefined];
        this.output = root.querySelector('.route');
        this.inputs.forEach((input, end) => this.watch(input, end));
        named('swap').onclick = () => this.setEnds(this.ends[1], this.ends[0]);
        named('clear').onclick = () => this.setEnds(undefined, undefined);
        root.querySelector('.finder').hidden = false;
    }

    /**
     * @param {string} text
     * @returns {Vertex[]} the endpoints that have it in their names, sorted
     */
    candidates(text) {
        return matching(this.network.sorted().filter(vertex => vertex.endpoint >= 0), text);
    }

    /**
     * Suggests names while the user types, and takes the text once it names an endpoint. Enter
     * takes the first suggestion.
     * @param {HTMLInputElement} input
     * @param {number} end 0 for the source, 1 for the destination
     */
    watch(input, end) {
        const list = element('datalist', '');
        list.id = `names-${document.querySelectorAll('datalist').length}`;
        input.after(list);
        input.setAttribute('list', list.id);
        const suggest = () => list.replaceChildren(...this.candidates(input.value)
            .slice(0, MOST_LISTED).map(vertex => new Option('', vertex.name)));
        input.onfocus = suggest;
        input.oninput = () => {
            suggest();
            this.ends[end] = this.routes.find(input.value);
            this.update();
        };
        input.onkeydown = ({key}) => {
            const first = key === 'Enter' && input.value.trim() &&
                (this.ends[end] || this.candidates(input.value)[0]);
            if (first)
                this.setEnd(end, first);
        };
    }

    /**
     * @param {Vertex|undefined} source
     * @param {Vertex|undefined} destination
     */
    setEnds(source, destination) {
        this.ends = [source, destination];
        this.inputs.forEach((input, end) => {
            input.value = this.ends[end] ? this.ends[end].name : '';
        });
        this.update();
    }

    /**
     * @param {number} end 0 for the source, 1 for the destination
     * @param {Vertex} vertex
     */
    setEnd(end, vertex) {
        this.ends[end] = vertex;
        this.inputs[end].value = vertex.name;
        this.update();
    }

    /** @param {Vertex} vertex It ends the route that is begun, or else begins one. */
    choose(vertex) {
        const [source, destination] = this.ends;
        if (source && !destination)
            this.setEnds(source, vertex);
        else
            this.setEnds(vertex, source ? undefined : destination);
    }

    /**
     * @param {number} shape
     * @returns {Vertex[]} the endpoints that it stands for and, for switches, their hosts
     */
    endpointsAt(shape) {
        const inside = this.network.inShapes([shape]), isEndpoint = one => one.endpoint >= 0;
        if (inside.some(one => !one.isHost && isEndpoint(one)))
            return inside.filter(isEndpoint);
        const hosts = inside.filter(one => !one.isHost).flatMap(one => one.out).map(({to}) => to)
            .filter(one => one.isHost && !one.service);
        return [...new Set([...inside, ...hosts])].filter(isEndpoint);
    }

    /** @returns {string} the command that prints the chosen route */
    command() {
        const {network, options, dashed} = this.words;
        const names = this.ends.map(vertex => shellWord(vertex.name)).join(' ');
        return dashed || this.ends.some(vertex => vertex.name.startsWith('-')) ?
            `weft path${options} -- ${network} ${names}` :
            `weft path ${network} ${names}${options}`;
    }

    /** @returns {string} what to do next */
    advice() {
        const unknown = this.inputs.find((input, end) => input.value && !this.ends[end]);
        if (unknown) {
            const found = this.candidates(unknown.value), text = `“${unknown.value}”`;
            if (found.length)
                return `${found.length} endpoints match ${text}. Enter takes ${found[0].name}.`;
            return matching(this.network.vertices, unknown.value).length ?
                `Only switches match ${text}, and a route joins endpoints.` :
                `No endpoint has the name or number ${text}.`;
        }
        return this.ends.some(Boolean) ? 'Now click or name the other end.' :
            'Click two endpoints, or name them, to see the route between them.';
    }

    update() {
        const [source, destination] = this.ends;
        let hops = [];
        if (!source || !destination) {
            this.output.replaceChildren(element('p', 'note', this.advice()));
        } else if (!this.routes.covers(destination)) {
            this.output.replaceChildren(element('p', 'warning',
                `The routes to ${destination.name} are not in this page. This command shows it:`));
        } else {
            const route = this.routes.follow(source, destination);
            hops = route.hops;
            this.list(route);
        }
        if (source && destination)
            this.output.append(element('pre', 'command', this.command()));
        this.onRoute(source || destination ? this.highlight(hops) : null);
    }

    /** @param {Route} route */
    list({hops, problem}) {
        const count = hops.filter(({channel}) => !channel.from.isHost && !channel.to.isHost).length;
        const adaptive = hops.some(hop => hop.choices > 1) ?
            ' The routing is adaptive; this takes the first alternative each time.' : '';
        this.output.replaceChildren(problem ?
            element('p', 'warning', `It does not arrive: ${problem}.`) :
            element('p', '', `${count} hop${count === 1 ? '' : 's'} between routers.${adaptive}`));
        if (hops.length)
            this.output.append(hopTable(hops));
    }

    /**
     * @param {Hop[]} hops
     * @returns {Overlay}
     */
    highlight(hops) {
        const [source, destination] = this.ends, lines = [], inner = [], shapes = [];
        const mark = (vertex, number) => {
            if (vertex && vertex.shape >= 0)
                shapes[vertex.shape] = number;
        };
        for (const {channel} of hops) {
            mark(channel.to, 3);
            if (channel.line >= 0)
                lines[channel.line] = 1;
            else if (channel.from.shape >= 0 && channel.from.shape === channel.to.shape)
                inner[channel.to.shape] = 1;
        }
        mark(destination, 1);
        mark(source, 2);
        const unseen = hops.filter(hop => hop.channel.line < 0).length;
        const aside = unseen ? ` (${unseen} of its ${hops.length} channels are not drawn)` : '';
        return {
            name: 'route', title: 'Route', graded: false, lines, inner, shapes,
            lineLegend: hops.length ? `The route${aside}` : '',
            shapeLegend: [destination ? `To ${destination.name}` : '',
                source ? `From ${source.name}` : '', shapes.includes(3) ? 'On the way' : ''],
        };
    }
}
