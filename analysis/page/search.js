/* The field that finds hosts and switches by part of their names. */
/* global counted, element, listChoices, matching, walkChoices */
/* exported startSearch */

/**
 * @param {HTMLElement} root
 * @param {Network} network
 * @param {function(Vertex[]): void} onMatches is given them as the user types
 * @param {function(Vertex): void} choose
 */
function startSearch(root, network, onMatches, choose) {
    const [field, list] = root.children;
    field.oninput = () => {
        const typed = field.value.trim(), found = typed ? matching(network.sorted(), typed) : [];
        listChoices(list, found, choose);
        if (typed) {
            list.prepend(element('p', 'note', found.length ?
                counted(found.length, 'match', 'matches') : `No name contains “${typed}”.`));
        }
        onMatches(found);
    };
    walkChoices(field, list);
    root.hidden = false;
}
