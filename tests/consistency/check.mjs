// Usage: check.mjs PROGRAM FIRST-SEED LAST-SEED, in an empty directory.
// Every format of a report has the same numbers, on any number of threads, before and after saving.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

import { chance, randomProfile, randomQuestion } from "./random.mjs";

const [program, firstSeed, lastSeed] = process.argv.slice(2);
const EXPORTS = ["folded", "svg", "html", "dot", "callgrind"];
let lastCommand;

/** Returns the documents by their extensions. */
function run(words, extensions) {
    lastCommand = [...words, ...extensions.flatMap((extension) => ["-o", `out.${extension}`])];
    const { status, stderr } = spawnSync(program, lastCommand, { encoding: "utf8" });
    assert.ok([0, 1, 3].includes(status), stderr);
    const read = (extension) => [extension, readFileSync(`out.${extension}`, "latin1")];
    return { status, ...Object.fromEntries(extensions.map(read)) };
}

/** The rows in the order of the text, without the lines below a function. */
function rowsOf(json) {
    const inOrder = (rows) => rows.flatMap((row) => [row, ...inOrder(row.children ?? [])]);
    return json.report === "about"
        ? [json, ...json.callers, ...json.callees, ...json.lines]
        : inOrder(json.children ?? json.functions ?? json.lines ?? json.symbols);
}

function checkCsv(csv, json) {
    const [heading, ...lines] = csv.trimEnd().split("\n");
    const rows = rowsOf(json);
    assert.equal(lines.length, rows.length);
    lines.forEach((line, i) => {
        const cells = line.split(",");
        heading.split(",").forEach((column, k) => {
            const value = column.split(".").reduce((object, key) => object?.[key], rows[i]);
            if (typeof value === "number" || column === "name") {
                assert.equal(column === "name" ? cells[k] : Number(cells[k]), value, column);
            }
        });
    });
}

/** The shares that a row's line of text shows, from left to right. */
function sharesOf(row, report) {
    const hasSelf = report !== "tree" && "self" in row;
    if ("change_percent" in row) {
        return [...(hasSelf ? ["self_"] : []), ""].flatMap((part) =>
            ["before", "after", "change"].map((side) => row[`${part}${side}_percent`]),
        );
    }
    return Object.values(row.events ?? { row }).flatMap((costs) =>
        hasSelf ? [costs.self_percent, costs.total_percent] : [costs.total_percent],
    );
}

function checkText(text, json) {
    const isHotLine = (line) => json.report === "functions" && /[%s\d-] {4}\w+\.c:\d$/.test(line);
    const lines = text
        .split("\n")
        .filter((line) => /\d%\s/.test(line) && !line.endsWith("<body>") && !isHotLine(line));
    const rows = rowsOf(json);
    assert.equal(lines.length, rows.length);
    rows.forEach((row, i) => {
        const shown = lines[i].match(/[+-]?[\d.]+(?=%)/g).map(Number);
        const shares = sharesOf(row, json.report);
        assert.ok(
            shown.length === shares.length &&
                shares.every((share, k) => Math.abs(share - shown[k]) <= 0.0501) &&
                (row === json || lines[i].includes(row.name)),
            `${lines[i]} is not ${shares} ${row.name}`,
        );
    });
}

function addUp(pairs) {
    const sums = new Map();
    pairs.forEach(([key, weight]) => sums.set(key, (sums.get(key) ?? 0) + weight));
    return sums;
}

