// The Markdown within a line. HTML stays text and an image becomes a link, so nothing is loaded.
// Every pattern is bounded, since pages hold anything at all.

import { element, link } from "./dom.js";

const LINK = /!?\[(?<label>(?:[^[\]\n]|\[[^[\]\n]{0,80}\]){1,300})\]\((?<target>https?:\/\/[^\s()]{1,2000})\)/;
const ADDRESS = /(?<url>https?:\/\/[^\s<>()"'`]{0,2000}[\w/=])/;
const ESCAPE = /\\(?<escaped>[-\\`*_<>&~#+.=|()[\]])/;
const CODE = /`` ?(?<codeWithTicks>.{1,1000}?) ?``|`(?<code>[^`\n]{1,1000})`/;
const CODE_AS_WRITTEN = /(?<code>`[^`\n]{1,1000}`)/;
const STRONG = /(?<![\w)])\*\*(?<strong>[^\s*].{0,500}?)(?<![\s\\])\*\*(?!\w)/;
const EMPHASIS = /(?<![\w*])\*(?<emphasis>[^\s*][^*\n]{0,300})(?<![\s\\])\*(?![\w*])/;

/** For Markdown. */
export const formatted = reader(ESCAPE, CODE, STRONG, EMPHASIS, LINK, ADDRESS);

/** For text that may be Markdown or code, where a backslash or a backtick may matter. */
export const quoted = reader(CODE_AS_WRITTEN, STRONG, LINK, ADDRESS);

/** For refdesk's own messages, which may quote a Go raw string. */
export const linked = reader(CODE_AS_WRITTEN, ADDRESS);

/** Gives a function from a text to its nodes, which knows only these marks. */
function reader(...patterns) {
  const anyMark = new RegExp(patterns.map(({ source }) => source).join("|"), "g");
  return function read(text) {
    const parts = [];
    let end = 0;
    for (const match of text.matchAll(anyMark)) {
      parts.push(text.slice(end, match.index), span(match.groups, read));
      end = match.index + match[0].length;
    }
    return [...parts, text.slice(end)];
  };
}

function span({ escaped, code, codeWithTicks, strong, emphasis, label, target, url }, read) {
  if (escaped) return escaped;
  if (strong) return element("strong", {}, read(strong));
  if (emphasis) return element("em", {}, read(emphasis));
  // An address in a label must not become a second link.
  if (target) return link(target, label.includes("://") ? label : read(label));
  return url ? link(url) : element("code", {}, code ?? codeWithTicks);
}
