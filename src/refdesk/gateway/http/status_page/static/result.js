// A tool's result: laid out for reading, and in the two forms that agents give to their models.

import { counted, element, offerChoices } from "./dom.js";

const CHARACTERS_PER_TOKEN = 4;
let chosenView = 0;

export class Result {
  #region = element("div", { id: "result", tabIndex: 0, role: "region", ariaLabel: "Result" });
  #scrollTop = 0;

  /** `besideViews` is put next to the choice of view. */
  constructor({ content, structuredContent }, readable, besideViews) {
    const text = content.map((item) => item.text).join("\n");
    const structured = JSON.stringify(structuredContent);
    const views = [
      ["Readable", () => element("div", {}, readable)],
      [`content: ${size(text)}`, () => element("pre", {}, text)],
      [`structuredContent: ${size(structured)}`, () => element("pre", {}, structured)],
    ];
    const choose = (index) => {
      chosenView = index;
      this.#region.replaceChildren(views[index][1]());
      this.#region.scrollTop = 0;
    };
    const choices = element("div", { id: "views", className: "choices", role: "radiogroup", ariaLabel: "View" });
    offerChoices(choices, views.map(([label]) => label), choose, chosenView);
    this.#region.onscroll = () => {
      if (this.#region.isConnected) this.#scrollTop = this.#region.scrollTop;
    };
    this.element = element("div", {}, element("div", { className: "toolbar" }, choices, besideViews), this.#region);
  }

  /** A browser forgets the position of what has left the document. */
  restoreScroll() {
    this.#region.scrollTop = this.#scrollTop;
  }
}

function size(text) {
  const characters = text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  return `${counted(characters, "character")}, ~${counted(Math.ceil(characters / CHARACTERS_PER_TOKEN), "token")}`;
}
