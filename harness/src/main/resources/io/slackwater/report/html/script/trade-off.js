// The trade-off section: its chart, and the sliders that read exact totals off the curve.
import { responsive } from "./chart.js";
import { FATES, opening, page } from "./data.js";
import { absent, byId, fill, html, note, set } from "./dom.js";
import { fateBar, fateLabel } from "./marks.js";
import { followSliders } from "./settings.js";
import { behind, figures, table } from "./table.js";
import { tradeOffChart } from "./trade-off-chart.js";
import { duration, number, percent } from "./words.js";

export function showTradeOff() {
  if (page.tradeOff) {
    showCurve(page.tradeOff);
    return;
  }
  responsive(byId("trade-off-chart"), (width) => tradeOffChart(width, () => {}).element)();
  const why =
    "Sessions merge differently under each lag, so no exact curve exists and there is nothing to " +
    "slide along. Each dot is a policy that was run on Flink; the next section has its figures.";
  fill(byId("what-if"), absent(why));
}

/**
 * @param {CurvePoint[]} readings
 * @param {number} waitMs
 */
function readingAt(readings, waitMs) {
  return d3.bisector((/** @type {CurvePoint} */ [each]) => each).right(readings, waitMs) - 1;
}

/**
 * @param {TradeOff} tradeOff
 * @param {number} waitMs
 */
function lateValue({ readings, values }, waitMs) {
  if (!values) return null;
  const late = values.late[readingAt(readings, waitMs)];
  const amount = late.toLocaleString("en-US", { maximumFractionDigits: 2 });
  return note(`The late events are worth ${amount} gross (${percent(late, values.gross)}).`);
}

/**
 * @param {TradeOff} tradeOff
 * @param {number} lagMs
 * @param {number} latenessMs
 * @returns {Counts}
 */
function totalsAt({ readings, received }, lagMs, latenessMs) {
  const within = (/** @type {number} */ waitMs) => readings[readingAt(readings, waitMs)][1];
  const [accepted, taken] = [within(lagMs), within(lagMs + latenessMs)];
  return { accepted, corrected: taken - accepted, late: received - taken };
}

/**
 * @param {string} label
 * @param {string} hint
 * @param {number[]} stops
 * @param {() => void} onMove
 */
function slider(label, hint, stops, onMove) {
  const input = html("input", { type: "range", max: stops.length - 1, "aria-label": label });
  const shown = html("b");
  const read = () => stops[input.valueAsNumber];
  const relabel = () => {
    fill(shown, duration(read()));
    set(input, { "aria-valuetext": duration(read()) });
  };
  input.addEventListener("input", () => {
    relabel();
    onMove();
  });
  /** @param {number} millis */
  const moveTo = (millis) => {
    input.valueAsNumber = d3.bisectCenter(stops, millis);
    relabel();
  };
  const title = html("span", {}, label, shown);
  const element = html("label", { class: "slider" }, title, input, html("small", {}, hint));
  return { element, input, read, moveTo };
}

/** @param {TradeOff} tradeOff */
function showCurve(tradeOff) {
  const { stops, received, correctable } = tradeOff;
  const lag = slider("Lag", "Delays every result.", stops, move);
  const hint = correctable ? "Delays nothing, but results may change." : "This engine has none.";
  const lateness = slider("Allowed lateness", hint, stops, move);
  lateness.input.disabled = !correctable;
  const totals = html("div", { id: "totals", role: "status" });
  const value = html("div", { id: "late-value", role: "status" });
  /** @type {ReturnType<typeof tradeOffChart>} */
  let chart;

  function update() {
    const counts = totalsAt(tradeOff, lag.read(), lateness.read());
    chart.pointAt(lag.read(), lateness.read(), counts.late);
    const rows = FATES.map((fate) =>
      html(
        "p",
        {},
        html("strong", {}, number(counts[fate])),
        " ",
        fateLabel(fate, fate),
        " ",
        html("small", {}, percent(counts[fate], received)),
      ),
    );
    fill(totals, fateBar(counts), ...rows);
    fill(value, lateValue(tradeOff, lag.read() + lateness.read()));
  }

  function move() {
    update();
    followSliders(tradeOff, lag.input.valueAsNumber, lateness.input.valueAsNumber);
  }

  const first = page.policies[opening];
  lag.moveTo(first.lagMs);
  lateness.moveTo(first.allowedLatenessMs);
  fill(
    byId("what-if"),
    html("h3", {}, "Try another wait"),
    lag.element,
    lateness.element,
    totals,
    value,
    page.sliderSettings.length > 0 &&
      html("p", { class: "note" }, html("a", { href: "#paste" }, "Settings to paste")),
  );
  responsive(byId("trade-off-chart"), (width) => {
    chart = tradeOffChart(width, (lagMs) => {
      lag.moveTo(lagMs);
      move();
    });
    update();
    return chart.element;
  })();
  fill(
    byId("trade-off-notes"),
    note(caveats(tradeOff)),
    behind(() => curveTable(tradeOff)),
  );
}

/** @param {TradeOff} tradeOff */
function caveats({ thinned, roundingMs, correctable }) {
  return [
    roundingMs > 0
      ? `To fit in memory, the longest needed lags were rounded up by at most ${duration(roundingMs)}.`
      : "The totals are exact at every stop of the sliders.",
    correctable &&
      "Allowed lateness shifts the line left, and leaves a dotted one for those who miss the first result.",
    page.targetShare === null &&
      page.policies.some(({ roles }) => roles.includes("recommended")) &&
      "The line counts all events alike. The target does not, so it is not drawn.",
    thinned && "The line is drawn through a selection of the curve's steps.",
    page.policies.some((policy) => !policy.onCurve) &&
      "A hollow dot is a policy with other clock or partition settings: the line is the first policy's.",
    page.policies[0].stalled && "The first policy is stalled, so its line shows too little loss.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {TradeOff} tradeOff */
function curveTable({ curve, received }) {
  /** @type {Column<CurvePoint>[]} */
  const columns = [
    { title: "Lag, with no allowed lateness", cell: ([lagMs]) => duration(lagMs) },
    figures("Accepted", ([, accepted]) => accepted),
    figures("Late", ([, accepted]) => received - accepted),
    figures(
      "Share late",
      ([, accepted]) => received - accepted,
      (late) => percent(late, received),
    ),
  ];
  return table("The curve", columns, curve);
}
