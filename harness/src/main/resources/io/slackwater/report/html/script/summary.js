// The top of the page: the two policies that the conclusion is about, and the age of the data.
import { FATES, page, pair } from "./data.js";
import { byId, fill, html, note } from "./dom.js";
import { badge, fateBar, fateLabel } from "./marks.js";
import { behind, figures, table } from "./table.js";
import { ZONE, fullTime, span } from "./times.js";
import { about, count, duration, number, percent, roughly } from "./words.js";

const FEEDS_SHOWN = 8;

export function showSummary() {
  fill(byId("choices"), ...pair.map((index) => card(page.policies[index])));
  for (const fate of FATES) byId(`key-${fate}`).replaceChildren(fateLabel(fate));
  showTape(Date.now());
}

/** @param {PolicyRow} policy */
function card(policy) {
  const { totals, valueLost } = policy;
  const late = `${number(totals.late)} of ${count(totals.received, page.windows.unit)}`;
  return html(
    "article",
    { class: "card choice" },
    html("header", {}, html("h2", {}, policy.name), ...badges(policy)),
    html(
      "div",
      { class: "figures" },
      figure(duration(policy.lagMs), policy.tunesItself ? "mean wait" : "wait", waitOf(policy)),
      policy.stalled
        ? figure(
            percent(totals.pending, totals.received),
            "pending",
            "never published, so never late",
          )
        : figure(percent(totals.late, totals.received), "late", late),
    ),
    fateBar(totals),
    html(
      "div",
      { class: "legend" },
      ...FATES.map((f) => fateLabel(f, `${number(totals[f])} ${f}`)),
    ),
    valueLost &&
      !policy.stalled &&
      html(
        "p",
        { class: "lost" },
        html("strong", {}, valueLost.amount),
        ` of value is lost (${valueLost.share}).`,
      ),
    policy.allowedLatenessMs > 0 &&
      note(
        `It then takes corrections for ${duration(policy.allowedLatenessMs)}: its allowed lateness.`,
      ),
    totals.backfilled > 0 &&
      note(
        `Backfill later added ${totals.backfilled === totals.late ? "all" : number(totals.backfilled)} of the late ones to their results.`,
      ),
    totals.partlyLate > 0 &&
      note(`${count(totals.partlyLate, "event")} missed some windows but not all: partly late.`),
  );
}

/** @param {PolicyRow} policy */
function waitOf({ waits, stalled }) {
  if (stalled) return "but the watermark has stalled, so results no longer come";
  if (!waits) return "before a window may publish";
  return waits.medianMs < 0
    ? `results typically come ${about(-waits.medianMs)} before their window ends, as some event times run ahead of the clock`
    : `results typically come ${about(waits.medianMs)} after their window ends`;
}

/** @param {PolicyRow} policy */
export function badges(policy) {
  const roles = policy.roles.map((role) => badge(role, role === "recommended" ? "strong" : ""));
  return policy.stalled ? [...roles, badge("stalled", "alarm")] : roles;
}

/**
 * @param {string} value
 * @param {string} unit
 * @param {string} detail
 */
function figure(value, unit, detail) {
  return html(
    "p",
    {},
    html("strong", {}, value),
    html("b", {}, ` ${unit}`),
    html("small", {}, detail),
  );
}

/** @param {number} nowMillis */
function showTape(nowMillis) {
  const { events, outOfOrder, rejected, firstMs, lastMs, feeds, feedCount } = page.tape;
  const unread = rejected > 0 ? `, ${number(rejected)} unreadable and left out` : "";
  fill(
    byId("tape-events"),
    `${count(events, "event")} as they arrived, ${number(outOfOrder)} out of order${unread}`,
  );
  const { snapshotMs } = page.tape;
  const snapshot = snapshotMs === null ? "" : ` · counted as of ${fullTime(snapshotMs)}`;
  fill(byId("tape-span"), `${span(firstMs, lastMs, fullTime)} ${ZONE}${snapshot}`);

  /** @param {Feed} feed */
  const age = ({ newestMs }) => {
    if (newestMs === null) return "no usable time";
    const ageMs = nowMillis - newestMs;
    return ageMs < 0 ? `dated ${roughly(-ageMs)} ahead` : `${roughly(ageMs)} old`;
  };
  /** @param {Feed} feed */
  const status = ({ newestMs, staleAfterMs }) => {
    if (staleAfterMs === null) return "unknown";
    return newestMs === null || nowMillis - newestMs > staleAfterMs ? "stale" : "fresh";
  };
  const chips = feeds
    .slice(0, feeds.length > FEEDS_SHOWN ? FEEDS_SHOWN / 2 : FEEDS_SHOWN)
    .map((feed) =>
      html(
        "li",
        {},
        html("b", {}, feed.name),
        ` · ${age(feed)}`,
        status(feed) === "stale" && ", stale",
      ),
    );
  /** @type {Column<Feed>[]} */
  const columns = [
    { title: "Feed", cell: (feed) => feed.name },
    figures("Events", (feed) => feed.events),
    {
      title: "Newest event",
      cell: (feed) => (feed.newestMs === null ? "–" : fullTime(feed.newestMs)),
    },
    { title: "Age now", cell: age },
    { title: "For its cadence", cell: status },
  ];
  const listed =
    feeds.length < feedCount
      ? `the ${number(feeds.length)} oldest of `
      : feedCount > 1
        ? "all "
        : "the ";
  fill(
    byId("tape-feeds"),
    html("ul", { class: "chips" }, ...chips),
    feeds.every((feed) => status(feed) === "stale") &&
      html("small", {}, "Ages count up to now, so every feed of a finished recording is stale."),
    behind(() => table("Feeds", columns, feeds), `Show ${listed}${count(feedCount, "feed")}`),
  );
}
