// The live flame graph: zoom, tooltips and keys.

/** Rows laid out below those in sight: enough for the scroll bar to be true of usual stacks. */
const ROWS_AHEAD = 160;
/** Rows painted above and below those in sight, so that scrolling shows no blank. */
const SPARE_ROWS = 16;
/** Callers left in sight above a frame that is zoomed into. */
const CONTEXT_ROWS = 3;
const TOOLTIP_GAP = 14;

/** @param {Frame} frame */
function describeFrame(frame) {
    const { branch, skip } = frame;
    const { name, color } = namesOf(frame);
    const hasSelf =
        skip === undefined &&
        branch.tree.direction === "callees" &&
        branch.function.row >= FIRST_FUNCTION_ROW;
    const remark =
        skip !== undefined
            ? "Too narrow to draw at this zoom."
            : branch.function.row === ROW_MERGED
              ? "Calls too light or too deep to be kept in this file."
              : "";
    return [
        functionHeading(name, color),
        figuresTable(
            { Total: weightOf(frame), ...(hasSelf && { Self: branch.self }) },
            branch.tree.isExact,
        ),
        html("div", { class: "remark" }, remark),
    ];
}

/**
 * @param {string} name
 * @param {string} color
 */
function functionHeading(name, color) {
    const [kind] = color.split(" ");
    const isTold = ["kernel", "JIT", "inlined"].includes(kind);
    const tag = isTold ? html("span", { class: "kind" }, kind) : "";
    return html("div", { class: "full-name" }, swatch(color), name, tag);
}

class FlameView {
    /** @param {boolean} choosesFunctions Whether zooming into a frame also chooses its function. */
    constructor(choosesFunctions) {
        this.choosesFunctions = choosesFunctions;
        this.frames = svg("g");
        this.marker = svg("path", { class: "marker" });
        this.canvas = svg(
            "svg",
            { class: "frames", "aria-hidden": true },
            this.frames,
            this.marker,
        );
        this.control = html(
            "div",
            {
                class: "scroller",
                tabindex: 0,
                role: "application",
                "aria-label": "Flame graph. Arrows move, and Enter zooms.",
            },
            this.canvas,
        );
        this.tooltip = html("div", { class: "tooltip", role: "status", hidden: "" });
        this.element = html("div", { class: "flame" }, this.control, this.tooltip);
        /** @type {FlameLayout | null} */
        this.layout = null;
        /** Where the keys or the pointer last were. @type {Frame | null} */
        this.cursor = null;
        this.listen();
    }

    listen() {
        const { canvas, control } = this;
        canvas.addEventListener("pointermove", (event) =>
            this.point(this.frameUnder(event), event),
        );
        canvas.addEventListener("pointerleave", () => this.point());
        canvas.addEventListener("click", (event) => {
            // The first click of two has moved the frames.
            if (event.detail < 2) {
                this.zoom(this.frameUnder(event));
            }
        });
        control.addEventListener("scroll", () => this.paint());
        control.addEventListener("blur", () => this.point());
        control.addEventListener("keyup", ({ key }) => {
            if (key === "Tab") {
                this.move((frame) => frame);
            }
        });
        new ResizeObserver(() => {
            if (control.clientWidth) {
                this.draw(store.scene);
            }
        }).observe(control);
        bindKeys(control, {
            ArrowUp: () => this.move((frame) => frame.parent),
            ArrowDown: () =>
                this.move((frame, rows) =>
                    rows[frame.depth + 1]?.find((below) => below.parent === frame),
                ),
            ArrowLeft: () =>
                this.move((frame, rows) => rows[frame.depth][rows[frame.depth].indexOf(frame) - 1]),
            ArrowRight: () =>
                this.move((frame, rows) => rows[frame.depth][rows[frame.depth].indexOf(frame) + 1]),
            Home: () => this.move((_, rows) => rows[0][0]),
            Enter: () => this.zoom(this.cursor),
            Backspace: () =>
                this.zoom(this.layout?.skip ? this.layout.zoomed : this.layout?.zoomed.parent),
        });
    }

