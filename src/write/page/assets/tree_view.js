// The tree of callees or of callers. A search leaves the paths that lead to a match.

/** A branch starts open if it holds this share of the root, or of all that a search matched. */
const OPEN_SHARE = 0.1;
const MOST_OPEN_DEPTH = 200;
/** In a deep tree, the rows in sight are moved left until the shallowest is this far in. */
const MOST_IDLE_LEVELS = 4;

class TreeView {
    /** @param {Direction} direction */
    constructor(direction) {
        this.direction = direction;
        this.columns = [
            ...columnsOf("total"),
            ...(direction === "callees" ? columnsOf("self") : []),
        ];
        /** @type {RowList<Branch>} */
        this.list = new RowList(
            { role: "treegrid", "aria-label": direction },
            {
                render: (branches) => this.render(branches),
                functionOf: (branch) => branch.function,
                onClick: (branch, { target, detail }) => {
                    if (detail === 2 || (target instanceof Element && target.matches(".toggle"))) {
                        this.toggle(branch);
                    }
                },
            },
        );
        this.element = this.control = this.list.element;
        /** @type {Tree | undefined} */
        this.tree = undefined;
        /** @type {Search | undefined} */
        this.search = undefined;
        /** @type {Map<Branch, boolean>} */
        this.isOpen = new Map();

        /** @type {(style: string, text: string) => HTMLElement} */
        const heading = (style, text) => html("span", { class: style, role: "columnheader" }, text);
        this.list.head.append(
            ...this.columns.map((column) => heading(classOf(column), column.heading)),
            heading(
                "name",
                direction === "callees"
                    ? "Function, then what it calls"
                    : "Function, then what calls it",
            ),
        );
        bindKeys(this.control, {
            ArrowRight: () => this.goIn(),
            ArrowLeft: () => this.goOut(),
            Enter: () => this.toggle(this.list.selected),
            "*": () => this.openHeavyPath(),
        });
    }

    /** @param {Scene} scene */
    draw({ focus, search }) {
        const tree = treeOf(this.direction, focus);
        if (tree === this.tree && search === this.search) {
            this.list.paint();
            return;
        }
        this.tree = tree;
        this.search = search;
        this.isOpen.clear();
        this.list.selected = undefined;
        this.listRows();
        this.list.reveal();
    }

    /** @param {Branch} branch */
    sizeOfInterest(branch) {
        return this.search ? this.search.sizeIn(branch) : branch.size;
    }

    /**
     * Closed at first are a match, whose inside is not what was asked for, and each of the whole
     * profile's hottest functions, so that they can be seen together.
     * @param {Branch} branch
     * @param {number} leastSize
     */
    startsOpen(branch, leastSize) {
        const isHottest = this.direction === "callers" && branch.parent?.function.row === ROW_ROOT;
        const staysClosed = this.search ? this.search.isMatch[branch.function.row] : isHottest;
        return (
            !staysClosed &&
            branch.depth < MOST_OPEN_DEPTH &&
            this.sizeOfInterest(branch) >= leastSize
        );
    }

    /**
     * @param {Branch} branch
     * @param {boolean} isFiltered
     */
    childrenShown(branch, isFiltered) {
        if (!isFiltered) {
            return branch.children;
        }
        const sized = branch.children.map((child) => ({ child, size: this.sizeOfInterest(child) }));
        return sized
            .filter(({ size }) => size)
            .sort((a, b) => b.size - a.size)
            .map(({ child }) => child);
    }

    listRows() {
        const { tree, search } = this;
        if (!tree) {
            return;
        }
        const leastSize = this.sizeOfInterest(tree.root) * OPEN_SHARE;
        const pending = [{ branch: tree.root, isFiltered: Boolean(search) }];
        const rows = [];
        for (let next; (next = pending.pop());) {
            const { branch } = next;
            const isFiltered = next.isFiltered && !search?.isMatch[branch.function.row];
            rows.push(branch);
            if (!this.isOpen.has(branch)) {
                this.isOpen.set(branch, this.startsOpen(branch, leastSize));
            }
            const children = this.isOpen.get(branch) ? this.childrenShown(branch, isFiltered) : [];
            for (let i = children.length - 1; i >= 0; i--) {
                pending.push({ branch: children[i], isFiltered });
            }
        }
        this.list.show(rows);
    }

    /** @param {Branch[]} branches */
    render(branches) {
        const shift = Math.max(
            0,
            Math.min(...branches.map(({ depth }) => depth)) - MOST_IDLE_LEVELS,
        );
        return branches.map((branch) => {
            const costs = { total: branch, self: branch.self };
            const cells = this.columns.map((column) =>
                numberCell(column, costs[column.cost], branch.tree.isExact),
            );

            const name = html(
                "span",
                { class: "name", role: "gridcell", style: `--depth: ${branch.depth - shift}` },
                html("span", { class: "toggle" }),
                ...nameParts(branch.function),
            );
            name.classList.toggle("is-match", Boolean(this.search?.isMatch[branch.function.row]));
            const state = branch.children.length
                ? { "aria-expanded": Boolean(this.isOpen.get(branch)) }
                : undefined;
            return html("div", { "aria-level": branch.depth + 1, ...state }, ...cells, name);
        });
    }

    /** @param {Branch | undefined} branch */
    toggle(branch) {
        if (branch) {
            this.isOpen.set(branch, !this.isOpen.get(branch));
            this.listRows();
        }
    }

    goIn() {
        const branch = this.list.selected;
        if (branch?.children.length && !this.isOpen.get(branch)) {
            this.toggle(branch);
        } else {
            this.list.step(1);
        }
    }

    goOut() {
        const branch = this.list.selected;
        if (branch?.children.length && this.isOpen.get(branch)) {
            this.toggle(branch);
        } else {
            this.list.select(branch?.parent ?? undefined);
        }
    }

    openHeavyPath() {
        for (let branch = this.list.selected; branch; branch = branch.children[0]) {
            this.isOpen.set(branch, true);
        }
        this.listRows();
    }
}
