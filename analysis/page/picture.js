/* The shapes, lines and frames of a diagram: what is where, their colours, and the key to those. */
/* exported Picture, button, counted, element, gradeOf */

/**
 * @typedef {object} Overlay
 * @property {string} name
 * @property {string} title
 * @property {boolean} graded whether values go on a colour scale
 * @property {number[]} lines by line, its value; those above 0 stand out
 * @property {number[]} inner by shape, the same for the channels inside it
 * @property {number[]} shapes by shape, its mark; negative if only part of it has the mark
 * @property {string} lineLegend
 * @property {string[]} shapeLegend by mark, from 1
 */

/** @typedef {{label: ?SVGGElement, name: string, shapes: number[]}} Pod */

const GRADES = 5;
/** A click this many pixels from a shape still hits it; or, by a line or in a pod, this many. */
const REACH = 14, NEAR = 4;

/**
 * Strings among the children become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {...(Node|string)} children
 * @returns {HTMLElement}
 */
function element(tag, className, ...children) {
    const made = document.createElement(tag);
    if (className)
        made.className = className;
    made.append(...children);
    return made;
}

/**
 * @param {string} text
 * @param {function(): void} onclick
 * @returns {HTMLButtonElement}
 */
function button(text, onclick) {
    return Object.assign(element('button', '', text), {onclick});
}

/**
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 * @returns {string} such as "1,024 links"
 */
