// Tables that show their first rows, and more on demand.
import { button } from "./controls.js";
import { fill, html } from "./dom.js";
import { number } from "./words.js";

const MORE_ROWS = 200;

export const NARROW = matchMedia("screen and (max-width: 48rem)").matches;

/**
 * @template Row
 * @param {string} label
 * @param {(Column<Row> | false)[]} wanted
 * @param {Row[]} rows
 */
export function table(label, wanted, rows, firstRows = 10) {
  const columns = wanted.filter((column) => column !== false);
  // A phone shows only the first few columns without scrolling.
  const late = columns.findIndex((column) => column.title === "Late");
  if (NARROW && late > 1) columns.splice(1, 0, ...columns.splice(late, 1));
  const kindOf = (/** @type {Column<Row>} */ column) => (column.numeric ? "numeric" : "");
  const head = columns.map((c) => html("th", { scope: "col", class: kindOf(c) }, c.title));
  const body = html("tbody");
  const shown = html("span", { role: "status" });
  const more = button("Show more", () => extend(MORE_ROWS));
  const foot = html("div", { class: "table-foot" }, shown, more);

  /** @param {number} count */
  function extend(count) {
    for (const row of rows.slice(body.rows.length, body.rows.length + count)) {
      const cells = columns.map((c) => html("td", { class: kindOf(c) }, c.cell(row)));
      body.append(html("tr", {}, ...cells));
    }
    fill(shown, `${number(body.rows.length)} of ${number(rows.length)} rows`);
    more.hidden = body.rows.length === rows.length;
  }

  extend(firstRows);
  const whole = html("table", {}, html("thead", {}, html("tr", {}, ...head)), body);
  const scroller = html(
    "div",
    { class: "scroll", role: "group", "aria-label": label, tabindex: 0 },
    whole,
  );
  return html("div", {}, scroller, rows.length > firstRows && foot);
}

/**
 * The table behind a chart, built when it is first opened.
 * @param {() => Node} build
 */
export function behind(build, summary = "Show as a table") {
  const details = html("details", { class: "behind" }, html("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(build()), { once: true });
  return details;
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null} value
 * @returns {Column<Row>}
 */
export function figures(title, value, spell = number) {
  return {
    title,
    numeric: true,
    cell(row) {
      const figure = value(row);
      const text = figure === null ? "–" : spell(figure);
      return figure ? text : html("span", { class: "nil" }, text);
    },
  };
}
