// A flame graph's frames as SVG. All frames of one color are one path, which is quick to draw.

// In pixels.
const ROW_HEIGHT = 18;
const LABEL_BASELINE = 13;
const LABEL_PADDING = 3;
const CHARACTER_WIDTH = 6.7;
const FRAME_GAP = 0.5;

const LEAST_LABEL_CHARACTERS = 3;
const FIRST_WIDE_CHARACTER = "\u3000";

/**
 * @param {Frame} frame
 * @param {number} width
 */
function outlineOf(frame, width = frame.width) {
    const inner = Math.max(width - FRAME_GAP, FRAME_GAP).toFixed(1);
    return `M${frame.x.toFixed(1)} ${frame.depth * ROW_HEIGHT}h${inner}v${ROW_HEIGHT - 1}h-${inner}z`;
}

/** @param {Frame} frame */
function namesOf({ branch, skip }) {
    if (skip === undefined) {
        return branch.function;
    }
    const count = branch.children.length - skip;
    const name = `${wholeNumbers.format(count)} narrow ${count === 1 ? "frame" : "frames"}`;
    return { name, label: name, color: "merged" };
}

/**
 * @param {string} text
 * @param {number} columns
 */
function fittingStart(text, columns) {
    let start = "";
    for (const character of text) {
        if ((columns -= character >= FIRST_WIDE_CHARACTER ? 2 : 1) < 0) {
            break;
        }
        start += character;
    }
    return start;
}

/** @param {Frame} frame */
function labelOf(frame) {
    const columns = Math.floor((frame.width - 2 * LABEL_PADDING) / CHARACTER_WIDTH);
    if (columns < LEAST_LABEL_CHARACTERS) {
        return "";
    }
    const { name, label } = namesOf(frame);
    const whole = [name, label].find((text) => fittingStart(text, columns) === text);
    return whole ?? `${fittingStart(label, columns - 1)}…`;
}

/** @param {Frame} frame */
function colorOf(frame) {
    const { color } = namesOf(frame);
    return isComparison && color !== "merged" ? changeColor(frame.branch) : color;
}

/**
 * @param {FlameLayout} layout
 * @param {Frame[]} frames
 * @param {Scene} scene
 */
function paintFrames(layout, frames, { search, chosen }) {
    /** By class; later ones are drawn over earlier ones. @type {Map<string, string>} */
    const paths = new Map();
    /** @type {(style: string, outline: string) => void} */
    const add = (style, outline) => void paths.set(style, (paths.get(style) ?? "") + outline);
    const labels = svg("g");
    let hiddenMatches = "";
    let chosenFrames = "";
    for (const frame of frames) {
        const own = frame.skip === undefined ? frame.branch.function : null;
        const isMatch = own && search?.isMatch[own.row];
        const isFaded = !isMatch && (search?.functions.length || frame.depth < layout.zoomed.depth);
        const color = isMatch && !isComparison ? "match" : colorOf(frame);
        add(isFaded ? `${color} faded` : color, outlineOf(frame));
        if (isMatch && isComparison) {
            add("match-outline", outlineOf(frame));
        }
        if (!own && search) {
            const size = branchesIn(frame).reduce((sum, branch) => sum + search.sizeIn(branch), 0);
            hiddenMatches += size ? outlineOf(frame, size * layout.pixelsPerSize) : "";
        }
        chosenFrames += own === chosen ? outlineOf(frame) : "";
        const label = labelOf(frame);
        if (label) {
            const place = {
                x: frame.x + LABEL_PADDING,
                y: frame.depth * ROW_HEIGHT + LABEL_BASELINE,
            };
            labels.append(svg("text", { ...place, class: isFaded ? "faded" : color }, label));
        }
    }
    paths.set("match within", hiddenMatches).set("chosen", chosenFrames);
    return [...[...paths].map(([style, d]) => svg("path", { class: style, d })), labels];
}
