/* Draws what a fold hides: vertices in columns, with their names, and a line for each link. */
/* global gradeOf, linkName, loadText */
/* exported drawCloseup */

/** In pixels. */
const ROW = 20, BOX = 200, GAP = 190, ARC = 180;
const MOST_CHARACTERS = 30;

/**
 * @param {string} tag
 * @param {Object<string, (string|number)>} attributes
 * @param {...(Node|string)} children Strings become text, never markup.
 * @returns {SVGElement}
 */
function svgElement(tag, attributes, ...children) {
    const made = document.createElementNS(document.querySelector('svg').namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes))
        made.setAttribute(name, value);
    made.append(...children);
    return made;
}

/**
 * @param {Vertex} vertex
 * @param {Point} corner the middle of its left side
 * @param {boolean} isChosen
 * @returns {SVGElement}
 */
function drawVertex(vertex, {x, y}, isChosen) {
    const letters = [...vertex.name];
    if (letters.length > MOST_CHARACTERS)
        letters.splice(MOST_CHARACTERS / 2, letters.length - MOST_CHARACTERS + 1, '…');
    const looks = [vertex.isHost ? 'host' : 'router', vertex.failed ? 'down' : '',
        isChosen ? 'chosen' : ''];
    return svgElement('g', {class: looks.join(' ')}, svgElement('title', {}, vertex.name),
        svgElement('rect', {x, y: y - ROW / 2 + 2, width: BOX, height: ROW - 4, rx: 4}),
        svgElement('text', {x: x + BOX / 2, y: y + 3.5}, letters.join('')));
}

/**
 * A link within a column is an arc to its right.
 * @param {Point} a
 * @param {Point} b
 * @param {number} bow sets parallel links apart
 * @param {number} height of the columns
 * @returns {string} path data
 */
function course(a, b, bow, height) {
    const [left, right] = a.x <= b.x ? [a, b] : [b, a], start = left.x + BOX;
    if (a.x !== b.x) {
        return `M${start},${left.y} Q${(start + right.x) / 2},${(a.y + b.y) / 2 + bow} ` +
            `${right.x},${right.y}`;
    }
    const reach = start + 20 + ARC * Math.abs(a.y - b.y) / height + bow / 2;
    return `M${start},${a.y - 2} C${reach},${a.y - 2} ${reach},${b.y + 2} ${start},${b.y + 2}`;
}

/**
 * @param {Vertex[][]} columns
 * @param {Link[]} links those with an end in no column are left out
 * @param {{loaded: boolean, chosen: ?(Vertex|Link), go: function((Vertex|Link)): void}} options
 * @returns {SVGElement}
 */
function drawCloseup(columns, links, {loaded, chosen, go}) {
    const height = ROW * Math.max(...columns.map(column => column.length), 4);
    const width = columns.length * (BOX + GAP) - GAP + ARC, places = new Map();
    columns.forEach((column, across) => column.forEach((vertex, down) => places.set(vertex,
        {x: across * (BOX + GAP) + 2, y: (down + 0.5) * height / column.length})));
    const svg = svgElement('svg', {viewBox: `0 0 ${width} ${height}`, width});
    const parallels = new Map();
    const rank = link => link === chosen ? 300 : link.failed ? 200 : link.use;
    for (const link of [...links].sort((a, b) => rank(a) - rank(b))) {
        const [a, b] = [places.get(link.from), places.get(link.to)];
        if (!a || !b)
            continue;
        const straight = [a, b].map(({x, y}) => `${x},${y}`).sort().join();
        const before = parallels.get(straight) || 0;
        parallels.set(straight, before + 1);
        const paint = link.failed ? 'down' : link.use ? `grade${gradeOf(link.use, 100)}` : '';
        const bow = 8 * Math.ceil(before / 2) * (before % 2 ? 1 : -1);
        const facts = [linkName(link), link.bandwidth, loaded || link.failed ? loadText(link) : ''];
        svg.appendChild(svgElement('path',
            {d: course(a, b, bow, height), class: `${paint} ${link === chosen ? 'chosen' : ''}`},
            svgElement('title', {}, facts.filter(Boolean).join(', ')))).onclick = () => go(link);
    }
    for (const [vertex, corner] of places)
        svg.appendChild(drawVertex(vertex, corner, vertex === chosen)).onclick = () => go(vertex);
    return svg;
}
