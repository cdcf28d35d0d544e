/* Lists of vertices to choose from, and the one that a click on a folded shape brings up. */
/* global button, byName, counted, element, matching */
/* exported MOST_LISTED, Picker, listChoices, walkChoices */

const MOST_LISTED = 200;

/**
 * @param {HTMLElement} list
 * @param {Vertex[]} vertices
 * @param {function(Vertex): void} choose
 */
function listChoices(list, vertices, choose) {
    const more = vertices.length - MOST_LISTED;
    list.replaceChildren(
        ...vertices.slice(0, MOST_LISTED).map(vertex => button(vertex.name, () => choose(vertex))),
        more > 0 ? element('p', 'note', `and ${counted(more, 'other')}; type more of a name`) : '');
}

/**
 * The arrow keys move between a field and its choices, and Enter in the field takes the first.
 * @param {HTMLInputElement} field
 * @param {HTMLElement} list
 */
function walkChoices(field, list) {
    field.parentElement.addEventListener('keydown', event => {
        const stops = [field, ...list.querySelectorAll('button')], at = stops.indexOf(event.target);
        const taken = event.key === 'Enter' && at === 0 && stops[1];
        const next = at >= 0 && stops[at + ({ArrowDown: 1, ArrowUp: -1}[event.key] || NaN)];
        if (taken || next)
            event.preventDefault();
        if (taken)
            taken.click();
        else if (next)
            next.focus();
    });
}

class Picker {
    /** @param {HTMLElement} dialog */
    constructor(dialog) {
        this.dialog = dialog;
        [this.filter, this.actions, this.list] = dialog.children;
        walkChoices(this.filter, this.list);
        document.addEventListener('keydown', ({key}) => key === 'Escape' && this.close());
        document.addEventListener('pointerdown',
            ({target}) => dialog.contains(target) || this.close());
    }

    /** The focus goes back to the picture. */
    close() {
        if (this.dialog.contains(document.activeElement))
            this.dialog.parentElement.focus({preventScroll: true});
        this.dialog.hidden = true;
    }

    /**
     * @param {Vertex[]} endpoints
     * @param {function(Vertex): void} choose
     * @param {Array<[string, function(): void]>} actions what else may be done
     * @param {Point} point where it was clicked, in the window
     */
    offer(endpoints, choose, actions, point) {
        const {dialog, filter, list} = this, sorted = [...endpoints].sort(byName);
        const closing = action => vertex => {
            this.close();
            action(vertex);
        };
        this.actions.replaceChildren(...actions.map(([text, act]) => button(text, closing(act))));
        filter.value = '';
        filter.placeholder = `Choose among ${counted(sorted.length, 'endpoint')}`;
        filter.oninput = () => listChoices(list, matching(sorted, filter.value), closing(choose));
        filter.oninput();
        dialog.hidden = false;
        list.scrollTop = 0;
        const frame = dialog.parentElement.getBoundingClientRect();
        const left = Math.min(point.x - frame.left + 12, frame.width - dialog.offsetWidth);
        const below = point.y + 12 + dialog.offsetHeight < window.innerHeight;
        dialog.style.left = `${Math.max(left, 0)}px`;
        dialog.style.top = `${point.y - frame.top + (below ? 12 : -12 - dialog.offsetHeight)}px`;
        filter.focus({preventScroll: true});
    }
}
