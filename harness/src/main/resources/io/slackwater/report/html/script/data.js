// Reads the data that is embedded in the page.
import { byId } from "./dom.js";

/** @type {Page} */
export const page = JSON.parse(byId("data").textContent ?? "");

/** @type {Fate[]} */
export const FATES = ["accepted", "corrected", "late"];

/** The policies that the conclusion is about: the baseline, and one other if there is one. */
export const pair = [...new Set([0, page.focus])];

/** The policy that the sliders and the settings under them both start from. */
export const opening = page.policies[page.focus].onCurve ? page.focus : 0;

/** @param {{policy: number}} part */
export function policyOf(part) {
  return page.policies[part.policy];
}

/**
 * Where a policy's part stands in a list of parts.
 * @param {{policy: number}[]} parts
 * @param {number} policy
 */
export function placeOf(parts, policy) {
  return parts.findIndex((part) => part.policy === policy);
}

/**
 * @param {WindowTuple} tuple
 * @returns {WindowRow}
 */
export function windowRow(tuple) {
  const [startMs, lengthMs, accepted, corrected, late, published, status, ...rest] = tuple;
  const [moreCorrected, moreLate, keys] = rest;
  const change = { accepted: -moreCorrected - moreLate, corrected: moreCorrected, late: moreLate };
  const endMs = startMs + lengthMs;
  return { startMs, endMs, accepted, corrected, late, published, status, change, keys };
}
