import { button, counted, element } from "../dom.js";
import { quotation } from "../markdown.js";
import { entries, failureNotes, head, howFetched, quiet, readButton } from "./parts.js";

export function research({ passages, sources, see_also: others = [] }, call) {
  const unread = sources.filter(({ success }) => !success).length;
  const isFailure = unread > 0 && unread === sources.length;
  const quoted = new Set(passages.map(({ url }) => url)).size;
  const found = quoted ? `${counted(passages.length, "passage")} from ${counted(quoted, "page")}` : "No match";
  const gap = unread ? `, ${counted(unread, "page")} not read` : "";
  return {
    verdict: isFailure ? "Failed: no page could be read" : found + gap,
    tone: isFailure ? "down" : unread || !quoted ? "warn" : "ok",
    notes: failureNotes(sources),
    body: [
      sources.length > 0 && [
        element("h3", {}, "Sources"),
        entries(sources.map((each, index) => source(each, index + 1, passages, call))),
      ],
      element("h3", {}, "Passages"),
      quoted ? entries(passages.map((each) => passage(each, sources, call))) : quiet("There is nothing to quote."),
      others.length > 0 && [
        element("h3", {}, "See also"),
        entries(others.map(({ title, url }) => head({ title, url, action: readButton(url, title, call) }))),
      ],
    ],
  };
}

function source(page, place, passages, call) {
  const { success, url, title } = page;
  if (!success) return head({ title: `[${place}] Not read`, url, facts: [page.error.message] });
  const count = passages.filter((each) => each.url === url).length;
  const facts = [count ? counted(count, "passage") : "Not quoted", ...howFetched(page)];
  return head({ title: `[${place}] ${title || "Untitled"}`, url, facts, action: readButton(url, title, call) });
}

function passage({ text, url, title, heading, offset }, sources, { follow }) {
  const index = sources.findIndex((each) => each.url === url);
  const name = heading || title || url;
  const readOn = () => follow("web_fetch", { url, offset, revision: sources[index].revision });
  const facts = [`From [${index + 1}] ${title}`];
  return [head({ title: name, facts, action: button("Read on", readOn, `Read on from ${name}`) }), quotation(text)];
}
