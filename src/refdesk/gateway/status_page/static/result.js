// A tool's result: laid out for reading, and in the two forms that agents give to their models.

import { announce, byId, counted, element, offerChoices } from "./dom.js";

const CHARACTERS_PER_TOKEN = 4;
let chosenView = 0;

export function clearResult() {
  announce(byId("outcome"), "");
  byId("views").replaceChildren();
  byId("result").hidden = true;
}

export function showResult({ isError, content, structuredContent }, milliseconds) {
  const text = content.map((item) => item.text).join("\n");
  const structured = JSON.stringify(structuredContent);
  const verdict = isError ? `Failed with ${structuredContent.error.code}` : "Done";
  announce(byId("outcome"), `${verdict} in ${Math.round(milliseconds).toLocaleString("en")} ms`, isError ? "down" : "ok");

  const views = [
    ["Readable", () => laidOut(structuredContent)],
    [`content: ${size(text)}`, () => element("pre", {}, text)],
    [`structuredContent: ${size(structured)}`, () => element("pre", {}, structured)],
  ];
  const choose = (index) => {
    chosenView = index;
    byId("result").replaceChildren(views[index][1]());
  };
  offerChoices(byId("views"), views.map(([label]) => label), choose, chosenView);
  byId("result").hidden = false;
}

function size(text) {
  const characters = [...text].length;
  return `${counted(characters, "character")}, about ${counted(Math.ceil(characters / CHARACTERS_PER_TOKEN), "token")}`;
}

function laidOut(value) {
  if (Array.isArray(value) && value.length) {
    return element("ul", {}, ...value.map((item) => element("li", {}, laidOut(item))));
  }
  if (value?.constructor === Object) {
    const filled = Object.entries(value).filter(([, item]) => item !== "");
    return element("dl", {}, ...filled.flatMap(([name, item]) => [element("dt", {}, name), element("dd", {}, laidOut(item))]));
  }
  return element("pre", {}, typeof value === "string" ? value : JSON.stringify(value));
}
