/* Picks parts of a diagram out, with halos and name tags that keep their size at any zoom. */
/* global element */
/* exported Spotlight */

/** @typedef {{part: SVGGElement, text: string, paint: string}} Pin `paint` is a class. */

class Spotlight {
    /**
     * @param {Picture} picture
     * @param {HTMLElement} board lies over the picture, and takes the tags
     */
    constructor(picture, board) {
        Object.assign(this, {picture, board});
        /** @type {Map<string, {halos: Element[], tags: {part: Element, tag: HTMLElement}[]}>} */
        this.layers = new Map();
    }

    /**
     * @param {string} layer What it had before is removed.
     * @param {SVGGElement[]} parts shapes and lines that get a halo
     * @param {Pin[]} pins
     */
    set(layer, parts, pins) {
        const old = this.layers.get(layer) || {halos: [], tags: []};
        for (const node of [...old.halos, ...old.tags.map(({tag}) => tag)])
            node.remove();
        const tags = pins.filter(pin => pin.part).map(({part, text, paint}) =>
            ({part, tag: this.board.appendChild(element('span', paint, text))}));
        this.layers.set(layer, {halos: parts.map(part => this.addHalo(part)), tags});
        this.place();
    }

    /**
     * @param {SVGGElement} part
     * @returns {Element} a copy of its outline, just under it. A line comes over the others.
     */
    addHalo(part) {
        const halo = part.querySelector('path, polygon, ellipse').cloneNode();
        halo.setAttribute('class', 'halo');
        if (part.matches('.line'))
            this.picture.top.before(part);
        part.before(halo);
        return halo;
    }

    /** A tag stands by its shape, or the middle of its line, on the outer side if that is free. */
    place() {
        const frame = this.board.getBoundingClientRect(), taken = [];
        for (const {part, tag} of [...this.layers.values()].flatMap(layer => layer.tags)) {
            const box = part.getBoundingClientRect(), path = part.querySelector('path');
            const {x, y} = part.matches('.line') ?
                path.getPointAtLength(path.getTotalLength() / 2)
                    .matrixTransform(path.getScreenCTM()) :
                {x: box.left + box.width / 2, y: box.top};
            tag.hidden = x < frame.left || x > frame.right || y < frame.top || y > frame.bottom;
            const width = tag.offsetWidth, height = tag.offsetHeight;
            const left = Math.max(Math.min(x - frame.left - width / 2, frame.width - width), 0);
            let top = y - frame.top - height - 8;
            const meets = other => left < other.right && other.left < left + width &&
                Math.abs(other.top - top) < height;
            if (top < 0 || y > frame.top + 0.55 * frame.height || taken.some(meets))
                top = (part.matches('.line') ? y : box.bottom) - frame.top + 8;
            while (taken.some(meets))
                top += height + 2;
            taken.push({left, right: left + width, top});
            Object.assign(tag.style, {left: `${left}px`, top: `${top}px`});
        }
    }
}
