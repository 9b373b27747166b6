// The windows over time: for each policy, what it accepted above a line and what it missed below.
import { bottomAxis, canvas, caption, leftAxis } from "./chart.js";
import { FATES } from "./data.js";
import { svg } from "./dom.js";
import { span, timeLabels } from "./times.js";
import { number } from "./words.js";

const LEFT = 58;
const NARROWEST_BAR = 5;
const PANEL = { title: 28, above: 52, strip: 14, below: 72, axis: 44 };
const LEAST_VISIBLE_SHARE = 0.25;

/**
 * Sums neighbours, so that each bar is wide enough to see.
 * @param {WindowRow[]} rows
 * @param {number} size
 */
function barsOf(rows, size) {
  return d3.range(0, rows.length, size).map((from) => {
    const group = rows.slice(from, from + size);
    const sum = (/** @type {Fate} */ fate) => d3.sum(group, (row) => row[fate]);
    const status = ["open", "corrected"].find((each) => group.some((row) => row.status === each));
    return {
      startMs: group[0].startMs,
      endMs: group[group.length - 1].endMs,
      accepted: sum("accepted"),
      corrected: sum("corrected"),
      late: sum("late"),
      status: status ?? "settled",
    };
  });
}

/**
 * @param {number} width
 * @param {{name: string, stalled: boolean, rows: WindowRow[]}[]} panels
 */
export function windowsChart(width, panels) {
  const longest = Math.max(...panels.map((panel) => panel.rows.length));
  const rowsPerBar = Math.max(1, Math.ceil((longest * NARROWEST_BAR) / (width - LEFT)));
  const series = panels.map((panel) => barsOf(panel.rows, rowsPerBar));
  const mostAccepted = d3.max(series.flat(), (bar) => bar.accepted) || 1;
  const mostMissed = d3.max(series.flat(), (bar) => bar.corrected + bar.late) || 1;
  const up = d3.scaleLinear([0, mostAccepted], [0, PANEL.above]);
  // Misses are magnified only where they would otherwise be too small to compare.
  const magnified = mostMissed < LEAST_VISIBLE_SHARE * mostAccepted;
  const deepest = magnified ? PANEL.below : Math.min(PANEL.below, up(mostMissed));
  const down = d3.scaleLinear([0, mostMissed], [0, deepest]);
  const zoom = down(1) / up(1);
  const distortion = magnified
    ? `misses magnified ${number(Math.round(zoom))}×`
    : zoom < 0.99
      ? "misses drawn smaller"
      : "";
  let height = 0;

  const drawn = series.map((bars, index) => {
    const x = d3
      .scaleBand(d3.range(bars.length), [LEFT, width])
      .padding(bars.length > 24 ? 0.2 : 0.45);
    const base = PANEL.title + PANEL.above;
    const under = base + PANEL.strip;
    const columns = bars.map((bar, i) => {
      /** @type {(kind: string, y: number, height: number) => SVGElement} */
      const block = (kind, y, height) =>
        svg("rect", { class: kind, x: x(i) ?? 0, width: x.bandwidth(), y, height });
      // A single late event among thousands must still show.
      const depth = (/** @type {number} */ n) => (n > 0 ? Math.max(2, down(n)) : 0);
      const counts = FATES.map((fate) => `${number(bar[fate])} ${fate}`).join(", ");
      return svg(
        "g",
        { class: "column" },
        svg("title", {}, `${span(bar.startMs, bar.endMs)}\n${counts}\n${bar.status}`),
        block("block accepted", base - up(bar.accepted), up(bar.accepted)),
        block(`status-${bar.status}`, base + 4, PANEL.strip - 8),
        block("block corrected", under, depth(bar.corrected)),
        block("block late", under + depth(bar.corrected), depth(bar.late)),
      );
    });
    const labelled = d3.range(
      0,
      bars.length,
      Math.max(1, Math.ceil((bars.length * 96) / (width - LEFT))),
    );
    const ticks = timeLabels(labelled.map((i) => bars[i].startMs)).map((label, i) => ({
      at: (x(labelled[i]) ?? 0) + x.bandwidth() / 2,
      label,
    }));
    const complete = bars.every((bar) => bar.corrected + bar.late === 0);
    const floor = complete ? under : under + deepest;
    const scale = [{ at: PANEL.title, label: number(mostAccepted) }];
    if (!complete) scale.push({ at: floor, label: number(mostMissed) });
    const top = height;
    height += floor + PANEL.axis;
    return svg(
      "g",
      { transform: `translate(0,${top})` },
      caption(0, 12, panels[index].name, "name"),
      leftAxis(scale, LEFT, width),
      caption(LEFT - 8, base + 11, "status", "end"),
      ...columns,
      caption(
        width,
        12,
        panels[index].stalled
          ? "stalled: its windows no longer close"
          : complete
            ? "nothing missed"
            : distortion,
        "end",
      ),
      bottomAxis(ticks, floor, width),
    );
  });
  const label = "Accepted, corrected and late counts for each window";
  return { element: canvas(width, height - 20, label, ...drawn), rowsPerBar };
}
