// Buttons and choices, made of native controls so that the keyboard works.
import { policyOf } from "./data.js";
import { html } from "./dom.js";

const MOST_SEGMENTS = 4;
const MOST_SEGMENT_LETTERS = 56;
let groups = 0;

/**
 * @param {string} text
 * @param {() => void} onPress
 */
export function button(text, onPress, kind = "") {
  const element = html("button", { type: "button", class: kind }, text);
  element.addEventListener("click", onPress);
  return element;
}

/**
 * @param {string} label
 * @param {string[]} options
 * @param {number} first
 * @param {(index: number) => void} onChoose
 */
export function dropDown(label, options, first, onChoose) {
  const select = html(
    "select",
    { "aria-label": label },
    ...options.map((o) => html("option", {}, o)),
  );
  select.selectedIndex = first;
  select.addEventListener("change", () => onChoose(select.selectedIndex));
  return select;
}

/**
 * One of several options: side by side if they fit, else in a list.
 * @param {string} label
 * @param {string[]} options
 * @param {number} first
 * @param {(index: number) => void} onChoose
 */
export function choice(label, options, first, onChoose) {
  if (options.length > MOST_SEGMENTS || options.join("").length > MOST_SEGMENT_LETTERS) {
    return dropDown(label, options, first, onChoose);
  }
  const name = `choice-${groups++}`;
  const segments = options.map((text, index) => {
    const input = html("input", { type: "radio", name });
    input.checked = index === first;
    input.addEventListener("change", () => onChoose(index));
    return html("label", {}, input, html("span", {}, text));
  });
  return html("div", { class: "segments", role: "radiogroup", "aria-label": label }, ...segments);
}

/**
 * Shows one policy's part, and lets the reader pick another's.
 * @template {{policy: number}} Part
 * @param {HTMLElement} host
 * @param {Part[]} parts
 * @param {number} policy
 * @param {(part: Part) => void} show
 */
export function pickPolicy(host, parts, policy, show) {
  const first = Math.max(
    0,
    parts.findIndex((part) => part.policy === policy),
  );
  const names = parts.map((part) => policyOf(part).name);
  if (parts.length > 1) host.append(choice("Policy", names, first, (index) => show(parts[index])));
  show(parts[first]);
}
