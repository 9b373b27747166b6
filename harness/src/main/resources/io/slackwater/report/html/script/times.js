// Spells instants, in the zone of the windows.
import { page } from "./data.js";
import { DAY, number } from "./words.js";

/** @param {string} timeZone */
function formatIn(timeZone) {
  return new Intl.DateTimeFormat("en-US", {
    timeZone,
    year: "numeric",
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 3,
    hourCycle: "h23",
  });
}

function knownFormat() {
  try {
    return formatIn(page.windows.zone);
  } catch {
    // A browser knows fewer zones than Java does. The page names the one that it used.
    return formatIn("UTC");
  }
}

const FORMAT = knownFormat();

export const ZONE = FORMAT.resolvedOptions().timeZone;

/** @param {number} millis */
function partsOf(millis) {
  const part = Object.fromEntries(FORMAT.formatToParts(millis).map((p) => [p.type, p.value]));
  const fraction = part.fractionalSecond === "000" ? "" : `.${part.fractionalSecond}`;
  return {
    year: part.year,
    day: `${part.day} ${part.month}`,
    date: `${part.day} ${part.month} ${part.year}`,
    minute: `${part.hour}:${part.minute}`,
    clock: `${part.hour}:${part.minute}:${part.second}${fraction}`,
  };
}

const FIRST = partsOf(page.tape.firstMs);
const LAST = partsOf(page.tape.lastMs);

/** @param {number} millis */
export function fullTime(millis) {
  const { date, clock } = partsOf(millis);
  return `${date}, ${clock}`;
}

/**
 * An instant, without as much of its date as the whole tape shares.
 * @param {number} millis
 */
export function time(millis) {
  const { year, day, date, clock } = partsOf(millis);
  if (date === FIRST.date && date === LAST.date) return clock;
  return `${year === FIRST.year && year === LAST.year ? day : date} ${clock}`;
}

/**
 * @param {number} fromMillis
 * @param {number} toMillis
 * @param {(millis: number) => string} spell
 */
export function span(fromMillis, toMillis, spell = time) {
  const to = partsOf(toMillis);
  const end = partsOf(fromMillis).date === to.date ? to.clock : spell(toMillis);
  return `${spell(fromMillis)} – ${end}`;
}

/**
 * The shortest labels that tell these instants apart.
 * @param {number[]} instants
 */
export function timeLabels(instants) {
  const all = instants.map(partsOf);
  const wholeMinutes = all.every((each) => each.clock === `${each.minute}:00`);
  const dates = new Set(all.map((each) => each.date)).size;
  const withinADay = Math.max(...instants) - Math.min(...instants) < DAY / 2;
  const oneYear = all.every((each) => each.year === all[0].year);
  return all.map((each) => {
    const clock = wholeMinutes ? each.minute : each.clock;
    const day = oneYear ? each.day : each.date;
    if (dates === 1 || withinADay) return clock;
    return dates === all.length ? day : `${day} ${clock}`;
  });
}

/**
 * A reading of the arrival clock, or a place on a tape that has none.
 * @param {number} at
 */
export function arrival(at) {
  return page.tape.timed ? time(at) : `no. ${number(at)}`;
}
