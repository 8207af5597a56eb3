// The profile that the file holds: its functions, and its tree as arrays in preorder.

/**
 * A weight on each side of a comparison. Without a baseline, all of it is `after`.
 * @typedef {{after: number, before: number}} Sides
 */

/**
 * @typedef {object} ProfileData What page_data.c writes.
 * @property {string} title
 * @property {string} summary
 * @property {string} unit Of the weights.
 * @property {number} seconds What a weight of 1 stands for; 0 unless it is time.
 * @property {Sides} percents The same, in percent.
 * @property {Sides} runs
 * @property {number[]} changeSteps See colors.h.
 * @property {[color: string, label: string][]} legend
 * @property {boolean} isReversed The tree grows from the innermost frames.
 * @property {string} order The column that the functions are sorted by at first.
 * @property {number} unlisted How many of the lightest functions are left out.
 * @property {number} cutNames How many names are cut short.
 * @property {[name: string, label: string, color: string, self: number, total: number,
 *     selfBefore?: number, totalBefore?: number][]} functions
 * @property {number} nodeCount
 * @property {string} steps See packed_tree.h.
 */

/**
 * @typedef {object} FunctionRow
 * @property {number} row Its place in `functions`.
 * @property {string} name
 * @property {string} label The part of the name that says most.
 * @property {string} color
 * @property {Sides} self
 * @property {Sides} total
 */

const ROW_ROOT = 0;
const ROW_MERGED = 1;
const FIRST_FUNCTION_ROW = 2;

/** @param {string} steps */
function numberReader(steps) {
    const BASE = 32;
    const digits = new Uint8Array(128);
    [..."ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"].forEach((digit, i) => {
        digits[digit.charCodeAt(0)] = i;
    });
    let at = 0;
    return {
        hasMore: () => at < steps.length,
        next() {
            for (let number = 0, scale = 1; ; scale *= BASE) {
                const digit = digits[steps.charCodeAt(at++)];
                number += (digit % BASE) * scale;
                if (digit < BASE) {
                    return number;
                }
            }
        },
    };
}

/** Node 0 is the root. A node's subtree is the nodes from it up to its `end`. */
class Nodes {
    /** @param {ProfileData} data */
    constructor(data) {
        const count = data.nodeCount;
        this.count = count;
        this.row = new Int32Array(count);
        this.parent = new Int32Array(count);
        this.end = new Int32Array(count);
        this.self = { after: new Float64Array(count), before: new Float64Array(count) };
        this.readSteps(data);
        this.after = this.totalsOf(this.self.after);
        this.before = data.runs.before ? this.totalsOf(this.self.before) : this.self.before;
    }

    /** @param {ProfileData} data */
    readSteps(data) {
        const [WEIGHT, CLIMB, AS_LAST, FIRST_ROW] = [0, 1, 2, 3];
        const { row, parent, end, self } = this;
        const numbers = numberReader(data.steps);
        const lastChild = new Int32Array(FIRST_FUNCTION_ROW + data.functions.length);
        end.fill(this.count);
        for (let node = 0, made = 1; numbers.hasMore();) {
            const step = numbers.next();
            if (step === WEIGHT) {
                self.after[node] = numbers.next();
                self.before[node] = data.runs.before ? numbers.next() : 0;
            } else if (step === CLIMB) {
                for (let levels = numbers.next(); levels > 0; levels--, node = parent[node]) {
                    end[node] = made;
                }
            } else {
                if (step !== AS_LAST) {
                    lastChild[row[node]] = step - FIRST_ROW;
                }
                row[made] = lastChild[row[node]];
                parent[made] = node;
                node = made++;
            }
        }
    }

    /** @param {Float64Array} selves */
    totalsOf(selves) {
        const totals = selves.slice();
        for (let node = this.count - 1; node > 0; node--) {
            totals[this.parent[node]] += totals[node];
        }
        return totals;
    }
}

/** @type {ProfileData & Record<Uppercase<string>, number>} With FLAME_MEASURES, of page.h. */
const profile = JSON.parse(byId("profile").textContent ?? "");
const { ROW_HEIGHT, LABEL_BASELINE, LABEL_PADDING, CHARACTER_WIDTH, FRAME_GAP } = profile;
const { LEAST_FRAME_WIDTH, LEAST_LABEL_CHARACTERS } = profile;
const nodes = new Nodes(profile);
const isComparison = profile.runs.before > 0;

/** Where nodes were merged, a sum over the tree may miss some of what it is after. */
const isComplete = !nodes.row.includes(ROW_MERGED);

/** @type {ProfileData["functions"]} */
const OWN_ROWS = [
    ["all", "", "group", 0, 0],
    ["[merged]", "", "merged", 0, 0],
];

/** @type {FunctionRow[]} */
const functions = OWN_ROWS.concat(profile.functions).map(
    ([name, label, color, self, total, selfBefore = 0, totalBefore = 0], row) => ({
        row,
        name,
        label: label || name,
        color,
        self: { after: self, before: selfBefore },
        total: { after: total, before: totalBefore },
    }),
);
const realFunctions = functions.slice(FIRST_FUNCTION_ROW);

/** @param {string} name */
function functionNamed(name) {
    return realFunctions.find((candidate) => candidate.name === name);
}
