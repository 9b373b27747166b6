// Spells numbers and durations as the command line does.
import { page } from "./data.js";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const NUMBERS = new Intl.NumberFormat("en-US");

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** @param {number} value */
export function signed(value) {
  if (value === 0) return "0";
  return (value > 0 ? "+" : "−") + number(Math.abs(value));
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * A share with enough digits that only none reads 0%, only all reads 100%, and only what is
 * exactly at the target or the budget reads as that.
 * @param {number} part
 * @param {number} whole
 */
export function percent(part, whole) {
  if (whole === 0) return "no data";
  const nearerEnd = Math.min(part, whole - part);
  const digits = nearerEnd <= 0 ? 0 : Math.ceil(Math.log10(whole / nearerEnd)) - 1;
  let maximumFractionDigits = Math.max(1, digits);
  const off = 100 * Math.abs(nearerEnd / whole - Math.min(page.limitShare, 1 - page.limitShare));
  while (off > 1e-12 && off <= 0.5 / 10 ** maximumFractionDigits) maximumFractionDigits++;
  return `${((100 * part) / whole).toLocaleString("en-US", { maximumFractionDigits })}%`;
}

/**
 * @param {number} millis
 * @returns {string}
 */
export function duration(millis) {
  if (millis < 0) return `−${duration(-millis)}`;
  if (millis < SECOND) return millis === 0 ? "0s" : `${millis}ms`;
  const parts = {
    d: Math.floor(millis / DAY),
    h: Math.floor((millis % DAY) / HOUR),
    m: Math.floor((millis % HOUR) / MINUTE),
    s: (millis % MINUTE) / SECOND,
  };
  return Object.entries(parts)
    .map(([unit, size]) => (size > 0 ? size + unit : ""))
    .join("");
}

/**
 * A duration cut to the digits that are worth reading.
 * @param {number} millis
 */
export function about(millis) {
  const size = Math.abs(millis);
  const step = size >= 10 * MINUTE ? MINUTE : size >= MINUTE ? SECOND : size >= SECOND ? 100 : 1;
  return duration(Math.trunc(millis / step) * step);
}

/**
 * A duration in its largest unit, in words.
 * @param {number} millis
 */
export function roughly(millis) {
  const units = { year: 365.25 * DAY, day: DAY, hour: HOUR, minute: MINUTE };
  const [name, size] = Object.entries(units).find(([, unit]) => millis >= 2 * unit) ?? [
    "second",
    SECOND,
  ];
  return count(Math.floor(millis / size), name);
}
