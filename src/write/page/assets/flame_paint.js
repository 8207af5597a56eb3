// A flame graph's frames as SVG. All frames of one color are one path, which is quick to draw.

// In pixels.
const TRAIL_HEIGHT = 2;

const FIRST_WIDE_CHARACTER = "\u3000";

/**
 * @param {Frame} frame
 * @param {number} width
 * @param {number} height Of the part to outline, at the frame's foot.
 */
function outlineOf(frame, width = frame.width, height = ROW_HEIGHT - 1) {
    const inner = Math.max(width - FRAME_GAP, FRAME_GAP).toFixed(1);
    return `M${frame.x.toFixed(1)} ${(frame.depth + 1) * ROW_HEIGHT - 1}h${inner}v-${height}h-${inner}z`;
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
    return isComparison ? changeColor(weightOf(frame)) : namesOf(frame).color;
}

/**
 * Underlines as much of a frame as leads to a match, which may be too deep or too narrow to see.
 * @param {FlameLayout} layout
 * @param {Frame} frame
 * @param {Search} search
 */
function trailOf(layout, frame, search) {
    const size = branchesIn(frame).reduce((sum, branch) => sum + search.sizeIn(branch), 0);
    const isInZoom = frame.depth > layout.zoomed.depth || (frame === layout.zoomed && !layout.skip);
    return size && isInZoom ? outlineOf(frame, size * layout.pixelsPerSize, TRAIL_HEIGHT) : "";
}

/**
 * @param {FlameLayout} layout
 * @param {Frame[]} frames
 * @param {Scene} scene
 */
function paintFrames(layout, frames, { search, chosen }) {
    /** Outlines by class. @type {Record<string, string>} */
    const fills = {};
    const marks = { "match-trail": "", "match-outline": "", chosen: "" };
    const labels = svg("g");
    for (const frame of frames) {
        const own = frame.skip === undefined ? frame.branch.function : null;
        const isMatch = own && search?.isMatch[own.row];
        const isFaded = !isMatch && (search?.functions.length || frame.depth < layout.zoomed.depth);
        const color = isMatch && !isComparison ? "match" : colorOf(frame);
        const style = isFaded ? `${color} faded` : color;
        const outline = outlineOf(frame);
        fills[style] = (fills[style] ?? "") + outline;
        marks["match-trail"] += search && !isMatch ? trailOf(layout, frame, search) : "";
        marks["match-outline"] += isMatch && isComparison ? outline : "";
        marks.chosen += own === chosen ? outline : "";
        const label = labelOf(frame);
        if (label) {
            const x = frame.x + LABEL_PADDING;
            const y = frame.depth * ROW_HEIGHT + LABEL_BASELINE;
            labels.append(svg("text", { x, y, class: style }, label));
        }
    }
    const paths = Object.entries({ ...fills, ...marks });
    return [...paths.map(([style, d]) => svg("path", { class: style, d })), labels];
}
