// Events plotted against their arrival: by event time with the watermark, or by delay. And the lag.
import { bottomAxis, canvas, caption, durationTicks, leftAxis, timeTicks } from "./chart.js";
import { page, policyOf } from "./data.js";
import { svg } from "./dom.js";
import { shape } from "./marks.js";
import { DAY, number } from "./words.js";

const HEIGHT = 340;
const [TOP, FLOOR] = [30, HEIGHT - 46];
const [TIME_SPREADS, DELAY_SPREADS] = [3, 20];

/**
 * The range to draw. It leaves out a few wild values, which would flatten all the rest.
 * @param {number[]} values
 * @param {number} spreads how far a value may be from the usual ones, in multiples of their range
 */
function rangeOf(values, spreads) {
  const sorted = Float64Array.from(values).sort();
  const within = (/** @type {number} */ cut) => [sorted[cut], sorted[sorted.length - 1 - cut]];
  const cut = sorted.length < 5 ? 0 : Math.ceil(0.02 * sorted.length);
  const [most, nearlyAll] = [within(cut), within(Math.min(cut, 2))];
  // Three or more that are only hours out are what the chart is for.
  const [low, high] = nearlyAll[1] - nearlyAll[0] < most[1] - most[0] + DAY / 2 ? nearlyAll : most;
  const reach = spreads * Math.max(high - low, 1000);
  const kept = sorted.filter((value) => value >= low - reach && value <= high + reach);
  const [from, to] = [kept[0], kept[kept.length - 1]];
  const margin = Math.max(1, 0.03 * (to - from));
  return [from - margin, to + margin];
}

/**
 * @param {number} width
 * @param {Plot} plot
 * @param {string} title
 * @param {(dot: Dot) => number} valueOf
 * @param {number} spreads
 * @param {(y: Scale) => Tick[]} ticksOf
 * @param {(x: Scale, y: Scale) => Child} overlay
 */
function scatter(width, plot, title, valueOf, spreads, ticksOf, overlay) {
  const dots = plot.clouds.flatMap((cloud) => cloud.dots);
  const y = d3.scaleLinear(rangeOf(dots.map(valueOf), spreads), [FLOOR, TOP]);
  const ticks = ticksOf(y);
  const left = 12 + 6.8 * (d3.max(ticks, (tick) => tick.label.length) ?? 4);
  const x = d3.scaleLinear(
    rangeOf(
      dots.map(([at]) => at),
      TIME_SPREADS,
    ),
    [left, width - 4],
  );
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

  return canvas(
    width,
    HEIGHT,
    `${title}, against arrival`,
    caption(0, 12, title, "title"),
    leftAxis(ticks, left, width),
    arrivalAxis(x, FLOOR, width),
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
    TIME_SPREADS,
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
    DELAY_SPREADS,
    (y) => durationTicks(y, 40),
    () => null,
  );
}

/**
 * @param {number} width
 * @param {PolicyReplay} replay
 */
export function lagChart(width, replay) {
  const { lags } = replay.plot;
  const [left, floor] = [58, 160];
  const x = d3
    .scaleLinear(
      rangeOf(
        lags.map(([at]) => at),
        TIME_SPREADS,
      ),
      [left, width - 4],
    )
    .clamp(true);
  // It starts out cautious, which would flatten all the rest, so the scale is that of the later part.
  const settled = lags.filter(([at]) => x(at) > left + 0.1 * (width - left));
  const [least = 0, most = 0] = d3.extent(
    settled.length > 1 ? settled : lags,
    ([, lagMs]) => lagMs,
  );
  const room = Math.max(1, 0.1 * (most - least), 0.02 * most);
  const y = d3.scaleLinear([Math.max(0, least - room), most + room], [floor, TOP]).clamp(true);
  const d = d3.line().curve(d3.curveStepAfter)(lags.map(([at, lagMs]) => [x(at), y(lagMs)])) ?? "";
  const title = `The lag in force under ${policyOf(replay).name}`;
  return canvas(
    width,
    floor + 46,
    title,
    caption(0, 12, title, "title"),
    leftAxis(durationTicks(y, 22), left, width),
    arrivalAxis(x, floor, width),
    svg("path", { class: "stairs", d }),
  );
}

/**
 * @param {Scale} x
 * @param {number} floor
 * @param {number} width
 */
function arrivalAxis(x, floor, width) {
  const ticks = page.tape.timed
    ? timeTicks(x, width / 110)
    : x
        .ticks(width / 110)
        .filter(Number.isInteger)
        .map((at) => ({ at: x(at), label: number(at) }));
  const title = page.tape.timed ? "Time of arrival" : "Place on the tape";
  return svg(
    "g",
    {},
    bottomAxis(ticks, floor, width),
    caption(width, floor + 42, title, "title end"),
  );
}
