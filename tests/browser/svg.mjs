// The `svg` format, and with it the flame graph that `html` has too.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { runTests } from "./browser.mjs";
import { AWKWARD_NAMES, CHANGED, COMPARING, SMALL } from "./profiles.mjs";

const FRAME = ".flame text";
const ALL_LABELS = ["all", "main", "parse", "eval", "alloc", "lex", "eval", "alloc", "alloc"];

await runTests({
    async "a click zooms, and Back and the button undo it"(reader) {
        await reader.open("svg", SMALL);
        assert.deepEqual(await reader.labels(), ALL_LABELS);
        await reader.click(FRAME, "parse");
        assert.deepEqual(await reader.labels(), ["all", "main", "parse", "alloc", "lex"]);
        await reader.goBack();
        assert.deepEqual(await reader.labels(), ALL_LABELS);
        await reader.click(FRAME, "lex");
        await reader.click("button", "Reset zoom");
        assert.deepEqual(await reader.labels(), ALL_LABELS);
    },

    async "the pointer and the keys both show tooltips, and keys zoom"(reader) {
        await reader.open("svg", SMALL);
        await reader.press("ArrowDown", "ArrowDown", "ArrowRight");
        assert.equal(
            await reader.text(".tooltip"),
            "eval Total 45.00% 45 samples Self 5.00% 5 samples",
        );
        await reader.press("Enter");
        assert.deepEqual(await reader.labels(), ["all", "main", "eval", "eval", "alloc", "alloc"]);
        await reader.press("Backspace");
        await reader.hover(FRAME, "lex");
        assert.equal(
            await reader.text(".tooltip"),
            "lex Total 20.00% 20 samples Self 20.00% 20 samples",
        );
    },

    async "a search counts each stack once, and marks its matches"(reader) {
        await reader.open("svg", SMALL);
        assert.equal(await reader.search("EVAL"), "45.00% in 1 function");
        assert.equal(await reader.colorOf("eval"), "match");
        assert.match(await reader.colorOf("lex"), /faded/);
        assert.equal(await reader.search("/^(eval|alloc)$/"), "65.00% in 2 functions");
        assert.equal(await reader.search("e.al"), "No match");
        assert.equal(await reader.search("/(/"), "Not a valid pattern");
    },

    async "frames too narrow to draw are one frame, which zooms"(reader) {
        const narrow = Array.from({ length: 20 }, (_, i) => `main;n${i + 10} 1\n`).join("");
        await reader.open("svg", `main;wide 1000\n${narrow}`);
        assert.equal(await reader.search("n1"), "0.98% in 10 functions");
        await reader.press("ArrowDown", "ArrowDown", "ArrowRight");
        assert.match(await reader.text(".tooltip"), /^20 narrow frames Total 1.96%/);
        await reader.press("Enter");
        assert.equal((await reader.labels()).filter((label) => /^n\d+$/.test(label)).length, 20);
    },

    async "the deepest stack can be followed to its end"(reader) {
        await reader.open("svg", `${"f;".repeat(1999)}end 1\n`);
        while (!(await reader.labels()).includes("end")) {
            const moved = await reader.page.$eval(".scroller", (scroller) => {
                const top = scroller.scrollTop;
                scroller.scrollTop = scroller.scrollHeight;
                return scroller.scrollTop > top;
            });
            assert.ok(moved);
            await reader.settle();
        }
    },

    async "without scripts it is the same graph, in the same colors"(reader) {
        writeFileSync("before", SMALL);
        for (const args of [[], COMPARING]) {
            await reader.page.setJavaScriptEnabled(true);
            await reader.open("svg", CHANGED, ...args);
            const live = await reader.page.$$eval(FRAME, (texts) =>
                texts.map((text) => [text.textContent, text.getAttribute("class")]),
            );
            await reader.page.setJavaScriptEnabled(false);
            await reader.page.reload();
            const plain = await reader.page.$$eval(
                "#picture title ~ text:not(.title, .summary)",
                (texts) =>
                    texts.map((text) => [text.textContent, text.parentNode.getAttribute("class")]),
            );
            assert.deepEqual(plain, live);
            assert.ok(plain.length > 5);
        }
    },

    async "it loads as an image"(reader) {
        const file = await reader.open("svg", SMALL);
        writeFileSync("image.html", `<img src="${file}">`);
        await reader.page.goto(pathToFileURL("image.html").href);
        assert.equal(await reader.page.$eval("img", (image) => image.naturalWidth), 1200);
        assert.deepEqual(reader.faults.splice(0), [`a request for ${pathToFileURL(file)}`]);
    },

    async "a comparison shows what grew, and what was removed"(reader) {
        writeFileSync("before", SMALL);
        await reader.open("svg", CHANGED, ...COMPARING);
        assert.equal(await reader.colorOf("lex"), "removed");
        assert.equal(await reader.colorOf("audit"), "grew-4");
        assert.equal(await reader.colorOf("eval"), "same");
        assert.equal(await reader.search("alloc"), "60.00% → 80.00% in 1 function");
    },

    async "awkward names stay text"(reader) {
        const stack = AWKWARD_NAMES.map(([name]) => name).join(";");
        await reader.open("svg", Buffer.from(`${stack} 1\n`, "latin1"));
        assert.deepEqual(await reader.labels(), [
            "all",
            ...AWKWARD_NAMES.map(([, shown]) => shown),
        ]);
    },
});
