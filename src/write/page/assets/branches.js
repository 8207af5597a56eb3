// Trees of callees and of callers, of the whole profile or of one function, grown as they are seen.
//
// The file holds one tree. Going the same way, a branch gathers the children of some nodes; going
// against it, their parents.

/** @typedef {"callees" | "callers"} Direction */

/** The way that the file's tree grows. @type {Direction} */
const STORED_DIRECTION = profile.isReversed ? "callers" : "callees";

class Branch {
    /**
     * @param {Tree} tree
     * @param {Branch | null} parent
     * @param {number} row
     */
    constructor(tree, parent, row) {
        this.tree = tree;
        this.parent = parent;
        this.function = functions[row];
        /** @type {number} */
        this.depth = parent ? parent.depth + 1 : 0;
        this.after = 0;
        this.before = 0;
        /** Triples: a node, and the weight after and before that reaches it. @type {number[]} */
        this.seeds = [];
        /** @type {Branch[] | null} */
        this.grown = null;
    }

    /** @type {(node: number, after: number, before: number) => void} */
    add(node, after, before) {
        this.seeds.push(node, after, before);
        this.after += after;
        this.before += before;
    }

    get size() {
        return sizeOf(this.after, this.before);
    }

    /** Largest first. */
    get children() {
        return (this.grown ??= this.grow());
    }

    /** The weight of the stacks that end here. @returns {Sides} */
    get self() {
        let { after, before } = this;
        for (const child of this.children) {
            after -= child.after;
            before -= child.before;
        }
        return { after: Math.max(after, 0), before: Math.max(before, 0) };
    }

    /** @returns {Branch[]} */
    grow() {
        /** @type {Map<number, Branch>} */
        const children = new Map();
        /** @type {(node: number, after: number, before: number) => void} */
        const reach = (node, after, before) => {
            const row = nodes.row[node];
            let child = children.get(row);
            if (!child) {
                children.set(row, (child = new Branch(this.tree, this, row)));
            }
            child.add(node, after, before);
        };
        const { seeds } = this;
        for (let i = 0; i < seeds.length; i += 3) {
            const node = seeds[i];
            if (this.tree.isAsStored) {
                for (let next = node + 1; next < nodes.end[node]; next = nodes.end[next]) {
                    reach(next, nodes.after[next], nodes.before[next]);
                }
            } else if (this.function.row === ROW_ROOT) {
                reach(node, seeds[i + 1], seeds[i + 2]);
            } else if (nodes.parent[node]) {
                reach(nodes.parent[node], seeds[i + 1], seeds[i + 2]);
            }
        }
        return [...children.values()].sort(
            (a, b) => b.size - a.size || (a.function.name < b.function.name ? -1 : 1),
        );
    }

    /** From the root down to this branch. */
    lineage() {
        /** @type {Branch[]} */
        const branches = [this];
        for (let branch = this.parent; branch; branch = branch.parent) {
            branches.push(branch);
        }
        return branches.reverse();
    }
}

/**
 * As on the command line, a function's callees start at its outermost frame in each stack, and its
 * callers at its innermost.
 */
class Tree {
    /**
     * @param {Direction} direction
     * @param {number} row Of the function at the root, or ROW_ROOT.
     */
    constructor(direction, row) {
        this.direction = direction;
        this.isAsStored = direction === STORED_DIRECTION;
        this.isExact = isComplete || (this.isAsStored && row === ROW_ROOT);
        this.root = new Branch(this, null, row);
        if (this.isAsStored) {
            this.seedFirstFrames(row);
        } else {
            this.seedLastFrames(row);
        }
    }

    /** @param {number} row */
    seedFirstFrames(row) {
        for (
            let node = nodes.row.indexOf(row);
            node >= 0;
            node = nodes.row.indexOf(row, nodes.end[node])
        ) {
            this.root.add(node, nodes.after[node], nodes.before[node]);
        }
    }

    /** @param {number} row */
    seedLastFrames(row) {
        const nearest = new Int32Array(nodes.count); // the last frame of `row` on the way to a node
        for (let node = 1; node < nodes.count; node++) {
            const isSeed = row === ROW_ROOT || nodes.row[node] === row;
            nearest[node] = isSeed ? node : nearest[nodes.parent[node]];
            if (nearest[node] && (nodes.self.after[node] || nodes.self.before[node])) {
                this.root.add(nearest[node], nodes.self.after[node], nodes.self.before[node]);
            }
        }
    }
}

/** The last tree of each direction. @type {Partial<Record<Direction, Tree>>} */
const recentTrees = {};

/**
 * @param {Direction} direction
 * @param {FunctionRow | undefined} focus
 */
function treeOf(direction, focus) {
    const row = focus?.row ?? ROW_ROOT;
    const recent = recentTrees[direction];
    return recent?.root.function.row === row
        ? recent
        : (recentTrees[direction] = new Tree(direction, row));
}
