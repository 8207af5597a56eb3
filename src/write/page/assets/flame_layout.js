// Where a flame graph's frames go. The root is at the top, and the widest child on the left.
// Siblings under LEAST_FRAME_WIDTH share one frame, which can be zoomed into like any other.

/**
 * @typedef {object} Frame
 * @property {Branch} branch
 * @property {number} [skip] If given, the frame stands for the branch's children from this one on.
 * @property {Frame | null} parent
 * @property {number} depth
 * @property {number} x
 * @property {number} width
 */

/**
 * The branch that a state's `zoom` leads to, or as near as the tree gets.
 * @param {Tree} tree
 * @param {string} zoom
 */
function zoomedBranch(tree, zoom) {
    let branch = tree.root;
    for (const row of zoom.split(".").map(Number)) {
        const child = branch.children.find((candidate) => candidate.function.row === row);
        if (!child) {
            break;
        }
        branch = child;
    }
    return branch;
}

/** @param {Frame} frame */
function zoomTo({ branch, skip }) {
    const rows = branch.lineage().map((step) => step.function.row);
    return { zoom: rows.slice(1).join("."), skip: skip ? String(skip) : "" };
}

/** @param {Pick<Frame, "branch" | "skip">} frame */
function branchesIn({ branch, skip }) {
    return skip === undefined ? [branch] : branch.children.slice(skip);
}

/**
 * @param {Pick<Frame, "branch" | "skip">} frame
 * @returns {Sides}
 */
function weightOf(frame) {
    const weight = { after: 0, before: 0 };
    for (const { after, before } of branchesIn(frame)) {
        weight.after += after;
        weight.before += before;
    }
    return weight;
}

/** Rows are laid out as they are asked for, since a stack may be many thousands deep. */
class FlameLayout {
    /**
     * @param {Tree} tree
     * @param {State} state
     * @param {number} width
     */
    constructor(tree, state, width) {
        const branch = zoomedBranch(tree, state.zoom);
        const skip = Math.trunc(Number(state.skip));
        this.skip = skip > 0 && skip < branch.children.length ? skip : 0;
        /** Each from left to right. @type {Frame[][]} */
        this.rows = [];
        for (const step of branch.lineage()) {
            const parent = this.rows.at(-1)?.[0] ?? null;
            this.rows.push([{ branch: step, parent, depth: step.depth, x: 0, width }]);
        }
        this.zoomed = this.rows[branch.depth][0];
        const shown = this.skip ? weightOf({ branch, skip: this.skip }) : branch;
        this.pixelsPerSize = width / (sizeOf(shown.after, shown.before) || 1);
        this.isWhole = false;
    }

    /** @param {number} rowCount */
    extendTo(rowCount) {
        while (!this.isWhole && this.rows.length < rowCount) {
            /** @type {Frame[]} */
            const row = [];
            for (const frame of this.rows[this.rows.length - 1]) {
                if (frame.skip === undefined) {
                    this.addChildren(frame, row);
                }
            }
            this.isWhole = !row.length;
            if (row.length) {
                this.rows.push(row);
            }
        }
    }

    /**
     * @param {Frame} parent
     * @param {Frame[]} row
     */
    addChildren(parent, row) {
        const { branch } = parent;
        const depth = parent.depth + 1;
        let { x } = parent;
        let next = parent === this.zoomed ? this.skip : 0;
        for (; next < branch.children.length; next++) {
            const width = branch.children[next].size * this.pixelsPerSize;
            if (width < LEAST_FRAME_WIDTH) {
                break;
            }
            row.push({ branch: branch.children[next], parent, depth, x, width });
            x += width;
        }
        const rest = weightOf({ branch, skip: next });
        const width = sizeOf(rest.after, rest.before) * this.pixelsPerSize;
        if (width >= LEAST_FRAME_WIDTH / 2) {
            row.push({ branch, skip: next, parent, depth, x, width });
        }
    }

    /**
     * @param {number} x
     * @param {number} depth
     */
    frameAt(x, depth) {
        return this.rows[depth]?.find((frame) => x >= frame.x && x < frame.x + frame.width);
    }
}
