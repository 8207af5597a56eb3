// Seeded random profiles, as perf script prints them, and random questions to ask of them.

/** Park and Miller's generator. */
export function chance(seed) {
    let state = 1 + seed * 7919;
    const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
    const pick = (choices) => choices[below(choices.length)];
    const maybe = (odds, ...words) => (below(odds) ? [] : words);
    return { below, pick, maybe };
}

const USER = ["parse", "lex", "emit<T>(int)", "emit<U>(int)", "alloc", "copy", "hash", "[unknown]"];
const KERNEL = ["sys_read", "copy_page", "asm_sysvec_apic_timer_interrupt", "tick"];
const THREADS = ["app 10/10", "app 10/11", "helper 20/20"];

function frame(random, name, dso, isInlined) {
    const address = `${dso.startsWith("[") ? "ffffffff81" : ""}00${1000 + random.below(3)}`;
    const line = dso === "/opt/app" && name !== "[unknown]" ? `  ${name.slice(0, 3)}.c:` : "";
    return (
        `\t${address.padStart(16)} ${name}${isInlined ? "" : ` (${dso})`}\n` +
        (line && `${line}${1 + random.below(3)}${isInlined ? " (inlined)" : ""}\n`)
    );
}

function stack(random, mostDepth) {
    const some = (count, make) => Array.from({ length: count }, make).join("");
    const user = () => {
        const name = random.pick(USER);
        const dso = name === "copy" ? "/opt/libc.so.6" : "/opt/app";
        const hasInlined = dso === "/opt/app" && name !== "[unknown]" && !random.below(5);
        return (hasInlined ? frame(random, "small", dso, true) : "") + frame(random, name, dso);
    };
    return (
        some(random.below(4) ? 0 : 1 + random.below(3), () =>
            frame(random, random.pick(KERNEL), "[kernel.kallsyms]"),
        ) +
        some(random.below(mostDepth), user) +
        (random.below(10) ? frame(random, "main", "/opt/app") : user())
    );
}

/** A large one has enough distinct stacks for every stage to use several threads. */
export function randomProfile(random, events, isLarge) {
    const samples = Array.from({ length: isLarge ? 50000 : 600 }, (_, i) => {
        const event = events[i < events.length ? i : random.below(events.length)];
        const period =
            event === "cpu-clock" ? 250000 * (random.below(50) ? 1 : 3) : 1 + random.below(5000);
        const time = (100 + i / 4000).toFixed(6);
        return `${random.pick(THREADS)} ${time}: ${period} ${event}: \n${stack(random, isLarge ? 9 : 5)}\n`;
    });
    return samples.join("");
}

/** `samples` chooses and weighs them, and `frames` changes their stacks. */
export function randomQuestion({ pick, maybe }, events) {
    const symbol = maybe(2, pick(["parse", "emit", "copy", "small"]));
    return {
        symbol,
        events: pick([[], [events[1]], [events[1], events[0]]]).flatMap((name) => [
            "--event",
            name,
        ]),
        samples: [
            ...maybe(4, "--weight", pick(["samples", "period"])),
            ...maybe(5, "--exe", "app"),
            ...maybe(5, "--tid", "11-20"),
            ...maybe(5, "--exclude", pick(["hash", "tick"])),
        ],
        frames: [
            ...maybe(2, "--reverse"),
            ...(symbol.length ? maybe(3, "--root-last") : []),
            ...maybe(4, "--no-kernel"),
            ...maybe(4, "--no-inline"),
            ...maybe(4, "--collapse-recursion"),
            ...maybe(4, "--short-names"),
            ...maybe(5, "--skip", pick(["lex", "main"])),
            ...maybe(8, "--only", "a"),
            ...maybe(5, "--rewrite", "^(lex|alloc)=>work"),
            ...maybe(8, "--granularity", "line"),
            ...maybe(4, "--by", pick(["comm", "pid", "tid"])),
        ],
    };
}
