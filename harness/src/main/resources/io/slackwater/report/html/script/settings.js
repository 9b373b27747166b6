// The settings to paste: a policy's own, or those for wherever the sliders are.
import { button, choice } from "./controls.js";
import { opening, page } from "./data.js";
import { absent, byId, fill, html } from "./dom.js";
import { duration } from "./words.js";

const COPIED_MILLIS = 2000;

/** @typedef {{name: string, settings: Snippet[]}} Offer */

/** @type {Offer[]} */
const measured = Object.entries(page.settings).map(([place, settings]) => ({
  name: page.policies[Number(place)].name,
  settings,
}));

export function showSettings() {
  const follows = page.sliderSettings.length > 0;
  const first = page.policies[follows ? opening : page.focus];
  const focus = measured.findIndex(({ name }) => name === first.name);
  byId("follow-sliders").hidden = !follows;
  offer(measured, Math.max(0, focus));
}

/**
 * @param {TradeOff} tradeOff
 * @param {number} lag the place of its stop
 * @param {number} lateness likewise
 */
export function followSliders({ stops }, lag, lateness) {
  if (page.sliderSettings.length === 0) return;
  const corrections = lateness > 0 ? `, allowed lateness ${duration(stops[lateness])}` : "";
  const settings = page.sliderSettings.map((each) => ({
    title: each.title,
    text: (lateness > 0 ? each.correcting : each.plain).reduce(
      (text, piece, gap) => text + each.stops[gap === 1 ? lag : lateness] + piece,
    ),
  }));
  const name = `lag ${duration(stops[lag])}${corrections} (the sliders)`;
  offer([{ name, settings }, ...measured], 0);
}

/**
 * @param {Offer[]} offers
 * @param {number} first
 */
function offer(offers, first) {
  if (offers.length === 0) {
    const why = "There is no policy to recommend, so there is nothing to paste.";
    fill(byId("settings"), absent(why));
    return;
  }
  const show = (/** @type {number} */ index) => {
    const { name, settings } = offers[index];
    fill(
      byId("settings"),
      ...settings.map(({ title, text }) => snippet(`${title}: ${name}`, text)),
    );
  };
  const names = offers.map(({ name }) => name);
  fill(byId("settings-policy"), offers.length > 1 && choice("Policy", names, first, show));
  show(first);
}

/**
 * @param {string} title
 * @param {string} text
 */
function snippet(title, text) {
  const code = html("pre", { tabindex: 0 }, text.trimEnd());
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      fill(copy, "Copied");
    } catch {
      fill(copy, "Selected: copy it with the keyboard");
    }
    setTimeout(() => fill(copy, "Copy"), COPIED_MILLIS);
  });
  return html("figure", { class: "snippet" }, html("figcaption", {}, title, copy), code);
}
