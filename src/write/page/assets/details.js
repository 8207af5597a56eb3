// The side panel: the chosen function's callers and callees, or else where to start looking.

const FIRST_LINKS = 12;
const MORE_LINKS = 200;

/** @typedef {Sides & {row: number, countedUntil: number}} Neighbor */

/**
 * As in the `about` report, a caller or callee counts once for each stack. ROW_ROOT stands for the
 * stacks that go no further.
 * @param {number} row
 * @returns {Record<Direction, Neighbor[]>}
 */
function neighborsOf(row) {
    /** @type {Map<number, Neighbor>[]} */
    const [parents, children] = [new Map(), new Map()];
    /** @type {(sums: Map<number, Neighbor>, other: number, node: number, isSelf: boolean) => void} */
    const count = (sums, other, node, isSelf) => {
        const sum = sums.get(other) ?? { row: other, after: 0, before: 0, countedUntil: 0 };
        const weights = isSelf ? nodes.self : nodes;
        if (node >= sum.countedUntil && (weights.after[node] || weights.before[node])) {
            sum.after += weights.after[node];
            sum.before += weights.before[node];
            sum.countedUntil = isSelf ? 0 : nodes.end[node];
            sums.set(other, sum);
        }
    };
    for (let node = 1; node < nodes.count; node++) {
        const parentRow = nodes.row[nodes.parent[node]];
        if (nodes.row[node] === row) {
            count(parents, parentRow, node, false);
            count(children, ROW_ROOT, node, true);
        }
        if (parentRow === row) {
            count(children, nodes.row[node], node, false);
        }
    }
    const [above, below] = [parents, children].map((sums) => [...sums.values()].sort(largestFirst));
    return profile.isReversed
        ? { callers: below, callees: above }
        : { callers: above, callees: below };
}

/** @typedef {{names: Pick<FunctionRow, "row" | "name" | "label" | "color">, weight: Sides}} Link */

/**
 * @param {Link} link
 * @param {boolean} isExact
 * @param {Link} first Its bar is the full one.
 */
function linkElement({ names, weight }, isExact, first) {
    const figure = numberCell(
        columnsOf("total")[0],
        weight,
        isExact,
        percentOf(first.weight, "after"),
    );
    figure.removeAttribute("role");
    const parts = [
        figure,
        html("span", { class: "name" }, ...nameParts({ ...names, name: names.label })),
    ];
    return names.row >= FIRST_FUNCTION_ROW
        ? button(
              { class: "row", title: names.name },
              () => store.go({ chosen: names.name }),
              ...parts,
          )
        : html("div", { class: "row" }, ...parts);
}

/**
 * @param {string} heading
 * @param {Link[]} links
 * @param {boolean} isExact
 */
function linkSection(heading, links, isExact) {
    const section = html("section", { "aria-label": heading }, html("h2", {}, heading));
    /** @type {(from: number, to: number) => HTMLElement[]} */
    const addLinks = (from, to) => {
        const elements = links.slice(from, to).map((link) => linkElement(link, isExact, links[0]));
        const more = button(
            { class: "more" },
            () => {
                more.remove();
                addLinks(to, to + MORE_LINKS)[0].focus();
            },
            `${wholeNumbers.format(links.length - to)} more`,
        );
        section.append(...elements, to < links.length ? more : "");
        return elements;
    };
    addLinks(0, FIRST_LINKS);
    return links.length ? section : "";
}

/** @param {Search | undefined} search */
function startingPoints(search) {
    const links = (search?.functions ?? realFunctions).map((names) => ({
        names,
        weight: names.self,
    }));
    const among = search ? ", of the matches" : "";
    if (!isComparison) {
        const hottest = links
            .filter(({ weight }) => weight.after)
            .sort((a, b) => largestFirst(a.weight, b.weight));
        return [linkSection(`Most self cost${among}`, hottest, true)];
    }
    return Object.entries({ grew: 1, shrank: -1 }).map(([verb, sign]) => {
        const changed = links.filter(({ weight }) => sign * changeOf(weight) > 0);
        changed.sort((a, b) => sign * (changeOf(b.weight) - changeOf(a.weight)));
        return linkSection(`Self cost ${verb}${among}`, changed, true);
    });
}

/** @param {FunctionRow} chosen */
function aboutFunction(chosen) {
    const neighbors = neighborsOf(chosen.row);
    /** @type {(heading: string, direction: Direction, nobody: string) => Node | string} */
    const section = (heading, direction, nobody) => {
        const end = { row: ROW_ROOT, name: nobody, label: nobody, color: "group" };
        const links = neighbors[direction].map((weight) => ({
            names: weight.row === ROW_ROOT ? end : functions[weight.row],
            weight,
        }));
        return linkSection(heading, links, isComplete);
    };
    return [
        button({ class: "close", "aria-label": "Close" }, () => store.go({ chosen: "" }), "×"),
        functionHeading(chosen.name, chosen.color),
        figuresTable({ Total: chosen.total, Self: chosen.self }, true),
        html(
            "div",
            { class: "actions" },
            button(
                { title: "All that it calls, from wherever it is called (f)" },
                () => focusOnChosen("callees"),
                "Graph its callees",
            ),
            button(
                { title: "All the paths that lead to it (c)" },
                () => focusOnChosen("callers"),
                "Graph its callers",
            ),
        ),
        section("Called by", "callers", "<no caller>"),
        section("Calls", "callees", "<body>"),
    ];
}

/**
 * Makes the chosen function the root. A tree stays a tree, and the table becomes a flame graph.
 * @param {Direction} direction
 */
function focusOnChosen(direction) {
    const { chosen, view } = store.scene.state;
    if (chosen) {
        const isTree = view === "callees" || view === "callers";
        store.go({
            focus: chosen,
            view: isTree ? direction : "flame",
            flame: direction,
            ...NO_ZOOM,
        });
    }
}

class Details {
    constructor() {
        this.element = html("aside", { tabindex: -1, "aria-label": "Callers and callees" });
        /** What it was last drawn for. @type {FunctionRow | Search | undefined | null} */
        this.subject = null;
    }

    /** @param {Scene} scene */
    draw({ chosen, search }) {
        const { element } = this;
        if (this.subject === (chosen ?? search)) {
            return;
        }
        const hadKeys = element.contains(document.activeElement);
        this.subject = chosen ?? search;
        element.classList.toggle("has-choice", Boolean(chosen));
        element.replaceChildren(...(chosen ? aboutFunction(chosen) : startingPoints(search)));
        element.scrollTop = 0;
        if (hadKeys) {
            element.focus();
        }
    }
}