/** What `functions` says is the measure of the exports, of the whole tree and of the samples. */
function checkExports(words, question) {
    const out = run(
        [...words, "--report", "functions", "--min-percent", "0"],
        ["json", ...EXPORTS],
    );
    const json = JSON.parse(out.json);
    const shown = json.matched_weight ?? json.weight;
    const functions = json.functions.filter((row) => row.total); // the rest have another event
    const byName = (make) => new Map(functions.map((row) => [row.name, make(row)]));

    const samples = JSON.parse(run([...words, "--report", "samples"], ["json"]).json).rows;
    const totals = samples.flatMap(({ stack, weight }) =>
        [...new Set(stack)].map((name) => [name, weight]),
    );
    assert.deepEqual(
        addUp(totals),
        byName((row) => row.total),
    );

    const stacks = addUp(samples.map(({ stack, weight }) => [stack.join(";"), weight]));
    const folded = out.folded
        .trimEnd()
        .split("\n")
        .map((line) => line.match(/^(.*) (\d+)$/));
    const unit = json.unit === "nanoseconds" && !words.includes("period") ? 250000 : 1;
    assert.deepEqual(addUp(folded.map(([, stack, count]) => [stack, count * unit])), stacks);

    const tree = JSON.parse(run([...words, "--min-percent", "0"], ["json"]).json);
    const ends = (node, path) =>
        node.children.flatMap((child) => [
            ...(child.self ? [[[...path, child.name].join(";"), child.self]] : []),
            ...ends(child, [...path, child.name]),
        ]);
    assert.deepEqual(addUp(ends(tree, [])), stacks);

    for (const picture of [out.svg, out.html]) {
        const page = JSON.parse(picture.match(/application\/json">(.*?)<\/script>/s)[1]);
        const quantum = Math.round((page.percents.after / 100) * shown);
        assert.deepEqual(
            new Map(
                page.functions.map(([name, , , self, total]) => [
                    name,
                    [self * quantum, total * quantum],
                ]),
            ),
            byName((row) => [row.self, row.total]),
        );
    }
    const nodes = [...out.dot.matchAll(/label="(.*?)\\n([\d.]+)% self, ([\d.]+)% total/g)];
    assert.equal(nodes.length, functions.length);
    for (const [, name, self, total] of nodes) {
        const row = functions.find((candidate) => candidate.name === name);
        assert.ok(Math.abs(row.self_percent - self) + Math.abs(row.total_percent - total) < 0.101);
    }
    assert.equal(Number(out.callgrind.match(/^summary: (\d+)/m)[1]), shown);

    // A profile that was saved with all the options gives the same costs without any.
    run(words, ["pb.gz"]);
    const saved = JSON.parse(
        run(["-i", "out.pb.gz", ...question.events, "--report", "functions"], ["json"]).json,
    );
    const costs = (report) => report.functions.map(({ name, self, total }) => [name, self, total]);
    assert.deepEqual(costs(saved), costs(json));
}

function checkSeed(seed) {
    const random = chance(seed);
    const events = random.pick([
        ["cycles", "instructions"],
        ["cpu-clock", "cache-misses"],
    ]);
    const isLarge = seed % 10 === 0;
    const names = ["a", "b", "c"].slice(0, isLarge ? 1 : 1 + random.below(3));
    for (const name of names) {
        writeFileSync(`${name}.txt`, randomProfile(random, events, isLarge));
        assert.equal(spawnSync(program, ["-i", `${name}.txt`, "-o", `${name}.pb.gz`]).status, 0);
    }
    const question = randomQuestion(random, events);
    const words = Object.values(question).flat();
    const compares = names.length > 1 && question.events.length <= 2 && random.below(2);
    const inputs = (ending, asRuns) =>
        names.flatMap((name, i) => [asRuns && !i ? "--baseline" : "-i", `${name}.${ending}`]);

    const reports = compares
        ? ["tree", "functions", "lines", "compare"]
        : ["tree", "functions", "lines", "hotpath", ...(question.symbol.length ? ["about"] : [])];
    for (const report of reports) {
        const asked = [...words, "--report", report, "--top", "1000", "--min-percent", "1"];
        const formats = [
            "txt",
            "json",
            "csv",
            ...(report !== "tree" ? [] : compares ? ["html"] : EXPORTS),
        ];
        const out = run([...inputs("txt", compares), ...asked, "-j", "1"], formats);
        if (report !== "compare") {
            checkCsv(out.csv, JSON.parse(out.json));
            checkText(out.txt, JSON.parse(out.json));
        }
        assert.deepEqual(run([...inputs("txt", compares), ...asked, "-j", "5"], formats), out);
        assert.deepEqual(run([...inputs("pb.gz", compares), ...asked], formats), out);
    }
    checkExports([...inputs("txt"), ...words], question);
}

for (let seed = Number(firstSeed); seed <= Number(lastSeed); seed++) {
    try {
        checkSeed(seed);
    } catch (error) {
        console.error(`seed ${seed}: ${lastCommand.map((word) => `'${word}'`).join(" ")}`);
        throw error;
    }
}
