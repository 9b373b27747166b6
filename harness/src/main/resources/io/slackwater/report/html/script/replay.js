// The replay section: two machines on one clock, each with its sum and the selected ball's story.
import { responsive } from "./chart.js";
import { button, dropDown } from "./controls.js";
import { page, pair, placeOf, policyOf } from "./data.js";
import { byId, fill, html, note } from "./dom.js";
import { correctionText } from "./ledger.js";
import { machine } from "./machine.js";
import { radiusFor } from "./machine-layout.js";
import { fateLabel } from "./marks.js";
import { Player } from "./player.js";
import { behind, table } from "./table.js";
import { arrival, time } from "./times.js";
import { transport } from "./transport.js";
import { capital } from "./words.js";

const { arrivals } = page.excerpt;

/** The first ball with the worst fate that either of the opening policies gives. */
function mostTelling() {
  const tracks = pair.map((policy) => page.replays[placeOf(page.replays, policy)].track);
  const firsts = ["late", "corrected"].flatMap((fate) =>
    tracks.map(({ balls }) => balls.findIndex((ball) => ball.fate === fate)),
  );
  return firsts.find((index) => index >= 0) ?? 0;
}

export function showReplay() {
  const player = new Player(refresh);
  const controls = transport(player);
  const sides = pair.map((policy) => side(placeOf(page.replays, policy), select, refresh));
  let selected = mostTelling();

  function refresh() {
    controls.refresh();
    sides.forEach((each) => each.show(player, selected));
  }

  /** @param {number} ball */
  function select(ball) {
    selected = ball;
    if (ball >= player.moment.seen) player.jumpTo(player.moments.findIndex((m) => m.seen > ball));
    refresh();
  }

  fill(byId("transport"), ...controls.parts);
  fill(byId("machines"), ...sides.map((each) => each.element));
  const { note: excerpt } = page.excerpt;
  fill(byId("excerpt"), excerpt !== null && note(excerpt));
  fill(
    byId("replay-notes"),
    behind(() => ballTable(select)),
  );
  sides.forEach((each) => each.redraw());
  // After each machine's own listener, which draws it afresh.
  window.addEventListener("resize", refresh);
  refresh();
}

/**
 * @param {number} first its place among the replays
 * @param {(ball: number) => void} onSelect
 * @param {() => void} onChange
 */
function side(first, onSelect, onChange) {
  let replay = page.replays[first];
  /** @type {ReturnType<typeof machine>} */
  let drawn;
  /** @type {Ball | null} */
  let told = null;
  const stage = html("div");
  const sum = html("p", { class: "sum" });
  const story = html("div", { class: "story", "aria-live": "polite" });
  const redraw = responsive(stage, (width) => {
    drawn = machine(
      width,
      replay,
      radiusFor(
        width,
        page.replays.map((each) => each.track),
      ),
      (ball) => {
        onSelect(ball);
        story.scrollIntoView({ block: "nearest" });
      },
    );
    return drawn.element;
  });
  const names = page.replays.map((each) => policyOf(each).name);
  const title =
    names.length > 2
      ? dropDown("Policy", names, first, (index) => {
          replay = page.replays[index];
          redraw();
          onChange();
        })
      : names[first];

  /**
   * @param {Player} player
   * @param {number} selected
   */
  function show({ moment, flights }, selected) {
    const { inBins, inGutter } = drawn.show(moment, flights, selected);
    const term = (/** @type {number} */ n, /** @type {string} */ text) =>
      html("span", {}, html("b", {}, String(n)), ` ${text}`);
    fill(
      sum,
      term(inBins, "in bins"),
      " + ",
      term(inGutter, "in the gutter"),
      " + ",
      term(flights.size, "in flight"),
      " = ",
      term(moment.seen, moment.seen === 1 ? "arrival" : "arrivals"),
    );
    const ball = replay.track.balls[selected];
    if (ball !== told) fill(story, ...storyOf(ball, arrivals[selected], policyOf(replay).name));
    told = ball;
  }
  const element = html("div", { class: "side" }, html("h3", {}, title), stage, sum, story);
  return { element, redraw, show };
}

/**
 * @param {Ball} ball
 * @param {Arrival} event
 * @param {string} policy
 */
function storyOf({ fate, story, corrections }, { name, source }, policy) {
  return [
    html(
      "h4",
      {},
      fateLabel(fate, `${capital(fate)} under ${policy}`),
      html("span", {}, source ? `${name}, from ${source}` : name),
    ),
    html("p", {}, story.join(" ")),
    ...corrections.map((each) => html("p", { class: "correction" }, correctionText(each))),
  ];
}

/** @param {(ball: number) => void} onSelect */
function ballTable(onSelect) {
  /** @type {Column<number>[]} */
  const columns = [
    { title: "Event", cell: (i) => button(arrivals[i].name, () => onSelect(i), "link") },
    { title: "Source", cell: (i) => arrivals[i].source || "–" },
    { title: "Happened", cell: (i) => time(arrivals[i].eventMs) },
    { title: "Arrived", cell: (i) => arrival(arrivals[i].at) },
    ...page.replays.map((replay) => ({
      title: policyOf(replay).name,
      cell: (/** @type {number} */ i) => fateLabel(replay.track.balls[i].fate),
    })),
  ];
  return table("The balls", columns, [...arrivals.keys()]);
}
