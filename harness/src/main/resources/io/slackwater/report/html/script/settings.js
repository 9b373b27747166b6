// The settings to paste.
import { button, pickPolicy } from "./controls.js";
import { page, policyOf } from "./data.js";
import { absent, byId, fill, html } from "./dom.js";

export function showSettings() {
  const offered = page.details.filter((detail) => detail.settings.length > 0);
  if (offered.length === 0) {
    fill(
      byId("settings"),
      absent("There is no policy to recommend, so there is nothing to paste."),
    );
    return;
  }
  pickPolicy(byId("settings-policy"), offered, page.focus, (detail) => {
    const { name } = policyOf(detail);
    fill(
      byId("settings"),
      ...detail.settings.map(({ title, text }) => snippet(`${title}: ${name}`, text)),
    );
  });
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
  });
  return html("figure", { class: "snippet" }, html("figcaption", {}, title, copy), code);
}
