// Draws one policy's bins, lids and balls. It decides no fate: each comes with the track.
import { canvas, caption } from "./chart.js";
import { page, policyOf } from "./data.js";
import { fill, set, svg } from "./dom.js";
import { AT_LID, MACHINE, flightPoint, layOut } from "./machine-layout.js";
import { shape } from "./marks.js";
import { span, time, timeLabels } from "./times.js";

/** @import { Layout } from "./machine-layout.js" */

const TAP_REACH = 30;
const ARROWS = new Map([
  ["ArrowLeft", -1],
  ["ArrowUp", -1],
  ["ArrowRight", 1],
  ["ArrowDown", 1],
]);

/**
 * @param {Layout} layout
 * @param {Track} track
 */
function drawBins({ bins, roof }, track) {
  const labels = timeLabels(track.bins.map((bin) => bin.startMs));
  const longest = d3.max(labels, (label) => label.length) ?? 0;
  const every = Math.ceil((6.6 * longest + 4) / (bins[0].right - bins[0].left));
  return bins.map(({ left, right }, i) => {
    const length = Math.hypot(right - left, roof(right) - roof(left));
    const slope = (Math.atan2(roof(right) - roof(left), right - left) * 180) / Math.PI;
    const { startMs, endMs, key } = track.bins[i];
    const lid = svg(
      "g",
      { class: "lid" },
      svg("path", { d: `M1,0H${0.3 * length}M${0.7 * length},0H${length - 1}` }),
      svg("path", { class: "hatch", d: `M${0.3 * length},0H${0.7 * length}` }),
    );
    const tally = caption((left + right) / 2, MACHINE.floor + 18, "", "tally middle");
    const element = svg(
      "g",
      {},
      svg("title", {}, `${key} ${span(startMs, endMs)}`.trim()),
      svg("path", {
        class: "box",
        d: `M${left + 1.5},${roof(left)}V${MACHINE.floor}H${right - 1.5}V${roof(right)}`,
      }),
      svg("g", { transform: `translate(${left},${roof(left)}) rotate(${slope})` }, lid),
      tally,
      i % every === 0 && caption((left + right) / 2, MACHINE.floor + 36, labels[i], "middle small"),
    );
    return { element, tally };
  });
}

/**
 * @param {Ball} ball
 * @param {number} index
 * @param {number} r
 */
function drawBall({ fate }, index, r) {
  const label = `${page.excerpt.arrivals[index].name}, ${fate}`;
  return svg(
    "g",
    { class: `ball ${fate}`, role: "button", "aria-label": label },
    svg("title", {}, label),
    svg("circle", { r: r - 0.5 }),
    fate !== "accepted" && svg("path", { d: shape(fate, { x: 0, y: 0 }, 0.38 * r) }),
  );
}

/**
 * The last rise of the watermark by this moment.
 * @param {Track} track
 * @param {Moment} moment
 */
function riseAt({ rises }, { seen, at }) {
  return rises.findLast((rise) => rise.seen < seen || (rise.seen === seen && rise.at <= at));
}

/**
 * @param {number} width
 * @param {PolicyReplay} replay
 * @param {number} r
 * @param {(ball: number) => void} onSelect
 */