    /** @param {Scene} scene */
    draw({ state, focus }) {
        const tree = treeOf(state.flame === "callers" ? "callers" : "callees", focus);
        const [last, cursor] = [this.layout, this.cursor];
        const layout = new FlameLayout(tree, state, this.canvas.getBoundingClientRect().width);
        const isSameZoom =
            last?.zoomed.branch === layout.zoomed.branch && last.skip === layout.skip;
        this.layout = layout;
        this.point();
        this.paint();
        const atCursor =
            isSameZoom &&
            cursor &&
            layout.rows[cursor.depth]?.find(
                ({ branch, skip }) => branch === cursor.branch && skip === cursor.skip,
            );
        this.cursor = atCursor || layout.zoomed;
        if (!isSameZoom) {
            this.scrollToZoomed(layout.zoomed.depth * ROW_HEIGHT);
        }
    }

    /** @param {number} y */
    scrollToZoomed(y) {
        const { scrollTop, clientHeight } = this.control;
        if (y < scrollTop || y > scrollTop + clientHeight / 3) {
            this.control.scrollTop = y - CONTEXT_ROWS * ROW_HEIGHT;
            this.paint();
        }
    }

    paint() {
        const { layout, control } = this;
        if (!layout) {
            return;
        }
        const first = Math.floor(control.scrollTop / ROW_HEIGHT);
        const rowsInSight = Math.floor(control.clientHeight / ROW_HEIGHT);
        layout.extendTo(Math.max(first, layout.zoomed.depth) + rowsInSight + ROWS_AHEAD);
        const rows = layout.rows.slice(
            Math.max(first - SPARE_ROWS, 0),
            first + rowsInSight + SPARE_ROWS,
        );
        const height = Math.max(
            layout.rows.length,
            layout.zoomed.depth - CONTEXT_ROWS + rowsInSight,
        );
        this.canvas.setAttribute("height", String(height * ROW_HEIGHT));
        this.frames.replaceChildren(...paintFrames(layout, rows.flat(), store.scene));
    }

    /** @param {MouseEvent} event */
    frameUnder({ clientX, clientY }) {
        const { left, top } = this.canvas.getBoundingClientRect();
        return this.layout?.frameAt(clientX - left, Math.floor((clientY - top) / ROW_HEIGHT));
    }

    /** @param {Frame | null} [frame] */
    zoom(frame) {
        if (!frame) {
            return;
        }
        const { row, name } = frame.branch.function;
        const chooses = this.choosesFunctions && frame.skip === undefined && row !== ROW_MERGED;
        store.go({ ...zoomTo(frame), ...(chooses && { chosen: row === ROW_ROOT ? "" : name }) });
    }

    /** @param {(frame: Frame, rows: Frame[][]) => Frame | null | undefined} step */
    move(step) {
        if (!this.layout || !this.cursor) {
            return;
        }
        const frame = step(this.cursor, this.layout.rows) ?? this.cursor;
        const [y, { control }] = [frame.depth * ROW_HEIGHT, this];
        control.scrollTop = Math.min(
            y,
            Math.max(control.scrollTop, y + 2 * ROW_HEIGHT - control.clientHeight),
        );
        this.paint();
        const { left, top } = this.canvas.getBoundingClientRect();
        this.point(frame, { clientX: left + frame.x, clientY: top + y + ROW_HEIGHT / 2 });
    }

    /**
     * Marks a frame and describes it; with no frame, takes both away.
     * @param {Frame} [frame]
     * @param {{clientX: number, clientY: number}} [place]
     */
    point(frame, place) {
        const { tooltip } = this;
        this.marker.setAttribute("d", frame ? outlineOf(frame) : "");
        this.canvas.classList.toggle("pointing", Boolean(frame));
        tooltip.hidden = !frame;
        if (!frame || !place) {
            return;
        }
        this.cursor = frame;
        tooltip.replaceChildren(...describeFrame(frame));
        const { left, top, width, height } = this.element.getBoundingClientRect();
        const x = Math.min(
            place.clientX - left + TOOLTIP_GAP,
            width - tooltip.offsetWidth - TOOLTIP_GAP,
        );
        const below = place.clientY - top + TOOLTIP_GAP;
        const y =
            below + tooltip.offsetHeight <= height
                ? below
                : below - 2 * TOOLTIP_GAP - tooltip.offsetHeight;
        tooltip.style.translate = `${Math.round(Math.max(x, 0))}px ${Math.round(Math.max(y, 0))}px`;
    }
}
