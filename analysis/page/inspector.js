/* The panel in which a pod, a shape, a line or a vertex is opened: a close-up, and its links. */
/* global MOST_LISTED, button, byName, counted, drawCloseup, element, linkName, loadText */
/* exported Inspector */

/** A close-up has at most so many columns, vertices in one, and neighbours in one. */
const MOST_COLUMNS = 4, MOST_IN_COLUMN = 300, MOST_NEIGHBOURS = 48;

/**
 * @param {Vertex[]} vertices
 * @returns {string} such as "7 switches, 132 hosts"
 */
function census(vertices) {
    return [['switch', 'switches'], ['node', 'nodes'], ['host', 'hosts']]
        .map(([one, many]) => [vertices.filter(vertex => vertex.kind === one).length, one, many])
        .filter(([count]) => count).map(words => counted(...words)).join(', ');
}

class Inspector {
    /**
     * @param {HTMLElement} panel
     * @param {Network} network
     * @param {Picture} picture
     * @param {{go: function((Vertex|Link)): void, onClose: function(): void}} actions
     */
    constructor(panel, network, picture, actions) {
        Object.assign(this, {panel, network, picture, actions});
        panel.onkeydown = ({key}) => key === 'Escape' && this.close();
    }

    close() {
        if (this.panel.contains(document.activeElement))
            this.picture.svg.parentElement.focus({preventScroll: true});
        this.panel.hidden = true;
        this.actions.onClose();
    }

    /**
     * @param {Vertex[]} vertices
     * @returns {Vertex[][]} a column for each row of the diagram that they are in, from the bottom
     *     up, with hosts first; or just hosts and routers, if the rows are many
     */
    columnsOf(vertices) {
        const heights = new Map([...new Set(vertices.map(vertex => vertex.shape))].map(shape =>
            [shape, shape < 0 ? 0 : Math.round(this.picture.centreOf(shape).y)]));
        const routers = vertices.filter(vertex => !vertex.isHost).sort(byName);
        const rows = [...new Set(routers.map(({shape}) => heights.get(shape)))];
        const columns = rows.length >= MOST_COLUMNS ? [routers] : rows.sort((a, b) => b - a)
            .map(row => routers.filter(({shape}) => heights.get(shape) === row));
        const switchOf = host => host.out.length ? host.out[0].to : host;
        const hosts = vertices.filter(vertex => vertex.isHost)
            .sort((a, b) => byName(switchOf(a), switchOf(b)) || byName(a, b));
        return [hosts, ...columns].filter(column => column.length);
    }

    /**
     * @param {string} title
     * @param {Vertex[]} vertices of a pod or a shape. Its hosts are drawn only if they are few.
     */
    openPod(title, vertices) {
        const links = [...new Set(vertices.flatMap(vertex => vertex.links))];
        const columns = this.columnsOf(vertices);
        if (columns.length > 1 && columns[0][0].isHost && columns[0].length > MOST_NEIGHBOURS)
            columns.shift();
        if (columns.length === 1)
            this.addNeighbours(columns, links);
        this.open(title, census(vertices), columns, links, null, []);
    }

    /**
     * Hosts and what is lower in the diagram stand to the left, and the others to the right.
     * @param {Vertex[][]} columns one, to which it adds
     * @param {Link[]} links
     */
    addNeighbours(columns, links) {
        const inside = new Set(columns[0]), [{shape, isHost}] = columns[0];
        const height = number => number < 0 ? 0 : this.picture.centreOf(number).y;
        const others = [...new Set(links.flatMap(({from, to}) => [from, to]))]
            .filter(vertex => !inside.has(vertex) && !vertex.service).sort(byName);
        const isLower = other =>
            other.isHost || (!isHost && height(other.shape) > height(shape) + 1);
        const left = others.filter(isLower), right = others.filter(other => !isLower(other));
        const fits = column => column.length && column.length <= MOST_NEIGHBOURS;
        columns.unshift(...[left].filter(fits));
        columns.push(...[right].filter(fits));
    }

    /**
     * @param {Vertex} vertex
     * @param {HTMLButtonElement[]} buttons
     */
    openVertex(vertex, buttons) {
        const columns = [[vertex]];
        const port = link => link.from === vertex ? link.fromPort : link.toPort;
        this.addNeighbours(columns, vertex.links);
        const facts = [vertex.service ? 'service host' : vertex.kind, vertex.failed ? 'failed' : '',
            vertex.endpoint >= 0 && !vertex.service ? `endpoint ${vertex.endpoint}` : '',
            vertex.shape < 0 ? 'left out of the diagram' : ''];
        this.open(vertex.name, facts.filter(Boolean).join(', '), columns,
            [...vertex.links].sort((a, b) => port(a) - port(b)), vertex, buttons);
    }

