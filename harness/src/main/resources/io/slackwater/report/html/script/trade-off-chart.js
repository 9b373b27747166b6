// The share late against the lag, on a log scale with a row of its own for "none".
import { bottomAxis, canvas, caption, durationTicks, leftAxis } from "./chart.js";
import { page, pair } from "./data.js";
import { set, svg } from "./dom.js";
import { percent } from "./words.js";

const WIDTH_FOR_A_LABEL = 70;
const MOST_LARGE_DOTS = 40;
const LONG_TAIL = 40;

/**
 * Powers of ten, with twos and fives where there is room.
 * @param {Scale} log
 * @returns {Tick[]}
 */
function shareTicks(log) {
  const [least, most] = log.domain();
  const digits = most / least < 300 ? [1, 2, 5] : [1];
  return d3
    .cross(d3.range(-12, 1), digits, (power, digit) => Number(`${digit}e${power}`))
    .filter((share) => share >= 0.999 * least && share <= most)
    .map((share) => ({
      at: log(share),
      label: share.toLocaleString("en-US", { style: "percent", maximumSignificantDigits: 1 }),
    }));
}

/** @param {number} width */
function frameOf(width) {
  const { policies, tradeOff } = page;
  const height = width < 520 ? 300 : 380;
  const [left, right, top, floor] = [58, width - 14, 34, height - 52];
  const longest = Math.max(1, tradeOff?.stops.at(-1) ?? 0, ...policies.map((p) => 1.05 * p.lagMs));
  // Where a few stragglers need far longer than the rest, a linear axis would hide the choice.
  const usual = page.policies[page.focus].lagMs || longest;
  const logarithmic = longest > LONG_TAIL * usual;
  /** @type {Scale} */
  const x = logarithmic ? d3.scaleSymlog().constant(usual / 4) : d3.scaleLinear();
  x.domain([0, longest]).range([left + 10, right]);

  const received = policies[0].totals.received;
  const shares = [
    ...policies.map((p) => p.totals.late),
    ...(tradeOff?.curve ?? []).map(([, accepted]) => received - accepted),
  ]
    .map((late) => late / received)
    .concat(page.targetShare === null ? [] : [1 - page.targetShare])
    .filter((share) => share > 0);
  const most = Math.min(1, 1.6 * (d3.max(shares) ?? 1));
  const least = Math.min(most / 5, d3.min(shares) ?? 0.01);
  const log = d3.scaleLog([least, most], [floor - 38, top]);
  const y = (/** @type {number} */ share) => (share > 0 ? log(share) : floor);
  const ticks = shareTicks(log);
  return { height, left, right, top, floor, x, y, ticks, longest, logarithmic, received };
}

/** @typedef {ReturnType<typeof frameOf>} Frame */

/**
 * @param {Frame} frame
 * @param {number} latenessMs shifts the curve, since only lag plus lateness decides who is late
 */
function curvePoints({ x, y, received, longest }, latenessMs) {
  const curve = page.tradeOff?.curve ?? [];
  /** @type {[number, number][]} */
  const points = curve.map(([waitMs, accepted]) => [
    x(Math.min(longest, Math.max(0, waitMs - latenessMs))),
    y((received - accepted) / received),
  ]);
  const from = Math.max(
    0,
    d3.bisectRight(
      curve.map(([waitMs]) => waitMs),
      latenessMs,
    ) - 1,
  );
  const rest = points.slice(from);
  if (rest.length > 0) rest.push([x(longest), rest[rest.length - 1][1]]);
  return rest;
}