function counted(count, one, many = `${one}s`) {
    return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/**
 * @param {number} value above 0
 * @param {number} highest
 * @returns {number} which of the equal ranges it falls into, from 1
 */
function gradeOf(value, highest) {
    return Math.ceil(value / highest * GRADES);
}

/**
 * @param {SVGGElement} frame
 * @param {Point} point in the window
 * @returns {boolean}
 */
function encloses(frame, {x, y}) {
    const box = frame.getBoundingClientRect();
    const across = (2 * x - box.left - box.right) / box.width;
    const down = (2 * y - box.top - box.bottom) / box.height;
    return frame.querySelector('ellipse') ? Math.hypot(across, down) <= 1 :
        Math.max(Math.abs(across), Math.abs(down)) <= 1;
}

class Picture {
    /**
     * @param {SVGSVGElement} svg
     * @param {HTMLElement} key
     */
    constructor(svg, key) {
        this.svg = svg;
        this.key = key;
        this.shapes = this.numbered('.shape');
        this.lines = this.numbered('.line');
        this.frames = [...svg.querySelectorAll('.frame')].filter(one => !one.querySelector('text'));
        for (const group of [...this.shapes, ...this.lines]) {
            if (group && group.querySelector('[stroke-dasharray]'))
                group.classList.add('failed');
        }
        svg.classList.toggle('dense', this.lines.length > 300);
        /** Lines that stand out are moved to here: over the others, and under the shapes. */
        this.top = document.createComment('');
        if (this.lines.length)
            [...svg.querySelectorAll('.line')].pop().after(this.top);
    }

    /**
     * @param {string} selector
     * @returns {SVGGElement[]} by the number in their ids
     */
    numbered(selector) {
        const groups = [];
        for (const group of this.svg.querySelectorAll(selector))
            groups[Number(group.dataset.id.slice(1))] = group;
        return groups;
    }

    /**
     * @param {number} shape
     * @returns {Point} in the window
     */
    centreOf(shape) {
        const box = this.shapes[shape].getBoundingClientRect();
        return {x: box.left + box.width / 2, y: box.top + box.height / 2};
    }

    /**
     * @param {Point} point in the window
     * @param {number} reach in pixels
     * @returns {number} the shape there or nearby, or -1
     */
    shapeAt({x, y}, reach) {
        const hit = (document.elementFromPoint(x, y) || this.svg).closest('.shape');
        if (hit)
            return this.shapes.indexOf(hit);
        let nearest = -1, least = reach;
        this.shapes.forEach((shape, number) => {
            const box = shape.getBoundingClientRect();
            const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right),
                Math.max(box.top - y, 0, y - box.bottom));
            if (gap < least)
                [nearest, least] = [number, gap];
        });
        return nearest;
    }

    /**
     * Lines are too thin to point at exactly, so this probes outward, a pixel at a time.
     * @param {Point} point in the window
     * @returns {number} the line there or nearby, or -1
     */
    lineAt({x, y}) {
        for (let gap = 0; gap < NEAR; gap++) {
            const steps = gap ? [[gap, 0], [-gap, 0], [0, gap], [0, -gap]] : [[0, 0]];
            for (const [right, down] of steps) {
                const hit = (document.elementFromPoint(x + right, y + down) || this.svg)
                    .closest('.line');
                if (hit)
                    return this.lines.indexOf(hit);
            }
        }
        return -1;
    }

    /**
     * @param {Point} point in the window
     * @returns {{shape: number, line: number, pod: ?Pod}} what is there; -1 or null for nothing
     */
    hit(point) {
        const pod = this.podAt(point);
        const line = pod && pod.label && encloses(pod.label, point) ? -1 : this.lineAt(point);
        return {shape: this.shapeAt(point, line >= 0 || pod ? NEAR : REACH), line, pod};
    }

    /**
     * @param {SVGGElement} frame
     * @returns {?SVGGElement} its name, which is written next, and stands by it
     */
    labelOf(frame) {
        const next = frame.nextElementSibling;
        if (!next || !next.matches('.frame') || !next.querySelector('text'))
            return null;
        const [a, b] = [frame, next].map(part => part.getBoundingClientRect());
        const gaps = [a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom];
        return Math.max(...gaps) < 3 * b.height ? next : null;
    }

    /**
     * @param {Point} point in the window
     * @returns {?Pod} the innermost pod or cluster whose frame or name is there
     */
    podAt(point) {
        const width = frame => frame.getBoundingClientRect().width;
        const [frame] = this.frames.filter(one => [one, this.labelOf(one)]
            .some(part => part && encloses(part, point))).sort((a, b) => width(a) - width(b));
        if (!frame)
            return null;
        const label = this.labelOf(frame);
        return {
            label, name: label ? label.textContent.trim() : 'Cluster',
            shapes: [...this.shapes.keys()].filter(shape => encloses(frame, this.centreOf(shape))),
        };
    }

    /** @param {?Overlay} overlay null shows the diagram as it was drawn */
    show(overlay) {
        for (const group of this.svg.querySelectorAll('[data-paint], [data-inner]')) {
            group.removeAttribute('data-paint');
            group.removeAttribute('data-inner');
        }
        this.svg.classList.toggle('overlaid', overlay !== null);
        this.svg.dataset.overlay = overlay ? overlay.name : '';
        this.key.replaceChildren();
        if (!overlay)
            return;
        this.paintShapes(overlay);
        if (overlay.graded)
            this.paintGrades(overlay);
        else
            this.paintLines(overlay);
        if (this.svg.querySelector('[data-inner]'))
            this.addKey('outline', 'A thick outline: the same for channels inside the shape');
        if (overlay.name !== 'failed' && this.svg.querySelector('.failed'))
            this.addKey('stroke broken', 'Failed');
        /* The picture's own legend is hidden, but what it says of counts holds in any colours. */
        for (const {textContent} of this.svg.querySelectorAll('.legend text')) {
            if (textContent.includes(' parallel links '))
                this.key.append(element('span', 'note', textContent));
        }
    }

    /**
     * @param {string} swatch the class that colours it
     * @param {string} text
     */
    addKey(swatch, text) {
        this.key.append(element('span', '', element('i', swatch), text));
    }

    /**
     * @param {number} line
     * @param {string} paint
     */
    paintLine(line, paint) {
        this.lines[line].dataset.paint = paint;
        this.top.before(this.lines[line]);
    }

    /** @param {Overlay} overlay */
    paintShapes({shapes, shapeLegend}) {
        shapes.forEach((mark, shape) => {
            if (mark)
                this.shapes[shape].dataset.paint = mark < 0 ? `mark${-mark} part` : `mark${mark}`;
        });
        shapeLegend.forEach((text, index) => text && this.addKey(`mark${index + 1}`, text));
        if (shapes.some(mark => mark < 0))
            this.addKey('mark1 part', 'Only some of what the shape stands for');
    }

    /** @param {Overlay} overlay */
    paintLines({name, lines, inner, lineLegend}) {
        inner.forEach((value, shape) => value > 0 && (this.shapes[shape].dataset.inner = 'lit'));
        lines.forEach((value, line) => value > 0 && this.paintLine(line, 'lit'));
        if (lineLegend)
            this.addKey(name === 'failed' ? 'stroke broken' : 'stroke lit', lineLegend);
    }

    /** @param {Overlay} overlay Its values fall into equal ranges, the busiest drawn last. */
    paintGrades({lines, inner, lineLegend}) {
        const highest = [...lines, ...inner].reduce((a, b) => Math.max(a, b), 0);
        const figure = grade => (highest * grade / GRADES)
            .toLocaleString('en', {maximumFractionDigits: highest < 100 ? 1 : 0});
        this.key.append(element('span', '', `${lineLegend}:${highest ? '' : ' none'}`));
        for (let grade = 1; highest && grade <= GRADES; grade++) {
            lines.forEach((value, line) => {
                if (gradeOf(value, highest) === grade)
                    this.paintLine(line, `grade${grade}`);
            });
            inner.forEach((value, shape) => {
                if (gradeOf(value, highest) === grade)
                    this.shapes[shape].dataset.inner = `grade${grade}`;
            });
            this.addKey(`stroke grade${grade}`, `up to ${figure(grade)}`);
        }
    }
}
