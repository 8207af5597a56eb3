// Weights as people read them. With a baseline, each side is a mean run, in percent of the baseline.

/** @typedef {keyof Sides} Side */

/** @type {Side[]} */
const SIDES = isComparison ? ["before", "after"] : ["after"];
const LEAST_PERCENT = 0.01;
const wholeNumbers = new Intl.NumberFormat("en");
const meanNumbers = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const roundNumbers = new Intl.NumberFormat("en", {
    notation: "compact",
    maximumSignificantDigits: 3,
});

/**
 * @param {Sides} weight
 * @param {Side} side
 */
function percentOf(weight, side) {
    return weight[side] * profile.percents[side];
}

/** @param {Sides} weight */
function changeOf(weight) {
    return percentOf(weight, "after") - percentOf(weight, "before");
}

/**
 * What sets a frame's width: the sum of both sides, so that code which only one has is seen.
 * @param {number} after
 * @param {number} before
 */
function sizeOf(after, before) {
    return after * profile.percents.after + before * profile.percents.before;
}

/**
 * @param {Sides} a
 * @param {Sides} b
 */
function largestFirst(a, b) {
    return sizeOf(b.after, b.before) - sizeOf(a.after, a.before);
}

/**
 * @param {Sides} weight
 * @param {Side} side
 * @param {boolean} isExact If not, the weight is only a lower bound.
 */
function percentText(weight, side, isExact) {
    const percent = percentOf(weight, side);
    if (!isExact) {
        return `≥${(Math.floor(percent * 100 + 1e-9) / 100).toFixed(2)}%`;
    }
    return percent && percent < LEAST_PERCENT ? `<${LEAST_PERCENT}%` : `${percent.toFixed(2)}%`;
}

/**
 * @param {Sides} weight
 * @param {boolean} isExact
 */
function changeText(weight, isExact) {
    const digits = Math.abs(changeOf(weight)).toFixed(2);
    const sign = !Number(digits) ? "" : changeOf(weight) > 0 ? "+" : "−";
    return `${isExact ? "" : "≈"}${sign}${digits}%`;
}

/** @param {number} seconds */
function timeText(seconds) {
    const [scale, unit] =
        seconds >= 1 || !seconds ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
    const amount = seconds * scale;
    return `${amount.toFixed(amount >= 100 || !amount ? 0 : amount >= 10 ? 1 : 2)} ${unit}`;
}

/**
 * For a narrow column: the time where that is known, and otherwise the count.
 * @param {Sides} weight
 * @param {boolean} isExact
 */
function briefAmount({ after }, isExact) {
    const count = (after < 1e7 ? wholeNumbers : roundNumbers).format(after);
    return (isExact ? "" : "≥") + (profile.seconds ? timeText(after * profile.seconds) : count);
}

/**
 * @param {Sides} weight
 * @param {Side} side
 * @param {boolean} isExact
 */
function fullAmount(weight, side, isExact) {
    const mean = weight[side] / profile.runs[side];
    const count = (weight[side] <= Number.MAX_SAFE_INTEGER ? meanNumbers : roundNumbers).format(
        mean,
    );
    const amounts = [
        ...(profile.seconds ? [timeText(mean * profile.seconds)] : []),
        ...(profile.unit === "nanoseconds"
            ? []
            : [`${count} ${mean === 1 && profile.unit === "samples" ? "sample" : profile.unit}`]),
    ];
    return (isExact ? "" : "≥") + amounts.join(", ") + (profile.runs[side] > 1 ? " a run" : "");
}

/**
 * The same rule as append_change_color, which colors the plain picture.
 * @param {Sides} weight
 */
function changeColor(weight) {
    const change = changeOf(weight);
    const noise = Math.sqrt(sizeOf(weight.after, weight.before));
    const level = profile.changeSteps.filter((step) => Math.abs(change) > step * noise).length;
    return !level
        ? "same"
        : !weight.after
          ? "removed"
          : `${change > 0 ? "grew" : "shrank"}-${level}`;
}

/**
 * Total and self in full, as a small table.
 * @param {Record<string, Sides>} weights By heading.
 * @param {boolean} isExact
 */
function figuresTable(weights, isExact) {
    /** @type {(heading: string, percent: string, remark: string) => HTMLElement} */
    const line = (heading, percent, remark) =>
        html("tr", {}, html("th", {}, heading), html("td", {}, percent), html("td", {}, remark));
    const lines = Object.entries(weights).flatMap(([heading, weight]) => [
        ...(isComparison ? [line(heading, changeText(weight, isExact), "")] : []),
        ...SIDES.map((side) =>
            line(
                isComparison ? `\u2003${side}` : heading,
                percentText(weight, side, isExact),
                fullAmount(weight, side, isExact),
            ),
        ),
    ]);
    return html("table", { class: "figures" }, ...lines);
}
