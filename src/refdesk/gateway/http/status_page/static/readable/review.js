import { counted, element } from "../dom.js";
import { linked } from "../inline.js";
import { entries, head, quiet } from "./parts.js";

const LINES_AROUND = 1;
const SEVERITIES = {
  error: { label: "Error", noun: "error", tone: "down" },
  warning: { label: "Likely fault", noun: "likely fault", tone: "warn" },
  style: { label: "Style", noun: "style note", tone: "quiet" },
};
const CHECKERS = { compiler: "the compiler", vet: "go vet", modernize: "the modernizers", lint: "the bug analyzers" };

export function review({ findings, model, warnings }, { values }) {
  const lines = values.file_content.split(/\r\n?|\n/);
  if (!lines.at(-1)) lines.pop();
  const count = (severity) => findings.filter((each) => each.severity === severity).length;
  const present = Object.keys(SEVERITIES).filter(count);
  const nothing = warnings ? "The checks that ran found nothing." : "The checks found nothing.";
  return {
    verdict: present.map((severity) => counted(count(severity), SEVERITIES[severity].noun)).join(", ") || "No findings",
    tone: count("error") ? "down" : findings.length ? "warn" : "ok",
    body: findings.length ? entries(findings.map((each) => finding(each, lines, model))) : quiet(nothing),
  };
}

function finding({ line_number: line, principle, comment, suggestion, severity, source }, lines, model) {
  const { label, tone } = SEVERITIES[severity];
  const checker = (source === "model" && model) || (CHECKERS[source] ?? source);
  return [
    head({
      title: [element("span", { className: `severity ${tone}` }, label), `Line ${line}: ${comment}`],
      facts: [principle, `Found by ${checker}`],
    }),
    line >= 1 && line <= lines.length && excerpt(lines, line, tone),
    suggestion && element("p", { className: "advice" }, element("b", {}, "Suggestion: "), linked(suggestion)),
  ];
}

function excerpt(lines, marked, tone) {
  const first = Math.max(marked - LINES_AROUND, 1);
  const rows = lines.slice(first - 1, marked + LINES_AROUND).map((text, index) => {
    const line = first + index;
    return element(line === marked ? "mark" : "div", {}, element("span", {}, `${line}`), element("pre", {}, text));
  });
  return element("div", { className: `lines ${tone}` }, rows);
}
