/* Brings each diagram of the page to life. */
/* global DecompressionStream, Finder, Inspector, Network, Picker, Picture, Routes, Spotlight,
    Viewport, Views, ZOOM_STEP, button, counted, element, linkName, loadText, startSearch, useOf */

/**
 * @param {HTMLScriptElement} block a zlib stream in base 64
 * @returns {Promise<Uint8Array>}
 */
async function unpack(block) {
    const text = atob(block.textContent), bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++)
        bytes[i] = text.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
    return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @returns {URLSearchParams} what the page's address holds after its # */
function savedState() {
    return new URLSearchParams(location.hash.includes('=') ? location.hash.slice(1) : '');
}

/** Puts every diagram's route into the address, from where a reload or a link brings it back. */
function saveState() {
    const state = savedState(), address = new URL(location.href);
    for (const {finder, keys} of diagrams.filter(diagram => diagram.finder))
        finder.ends.forEach((end, i) => end ? state.set(keys[i], end.name) : state.delete(keys[i]));
    if (!`${state}` && !location.hash.includes('='))
        return;
    address.hash = `${state}`;
    if (address.href !== location.href)
        history.replaceState(null, '', address);
}

class Diagram {
    /**
     * @param {HTMLElement} root
     * @param {number} index among the page's diagrams
     */
    constructor(root, index) {
        const svg = root.querySelector('svg');
        this.root = root;
        /** Of its route's ends in the page's address. */
        this.keys = ['from', 'to'].map(key => index ? `${key}${index + 1}` : key);
        this.picture = new Picture(svg, root.querySelector('.key'));
        this.spotlight = new Spotlight(this.picture, root.querySelector('.pins'));
        this.picker = new Picker(root.querySelector('.picker'));
        /** @type {?Network} */
        this.network = null;
        /** @type {?Finder} */
        this.finder = null;
        const viewport = new Viewport(svg, point => this.network && this.click(point),
            () => this.spotlight.place());
        this.viewport = viewport;
        svg.addEventListener('pointermove', event => event.buttons || this.hover(event));
        svg.addEventListener('pointerleave', () => this.hover(null));
        root.querySelector('[data-zoom=in]').onclick = () => viewport.zoom(ZOOM_STEP);
        root.querySelector('[data-zoom=out]').onclick = () => viewport.zoom(1 / ZOOM_STEP);
        root.querySelector('[data-zoom=fit]').onclick = () => viewport.fit();
        root.querySelector('.zoom').hidden = false;
    }

    async load() {
        const block = name => this.root.querySelector(`script.${name}`);
        /** @type {Settings} */
        const settings = JSON.parse(new TextDecoder().decode(await unpack(block('settings'))));
        this.views = new Views(this.root.querySelector('.views'), this.picture, settings,
            () => this.pinRoute());
        this.views.choose('plain');
        for (const entry of this.root.querySelectorAll('aside li button'))
            entry.onclick = () => this.followEntry(entry);
        if (!block('network'))
            return;
        const network = new Network(await unpack(block('network')));
        this.network = network;
        this.describeLines();
        this.inspector = new Inspector(this.root.querySelector('.opened'), network, this.picture,
            {go: target => this.go(target), onClose: () => this.spotlight.set('found', [], [])});
        startSearch(this.root.querySelector('.search'), network, found => this.showMatches(found),
            vertex => this.go(vertex));
        if (!block('routes'))
            return;
        this.finder = new Finder(this.root, network,
            new Routes(network, await unpack(block('routes'))), settings.path,
            overlay => this.showRoute(overlay));
        this.restore(savedState());
    }

    /** @param {URLSearchParams} state */
    restore(state) {
        this.finder.setEnds(...this.keys.map(key => this.finder.routes.byName.get(state.get(key))));
        if (this.finder.ends.some(Boolean) && !window.scrollY)
            this.root.scrollIntoView();
    }

    /** Adds ports, bandwidths and loads to the lines' tooltips. */
    describeLines() {
        this.network.bundles.forEach((links, line) => {
            const anchor = this.picture.lines[line].querySelector('a'), [first] = links;
            const bandwidths = [...new Set(links.map(link => link.bandwidth))].join(' and ');
            const loaded = this.network.loaded && !first.failed;
            anchor.setAttribute('xlink:title', links.length === 1 ?
                `${linkName(first)}\n${bandwidths}` +
                    (loaded || first.failed ? `, ${loadText(first)}` : '') :
                `${anchor.getAttribute('xlink:title')}\n${counted(links.length, 'link')} of ` +
                    `${bandwidths}${loaded ? `, the busiest at ${useOf(links)}%` : ''}`);
        });
    }

    /** @param {?PointerEvent} event A line near it stands out, and lends its tooltip. */
    hover(event) {
        const line = event && !event.target.closest('.shape') ?
            this.picture.lines[this.picture.lineAt({x: event.clientX, y: event.clientY})] : null;
        for (const other of this.picture.svg.querySelectorAll('.hovered'))
            other.classList.remove('hovered');
        if (line)
            line.classList.add('hovered');
        this.picture.svg.parentElement.title =
            line ? line.querySelector('a').getAttribute('xlink:title') : '';
    }

    /** @param {Point} point in the window */
    click(point) {
        const {shape, line, pod} = this.picture.hit(point);
        if (shape >= 0)
            this.clickShape(shape, this.picture.podAt(this.picture.centreOf(shape)), point);
        else if (line >= 0)
            this.openLine(line);
        else if (pod)
            this.openShapes(pod.name, pod.shapes);
    }

