// Each fate's and status's mark. Shape or texture always goes with colour.
import { FATES } from "./data.js";
import { html, svg } from "./dom.js";
import { capital, number } from "./words.js";

/**
 * The outline of a fate's mark, as path data: a disc, a diamond or a cross.
 * @param {Fate} fate
 * @param {Point} centre
 * @param {number} r
 */
export function shape(fate, centre, r) {
  const from = `M${centre.x.toFixed(1)},${centre.y.toFixed(1)}`;
  const d = 1.3 * r;
  return {
    accepted: `${from}m${-r},0a${r},${r} 0 1 1 ${2 * r},0a${r},${r} 0 1 1 ${-2 * r},0`,
    corrected: `${from}m${-d},0l${d},${-d}l${d},${d}l${-d},${d}z`,
    late: `${from}m${-r},${-r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`,
  }[fate];
}

/**
 * @param {Fate} fate
 * @param {string} text
 */
export function fateLabel(fate, text = capital(fate)) {
  const mark = svg("path", { class: `mark ${fate}`, d: shape(fate, { x: 6, y: 6 }, 4) });
  const icon = svg("svg", { class: "icon", viewBox: "0 0 12 12", "aria-hidden": "true" }, mark);
  return html("span", { class: "label" }, icon, text);
}

/**
 * A label with a sample of a fill or a line.
 * @param {string} kind
 * @param {string} text
 */
export function swatch(kind, text) {
  return html("span", { class: "label" }, html("i", { class: `swatch ${kind}` }), text);
}

/** @param {Status} status */
export function statusLabel(status) {
  return swatch(`status-${status}`, status);
}

/** @param {Child[]} labels */
export function legend(...labels) {
  return html("div", { class: "legend" }, ...labels);
}

/**
 * One bar, divided between the fates.
 * @param {Counts} counts
 */
export function fateBar(counts) {
  const parts = FATES.filter((fate) => counts[fate] > 0).map((fate) => {
    const part = html("i", { class: fate });
    part.style.flexGrow = String(counts[fate]);
    return part;
  });
  const label = FATES.map((fate) => `${number(counts[fate])} ${fate}`).join(", ");
  return html("div", { class: "bar", role: "img", "aria-label": label }, ...parts);
}

/** @param {string} text */
export function badge(text, kind = "") {
  return html("span", { class: `badge ${kind}` }, text);
}
