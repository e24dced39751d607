// Lays out the blocks of the Markdown that refdesk writes. Lines are never joined.

import { element } from "./dom.js";
import { formatted, quoted } from "./inline.js";

const LONGEST_LAID_OUT_CHARS = 300_000;
const FENCE = /^( {0,20})(`{3,})([^`]*)$/;
const HEADING = /^(#{1,6}) (.+)$/;
const LIST_MARKER = /^ *(?:-|\d{1,9}\.) /;
const TABLE_RULE = /^\|[-:| ]+$/;

export const verbatim = (text) => element("pre", { className: "block" }, text);

export const markdown = (text) => withCodeBlocks(text, (lines) => block(lines, formatted));

/** For text that may be Markdown or code, where a single # starts a comment. */
export const quotation = (text) =>
  withCodeBlocks(text, (lines) => (lines[0].startsWith("# ") ? paragraph : block)(lines, quoted));

/** Calls `layOut` with the lines of each block that is not code. */
function withCodeBlocks(text, layOut) {
  if (text.length > LONGEST_LAID_OUT_CHARS) return verbatim(text);
  const blocks = [];
  let lines = [];
  let opener;
  for (const line of [...text.split(/\r?\n/), ""]) {
    const fence = FENCE.exec(line);
    if (opener && fence?.[2].startsWith(opener[2]) && !fence[3].trim()) {
      blocks.push(verbatim(lines.join("\n")));
      [lines, opener] = [[], null];
    } else if (opener) {
      lines.push(line.startsWith(opener[1]) ? line.slice(opener[1].length) : line);
    } else if (fence || !line.trim()) {
      if (lines.length) blocks.push(layOut(lines));
      [lines, opener] = [[], fence];
    } else {
      lines.push(line);
    }
  }
  // The text was cut inside a code block, and nothing says which side of a fence is the code.
  return opener ? verbatim(text) : element("div", { className: "prose" }, blocks);
}

function block(lines, inline) {
  const heading = HEADING.exec(lines[0]);
  if (heading) {
    const rest = lines.length > 1 && paragraph(lines.slice(1), inline);
    return [element("h4", { className: `level-${heading[1].length}` }, inline(heading[2])), rest];
  }
  if (lines.every((line) => line.startsWith(">"))) {
    return element("blockquote", {}, paragraph(lines.map((line) => line.replace(/^> ?/, "")), inline));
  }
  if (TABLE_RULE.test(lines[1]) && lines.every((line) => line.startsWith("|"))) return table(lines, inline);
  return LIST_MARKER.test(lines[0]) ? list(lines, inline) : paragraph(lines, inline);
}

const paragraph = (lines, inline) => element("p", {}, inline(lines.join("\n")));

/** Each line keeps its own indentation and number, so a list that was cut still counts rightly. */
function list(lines, inline) {
  const rows = lines.map((line) => {
    const [marker] = LIST_MARKER.exec(line) ?? /^ */.exec(line);
    const text = element("span", {}, inline(line.slice(marker.length)));
    return element("div", {}, element("span", {}, marker.replace("-", "•")), text);
  });
  return element("div", { className: "list" }, rows);
}

function table([head, , ...body], inline) {
  const row = (line, tag) => {
    const cells = line.trimEnd().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/);
    const texts = cells.map((cell) => cell.trim().replaceAll("\\|", "|").replace(/(?<![\\`])<br>/g, "\n"));
    return element("tr", {}, texts.map((text) => element(tag, {}, inline(text))));
  };
  const rows = [row(head, "th"), body.map((line) => row(line, "td"))];
  return element("div", { className: "table" }, element("table", {}, rows));
}
