// What the page works out for itself, against the program's reports; and what it says when the
// profile does not fit.
/* global treeOf, functionNamed, neighborsOf, functions */
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { run, runTests } from "./browser.mjs";
import { randomStacks, SMALL } from "./profiles.mjs";

const MOST_BYTES = 5e6;
const NAME = "f3_";
const RANDOM = randomStacks({ seed: 1, stacks: 300, depth: 9, functions: 6 });

function report(input, ...args) {
    return JSON.parse(run(input, "-f", "json", ...args));
}

function reportedPaths(children, prefix = "") {
    return children.flatMap(({ name, total, children: below }) => [
        `${prefix}${name} ${total}`,
        ...reportedPaths(below, `${prefix}${name};`),
    ]);
}

/** Runs in the page. */
function shownPaths(direction, focus) {
    const { root } = treeOf(direction, functionNamed(focus));
    const paths = (branch, prefix) => [
        `${prefix}${branch.function.name} ${branch.after}`,
        ...branch.children.flatMap((child) => paths(child, `${prefix}${branch.function.name};`)),
    ];
    return (focus ? [root] : root.children).flatMap((branch) => paths(branch, ""));
}

/** Runs in the page. */
function shownNeighbors(direction, name) {
    const neighbors = neighborsOf(functionNamed(name).row)[direction].filter(({ row }) => row);
    return neighbors.map(({ row, after }) => `${functions[row].name} ${after}`);
}

await runTests({
    async "every tree, caller and callee is as the reports have it"(reader) {
        for (const stored of [[], ["--reverse"]]) {
            await reader.open("html", RANDOM, ...stored);
            for (const [direction, args] of Object.entries({
                callees: [],
                callers: ["--reverse"],
            })) {
                for (const focus of [[], [NAME]]) {
                    const { children } = report(RANDOM, "--min-percent", "0", ...args, ...focus);
                    const shown = await reader.page.evaluate(shownPaths, direction, focus[0]);
                    assert.deepEqual(shown.sort(), reportedPaths(children).sort());
                }
                const shown = await reader.page.evaluate(shownNeighbors, direction, NAME);
                const about = report(RANDOM, "--report", "about", NAME)[direction];
                assert.deepEqual(
                    shown.sort(),
                    about.map(({ name, total }) => `${name} ${total}`).sort(),
                );
            }
        }
    },

    async "what is merged is shown, sums that may miss it are marked, and the table is exact"(
        reader,
    ) {
        await reader.open("html", SMALL, "--min-percent", "22");
        assert.match(await reader.text("footer"), /shown as \[merged\]/);
        await reader.hover(".flame text", "[merged]");
        assert.match(await reader.text(".tooltip"), /^\[merged\] Total 40.00%/);
        assert.equal(await reader.search("/lex|eval/"), "≥45.00% in 2 functions");
        assert.equal(await reader.search("alloc"), "60.00% in 1 function");
        await reader.press("3");
        assert.equal((await reader.rows())[1], "- ≥25.00% ≥25 alloc");
        await reader.press("4", "ArrowDown");
        assert.deepEqual(await reader.rows(), ["60.00% 60 60.00% 60 alloc"]);
        assert.equal((await reader.texts("aside section"))[0], "Called by ≥25.00% eval");
    },

    async "a profile with too many paths and functions still fits, and loses no weight"(reader) {
        const input = randomStacks({ seed: 2, stacks: 30000, depth: 60, functions: 70000 });
        assert.ok(statSync(await reader.open("html", input)).size < MOST_BYTES);
        assert.match(await reader.text("footer"), /\[merged\].* lightest functions are not listed/);
        const {
            weight,
            functions: [hottest],
        } = report(input, "--report", "functions", "--top", "1");
        await reader.press("ArrowUp");
        assert.match(
            await reader.text(".tooltip"),
            new RegExp(` ${weight.toLocaleString("en")} samples`),
        );
        await reader.press("4");
        assert.match(
            (await reader.rows())[0],
            new RegExp(`% ${hottest.self} .*% ${hottest.total} ${hottest.name}$`),
        );
    },

    async "names too long to fit are cut, and stay distinct"(reader) {
        const input = Array.from({ length: 300 }, (_, i) => `${"<é".repeat(9000)}${i} 1\n`).join(
            "",
        );
        assert.ok(statSync(await reader.open("html", SMALL + input)).size < MOST_BYTES);
        assert.match(await reader.text("footer"), /names are cut/);
        assert.equal(await reader.search("é"), "≥75.00% in 300 functions");
        await reader.press("4");
        const rows = await reader.rows();
        assert.equal(new Set(rows).size, rows.length);
    },
});
