// Builds elements. Strings only ever become text nodes, so a tape's text cannot become markup.

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * Replaces an element's children, leaving out those that are null or false.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  // After Back, a browser would restore a control's value, but not what the value had chosen.
  if (tag === "input" || tag === "select") set(element, { autocomplete: "off" });
  return fill(element, ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(element, attributes), ...children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The template has no #${id}.`);
  return element;
}

/** @param {(string | false)[]} sentences those that are false are left out */
export function note(...sentences) {
  return html("p", { class: "note" }, sentences.filter(Boolean).join(" "));
}

/**
 * Stands where a chart or table would be, and says why there is none.
 * @param {string} text
 */
export function absent(text) {
  return html("p", { class: "absent" }, text);
}
