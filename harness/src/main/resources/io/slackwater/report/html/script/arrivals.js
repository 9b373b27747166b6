// The section on when events arrived.
import { delayChart, eventTimeChart, lagChart } from "./arrivals-chart.js";
import { responsive } from "./chart.js";
import { choice, pickPolicy } from "./controls.js";
import { FATES, page, policyOf } from "./data.js";
import { byId, fill, html, note } from "./dom.js";
import { fateLabel, legend, swatch } from "./marks.js";
import { behind, figures, table } from "./table.js";
import { arrival, time } from "./times.js";
import { duration, number } from "./words.js";

export function showArrivals() {
  let replay = page.replays[0];
  let close = false;
  const plot = () => (close ? closeUp(replay) : replay.plot);
  const redraws = [
    responsive(byId("event-time-chart"), (width) => eventTimeChart(width, plot())),
    responsive(byId("delay-chart"), (width) => delayChart(width, plot())),
  ];

  function replot() {
    redraws.forEach((redraw) => redraw());
    const shown = close
      ? "These are the events of the replay below, which says how they were chosen."
      : caveats(replay.plot);
    fill(
      byId("arrivals-notes"),
      note(shown),
      behind(() => dotTable(plot())),
    );
  }

  const zoom = choice("View", ["Whole tape", "Close-up"], 0, (index) => {
    close = index === 1;
    replot();
  });
  const watermark = html("span");
  fill(
    byId("arrivals-legend"),
    legend(...FATES.map((fate) => fateLabel(fate)), watermark),
    page.excerpt.arrivals.length < page.tape.events && page.tape.timed && zoom,
  );
  pickPolicy(byId("arrivals-policy"), page.replays, 0, (chosen) => {
    replay = chosen;
    // On paper there is no picker to name the policy.
    fill(watermark, swatch("stairs", `Watermark under ${policyOf(replay).name}`));
    replot();
  });
  const tuned = page.replays.find((each) => each.plot.lags.length > 0);
  if (tuned) {
    byId("lag-over-time").hidden = false;
    responsive(byId("lag-chart"), (width) => lagChart(width, tuned))();
  }
}

/**
 * The replay's excerpt, where the staircase's steps are large enough to see.
 * @param {PolicyReplay} replay
 * @returns {Plot}
 */
function closeUp({ plot, track }) {
  const clouds = FATES.map((fate) => {
    const own = page.excerpt.arrivals.filter((_, index) => track.balls[index].fate === fate);
    return {
      fate,
      count: own.length,
      dots: own.map(({ at, eventMs }) => /** @type {Dot} */ ([at, eventMs, at - eventMs])),
    };
  });
  return { ...plot, clouds, stairs: track.rises.map(({ at, watermarkMs }) => [at, watermarkMs]) };
}

/** @param {Plot} plot */
function caveats({ clouds, thinned, task }) {
  const sampled = clouds.some(({ count, dots }) => dots.length < count);
  const shown = clouds
    .filter(({ count }) => count > 0)
    .map(({ fate, count, dots }) => `${number(dots.length)} of ${number(count)} ${fate}`);
  return [
    sampled
      ? `A random sample of each fate is drawn (${shown.join(", ")}), so rare fates may look commoner than they are.`
      : "Every event is drawn.",
    thinned && "The staircase is drawn through a selection of its steps.",
    !page.tape.timed && "This tape has no arrival times, so its order stands in for them.",
    page.windows.overlaps && "An event is marked by its worst fate in any of its windows.",
    task !== "" && `Each partition keeps its own time; the staircase is that of partition ${task}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Plot} plot */
function dotTable({ clouds }) {
  const rows = clouds
    .flatMap(({ fate, dots }) =>
      dots.map(([at, eventMs, delayMs]) => ({ fate, at, eventMs, delayMs })),
    )
    .sort((a, b) => b.delayMs - a.delayMs);
  /** @type {Column<(typeof rows)[number]>[]} */
  const columns = [
    { title: "Happened", cell: (row) => time(row.eventMs) },
    { title: "Arrived", cell: (row) => arrival(row.at) },
    { title: "Fate", cell: (row) => fateLabel(row.fate) },
    figures("Behind by, longest first", (row) => row.delayMs, duration),
  ];
  return table("The events that are drawn", columns, rows);
}
