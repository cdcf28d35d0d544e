/* Colours the shapes and lines of a diagram, and writes the key to the colours. */
/* exported Picture, element */

/**
 * @typedef {object} Overlay
 * @property {string} name
 * @property {string} title
 * @property {boolean} graded whether values go on a colour scale
 * @property {number[]} lines by line, its value; those above 0 stand out
 * @property {number[]} shapes by shape, its mark; negative if only part of it has the mark
 * @property {string} lineLegend
 * @property {string[]} shapeLegend by mark, from 1
 */

const GRADES = 5;
/** A click this many pixels from a shape still hits it. */
const REACH = 14;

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
        for (const group of [...this.shapes, ...this.lines]) {
            if (group && group.querySelector('[stroke-dasharray]'))
                group.classList.add('failed');
        }
        svg.classList.toggle('dense', this.lines.length > 500);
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
     * @param {{x: number, y: number}} point in the window
     * @returns {number} the shape there or nearby, or -1
     */
    shapeAt({x, y}) {
        const hit = (document.elementFromPoint(x, y) || this.svg).closest('.shape');
        if (hit)
            return this.shapes.indexOf(hit);
        let nearest = -1, least = REACH;
        this.shapes.forEach((shape, number) => {
            const box = shape.getBoundingClientRect();
            const gap = Math.hypot(Math.max(box.left - x, 0, x - box.right),
                Math.max(box.top - y, 0, y - box.bottom));
            if (gap < least)
                [nearest, least] = [number, gap];
        });
        return nearest;
    }

    /** @param {?Overlay} overlay null shows the diagram as it was drawn */
    show(overlay) {
        for (const group of this.svg.querySelectorAll('[data-paint]'))
            group.removeAttribute('data-paint');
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
        if (shapes.includes(-1))
            this.addKey('mark1 part', 'Only some of what the shape stands for');
    }

    /** @param {Overlay} overlay */
    paintLines({name, lines, lineLegend}) {
        lines.forEach((value, line) => value > 0 && this.paintLine(line, 'lit'));
        if (lineLegend)
            this.addKey(name === 'failed' ? 'stroke broken' : 'stroke lit', lineLegend);
    }

    /** @param {Overlay} overlay Its values fall into equal ranges, the busiest drawn last. */
    paintGrades({lines, lineLegend}) {
        const highest = lines.reduce((a, b) => Math.max(a, b), 0);
        const figure = grade => (highest * grade / GRADES)
            .toLocaleString('en', {maximumFractionDigits: highest < 100 ? 1 : 0});
        this.key.append(element('span', '', `${lineLegend}:${highest ? '' : ' none'}`));
        for (let grade = 1; highest && grade <= GRADES; grade++) {
            lines.forEach((value, line) => {
                if (Math.ceil(value / highest * GRADES) === grade)
                    this.paintLine(line, `grade${grade}`);
            });
            this.addKey(`stroke grade${grade}`, `up to ${figure(grade)}`);
        }
    }
}
