// The correction ledger: each result that changed after it was published.
import { pickPolicy } from "./controls.js";
import { page, policyOf } from "./data.js";
import { absent, byId, fill, note } from "./dom.js";
import { figures, table } from "./table.js";
import { span } from "./times.js";
import { capital, number } from "./words.js";

/** @param {Correction} correction */
function change({ countBefore, count }) {
  return `${countBefore === null ? "none" : number(countBefore)} → ${number(count)}`;
}

/** @param {Correction} correction */
export function correctionText(correction) {
  const { kind, key, startMs, endMs, revision } = correction;
  const result = `${span(startMs, endMs)}${key ? `, key ${key}` : ""}`;
  return kind === "superseded"
    ? `It superseded the session ${result}.`
    : `It caused revision ${revision} of ${result}: count ${change(correction)} (${kind}).`;
}

export function showLedger() {
  const correcting = page.replays
    .filter(({ ledger }) => ledger.count > 0)
    .map(({ policy }) => policy);
  const first = correcting.includes(page.focus) ? page.focus : (correcting[0] ?? page.focus);
  pickPolicy(byId("ledger-policy"), page.replays, first, (replay) => {
    const { count, entries } = replay.ledger;
    const { name, totals } = policyOf(replay);
    if (count === 0) {
      const lost = totals.late > 0 ? " Its late events are missing from the results." : "";
      fill(
        byId("ledger"),
        absent(`Under ${name}, no result changed after it was published.${lost}`),
      );
      return;
    }
    /** @type {(Column<Correction> | false)[]} */
    const columns = [
      { title: `Window, under ${name}`, cell: (row) => span(row.startMs, row.endMs) },
      entries.some((row) => row.key !== "") && { title: "Key", cell: (row) => row.key },
      figures("Revision", (row) => row.revision),
      { title: "Count", numeric: true, cell: change },
      entries.some((row) => row.sum !== null) && {
        title: "New sum",
        numeric: true,
        cell: (row) => row.sum,
      },
      { title: "Kind", cell: (row) => row.kind },
      { title: "Why", cell: (row) => capital(row.reason) },
    ];
    const rest = `These are the first ${number(entries.length)} of ${number(count)}. The replay command lists them all.`;
    fill(
      byId("ledger"),
      table("Corrections", columns, entries, 6),
      entries.length < count && note(rest),
    );
  });
}
