import { button, counted, element } from "../dom.js";
import { entries, head, quiet, readButton } from "./parts.js";

export function search({ tool, results, answers = [], suggestions = [] }, call) {
  const searchFor = (query) => button(query, () => call.follow(tool, { ...call.values, query, page: undefined }));
  const isEmpty = !results.length && !answers.length;
  const withoutPages = isEmpty ? "No results" : "An answer, and no pages";
  return {
    verdict: results.length ? counted(results.length, "result") : withoutPages,
    tone: isEmpty ? "warn" : "ok",
    body: [
      answers.map((answer) => element("p", { className: "notice ok" }, answer)),
      isEmpty && quiet("The search found nothing. Try other words or fewer filters."),
      entries(results.map((result) => hit(result, call))),
      suggestions.length > 0 && [
        element("h3", {}, "Related searches"),
        element("p", { className: "buttons" }, suggestions.map(searchFor)),
      ],
    ],
  };
}

function hit({ title, url, snippet, engine, published }, call) {
  const facts = [published?.slice(0, 10), engine && `Found by ${engine}`];
  return [head({ title, url, facts, action: readButton(url, title, call) }), snippet && element("p", {}, snippet)];
}
