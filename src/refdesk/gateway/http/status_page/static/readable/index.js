// Turns a tool's reply into what a person reads.
//
// Each tool's module takes the result, and the call: its `values`, and `follow(tool, values)` to
// make another. It gives a `verdict`, its `tone`, the `notes` that go beside it, and the `body`.

import { counted } from "../dom.js";
import { verbatim } from "../markdown.js";
import { docs } from "./docs.js";
import { failure } from "./failure.js";
import { fetched } from "./fetch.js";
import { research } from "./research.js";
import { review } from "./review.js";
import { search } from "./search.js";

const BY_TOOL = {
  searxng_web_search: search,
  web_fetch: fetched,
  web_research: research,
  godoc: docs,
  pydoc: docs,
  code_review: review,
};

export function describe({ isError, content, structuredContent: result }, call) {
  const other = () => ({ verdict: "Done", body: content.map(({ text }) => verbatim(text)) });
  const { verdict, tone = "ok", notes = [], body } = (isError ? failure : (BY_TOOL[result.tool] ?? other))(result, call);
  const warnings = (result.warnings ?? []).map((text) => ({ text }));
  return {
    verdict: warnings.length ? `${verdict} · ${counted(warnings.length, "warning")}` : verdict,
    tone: tone === "ok" && warnings.length ? "warn" : tone,
    notes: [...notes, ...warnings],
    body,
  };
}
