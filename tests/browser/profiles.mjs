// Inputs for the browser's tests, as folded stacks.

export const SMALL = `main 5
main;parse 10
main;parse;lex 20
main;eval;eval;alloc 25
main;eval;alloc 15
main;eval 5
main;parse;alloc 20
`;

/** A run after SMALL: `lex` is gone, `audit` is new, and `alloc` under `parse` has doubled. */
export const CHANGED = SMALL.replace("lex 20", "alloc 20") + "main;audit 30\n";

/** Compares with SMALL as the file `before`. The tree gives no verdict, and so always succeeds. */
export const COMPARING = ["--report", "tree", "--baseline", "before"];

/** Each name as the input has it, and as it must be shown. */
export const AWKWARD_NAMES = [
    ...["</script><b>x", "<!--<script>", "a<b>&c", `"it's"`, "]]>", "</title>", "__proto__"].map(
        (name) => [name, name],
    ),
    ["bell\x07\x1bc", "bell\\x07\\x1bc"],
    ["bad\xff\xc3", "bad\\xff\\xc3"],
    ["caf\xc3\xa9 #?=%+", "café #?=%+"],
];

/** A seeded generator (Park and Miller) of whole numbers below a limit. */
function randomNumbers(seed) {
    return (limit) => (seed = (seed * 48271) % 2147483647) % limit;
}

/** Stacks that start at `main`, with much recursion where there are few functions. */
export function randomStacks({ seed, stacks, depth, functions }) {
    const below = randomNumbers(seed);
    const frames = () => Array.from({ length: 1 + below(depth) }, () => `f${below(functions)}_`);
    return Array.from(
        { length: stacks },
        () => `main;${frames().join(";")} ${1 + below(9)}\n`,
    ).join("");
}
