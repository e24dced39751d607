// Pieces that several tools' results share.

import { button, element, link, number } from "../dom.js";

export const entries = (items) => element("ol", { className: "entries" }, items.map((item) => element("li", {}, item)));

export const quiet = (text) => element("p", { className: "quiet" }, text);

/** A title above its address and some facts, with a button at its side. */
export function head({ title, url, facts = [], action }) {
  const details = [url && link(url), ...facts].filter(Boolean).map((fact, index) => [index > 0 && " · ", fact]);
  const text = element("div", {}, title && element("strong", {}, title), element("small", {}, details));
  return element("div", { className: "head" }, text, action);
}

export const howFetched = ({ via, cached }) => [via === "browser" && "Rendered in a browser", cached && "From the cache"];

export const readButton = (url, title, { follow }) =>
  button("Read", () => follow("web_fetch", { url }), `Read ${title || url}`);

/** One note for each text among `[url, text]` pairs, with the URLs that it is about. */
export function notesByText(pairs) {
  const urls = new Map();
  for (const [url, text] of pairs) urls.set(text, [...(urls.get(text) ?? []), url]);
  return [...urls].map(([text, urls]) => ({ text, urls }));
}

export const failureNotes = (pages) =>
  notesByText(pages.filter(({ error }) => error).map(({ url, error }) => [url, error.message]));

/** Says where a text starts and ends, when those are not the ends of the whole. */
export function positionNotes({ next_offset, total_chars }, offset, action) {
  return [
    offset > 0 && { text: `Starts at character ${number(offset)}, not at the top.` },
    next_offset && { text: `Cut at character ${number(next_offset)} of ${number(total_chars)}.`, action },
  ].filter(Boolean);
}
