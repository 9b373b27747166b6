// Where the bins, the lids and the resting balls of one machine go.
import { page } from "./data.js";

export const MACHINE = { height: 300, chute: 34, roofHigh: 98, roofLow: 120, floor: 252 };

const GAP = 4;

const MOST_LATE = Math.max(
  ...page.replays.map(({ track }) => track.balls.filter((ball) => ball.fate === "late").length),
);
const GUTTER_SHARE = MOST_LATE > 50 ? 0.3 : 0.14;

/**
 * The largest radius at which every bin, and the gutter, holds its balls.
 * @param {number} width
 * @param {Track[]} tracks
 */
export function radiusFor(width, tracks) {
  const depth = MACHINE.floor - MACHINE.roofLow - 10;
  /** @type {(r: number) => boolean} */
  const fits = (r) =>
    tracks.every((track) => {
      const boxes = boxesOf(width, track);
      const loads = d3.rollup(
        track.balls,
        (balls) => balls.length,
        (ball) => boxes.homeOf(ball),
      );
      return [...loads].every(
        ([box, load]) => columnsIn(box, r) * Math.floor(depth / (2 * r)) >= load,
      );
    });
  return d3.range(13, 1.5, -0.5).find(fits) ?? 1.5;
}

/** @typedef {{left: number, right: number}} Box */

/**
 * @param {Box} box
 * @param {number} r
 */
function columnsIn(box, r) {
  return Math.floor((box.right - box.left - 7) / (2 * r));
}

/**
 * @param {number} width
 * @param {Track} track
 */
function boxesOf(width, track) {
  const gutter = { left: 1, right: Math.max(48, GUTTER_SHARE * width) };
  const from = gutter.right + GAP;
  const pitch = (width - 1 - from) / track.bins.length;
  const bins = track.bins.map((_, i) => ({
    left: from + i * pitch,
    right: from + (i + 1) * pitch,
  }));
  const homeOf = (/** @type {Ball} */ ball) => (ball.fate === "late" ? gutter : bins[ball.bin]);
  return { gutter, bins, homeOf };
}

/**
 * @param {number} width
 * @param {Track} track
 * @param {number} r
 */
export function layOut(width, track, r) {
  const { gutter, bins, homeOf } = boxesOf(width, track);
  // The lids make one slope, which carries a late ball down to the gutter.
  const roof = d3.scaleLinear([bins[0].left, width], [MACHINE.roofLow, MACHINE.roofHigh]);
  // The watermark reaches a bin's right wall just as it reaches the window's end.
  const tide = d3
    .scaleLinear(
      [track.bins[0].startMs, ...track.bins.map((bin) => bin.endMs)],
      [bins[0].left, ...bins.map((bin) => bin.right)],
    )
    .clamp(true);
  const piles = new Map(
    [gutter, ...bins].map((box) => [box, Array(Math.max(1, columnsIn(box, r))).fill(0)]),
  );

  const spots = track.balls.map((ball, index) => {
    const { startMs, endMs } = track.bins[ball.bin];
    const { left, right } = bins[ball.bin];
    const share = (page.excerpt.arrivals[index].eventMs - startMs) / (endMs - startMs);
    const dropX = left + r + 2 + share * (right - left - 2 * r - 4);
    const home = homeOf(ball);
    /** @type {number[]} */
    const heights = piles.get(home) ?? [];
    const centre = (/** @type {number} */ column) =>
      (home.left + home.right) / 2 + (column - (heights.length - 1) / 2) * 2 * r;
    const lowest = [...heights.keys()].filter((column) => heights[column] === d3.min(heights));
    const column = d3.least(lowest, (each) => Math.abs(centre(each) - dropX)) ?? 0;
    const rest = { x: centre(column), y: MACHINE.floor - 2 - r - 2 * r * heights[column]++ };
    return { dropX, rest };
  });
  return { gutter, bins, roof, tide, spots, r };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/** The share of its flight after which a ball has reached the lid. */
export const AT_LID = 0.35;

/**
 * Where a ball is, part of the way through its flight.
 * @param {Layout} layout
 * @param {Ball} ball
 * @param {number} index
 * @param {number} progress from 0 to 1
 * @returns {Point}
 */
export function flightPoint({ spots, roof, bins, gutter, r }, ball, index, progress) {
  const { dropX, rest } = spots[index];
  const onLid = (/** @type {number} */ x) => ({ x, y: roof(x) - r - 2 });
  const hatchX = (bins[ball.bin].left + bins[ball.bin].right) / 2;
  const via = {
    accepted: [],
    corrected: [onLid(hatchX)],
    late: [onLid(gutter.right - r)],
  }[ball.fate];
  const points = [{ x: dropX, y: MACHINE.chute }, onLid(dropX), ...via, rest];
  const times = via.length > 0 ? [0, AT_LID, 0.75, 1] : [0, AT_LID, 0.6];
  const leg = Math.min(d3.bisectRight(times, progress), times.length - 1);
  const part = Math.min(1, (progress - times[leg - 1]) / (times[leg] - times[leg - 1]));
  const eased = ball.fate === "accepted" && leg > 1 ? part : d3.easeQuadIn(part);
  return d3.interpolateObject(points[leg - 1], points[leg])(eased);
}
