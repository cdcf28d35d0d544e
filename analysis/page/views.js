/* The buttons over a diagram, which choose its overlay. */
/* global button, counted, element */
/* exported Views */

/**
 * @typedef {{name: string, members: number, channels: number, scheme: string, source: ?string,
 *     sourceShape: ?number, wholly: number[], partly: number[], lines: number[],
 *     inner: number[]}} Group
 *     It lists the shapes of which all or some endpoints are members, the lines of its tree, and
 *     the shapes that have some of the tree inside.
 * @typedef {{overlays: Overlay[], groups: Group[], path: PathWords, failedChannels: number,
 *     failedVertices: number}} Settings
 */

/**
 * @param {Group} group
 * @returns {Overlay}
 */
function groupOverlay(group) {
    const marked = (indices, mark, marks = []) => {
        for (const index of indices)
            marks[index] = mark;
        return marks;
    };
    const shapes = marked(group.partly, -1, marked(group.wholly, 1));
    return {
        name: 'multicast', title: 'Multicast tree', graded: false,
        lines: marked(group.lines, 1), inner: marked(group.inner, 1),
        shapes: marked('sourceShape' in group ? [group.sourceShape] : [], 2, shapes),
        lineLegend: `Multicast: ${counted(group.channels, 'channel')} (scheme: ${group.scheme})`,
        shapeLegend: [`${counted(group.members, 'member')} of the group ${group.name}`,
            'source' in group ? `From ${group.source}` : ''],
    };
}

class Views {
    /**
     * @param {HTMLElement} bar
     * @param {Picture} picture
     * @param {Settings} settings
     * @param {function(): void} onChange
     */
    constructor(bar, picture, settings, onChange) {
        Object.assign(this, {bar, picture, onChange});
        /** @type {?Overlay} */
        this.routeOverlay = null;
        this.add('plain', 'Plain', () => null);
        for (const overlay of [...settings.overlays, ...this.failures(settings)])
            this.add(overlay.name, overlay.title, () => overlay);
        if (settings.groups.length)
            this.addGroups(settings.groups);
        this.route = this.add('route', 'Route', () => this.routeOverlay);
        this.route.hidden = true;
        bar.append(element('span', 'hint',
            'Click a line, box or pod to open it. Drag to pan, and pinch or Ctrl-scroll to zoom.'));
        bar.hidden = false;
    }

    /**
     * @param {Settings} settings
     * @returns {Overlay[]} one that picks out what has failed, if anything has
     */
    failures({failedChannels, failedVertices}) {
        return failedChannels || failedVertices ? [{
            name: 'failed', title: 'Failed links', graded: false, inner: [], shapes: [],
            shapeLegend: [],
            lines: this.picture.lines.map(line => Number(line.classList.contains('failed'))),
            lineLegend: `Failed: ${counted(failedChannels, 'channel')}` +
                (failedVertices ? ` and ${counted(failedVertices, 'vertex', 'vertices')}` : ''),
        }] : [];
    }

    /** @param {Group[]} groups */
    addGroups(groups) {
        const menu = element('select', '');
        for (const {name} of groups)
            menu.append(element('option', '', name));
        menu.name = 'group';
        menu.setAttribute('aria-label', 'Multicast group');
        menu.hidden = groups.length === 1;
        menu.onchange = () => this.choose('multicast');
        this.add('multicast', 'Multicast tree', () => groupOverlay(groups[menu.selectedIndex]))
            .after(menu);
    }

    /**
     * @param {string} name
     * @param {string} title
     * @param {function(): ?Overlay} overlay
     * @returns {HTMLButtonElement}
     */
    add(name, title, overlay) {
        const added = button(title, () => {
            this.chosen = name;
            for (const other of this.bar.querySelectorAll('button'))
                other.setAttribute('aria-pressed', String(other === added));
            this.picture.show(overlay());
            this.onChange();
        });
        added.dataset.view = name;
        return this.bar.appendChild(added);
    }

    /** @param {string} name */
    choose(name) {
        this.bar.querySelector(`[data-view=${name}]`).click();
    }

    /** @param {?Overlay} overlay */
    showRoute(overlay) {
        this.routeOverlay = overlay;
        this.route.hidden = !overlay;
        if (overlay || this.chosen === 'route')
            this.choose(overlay ? 'route' : 'plain');
    }
}
