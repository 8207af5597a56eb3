// Usage: judge.mjs PROGRAM RECORDING, for a plain file from `perf record --call-graph dwarf` on
// x86-64 with one event. Walks the frame pointers in each sample's saved stack, as the kernel would
// have, and holds the callers that PROGRAM puts back in those chains to the unwound stacks.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const [program, recording] = process.argv.slice(2);

// From linux/perf_event.h, and the header of a perf.data file.
const RECORD_SAMPLE = 9;
const CONTEXT_USER = BigInt.asUintN(64, -512n);
const WORDS_BEFORE_CHAIN = 0x103cfn; // the bits of sample_type that each put one word there
const UP_TO_CHAIN = WORDS_BEFORE_CHAIN | 0x20n;
const [FP, SP, PC] = [6, 7, 8];
const MAX_STACK = 127;
const [ATTRS_AT, DATA_AT, DATA_SIZE_AT, SAMPLE_TYPE_AT, REGISTER_MASK_AT] = [24, 40, 48, 24, 80];

const bytes = readFileSync(recording);
const word = (offset) => bytes.readBigUInt64LE(offset);
const number = (offset) => Number(word(offset));
const bitCount = (bits) => bits.toString(2).replaceAll("0", "").length;

/** `registers` is the offset of the first; the size of the stack and its bytes follow the last. */
function walk(registers, registerCount) {
    const register = (index) => word(registers + 8 * index);
    const stack = registers + 8 * registerCount + 8;
    const savedBytes = number(stack - 8) && number(stack + number(stack - 8));
    const chain = [CONTEXT_USER, register(PC)];
    for (let fp = register(FP); chain.length <= MAX_STACK;) {
        const offset = Number(fp - register(SP));
        if (offset < 0 || offset + 16 > savedBytes) {
            break;
        }
        chain.push(word(stack + offset + 8));
        fp = word(stack + offset);
    }
    return chain;
}

/** Each sample keeps its size: its chain grows over its registers, which are no longer read. */
function turnIntoChains() {
    const attr = number(ATTRS_AT);
    const sampleType = word(attr + SAMPLE_TYPE_AT);
    const end = number(DATA_AT) + number(DATA_SIZE_AT);
    for (let at = number(DATA_AT); at < end; at += bytes.readUInt16LE(at + 6)) {
        if (bytes.readUInt32LE(at) !== RECORD_SAMPLE) {
            continue;
        }
        const length = at + 8 + 8 * bitCount(sampleType & WORDS_BEFORE_CHAIN);
        const abi = length + 8 + 8 * number(length);
        const chain = number(abi) ? walk(abi + 8, bitCount(word(attr + REGISTER_MASK_AT))) : [];
        chain.forEach((address, i) => bytes.writeBigUInt64LE(address, abi + 8 * i));
        bytes.writeBigUInt64LE(word(length) + BigInt(chain.length), length);
    }
    bytes.writeBigUInt64LE(sampleType & UP_TO_CHAIN, attr + SAMPLE_TYPE_AT);
}

/** For each sample, its functions from the innermost. */
function stacksOf(file, ...options) {
    const words = ["-i", file, "--report", "samples", "-f", "json", "--no-inline", "--no-kernel"];
    const settings = { maxBuffer: Infinity, stdio: ["ignore", "pipe", "ignore"] };
    const { rows } = JSON.parse(execFileSync(program, [...words, ...options], settings));
    return rows.map((row) => row.stack.reverse());
}

const folder = mkdtempSync(join(tmpdir(), "judge-"));
const chains = join(folder, "chains.data");
turnIntoChains();
writeFileSync(chains, bytes);
const [unwound, repaired] = [stacksOf(recording), stacksOf(chains)];
const recorded = stacksOf(chains, "--no-repair");
rmSync(folder, { recursive: true });

// A cold part has a symbol of its own, but runs in the frame of its function.
const whole = (name) => name.replace(/\.cold$| \[clone \.cold\]$/, "");
const count = { samples: unwound.length, right: 0, wrong: 0, unknown: 0, needless: 0, missed: 0 };

/** `truth` was unwound beyond the frameless function. If cut, it judges only as far as it goes. */
function judge(putBack, caller, truth) {
    const at = truth.indexOf(caller);
    if (at < 0 && truth.at(-1) === "[unknown]") {
        return;
    }
    const isRight = truth.some((name, i) => name === putBack && truth[i + 1] === caller);
    const isNeedless = at === 0 && truth[1] !== caller;
    const verdict = putBack === "[unknown]" ? "unknown" : isRight ? "right" : "wrong";
    count[verdict]++;
    count.needless += verdict === "unknown" && isNeedless;
}

unwound.forEach((stack, sample) => {
    const [truth, chain, shown] = [stack, recorded[sample], repaired[sample]].map((names) =>
        names.map(whole),
    );
    for (let level = 1, inChain = 1; level < shown.length; level++) {
        if (shown[level] === chain[inChain]) {
            inChain++;
        } else {
            judge(shown[level], chain[inChain], truth.slice(truth.indexOf(shown[level - 1]) + 1));
        }
    }
    count.missed +=
        shown.length > 1 &&
        shown[1] !== truth[1] &&
        shown[1] === truth[2] &&
        shown.length === chain.length;
});
console.log(JSON.stringify(count));
