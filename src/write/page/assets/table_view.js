// The table of functions. Its figures are exact, whatever was merged in the tree.

class TableView {
    constructor() {
        this.columns = [...columnsOf("self"), ...columnsOf("total")];
        /** @type {RowList<FunctionRow>} */
        this.list = new RowList(
            { role: "grid", "aria-label": "functions" },
            { render: (rows) => rows.map((row) => this.render(row)), functionOf: (row) => row },
        );
        this.element = this.control = this.list.element;
        /** The state's `sort`, with the first order filled in. */
        this.sort = "";
        /** @type {Search | undefined} */
        this.search = undefined;
        /** @type {Map<string, HTMLElement>} */
        this.headings = new Map();
        for (const column of this.columns) {
            this.addHeading(column.key, column.heading, classOf(column));
        }
        this.addHeading("name", "Function", "name");
        const mostSelf = realFunctions.reduce(
            (most, { self }) => Math.max(most, percentOf(self, "after")),
            0,
        );
        this.fullBars = { self: mostSelf, total: 100 };
    }

    /** @type {(key: string, text: string, style: string) => void} */
    addHeading(key, text, style) {
        const sorter = button(
            {},
            () => store.go({ sort: this.sort === key ? `-${key}` : key }),
            text,
        );
        const heading = html("span", { class: style, role: "columnheader" }, sorter);
        this.headings.set(key, heading);
        this.list.head.append(heading);
    }

    /** @param {Scene} scene */
    draw({ state, search, chosen }) {
        const sort = this.headings.has(state.sort.replace(/^-/, "")) ? state.sort : profile.order;
        const isNewChoice = chosen && chosen !== this.list.selected;
        this.list.selected = chosen;
        if (sort !== this.sort || search !== this.search) {
            this.sort = sort;
            this.search = search;
            this.listRows();
            this.element.scrollTop = 0;
        }
        if (isNewChoice) {
            this.list.reveal();
        } else {
            this.list.paint();
        }
    }

    listRows() {
        const isTurned = this.sort.startsWith("-");
        const key = this.sort.slice(Number(isTurned));
        const column = this.columns.find((candidate) => candidate.key === key);
        const rows = [...(this.search?.functions ?? realFunctions)].sort(
            (a, b) =>
                (column ? column.value(b[column.cost]) - column.value(a[column.cost]) : 0) ||
                (a.label + a.name < b.label + b.name ? -1 : 1),
        );
        const order = Boolean(column) === isTurned ? "ascending" : "descending";
        for (const [own, heading] of this.headings) {
            heading.setAttribute("aria-sort", own === key ? order : "none");
        }
        this.list.show(isTurned ? rows.reverse() : rows);
    }

    /** @param {FunctionRow} row */
    render(row) {
        const cells = this.columns.map((column) =>
            numberCell(column, row[column.cost], true, this.fullBars[column.cost]),
        );
        return html(
            "div",
            {},
            ...cells,
            html("span", { class: "name", role: "gridcell" }, ...nameParts(row)),
        );
    }
}
