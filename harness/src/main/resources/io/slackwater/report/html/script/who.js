// Whose events were late.
import { pickPolicy } from "./controls.js";
import { page, policyOf } from "./data.js";
import { absent, byId, fill, html, note } from "./dom.js";
import { figures, table } from "./table.js";
import { percent } from "./words.js";

const MOST_NAMED = 10;

export function showWho() {
  pickPolicy(byId("who-policy"), page.details, 0, (detail) => {
    fill(byId("who-title"), `Who is late under ${policyOf(detail).name}`);
    fill(byId("who"), ...whoIsLate(detail));
  });
}

/** @param {Detail} detail */
function whoIsLate(detail) {
  const { totals, stalled } = policyOf(detail);
  const { late } = totals;
  if (late === 0 && stalled)
    return [absent("Nobody yet: the watermark has stalled, so windows no longer close.")];
  if (late === 0) return [absent("Nobody: no event is late.")];
  if (!detail.worstHit) return [absent("This was left out, as --totals-only asks.")];
  const { sources, partitions, keys } = detail.worstHit;
  const groups = Object.entries({ source: sources, partition: partitions, key: keys });
  const lacking = groups.filter(([, losses]) => losses.length === 0).map(([group]) => group);
  const tables = groups
    .filter(([, losses]) => losses.length > 0)
    .map(([group, losses]) => {
      /** @type {Column<Loss>[]} */
      const columns = [
        { title: `By ${group}`, cell: (loss) => loss.name },
        figures("Late", (loss) => loss.late),
        {
          title: "Of all late",
          numeric: true,
          cell: (loss) => lossBar(loss.late / losses[0].late, percent(loss.late, late)),
        },
      ];
      return table(`Late by ${group}`, columns, losses, 5);
    });
  const notes = [
    groups.some(([, losses]) => losses.length >= MOST_NAMED) &&
      `Each list holds the ${MOST_NAMED} worst at most.`,
    "To rank them by their own share or by value, give --each and --by.",
    lacking.length > 0 &&
      `The tape has no ${new Intl.ListFormat("en", { type: "disjunction" }).format(lacking)} field.`,
  ];
  return [html("div", { class: "columns thirds" }, ...tables), note(...notes)];
}

/**
 * @param {number} share of the bar to fill
 * @param {string} text
 */
function lossBar(share, text) {
  const part = html("i", { class: "late" });
  part.style.width = `${100 * share}%`;
  return html("div", { class: "measured" }, html("div", { class: "bar loss" }, part), text);
}