export function machine(width, replay, r, onSelect) {
  const { track } = replay;
  const { name, allowedLatenessMs } = policyOf(replay);
  const layout = layOut(width, track, r);
  const { gutter } = layout;
  const bins = drawBins(layout, track);
  const balls = track.balls.map((ball, index) => drawBall(ball, index, r));
  const gutterTally = caption(gutter.right / 2, MACHINE.floor + 18, "", "tally middle");
  const from = layout.bins[0].left;
  const passed = svg("rect", { class: "passed", x: from, y: 22, height: MACHINE.roofLow - 22 });
  const tideLine = svg("line", { class: "stairs", y1: 22, y2: MACHINE.floor });
  const tideLabel = caption(0, 14, "", "name middle");
  const element = canvas(
    width,
    MACHINE.height,
    `The replay under ${name}`,
    passed,
    svg("path", {
      class: "box gutter",
      d: `M1,${MACHINE.roofLow}V${MACHINE.floor}H${gutter.right}V${MACHINE.roofLow}`,
    }),
    gutterTally,
    caption(gutter.right / 2, MACHINE.floor + 36, "gutter", "middle small"),
    ...bins.map((bin) => bin.element),
    tideLine,
    tideLabel,
    ...balls,
  );
  set(element, { role: "group" });
  element.classList.add("machine");
  let arrived = 0;
  // A ball is too small for a finger, so a tap picks the nearest one.
  element.addEventListener("click", (event) => {
    const [x, y] = d3.pointer(event, element);
    const away = (/** @type {number} */ i) =>
      Math.hypot(layout.spots[i].rest.x - x, layout.spots[i].rest.y - y);
    const hit = balls.findIndex((ball) => event.composedPath().includes(ball));
    const nearest =
      hit >= 0
        ? hit
        : d3.least(
            d3.range(arrived).filter((i) => away(i) <= r + TAP_REACH),
            away,
          );
    if (nearest !== undefined) onSelect(nearest);
  });
  balls.forEach((ball, index) => {
    ball.addEventListener("keydown", (event) => {
      const move = event.key === "Enter" || event.key === " " ? 0 : ARROWS.get(event.key);
      if (move === undefined) return;
      event.preventDefault();
      const next = Math.max(0, Math.min(arrived - 1, index + move));
      onSelect(next);
      balls[next].focus();
    });
  });

  /**
   * @param {Rise | undefined} rise
   * @param {Moment} moment
   */
  function showWatermark(rise, { seen, at }) {
    const x = rise ? layout.tide(rise.watermarkMs) : from;
    // Between arrivals, a track holds only the rises that move its own lids.
    const exact = at === rise?.at || at === page.excerpt.arrivals[seen - 1]?.at;
    const text = rise
      ? `watermark ${exact ? "" : "at least "}${time(rise.watermarkMs)}`
      : "no watermark yet";
    const half = 3.5 * text.length;
    set(passed, { width: x - from });
    set(tideLine, { x1: x, x2: x, visibility: rise ? "visible" : "hidden" });
    fill(set(tideLabel, { x: Math.max(half, Math.min(width - half, x)) }), text);
  }

  /**
   * @param {Moment} moment
   * @param {Map<number, number>} flights how far each ball in the air has got, from 0 to 1
   * @param {number} selected
   * @returns the balls at rest in the bins and in the gutter
   */
  function show(moment, flights, selected) {
    arrived = moment.seen;
    element.classList.toggle("moving", flights.size > 0);
    const loads = track.bins.map(() => 0);
    let inGutter = 0;
    track.balls.forEach((ball, index) => {
      const progress = flights.get(index);
      const { x, y } =
        progress === undefined
          ? layout.spots[index].rest
          : flightPoint(layout, ball, index, progress);
      set(balls[index], {
        transform: `translate(${x},${y})`,
        display: index < arrived ? "inline" : "none",
        tabindex: index === Math.min(selected, arrived - 1) ? 0 : -1,
        "aria-pressed": String(index === selected),
      });
      if (index >= arrived || progress !== undefined) return;
      if (ball.fate === "late") inGutter++;
      else loads[ball.bin]++;
    });

    const rise = riseAt(track, moment);
    const closedThroughMs = rise?.closedThroughMs ?? -Infinity;
    // A lid waits for a ball that the engine let in, and that is still falling towards it.
    /** @type {(bin: number, fate: Fate, until: number) => boolean} */
    const awaits = (bin, fate, until) =>
      [...flights].some(
        ([i, at]) => at < until && track.balls[i].bin === bin && track.balls[i].fate === fate,
      );
    track.bins.forEach(({ endMs }, i) => {
      const open = endMs > closedThroughMs || awaits(i, "accepted", AT_LID);
      const ajar = endMs + allowedLatenessMs > closedThroughMs || awaits(i, "corrected", 0.85);
      set(bins[i].element, { class: `bin ${open ? "open" : ajar ? "ajar" : "shut"}` });
      fill(bins[i].tally, String(loads[i]));
    });
    fill(gutterTally, String(inGutter));
    showWatermark(rise, moment);
    return { inBins: d3.sum(loads), inGutter };
  }
  return { element, show };
}
