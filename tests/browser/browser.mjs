// The program's pictures in headless Chromium, where any error or request fails the test.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

function launch() {
    return puppeteer.launch({
        executablePath: process.env.CHROMIUM,
        pipe: true,
        defaultViewport: { width: 1280, height: 720 },
        args: [
            "--disable-gpu",
            "--disable-quic",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
        ],
    });
}

/** The program's output for that input. */
export function run(input, ...args) {
    const options = { input, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" };
    return execFileSync(process.env.PROGRAM, args, options);
}

/** A page as its reader meets it. */
class Reader {
    constructor(page) {
        this.page = page;
        this.faults = [];
        page.on("console", (message) => this.faults.push(message.text()));
        page.on("pageerror", (error) => this.faults.push(error.message));
        page.on("request", (request) => {
            if (!request.isNavigationRequest() || !request.url().startsWith("file:")) {
                this.faults.push(`a request for ${request.url()}`);
            }
        });
    }

    /** Writes a picture in the working directory, and opens it. */
    async open(format, input, ...args) {
        const file = `picture-${process.hrtime.bigint()}.${format}`;
        writeFileSync(file, run(input, "-f", format, ...args));
        await this.page.goto(pathToFileURL(file).href);
        return file;
    }

    /** Follows a link to what is in view. The page itself is asked, as the driver hears late. */
    async followLink(fragment) {
        const url = new URL(await this.page.evaluate(() => location.href));
        url.hash = fragment ?? url.hash;
        await this.page.goto("about:blank");
        await this.page.goto(url.href);
    }

    goBack() {
        return this.page.evaluate(
            () =>
                new Promise((done) => {
                    addEventListener("popstate", () => done());
                    history.back();
                }),
        );
    }

    /** Waits for what a scroll or a change of size draws. */
    settle() {
        return this.page.evaluate(
            () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
        );
    }

    async press(...keys) {
        for (const key of keys) {
            await this.page.keyboard.press(key);
        }
    }

    async search(text) {
        await this.press("/");
        await this.page.keyboard.type(text);
        await this.press("Enter");
        return this.text(".matched");
    }

    /** Of each element in sight, the pieces of text with a space between them. */
    async texts(selector) {
        await this.settle();
        return this.page.$$eval(selector, (elements) =>
            elements
                .filter((element) => element.checkVisibility())
                .map((element) => {
                    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
                    const pieces = [];
                    while (walker.nextNode()) {
                        pieces.push(walker.currentNode.data);
                    }
                    return pieces.filter(Boolean).join(" ");
                }),
        );
    }

    async text(selector) {
        return (await this.texts(selector)).join("\n");
    }

    labels() {
        return this.texts(".flame text");
    }

    /** The rows of the list in sight, those of a tree with a dash for each level. */
    async rows() {
        await this.settle();
        const rows = ".list:not([hidden]) .rows .row";
        const levels = await this.page.$$eval(rows, (all) => all.map((row) => row.ariaLevel ?? 1));
        return (await this.texts(rows)).map((text, i) => "- ".repeat(levels[i] - 1) + text);
    }

    /** Moves the pointer to the first element in sight that has just this text. */
    async hover(selector, text) {
        await this.settle();
        const place = await this.page.$$eval(
            selector,
            (elements, wanted) =>
                elements
                    .find((element) => element.textContent === wanted && element.checkVisibility())
                    ?.getBoundingClientRect()
                    .toJSON(),
            text,
        );
        assert.ok(place, `no ${selector} says ${text}`);
        await this.page.mouse.move(place.x + place.width / 2, place.y + place.height / 2);
    }

    async click(selector, text) {
        await this.hover(selector, text);
        await this.page.mouse.down();
        await this.page.mouse.up();
    }

    /** The classes of the live flame graph's frame that has this label. */
    colorOf(label) {
        return this.page.$$eval(
            ".flame text",
            (texts, wanted) => {
                const { x, y, height } = texts
                    .find((text) => text.textContent === wanted)
                    .getBBox();
                return [...document.querySelectorAll(".flame path")]
                    .find((path) => path.isPointInFill(new DOMPoint(x, y + height / 2)))
                    .getAttribute("class");
            },
            label,
        );
    }
}

/** Runs each test in a page of its own, and exits with 1 if any fails. */
export async function runTests(tests) {
    const browser = await launch();
    for (const [name, test] of Object.entries(tests)) {
        const reader = new Reader(await browser.newPage());
        try {
            await test(reader);
            assert.deepEqual(reader.faults, []);
            console.log(`passed: ${name}`);
        } catch (error) {
            console.log(`FAILED: ${name}`, error, reader.faults);
            process.exitCode = 1;
        }
        await reader.page.close();
    }
    await browser.close();
}
