// How a call went, with everything that is wrong with or missing from its result.

import { element, number } from "./dom.js";

// The colour is never the only sign.
const SIGNS = { ok: "✓ ", warn: "⚠ ", down: "✕ ", quiet: "" };

export class Outcome {
  #line = element("p", { role: "status", tabIndex: -1 });
  #notes = element("ul");
  element = element("div", { id: "outcome", className: "idle" }, this.#line, this.#notes);

  /** A note has a `text`, and may have the `urls` that it is about and a button as its `action`. */
  show({ tone, verdict, notes = [], milliseconds }) {
    const time = milliseconds && element("span", { className: "time" }, `· ${number(Math.round(milliseconds))} ms`);
    this.element.className = `notice ${tone}`;
    this.#line.replaceChildren(element("span", { ariaHidden: "true" }, SIGNS[tone]), verdict, " ", time ?? "");
    this.#notes.replaceChildren(...notes.map(item));
  }

  focus() {
    this.#line.focus();
  }
}

function item({ text, urls = [], action }) {
  return element("li", {}, element("span", {}, text, urls.map((url) => element("small", {}, url))), action);
}
