/* Pans and zooms an SVG picture by changing its viewBox. */
/* exported Viewport, ZOOM_STEP */

/** @typedef {{x: number, y: number}} Point */

const MOST_ZOOM = 64;
const ZOOM_STEP = 1.5;
/** Pixels to a point of the picture: where lines stop growing, and how close a move may come. */
const CLOSE = 1.5, CLOSEST = 2;
/** A pointer that moves fewer pixels than this between press and release has clicked. */
const CLICK_SLACK = 5;

class Viewport {
    /**
     * @param {SVGSVGElement} svg
     * @param {function(Point): void} onClick is given the place in the window
     * @param {function(): void} onMove is called whenever the picture has moved in its frame
     */
    constructor(svg, onClick, onMove) {
        const {x, y, width, height} = svg.viewBox.baseVal;
        this.svg = svg;
        this.onMove = onMove;
        this.whole = {x, y, width, height};
        /** @type {Map<number, Point>} */
        this.pointers = new Map();
        this.travel = 0;
        this.fit();
        svg.addEventListener('pointerdown', event => this.press(event));
        svg.addEventListener('pointermove', event => this.move(event));
        svg.addEventListener('pointercancel', event => this.pointers.delete(event.pointerId));
        svg.addEventListener('pointerup', event => {
            if (this.pointers.delete(event.pointerId) && this.travel < CLICK_SLACK)
                onClick({x: event.clientX, y: event.clientY});
        });
        svg.addEventListener('wheel', event => this.wheel(event), {passive: false});
        svg.parentElement.addEventListener('keydown', event => this.key(event));
        window.addEventListener('resize', () => this.apply());
    }

    fit() {
        this.scale = 1;
        const {x, y, width, height} = this.whole;
        this.centre = {x: x + width / 2, y: y + height / 2};
        this.apply();
    }

    /** The centre stays on the picture, so that it cannot be lost. */
    apply() {
        const {x, y, width, height} = this.whole, centre = this.centre;
        centre.x = Math.min(Math.max(centre.x, x), x + width);
        centre.y = Math.min(Math.max(centre.y, y), y + height);
        const across = width / this.scale, down = height / this.scale;
        this.svg.setAttribute('viewBox',
            `${centre.x - across / 2} ${centre.y - down / 2} ${across} ${down}`);
        this.svg.classList.toggle('zoomed', this.scale > 1);
        this.svg.classList.toggle('close', this.scale > 1 && this.svg.getScreenCTM().a > CLOSE);
        this.onMove();
    }

    /** @param {Element[]} parts of the picture, which come to its middle, with room round them */
    go(parts) {
        if (!parts.length)
            return;
        const boxes = parts.map(part => part.getBoundingClientRect());
        const [left, top] = ['left', 'top'].map(side => Math.min(...boxes.map(box => box[side])));
        const [right, bottom] = ['right', 'bottom']
            .map(side => Math.max(...boxes.map(box => box[side])));
        const frame = this.svg.getBoundingClientRect(), matrix = this.svg.getScreenCTM();
        const factor = Math.min(0.75 * frame.width / (right - left),
            0.75 * frame.height / (bottom - top), CLOSEST / matrix.a);
        const {x, y} = new DOMPoint((left + right) / 2, (top + bottom) / 2)
            .matrixTransform(matrix.inverse());
        this.centre = {x, y};
        this.scale = Math.min(Math.max(this.scale * factor, 1), MOST_ZOOM);
        this.apply();
    }

    /** @param {Element[]} parts The view moves only if some of them are out of it. */
    reveal(parts) {
        const frame = this.svg.getBoundingClientRect();
        if (parts.map(part => part.getBoundingClientRect()).some(box => box.left < frame.left ||
            box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom))
            this.go(parts);
    }

    /**
     * @param {number} factor
     * @param {Point} [anchor] the place in the window that stays still; by default the centre
     */
    zoom(factor, anchor) {
        const scale = Math.min(Math.max(this.scale * factor, 1), MOST_ZOOM);
        if (scale === 1 && factor < 1) {
            this.fit();
            return;
        }
        const still = anchor ? new DOMPoint(anchor.x, anchor.y)
            .matrixTransform(this.svg.getScreenCTM().inverse()) : this.centre;
        const shrink = this.scale / scale;
        this.centre = {
            x: still.x + (this.centre.x - still.x) * shrink,
            y: still.y + (this.centre.y - still.y) * shrink,
        };
        this.scale = scale;
        this.apply();
    }

    /**
     * @param {number} right in pixels
     * @param {number} down
     */
    pan(right, down) {
        const pixels = this.svg.getScreenCTM().a;
        this.centre = {x: this.centre.x - right / pixels, y: this.centre.y - down / pixels};
        this.apply();
    }

    /** @param {PointerEvent} event */
    press(event) {
        if (event.button !== 0)
            return;
        this.travel = this.pointers.size ? Infinity : 0;
        this.pointers.set(event.pointerId, {x: event.clientX, y: event.clientY});
        this.svg.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event One pointer drags; two pinch. */
    move(event) {
        const before = this.pointers.get(event.pointerId);
        const now = {x: event.clientX, y: event.clientY};
        if (!before)
            return;
        const other = [...this.pointers.values()].find(point => point !== before);
        const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
        this.pointers.set(event.pointerId, now);
        this.travel += distance(before, now);
        if (other && distance(before, other) > 0)
            this.zoom(distance(now, other) / distance(before, other), other);
        else if (this.travel >= CLICK_SLACK)
            this.pan(now.x - before.x, now.y - before.y);
    }

    /** @param {WheelEvent} event It scrolls the page until the picture has been chosen. */
    wheel(event) {
        if (!event.ctrlKey && !event.metaKey && document.activeElement !== this.svg.parentElement)
            return;
        event.preventDefault();
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
        this.zoom(Math.exp(-pixels / 300), {x: event.clientX, y: event.clientY});
    }

    /** @param {KeyboardEvent} event */
    key(event) {
        const action = new Map([
            ['+', () => this.zoom(ZOOM_STEP)], ['=', () => this.zoom(ZOOM_STEP)],
            ['-', () => this.zoom(1 / ZOOM_STEP)], ['0', () => this.fit()],
            ['ArrowLeft', () => this.pan(60, 0)], ['ArrowRight', () => this.pan(-60, 0)],
            ['ArrowUp', () => this.pan(0, 60)], ['ArrowDown', () => this.pan(0, -60)],
        ]).get(event.key);
        if (!action || event.ctrlKey || event.metaKey || event.altKey ||
            event.target !== event.currentTarget)
            return;
        event.preventDefault();
        action();
    }
}