    /**
     * @param {Link[]} links of a line
     * @param {?Link} chosen one of them
     */
    openBundle(links, chosen) {
        const ends = [...new Set(links.flatMap(({from, to}) => [from, to]))].sort(byName);
        const near = ends.filter(({shape}) => shape === ends[0].shape);
        const columns = near.length === ends.length || this.columnsOf(ends).length === 2 ?
            this.columnsOf(ends) : [near, ends.filter(({shape}) => shape !== ends[0].shape)];
        const single = chosen || (links.length === 1 && links[0]);
        this.open(single ? linkName(single) : 'A bundle',
            chosen && links.length > 1 ? 'one of a bundle' : '', columns, links, chosen, []);
    }

    /**
     * @param {string} title
     * @param {string} facts
     * @param {Vertex[][]} columns
     * @param {Link[]} links A vertex's keep their order. Others are listed from the failed ones to
     *     the idle.
     * @param {?(Vertex|Link)} chosen
     * @param {HTMLButtonElement[]} buttons
     */
    open(title, facts, columns, links, chosen, buttons) {
        const vertex = chosen && chosen.links ? chosen : null;
        const listed = vertex ? links : [...links].sort((a, b) => (b === chosen) - (a === chosen) ||
            b.failed - a.failed || b.use - a.use || byName(a.from, b.from) ||
            a.fromPort - b.fromPort);
        const closeup = columns.some(column => column.length > MOST_IN_COLUMN) ?
            element('p', 'note', 'These are too many to draw.') :
            element('div', 'closeup', drawCloseup(columns, links,
                {loaded: this.network.loaded, chosen, go: this.actions.go}));
        const filter = Object.assign(element('input', ''),
            {type: 'search', placeholder: 'Filter the links', hidden: links.length <= 10});
        filter.setAttribute('aria-label', filter.placeholder);
        const table = element('div', 'scroll');
        filter.oninput = () => table.replaceChildren(...this.tabulate(listed.filter(link =>
            linkName(link).toLowerCase().includes(filter.value.trim().toLowerCase())), chosen));
        filter.oninput();
        const summary = [facts, counted(links.length, 'link')].filter(Boolean).join('; ');
        const hadFocus = this.panel.contains(document.activeElement);
        const close = button('Close', () => this.close());
        this.panel.replaceChildren(element('div', 'head', element('h3', '', title),
            element('span', 'note', summary), ...buttons, filter, close), closeup, table);
        this.panel.hidden = false;
        if (hadFocus)
            close.focus({preventScroll: true});
        const marked = closeup.querySelector('.chosen');
        if (marked) {
            const box = marked.getBoundingClientRect(), frame = closeup.getBoundingClientRect();
            closeup.scrollTop = box.top + box.height / 2 - frame.top - frame.height / 2;
        }
    }

    /**
     * @param {Link[]} links
     * @param {?(Vertex|Link)} chosen A vertex stands on the left wherever it can.
     * @returns {Array<HTMLElement|string>} a table of the first of them, and a count of the others
     */
    tabulate(links, chosen) {
        const loaded = this.network.loaded, more = links.length - MOST_LISTED;
        const row = (tag, cells) => element('tr', '', ...cells.map((cell, column) =>
            element(tag, [1, 3].includes(column) ? 'number' : '', cell)));
        const name = vertex => button(vertex.name, () => this.actions.go(vertex));
        const body = element('tbody', '');
        for (const link of links.slice(0, MOST_LISTED)) {
            const out = link.to === chosen && link.back ? link.back : link;
            const loads = loaded ? [loadText(out), loadText(out.back)] :
                [out.failed ? 'failed' : ''];
            body.appendChild(row('td', [name(out.from), `${out.fromPort}`, name(out.to),
                `${out.toPort}`, out.bandwidth, ...loads])).className =
                `${link === chosen ? 'chosen' : ''} ${link.failed ? 'down' : ''}`;
        }
        const titles = ['From', 'Port', 'To', 'Port', 'Bandwidth',
            ...loaded ? ['Load over bandwidth', 'The way back'] : ['']];
        return [element('table', 'columns', element('thead', '', row('th', titles)), body),
            more > 0 ? element('p', 'note', `and ${counted(more, 'other')}; filter by name`) : ''];
    }
}
