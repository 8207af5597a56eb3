// What the search box matches: any part of a name in either case, or /a regular expression/.

/**
 * @param {string} text
 * @returns {(name: string) => boolean}
 */
function nameTest(text) {
    const pattern = /^\/(.+)\/$/.exec(text);
    if (pattern) {
        const expression = new RegExp(pattern[1], "i");
        return (name) => expression.test(name);
    }
    const part = text.toLowerCase();
    return (name) => name.toLowerCase().includes(part);
}

class Search {
    /** @param {string} text Not empty. */
    constructor(text) {
        this.text = text;
        this.isValid = true;
        /** @type {FunctionRow[]} */
        this.functions = [];
        try {
            const test = nameTest(text);
            this.functions = realFunctions.filter(({ name }) => test(name));
        } catch {
            this.isValid = false;
        }
        this.isMatch = new Uint8Array(functions.length); // by row
        for (const { row } of this.functions) {
            this.isMatch[row] = 1;
        }
        this.isExact = isComplete && !profile.cutNames;
        /** Of the stacks that have a match, each counted once. @type {Sides} */
        this.total = { after: 0, before: 0 };
        this.isInside = new Uint8Array(nodes.count); // it or an ancestor matches
        this.sizeBelow = new Float64Array(nodes.count); // of its stacks that match from there on
        this.markNodes();
        this.raiseToExactTotals();
    }

    markNodes() {
        const { isMatch, sizeBelow } = this;
        for (let node = 1; node < nodes.count;) {
            if (isMatch[nodes.row[node]]) {
                this.total.after += nodes.after[node];
                this.total.before += nodes.before[node];
                this.isInside.fill(1, node, nodes.end[node]);
                node = nodes.end[node];
            } else {
                node++;
            }
        }
        for (let node = nodes.count - 1; node > 0; node--) {
            if (isMatch[nodes.row[node]]) {
                sizeBelow[node] = sizeOf(nodes.after[node], nodes.before[node]);
            }
            sizeBelow[nodes.parent[node]] += sizeBelow[node];
        }
    }

    /** The functions' own costs miss nothing, so they may give a better bound than a merged tree. */
    raiseToExactTotals() {
        for (const side of SIDES) {
            let selves = 0;
            for (const { self, total } of this.functions) {
                selves += self[side];
                this.total[side] = Math.max(this.total[side], total[side], selves);
            }
        }
        this.isExact ||= this.functions.length <= 1 && !profile.unlisted && !profile.cutNames;
    }

    /**
     * The size of the branch's stacks that have a match in it or beyond it.
     * @param {Branch} branch
     */
    sizeIn({ seeds, tree }) {
        let size = 0;
        for (let i = 0; i < seeds.length; i += 3) {
            size += tree.isAsStored
                ? this.sizeBelow[seeds[i]]
                : this.isInside[seeds[i]] * sizeOf(seeds[i + 1], seeds[i + 2]);
        }
        return size;
    }

    describe() {
        const count = this.functions.length;
        if (!this.isValid) {
            return "Not a valid pattern";
        }
        if (!count) {
            return profile.unlisted || profile.cutNames ? "No match in what is listed" : "No match";
        }
        const shares = SIDES.map((side) => percentText(this.total, side, this.isExact)).join(" → ");
        return `${shares} in ${wholeNumbers.format(count)} ${count === 1 ? "function" : "functions"}`;
    }
}
