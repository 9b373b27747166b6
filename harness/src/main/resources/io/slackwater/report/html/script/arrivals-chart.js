// Events plotted against their arrival: by event time with the watermark, or by delay.
import { bottomAxis, canvas, caption, durationTicks, leftAxis, timeTicks } from "./chart.js";
import { page } from "./data.js";
import { svg } from "./dom.js";
import { shape } from "./marks.js";
import { number } from "./words.js";

const HEIGHT = 340;
const [TOP, FLOOR] = [30, HEIGHT - 46];

/**
 * The range to draw. It leaves out a few wild values, which would flatten all the rest.
 * @param {number[]} values
 */
function rangeOf(values) {
  const sorted = Float64Array.from(values).sort();
  const [least, low, high, most] = [0, 0.02, 0.98, 1].map(
    (p) => sorted[Math.round(p * (sorted.length - 1))],
  );
  const reach = 50 * Math.max(high - low, 1000);
  const [from, to] = [least < low - reach ? low : least, most > high + reach ? high : most];
  const margin = Math.max(1, 0.03 * (to - from));
  return [from - margin, to + margin];
}

/**
 * @param {number} width
 * @param {Plot} plot
 * @param {string} title
 * @param {(dot: Dot) => number} valueOf
 * @param {(y: Scale) => Tick[]} ticksOf
 * @param {(x: Scale, y: Scale) => Child} overlay
 */
function scatter(width, plot, title, valueOf, ticksOf, overlay) {
  const dots = plot.clouds.flatMap((cloud) => cloud.dots);
  const y = d3.scaleLinear(rangeOf(dots.map(valueOf)), [FLOOR, TOP]);
  const ticks = ticksOf(y);
  const left = 12 + 6.8 * (d3.max(ticks, (tick) => tick.label.length) ?? 4);
  const x = d3.scaleLinear(rangeOf(dots.map(([at]) => at)), [left, width - 4]);
  const across = page.tape.timed
    ? timeTicks(x, width / 110)
    : x
        .ticks(width / 110)
        .filter(Number.isInteger)
        .map((at) => ({ at: x(at), label: number(at) }));
  const [low, high] = y.domain();
  const wild = dots.filter((dot) => valueOf(dot) < low || valueOf(dot) > high).length;
  x.clamp(true);
  y.clamp(true);

  const clouds = plot.clouds.map(({ fate, dots: own }) => {
    const dense = (fate === "accepted" ? dots : own).length > 200;
    const r = dense ? 1.7 : dots.length > 40 ? 2.8 : 4;
    const d = own.map((dot) => shape(fate, { x: x(dot[0]), y: y(valueOf(dot)) }, r)).join("");
    return svg("path", { class: `mark ${fate} ${dense ? "dense" : ""}`, d });
  });
  const xTitle = page.tape.timed ? "When it arrived" : "Its place on the tape";
  return canvas(
    width,
    HEIGHT,
    `${title}, against arrival`,
    caption(0, 12, title, "title"),
    leftAxis(ticks, left, width),
    bottomAxis(across, FLOOR, width),
    caption(width, HEIGHT - 4, xTitle, "title end"),
    wild > 0 && caption(0, HEIGHT - 4, `${number(wild)} off the scale, at the edge`),
    overlay(x, y),
    ...clouds,
  );
}

/**
 * @param {number} width
 * @param {Plot} plot
 */
export function eventTimeChart(width, plot) {
  return scatter(
    width,
    plot,
    "When it happened",
    ([, eventMs]) => eventMs,
    (y) => timeTicks(y, 5),
    (x, y) => {
      /** @type {[number, number][]} */
      const points = plot.stairs
        .filter(([, watermarkMs]) => watermarkMs >= y.domain()[0])
        .map(([at, watermarkMs]) => [x(at), y(watermarkMs)]);
      if (points.length === 0) return null;
      points.unshift([points[0][0], FLOOR]);
      points.push([x.range()[1], points[points.length - 1][1]]);
      const passed = d3.area().curve(d3.curveStepAfter).y0(FLOOR)(points) ?? "";
      const stairs = d3.line().curve(d3.curveStepAfter)(points) ?? "";
      return svg(
        "g",
        {},
        svg("path", { class: "passed", d: passed }),
        svg("path", { class: "stairs", d: stairs }),
      );
    },
  );
}

/**
 * @param {number} width
 * @param {Plot} plot
 */
export function delayChart(width, plot) {
  const title = page.tape.timed ? "How long it took to arrive" : "How far behind the newest event";
  return scatter(
    width,
    plot,
    title,
    ([, , delayMs]) => delayMs,
    (y) => durationTicks(y, 40),
    () => null,
  );
}
