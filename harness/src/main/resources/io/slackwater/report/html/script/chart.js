// What the charts share: a canvas that follows its width, and axes.
import { fill, svg } from "./dom.js";
import { timeLabels } from "./times.js";
import { DAY, HOUR, MINUTE, SECOND, duration } from "./words.js";

const ROUND_DURATIONS = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 6, 12].map((n) => n * HOUR),
  ...d3.cross([1, 10, 100, 1e3, 1e4, 1e5, 1e6], [1, 2, 5], (a, b) => a * b * DAY),
];
const LABEL_WIDTH = 56;
const LABEL_HEIGHT = 14;
const NARROWEST = 240;

/**
 * Calls `draw` whenever the host's width changes, so that text keeps its size at any width.
 * @param {HTMLElement} host
 * @param {(width: number) => Node} draw
 * @returns {() => void} draws at once
 */
export function responsive(host, draw) {
  let width = 0;
  const redraw = () => {
    width = host.clientWidth;
    fill(host, draw(Math.max(NARROWEST, width)));
  };
  window.addEventListener("resize", () => host.clientWidth !== width && redraw());
  return redraw;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string} label
 * @param {Child[]} children
 */
export function canvas(width, height, label, ...children) {
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label };
  return svg("svg", { class: "chart", ...attributes }, ...children);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
export function caption(x, y, text, kind = "") {
  return svg("text", { x, y, class: kind }, text);
}

/**
 * Labels under a plot. One that would touch the last is left out.
 * @param {Tick[]} ticks
 * @param {number} y
 * @param {number} width of the canvas
 */
export function bottomAxis(ticks, y, width) {
  let taken = -Infinity;
  const marks = ticks.flatMap(({ at, label }) => {
    const half = 3.4 * label.length;
    const x = Math.max(half, Math.min(width - half, at));
    if (x - half < taken) return [];
    taken = x + half + 8;
    const tick = svg("line", { class: "axis", x1: at, x2: at, y1: y, y2: y + 4 });
    return [tick, caption(x, y + 18, label, "middle")];
  });
  return svg("g", {}, ...marks);
}

/**
 * Grid lines, labelled on the left. One that would touch the last is left out.
 * @param {Tick[]} ticks
 * @param {number} left
 * @param {number} right
 */
export function leftAxis(ticks, left, right) {
  let taken = Infinity;
  const marks = ticks.flatMap(({ at, label }) => {
    if (Math.abs(at - taken) < LABEL_HEIGHT) return [];
    taken = at;
    const line = svg("line", { class: "grid", x1: left, x2: right, y1: at, y2: at });
    return [line, caption(left - 8, at + 4, label, "end")];
  });
  return svg("g", {}, ...marks);
}

/**
 * Round durations along a scale, linear or not, at least `gap` pixels apart.
 * @param {Scale} scale
 * @returns {Tick[]}
 */
export function durationTicks(scale, gap = LABEL_WIDTH) {
  const [from, to] = scale.domain();
  const apart = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.abs(scale(a) - scale(b)) >= gap;
  /** @type {number[]} */
  let values = [0];
  if ("constant" in scale) {
    for (const value of ROUND_DURATIONS.filter((each) => each <= to)) {
      if (apart(value, values[values.length - 1])) values.push(value);
    }
  } else {
    const step = ROUND_DURATIONS.find((each) => apart(each, 0)) ?? to - from;
    values = d3.range(Math.ceil(from / step) * step, to + 1, step);
  }
  return values.map((value) => ({ at: scale(value), label: duration(value) }));
}

/**
 * @param {Scale} scale over epoch milliseconds
 * @param {number} count
 * @returns {Tick[]}
 */
export function timeTicks(scale, count) {
  const instants = d3.scaleUtc().domain(scale.domain()).ticks(count).map(Number);
  return timeLabels(instants).map((label, i) => ({ at: scale(instants[i]), label }));
}
