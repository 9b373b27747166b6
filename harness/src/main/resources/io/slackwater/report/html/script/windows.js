// The windows section: one policy against the baseline, as a chart and as a table.
import { responsive } from "./chart.js";
import { choice, pickPolicy } from "./controls.js";
import { FATES, page, policyOf, windowRow } from "./data.js";
import { absent, byId, fill } from "./dom.js";
import { legend, statusLabel, swatch } from "./marks.js";
import { figures, table } from "./table.js";
import { span } from "./times.js";
import { windowsChart } from "./windows-chart.js";
import { capital, number, signed } from "./words.js";

/** @param {Detail} detail */
const rowsOf = (detail) => detail.windows?.rows.map(windowRow) ?? [];

/** @param {Counts} counts */
const missed = (counts) => counts.late + counts.corrected;

/**
 * Most late first, then most corrected, then furthest from the baseline.
 * @param {WindowRow} a
 * @param {WindowRow} b
 */
function worstFirst(a, b) {
  const moved = (/** @type {WindowRow} */ row) => d3.sum(FATES, (f) => Math.abs(row.change[f]));
  return b.late - a.late || missed(b) - missed(a) || moved(b) - moved(a);
}

export function showWindows() {
  const baseline = page.details[0];
  if (!baseline.windows) {
    fill(byId("windows-body"), absent("The windows were left out, as --totals-only asks."));
    return;
  }
  let chosen = baseline;
  let byLoss = false;

  const redraw = responsive(byId("windows-chart"), (width) => {
    const panels = [...new Set([baseline, chosen])].map((detail) => ({
      name: policyOf(detail).name,
      stalled: policyOf(detail).stalled,
      rows: rowsOf(detail),
    }));
    const { element, rowsPerBar } = windowsChart(width, panels);
    fill(byId("windows-note"), grouping(chosen, rowsPerBar));
    return element;
  });
  const relist = () => fill(byId("windows-table"), windowTable(chosen, byLoss));

  const statuses = /** @type {Status[]} */ (["settled", "corrected", "open"]).map(statusLabel);
  fill(
    byId("windows-legend"),
    legend(...FATES.map((f) => swatch(f, capital(f)))),
    legend("Status:", ...statuses),
  );
  const order = choice("Order", ["In time order", "Worst first"], 0, (index) => {
    byLoss = index === 1;
    relist();
  });
  fill(byId("windows-order"), order);
  pickPolicy(byId("windows-policy"), page.details, page.focus, (detail) => {
    chosen = detail;
    redraw();
    relist();
  });
}

/**
 * @param {Detail} detail
 * @param {number} rowsPerBar
 */
function grouping({ windows }, rowsPerBar) {
  const perRow = windows?.perRow ?? 1;
  return [
    "A window that received nothing is left out.",
    perRow * rowsPerBar > 1 && `Each bar sums ${number(perRow * rowsPerBar)} neighbouring windows.`,
    perRow > 1 &&
      `Each row of the table sums ${number(perRow)} of the ${number(windows?.count ?? 0)}.`,
    page.windows.merges && "Sessions differ from policy to policy, so only their totals compare.",
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Detail} detail
 * @param {boolean} byLoss
 */
function windowTable(detail, byLoss) {
  const rows = rowsOf(detail);
  const compared = detail.policy !== 0 && !page.windows.merges;
  /** @type {(Column<WindowRow> | false)[]} */
  const columns = [
    {
      title: `Window, under ${policyOf(detail).name}`,
      cell: (row) => span(row.startMs, row.endMs),
    },
    rows.some((row) => row.keys) && { title: "Key", cell: (row) => row.keys },
    { title: "Status", cell: (row) => statusLabel(row.status) },
    ...FATES.map((fate) => figures(capital(fate), (/** @type {WindowRow} */ row) => row[fate])),
    figures("Published", (row) => row.published),
    ...FATES.map(
      (fate) =>
        compared &&
        rows.some((row) => row.change[fate] !== 0 || fate === "late") &&
        figures(
          `${capital(fate)} vs first policy`,
          (/** @type {WindowRow} */ row) => row.change[fate],
          signed,
        ),
    ),
  ];
  return table("Windows", columns, byLoss ? rows.sort(worstFirst) : rows, 8);
}
