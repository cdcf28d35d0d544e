/* Brings each diagram of the page to life. */
/* global DecompressionStream, Finder, Picture, Routes, Viewport, ZOOM_STEP, element */

/**
 * @typedef {{overlays: Overlay[], path: PathWords, failedChannels: number,
 *     failedVertices: number}} Settings
 */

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

class Diagram {
    /** @param {HTMLElement} root */
    constructor(root) {
        const svg = root.querySelector('svg');
        this.root = root;
        this.views = root.querySelector('.views');
        this.picture = new Picture(svg, root.querySelector('.key'));
        /** @type {?Finder} */
        this.finder = null;
        const viewport = new Viewport(svg,
            point => this.finder && this.finder.click(this.picture.shapeAt(point), point));
        root.querySelector('[data-zoom=in]').onclick = () => viewport.zoom(ZOOM_STEP);
        root.querySelector('[data-zoom=out]').onclick = () => viewport.zoom(1 / ZOOM_STEP);
        root.querySelector('[data-zoom=fit]').onclick = () => viewport.fit();
        root.querySelector('.zoom').hidden = false;
    }

    async load() {
        /** @type {Settings} */
        const settings = JSON.parse(
            new TextDecoder().decode(await unpack(this.root.querySelector('.settings'))));
        this.plain = this.addView('plain', 'Plain', null);
        for (const overlay of [...settings.overlays, ...this.failures(settings)])
            this.addView(overlay.name, overlay.title, overlay);
        this.route = this.addView('route', 'Route', null);
        this.route.hidden = true;
        this.views.append(element('span', 'hint',
            'Drag to pan. To zoom, pinch, or scroll after a click or with Ctrl.'));
        this.views.hidden = false;
        this.plain.click();
        const block = this.root.querySelector('.routes');
        if (block) {
            this.finder = new Finder(this.root, new Routes(await unpack(block)), settings.path,
                overlay => this.showRoute(overlay));
        }
    }

    /**
     * @param {Settings} settings
     * @returns {Overlay[]} one that picks out what has failed, if anything has
     */
    failures({failedChannels, failedVertices}) {
        const vertices = failedVertices === 1 ? 'vertex' : 'vertices';
        return failedChannels || failedVertices ? [{
            name: 'failed', title: 'Failed links', graded: false, shapes: [], shapeLegend: [],
            lines: this.picture.lines.map(line => Number(line.classList.contains('failed'))),
            lineLegend: `Failed: ${failedChannels} channel${failedChannels === 1 ? '' : 's'}` +
                (failedVertices ? ` and ${failedVertices} ${vertices}` : ''),
        }] : [];
    }

    /**
     * @param {string} name
     * @param {string} title
     * @param {?Overlay} overlay
     * @returns {HTMLButtonElement} its button
     */
    addView(name, title, overlay) {
        const button = element('button', '', title);
        button.dataset.view = name;
        button.onclick = () => this.show(button, overlay);
        this.views.append(button);
        return button;
    }

    /**
     * @param {HTMLButtonElement} chosen
     * @param {?Overlay} overlay
     */
    show(chosen, overlay) {
        for (const button of this.views.querySelectorAll('button'))
            button.setAttribute('aria-pressed', String(button === chosen));
        this.picture.show(overlay);
    }

    /** @param {?Overlay} overlay */
    showRoute(overlay) {
        this.route.hidden = !overlay;
        this.route.onclick = () => this.show(this.route, overlay);
        if (overlay)
            this.route.click();
        else if (this.route.getAttribute('aria-pressed') === 'true')
            this.plain.click();
    }
}

const diagrams = [...document.querySelectorAll('.diagram')].map(root => new Diagram(root));
for (const diagram of diagrams) {
    diagram.load().catch(error => {
        diagram.root.append(element('p', 'warning',
            `This browser cannot show the overlays and routes: ${error.message}`));
        throw error;
    }).finally(() => diagram.root.classList.add('loaded'));
}
