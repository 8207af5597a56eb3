// A list of any length, with columns. Only the rows in sight exist as elements.

const LIST_ROW_HEIGHT = 24;

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} heading
 * @property {"self" | "total"} cost
 * @property {boolean} isMinor Dropped in a narrow window.
 * @property {(weight: Sides, isExact: boolean) => string} text
 * @property {(weight: Sides) => number} value
 */

/**
 * @param {"self" | "total"} cost
 * @returns {Column[]}
 */
function columnsOf(cost) {
    const heading = cost === "self" ? "Self" : "Total";
    /** @type {(side: Side) => Pick<Column, "cost" | "text" | "value">} */
    const percent = (side) => ({
        cost,
        text: (weight, isExact) => percentText(weight, side, isExact),
        value: (weight) => weight[side],
    });
    if (!isComparison) {
        const unit = profile.seconds ? "time" : profile.unit;
        return [
            { ...percent("after"), key: cost, heading, isMinor: false },
            {
                ...percent("after"),
                key: `${cost}-amount`,
                heading: unit,
                isMinor: true,
                text: briefAmount,
            },
        ];
    }
    return [
        {
            cost,
            key: cost,
            heading: `Δ ${heading}`,
            isMinor: false,
            text: changeText,
            value: changeOf,
        },
        ...SIDES.map((side) => ({
            ...percent(side),
            key: `${cost}-${side}`,
            heading: side,
            isMinor: true,
        })),
    ];
}

/** @param {Column} column */
function classOf(column) {
    return column.isMinor ? "number minor" : "number";
}

/**
 * The leading column of a cost has a bar, or in a comparison the color of the change.
 * @param {Column} column
 * @param {Sides} weight
 * @param {boolean} isExact
 * @param {number} whole The percentage that fills the bar.
 */
function numberCell(column, weight, isExact, whole = 100) {
    const cell = html(
        "span",
        { class: classOf(column), role: "gridcell" },
        column.text(weight, isExact),
    );
    cell.classList.toggle("nothing", !weight.after && !weight.before);
    if (!column.isMinor) {
        const width = isComparison ? 100 : (100 * percentOf(weight, "after")) / whole;
        const color = isComparison ? changeColor(weight) : "share";
        cell.prepend(html("i", { class: `bar ${color}`, style: `width: ${width}%` }));
    }
    return cell;
}

/**
 * The label comes first, since the end of a long row is cut.
 * @param {Pick<FunctionRow, "name" | "label" | "color">} names
 */
function nameParts({ name, label, color }) {
    const rest = name.startsWith(label) ? name.slice(label.length) : `  ${name}`;
    return [
        swatch(color),
        html("span", { class: "label" }, label),
        html("span", { class: "trail" }, rest),
    ];
}

/** @template Item */
class RowList {
    /**
     * @param {Attributes} attributes
     * @param {object} source
     * @param {(items: Item[]) => HTMLElement[]} source.render Makes the rows in sight.
     * @param {(item: Item) => FunctionRow} source.functionOf
     * @param {(item: Item, event: MouseEvent) => void} [source.onClick] After it is selected.
     */
    constructor(attributes, source) {
        this.source = source;
        this.selectedId = `selected-in-${attributes["aria-label"]}`;
        /** @type {Item[]} */
        this.items = [];
        /** @type {Item | undefined} */
        this.selected = undefined;
        this.head = html("div", { class: "row head", role: "row" });
        this.body = html("div", { class: "rows", role: "rowgroup" });
        this.element = html(
            "div",
            { class: "list scroller", tabindex: 0, ...attributes },
            this.head,
            this.body,
        );
        this.element.addEventListener("scroll", () => this.paint());
        new ResizeObserver(() => this.paint()).observe(this.element);
        this.body.addEventListener("click", (event) => {
            const y = event.clientY - this.body.getBoundingClientRect().top;
            const item = this.items[Math.floor(y / LIST_ROW_HEIGHT)];
            this.select(item);
            source.onClick?.(item, event);
        });
        bindKeys(this.element, {
            ArrowDown: () => this.step(1),
            ArrowUp: () => this.step(-1),
            PageDown: () => this.step(this.rowsInSight - 1),
            PageUp: () => this.step(1 - this.rowsInSight),
            Home: () => this.step(-Infinity),
            End: () => this.step(Infinity),
        });
    }

    get rowsInSight() {
        return Math.floor(this.element.clientHeight / LIST_ROW_HEIGHT) - 1;
    }

    get selectedIndex() {
        return this.selected ? this.items.indexOf(this.selected) : -1;
    }

    /** @param {Item[]} items */
    show(items) {
        this.items = items;
        this.element.setAttribute("aria-rowcount", String(items.length + 1));
        this.body.style.height = `${items.length * LIST_ROW_HEIGHT}px`;
        this.paint();
    }

    paint() {
        const first = Math.floor(this.element.scrollTop / LIST_ROW_HEIGHT);
        const items = this.items.slice(first, first + this.rowsInSight + 2);
        const rows = this.source.render(items).map((row, i) => {
            const isSelected = items[i] === this.selected;
            const attributes = {
                class: "row",
                role: "row",
                "aria-rowindex": first + i + 2,
                "aria-selected": isSelected,
            };
            return filled(row, { ...attributes, ...(isSelected && { id: this.selectedId }) }, []);
        });
        this.element.setAttribute(
            "aria-activedescendant",
            items.some((item) => item === this.selected) ? this.selectedId : "",
        );
        this.body.style.paddingTop = `${first * LIST_ROW_HEIGHT}px`;
        this.body.replaceChildren(...rows);
    }

    /** @param {number} rows */
    step(rows) {
        this.select(
            this.items[Math.max(0, Math.min(this.selectedIndex + rows, this.items.length - 1))],
        );
    }

    /** @param {Item | undefined} item */
    select(item) {
        if (item) {
            const { row, name } = this.source.functionOf(item);
            this.selected = item;
            store.adjust({ chosen: row >= FIRST_FUNCTION_ROW ? name : "" });
            this.reveal();
        }
    }

    /** Scrolls the selected row into sight, or with none to the top. */
    reveal() {
        const index = Math.max(this.selectedIndex, 0);
        const least = (index + 1 - this.rowsInSight) * LIST_ROW_HEIGHT;
        this.element.scrollTop = Math.min(
            index * LIST_ROW_HEIGHT,
            Math.max(this.element.scrollTop, least),
        );
        this.paint();
    }
}