    /**
     * An endpoint becomes an end of the route, and a shape that has none is opened.
     * @param {number} shape
     * @param {?Pod} pod
     * @param {Point} point
     */
    clickShape(shape, pod, point) {
        const endpoints = this.finder ? this.finder.endpointsAt(shape) : [];
        const inside = this.network.inShapes([shape]);
        const [{name}] = inside.filter(vertex => !vertex.isHost).concat(inside);
        const open = () => this.openShapes(`${name} and ${inside.length - 1} more`, [shape]);
        if (!endpoints.length) {
            open();
        } else if (endpoints.length === 1 && inside.length <= 2) {
            this.finder.choose(endpoints[0]);
        } else {
            this.picker.offer(endpoints, vertex => this.finder.choose(vertex), [['Open this', open],
                ...pod ? [[`Open ${pod.name}`, () => this.openShapes(pod.name, pod.shapes)]] : [],
            ], point);
        }
    }

    /**
     * @param {string} title
     * @param {number[]} shapes
     */
    openShapes(title, shapes) {
        const inside = this.network.inShapes(shapes), routers = inside.filter(one => !one.isHost);
        if (inside.length === 1 || (shapes.length === 1 && routers.length === 1))
            this.openVertex(routers[0] || inside[0]);
        else
            this.inspector.openPod(title, inside);
        this.spotlight.set('found', shapes.map(shape => this.picture.shapes[shape]), []);
        this.inspector.panel.scrollIntoView({block: 'nearest'});
    }

    /** @param {number} line */
    openLine(line) {
        this.inspector.openBundle(this.network.bundles[line], null);
        this.spotlight.set('found', [this.picture.lines[line]], []);
        this.inspector.panel.scrollIntoView({block: 'nearest'});
    }

    /** @param {Vertex} vertex */
    openVertex(vertex) {
        const ends = this.finder && vertex.endpoint >= 0 ? ['from', 'to'] : [];
        this.inspector.openVertex(vertex, ends.map((word, end) =>
            button(`Route ${word} here`, () => this.finder.setEnd(end, vertex))));
    }

    /**
     * Moves the view to a part of the picture, and names it there.
     * @param {SVGGElement|undefined} part
     * @param {string} text
     */
    pointAt(part, text) {
        this.spotlight.set('found', part ? [part] : [], [{part, text, paint: ''}]);
        this.viewport.go(part ? [part] : []);
    }

    /** @param {Vertex|Channel} target is pointed at, and opened */
    go(target) {
        const {shapes, lines} = this.picture;
        if (target.links) {
            this.pointAt(shapes[target.shape], target.name);
            this.openVertex(target);
            return;
        }
        const link = target.from.links.includes(target) ? target : target.back;
        this.pointAt(lines[link.line] || shapes[link.from.shape], linkName(link));
        this.inspector.openBundle(this.network.bundles[link.line] || [link], link);
    }

    /** @param {HTMLButtonElement} entry of the busiest or the failed */
    followEntry(entry) {
        const {vertex, channel, line, shape} = entry.dataset;
        this.views.choose(entry.closest('.busiest') ? 'load' : 'failed');
        if (this.network)
            this.go(this.network.vertices[vertex] || this.network.channels[channel]);
        else
            this.pointAt(this.picture.lines[line] || this.picture.shapes[shape],
                entry.firstChild.textContent);
        this.picture.svg.scrollIntoView({block: 'nearest'});
    }

    /** @param {Vertex[]} found Their shapes come into view, and are named if they are few. */
    showMatches(found) {
        const byPart = new Map();
        for (const vertex of found.filter(({shape}) => shape >= 0)) {
            const part = this.picture.shapes[vertex.shape];
            byPart.set(part, byPart.get(part) || []).get(part).push(vertex);
        }
        const pins = [...byPart].map(([part, [{name}, ...others]]) =>
            ({part, text: others.length ? `${name} and ${others.length} more` : name, paint: ''}));
        this.spotlight.set('found', [...byPart.keys()], pins.length <= 4 ? pins : []);
        this.viewport.go([...byPart.keys()]);
    }

    /** @param {?Overlay} overlay */
    showRoute(overlay) {
        this.views.showRoute(overlay);
        if (overlay)
            this.viewport.reveal([...this.picture.svg.querySelectorAll('[data-paint]')]);
        saveState();
    }

    /** The route's ends are named while it is the overlay. */
    pinRoute() {
        const ends = this.views.chosen === 'route' ? this.finder.ends : [];
        this.spotlight.set('route', [], ends.flatMap((end, i) => end ?
            [{part: this.picture.shapes[end.shape], text: end.name, paint: `mark${2 - i}`}] : []));
    }
}

const diagrams = [...document.querySelectorAll('.diagram')]
    .map((root, index) => new Diagram(root, index));
for (const diagram of diagrams) {
    diagram.load().catch(error => {
        diagram.root.append(element('p', 'warning',
            `This browser cannot show the overlays and routes: ${error.message}`));
        throw error;
    }).finally(() => diagram.root.classList.add('loaded'));
}

/* A link to a section replaces the saved routes, and a pasted address brings others. */
window.addEventListener('hashchange', () => {
    const state = savedState();
    for (const diagram of diagrams.filter(({finder}) => finder && `${state}`))
        diagram.restore(state);
    saveState();
});

/* A heading sticks to the nearest box that scrolls. That is the window, if the table fits in it. */
for (const box of document.querySelectorAll('#comparison .scroll')) {
    const measure = () =>
        box.classList.toggle('fits', box.firstChild.offsetWidth <= box.offsetWidth);
    window.addEventListener('resize', measure);
    measure();
}
