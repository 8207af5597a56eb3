// The `html` format's views, and how they work together.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { runTests } from "./browser.mjs";
import { AWKWARD_NAMES, CHANGED, COMPARING, SMALL } from "./profiles.mjs";

const NAMES = ".list .label";

await runTests({
    async "the table sorts by any column, either way"(reader) {
        await reader.open("html", SMALL);
        await reader.click("button", "Functions");
        assert.deepEqual(await reader.rows(), [
            "60.00% 60 60.00% 60 alloc",
            "20.00% 20 20.00% 20 lex",
            "10.00% 10 50.00% 50 parse",
            "5.00% 5 45.00% 45 eval",
            "5.00% 5 100.00% 100 main",
        ]);
        await reader.click("button", "Total");
        assert.deepEqual(await reader.texts(NAMES), ["main", "alloc", "parse", "eval", "lex"]);
        await reader.click("button", "Function");
        await reader.click("button", "Function");
        assert.deepEqual(await reader.texts(NAMES), ["parse", "main", "lex", "eval", "alloc"]);
    },

    async "a chosen function shows its callers and callees, which can be chosen in turn"(reader) {
        await reader.open("html", SMALL);
        await reader.click(".flame text", "eval");
        assert.deepEqual(await reader.texts("aside section"), [
            "Called by 45.00% main 25.00% eval",
            "Calls 40.00% alloc 25.00% eval 5.00% <body>",
        ]);
        await reader.click("aside .label", "alloc");
        await reader.click("button", "Graph its callers");
        assert.deepEqual(await reader.labels(), [
            "alloc",
            "eval",
            "parse",
            "eval",
            "main",
            "main",
            "main",
        ]);
        await reader.click("button", "× alloc");
        assert.equal((await reader.labels())[0], "all");
    },

    async "the trees work by keys alone, and by the pointer"(reader) {
        await reader.open("html", SMALL);
        await reader.press("3", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight");
        assert.deepEqual((await reader.rows()).slice(0, 7), [
            "100.00% 100 all",
            "- 60.00% 60 alloc",
            "- - 40.00% 40 eval",
            "- - - 25.00% 25 eval",
            "- - - - 25.00% 25 main",
            "- - - 15.00% 15 main",
            "- - 20.00% 20 parse",
        ]);
        assert.equal(await reader.text("aside .full-name"), "eval");
        await reader.press("ArrowLeft", "ArrowLeft", "Enter");
        assert.deepEqual(await reader.texts(NAMES), [
            "all",
            "alloc",
            "lex",
            "parse",
            "eval",
            "main",
        ]);
        await reader.click(".toggle", "");
        assert.deepEqual(await reader.texts(NAMES), ["all"]);
    },

    async "one search drives all the views"(reader) {
        await reader.open("html", SMALL);
        assert.equal(await reader.search("lex"), "20.00% in 1 function");
        assert.equal(await reader.colorOf("lex"), "match");
        for (const [key, ...names] of [
            ["2", "all", "main", "parse", "lex"],
            ["3", "all", "lex"],
            ["4", "lex"],
        ]) {
            await reader.press(key);
            assert.deepEqual(await reader.texts(NAMES), names);
        }
        await reader.press("Escape");
        assert.equal((await reader.rows()).length, 5);
    },

    async "the URL restores the view, and one that makes no sense does no harm"(reader) {
        await reader.open("html", SMALL);
        await reader.press("r");
        await reader.search("ev");
        await reader.click(".flame text", "alloc");
        const parts = ".flame text, .matched, aside";
        const seen = await reader.text(parts);
        await reader.followLink();
        assert.equal(await reader.text(parts), seen);
        await reader.followLink("view=x&zoom=9.y&skip=-1&chosen=%&focus=z&sort=-");
        assert.equal((await reader.labels()).length, 9);
    },

    async "it follows the system's theme, and fits a narrow window"(reader) {
        const isDark = () =>
            reader.page.$eval(
                ".app",
                (app) => parseInt(getComputedStyle(app).backgroundColor.slice("rgb(".length)) < 128,
            );
        await reader.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
        await reader.page.setViewport({ width: 360, height: 640 });
        await reader.open("html", SMALL);
        assert.ok(await isDark());
        await reader.press("t");
        assert.ok(!(await isDark()));
        await reader.press("4", "ArrowDown");
        assert.equal(await reader.text("aside .full-name"), "alloc");
        assert.equal(await reader.page.$eval("html", (root) => root.scrollWidth), 360);
    },

    async "a comparison lists each side's mean run"(reader) {
        writeFileSync("before", SMALL);
        await reader.open("html", CHANGED, ...COMPARING, "--baseline", "before");
        await reader.press("4");
        const rows = await reader.rows();
        assert.equal(rows[0], "+30.00% 0.00% 30.00% +30.00% 0.00% 30.00% audit");
        assert.equal(rows.at(-1), "−20.00% 20.00% 0.00% −20.00% 20.00% 0.00% lex");
    },

    async "awkward names stay text, also in the title and the URL"(reader) {
        const input = Buffer.from(`${AWKWARD_NAMES.map(([name]) => name).join(";")} 1\n`, "latin1");
        await reader.open("html", input, "</script>");
        assert.equal(await reader.page.title(), "Callees of *</script>*");
        await reader.press("2", "ArrowDown");
        for (const [, shown] of AWKWARD_NAMES) {
            await reader.press("ArrowDown");
            assert.equal(await reader.text("aside .full-name"), shown);
        }
        await reader.press("1");
        await reader.followLink();
        assert.equal(await reader.text("aside .full-name"), AWKWARD_NAMES.at(-1)[1]);
    },

    async "a symbol that matches nothing gives an empty page"(reader) {
        await reader.open("html", SMALL, "absent");
        assert.equal(await reader.text(".heading"), "Callees of *absent* 0 of 100 samples (0.00%)");
        await reader.press("ArrowDown", "Enter", "r", "2", "3", "4", "ArrowDown");
        assert.deepEqual(await reader.rows(), []);
    },
});