/** @param {Frame} frame */
function policyMarks({ x, y, top, left, right, received }) {
  const crowded = page.policies.length > right / WIDTH_FOR_A_LABEL;
  const minorRadius = page.policies.length > MOST_LARGE_DOTS ? 1.6 : 3;
  /** @type {{from: number, to: number, y: number}[]} */
  const taken = page.policies.slice(0, MOST_LARGE_DOTS).map(({ lagMs, totals }) => ({
    from: x(lagMs) - 5,
    to: x(lagMs) + 5,
    y: y(totals.late / received) + 4,
  }));
  if (page.targetShare !== null) {
    taken.push({ from: left, to: left + 160, y: y(1 - page.targetShare) + 14 });
  }
  const order = [...new Set([...pair, ...page.policies.keys()])];
  const marks = order.map((index) => {
    const { name, lagMs, totals, onCurve } = page.policies[index];
    const at = { cx: x(lagMs), cy: y(totals.late / received) };
    const minor = crowded && !pair.includes(index);
    const title = svg("title", {}, `${name}: ${percent(totals.late, received)} late`);
    const kind = `policy ${onCurve ? "" : "apart"} ${minor ? "minor" : ""}`;
    const dot = svg("circle", { class: kind, ...at, r: minor ? minorRadius : 5 }, title);
    const text = name.length > 28 ? `${name.slice(0, 13)}…${name.slice(-14)}` : name;
    const length = 6.8 * text.length;
    const from = Math.min(at.cx + 8, right - length);
    const free = [-11, -26, 19, -41]
      .map((lift) => ({ from, to: from + length, y: at.cy + lift }))
      .filter((place) => place.y > top - 10 && place.y < y(0))
      .find((a) => taken.every((b) => a.to < b.from || b.to < a.from || Math.abs(a.y - b.y) > 13));
    if (minor || !free) return dot;
    taken.push(free);
    return svg("g", {}, dot, caption(from, free.y, text, "name halo"));
  });
  return marks.reverse();
}

/** @param {Frame} frame */
function targetLine({ y, left, right }) {
  if (page.targetShare === null || page.targetShare === 1) return null;
  const at = y(1 - page.targetShare);
  const line = svg("line", { class: "target", x1: left, x2: right, y1: at, y2: at });
  return svg("g", {}, line, caption(left + 4, at + 14, "target for the first result", "halo"));
}

/**
 * @param {number} width
 * @param {(lagMs: number) => void} onPoint called with the lag under a pressed pointer
 */
export function tradeOffChart(width, onPoint) {
  const frame = frameOf(width);
  const { height, left, right, top, floor, x, y } = frame;
  const line = d3.line().curve(d3.curveStepAfter);
  const area = d3.area().curve(d3.curveStepAfter).y0(floor);
  const wash = svg("path", { class: "wash" });
  const curve = svg("path", { class: "curve" });
  const rule = svg("line", { class: "cursor", y1: top, y2: floor });
  const ring = svg("circle", { class: "ring", r: 9 });
  const scale = frame.logarithmic ? " (log scale)" : "";
  const element = canvas(
    width,
    height,
    "The share that is late, against the lag",
    caption(0, 12, "Share late (log scale)", "title"),
    leftAxis([...frame.ticks, { at: floor, label: "none" }], left, right),
    svg("path", { class: "axis", d: `M${left - 22},${floor - 18}l10,-4m-10,8l10,-4` }),
    bottomAxis(durationTicks(x), floor + 8, width),
    caption(right, height - 4, `Lag: how long each result waits${scale}`, "title end"),
    wash,
    svg("path", { class: "curve before", d: line(curvePoints(frame, 0)) ?? "" }),
    curve,
    targetLine(frame),
    page.tradeOff && svg("g", {}, rule, ring),
    ...policyMarks(frame),
  );
  for (const type of /** @type {const} */ (["pointerdown", "pointermove"])) {
    element.addEventListener(type, (event) => {
      // A finger on the chart is scrolling the page.
      if (event.buttons === 1 && event.pointerType !== "touch")
        onPoint(x.invert(d3.pointer(event, element)[0]));
    });
  }

  /**
   * @param {number} lagMs
   * @param {number} latenessMs
   * @param {number} late
   */
  function pointAt(lagMs, latenessMs, late) {
    const points = curvePoints(frame, latenessMs);
    set(curve, { d: line(points) ?? "" });
    set(wash, { d: area(points) ?? "" });
    set(rule, { x1: x(lagMs), x2: x(lagMs) });
    set(ring, { cx: x(lagMs), cy: y(late / frame.received) });
  }
  return { element, pointAt };
}
