import { button, counted, element } from "../dom.js";
import { markdown, verbatim } from "../markdown.js";
import { entries, failureNotes, head, howFetched, notesByText, positionNotes, quiet } from "./parts.js";

const DEEPEST_OUTLINE_LEVEL = 4;

export const fetched = (result, call) => (result.results ? batch(result.results, call) : single(result, call));

const hasNoMatch = (page) => page.passages?.length === 0;
const isIncomplete = (page) => page.truncated || !page.text;

function single(page, call) {
  return {
    verdict: verdictOn(page, call.values.offset),
    tone: isIncomplete(page) ? "warn" : "ok",
    notes: cutNotes(page, call),
    body: body(page, call),
  };
}

function verdictOn(page, offset) {
  if (hasNoMatch(page)) return "No match";
  if (page.passages) return counted(page.passages.length, "passage");
  if (!page.text) return "No text";
  const what = page.section ? "section" : "page";
  if (page.next_offset) return `Part of the ${what}`;
  return offset > 0 ? `The rest of the ${what}` : `The whole ${what}`;
}

function batch(pages, call) {
  const read = pages.filter(({ success }) => success);
  const warnings = read.flatMap(({ url, warnings = [] }) => warnings.map((text) => [url, text]));
  const counts = [
    [pages.length - read.length, "failed"],
    [read.filter(({ truncated }) => truncated).length, "cut"],
    [read.filter(hasNoMatch).length, "with no match"],
    [read.filter((page) => !page.text && !hasNoMatch(page)).length, "with no text"],
    [read.filter((page) => page.warnings && !hasNoMatch(page)).length, "with warnings"],
  ];
  const faults = counts.filter(([count]) => count).map((fault) => fault.join(" "));
  const cuts = read.flatMap((page) => cutNotes(page, call).map((note) => ({ ...note, urls: [page.url] })));
  const share = `${read.length} of ${counted(pages.length, "page")} read`;
  return {
    verdict: read.length ? [share, ...faults].join(", ") : `Failed: ${share}`,
    tone: !read.length ? "down" : faults.length ? "warn" : "ok",
    notes: [...failureNotes(pages), ...cuts, ...notesByText(warnings)],
    body: entries(pages.map((page) => (page.success ? body(page, call) : unread(page)))),
  };
}

function cutNotes(page, call) {
  const readOn = button("Continue", () => readFrom(page.next_offset, page, call), `Continue ${page.url}`);
  const notes = positionNotes(page, call.values.offset, readOn);
  if (page.truncated && !page.next_offset) notes.push({ text: "The HTML is cut. Raise max_content_chars for more." });
  return notes;
}

/** The revision makes the call fail if the offset now points into another text. */
function readFrom(offset, { url, revision }, { values, follow }) {
  follow("web_fetch", { ...values, urls: undefined, query: undefined, fresh: undefined, url, offset, revision });
}

function unread({ url, error }) {
  return [head({ title: "Not read", url }), element("p", { className: "down" }, error.message)];
}

function body(page, call) {
  const { title, author, date } = page.metadata ?? {};
  const url = page.final_url ?? page.url;
  const facts = [
    url !== page.url.split("#")[0] && url !== page.url && `Asked for as ${page.url}`,
    author,
    date,
    page.section && `Section “${page.section}”`,
    ...howFetched(page),
  ];
  // A source file has no title, and reading it as Markdown would drop some of its characters.
  const layOut = title ? markdown : verbatim;
  return [
    head({ title, url, facts }),
    page.outline?.length > 0 && outline(page, call),
    page.raw_html && element("details", {}, element("summary", {}, "HTML"), verbatim(page.raw_html)),
    page.text ? layOut(page.text) : quiet(hasNoMatch(page) ? "No passage matches." : "There is no text."),
    page.see_also?.length > 0 && seeAlso(page, call),
  ];
}

function seeAlso(page, call) {
  const items = page.see_also.map(({ heading, preview, offset }) => {
    const label = [heading, preview].filter(Boolean).join(": ");
    return element("li", {}, button(label, () => readFrom(offset, page, call)));
  });
  const summary = element("summary", {}, "See also");
  return element("details", { open: true }, summary, element("ul", { className: "outline" }, items));
}

function outline(page, call) {
  const top = Math.min(...page.outline.map(({ level }) => level));
  const items = page.outline.map(({ heading, level, offset }) => {
    const className = `level-${Math.min(level - top + 1, DEEPEST_OUTLINE_LEVEL)}`;
    return element("li", { className }, button(heading, () => readFrom(offset, page, call)));
  });
  const summary = element("summary", {}, `Outline: ${counted(items.length, "heading")}`);
  return element("details", { open: !page.text }, summary, element("ul", { className: "outline" }, items));
}
