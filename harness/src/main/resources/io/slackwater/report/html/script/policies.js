// The policies side by side.
import { FATES, page, pair } from "./data.js";
import { byId, fill, html, note } from "./dom.js";
import { fateBar } from "./marks.js";
import { badges } from "./summary.js";
import { NARROW, figures, table } from "./table.js";
import { about, capital, number, percent, signed } from "./words.js";

const FIRST_ROWS = 12;

/** @param {PolicyRow} policy */
function typicalWait({ waits, stalled }) {
  if (stalled || !waits) return stalled ? "stalled" : "–";
  return waits.medianMs < 0 ? `${about(-waits.medianMs)} early` : about(waits.medianMs);
}

export function showPolicies() {
  const { policies, policyCount } = page;
  const many = policies.length > FIRST_ROWS;
  const rows = many
    ? [...new Set([...pair, ...policies.keys()])].map((i) => policies[i])
    : policies;
  /** @type {(Column<PolicyRow> | false)[]} */
  const columns = [
    {
      title: "Policy",
      cell: (p) => html("div", { class: "named" }, html("b", {}, p.name), ...badges(p)),
    },
    !NARROW && { title: "Fates", cell: (p) => fateBar(p.totals) },
    ...FATES.map((fate) => figures(capital(fate), (/** @type {PolicyRow} */ p) => p.totals[fate])),
    { title: "Share late", numeric: true, cell: (p) => percent(p.totals.late, p.totals.received) },
    policies.some((p) => p.valueLost) && {
      title: "Value lost",
      numeric: true,
      cell: ({ valueLost }) => valueLost && `${valueLost.amount} (${valueLost.share})`,
    },
    policies.length > 1 &&
      figures("Late vs first", (p) => (p === policies[0] ? null : p.change.late), signed),
    page.windows.overlaps && figures("Partly late events", (p) => p.totals.partlyLate),
    figures("Pending", (p) => p.totals.pending),
    policies.some((p) => p.waits) && { title: "Typical wait", numeric: true, cell: typicalWait },
  ];
  const notes = [
    "Pending events were accepted, but their window had not closed when the tape ended.",
    many && "The policies of the conclusion come first.",
    policies.length < policyCount &&
      `The page lists ${number(policies.length)} of ${number(policyCount)} policies, evenly spread.`,
    page.details.length < policyCount &&
      `Below, ${number(page.details.length)} of the policies are shown window by window.`,
    page.replays.length < policyCount &&
      `Later sections follow ${page.replays.length} policies event by event.`,
  ];
  fill(byId("policy-table"), table("Policies", columns, rows, FIRST_ROWS), note(...notes));
}
