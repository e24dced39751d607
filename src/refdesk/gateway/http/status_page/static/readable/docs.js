import { button } from "../dom.js";
import { markdown } from "../markdown.js";
import { positionNotes } from "./parts.js";

export function docs(doc, { values, follow }) {
  const readOn = button("Continue", () => follow(doc.tool, { ...values, offset: doc.next_offset }));
  const deprecation = doc.deprecated ? [{ text: `Deprecated: ${doc.deprecated}` }] : [];
  const isPart = doc.truncated || values.offset > 0;
  // The matches of a query are a list, and no field counts them.
  const hasNoMatch = values.query && !values.since && !isPart && !/^- /m.test(doc.text);
  const extent = hasNoMatch ? "No match in" : isPart ? "Part of the documentation of" : "Documentation of";
  return {
    verdict: `${extent} ${doc.package} ${doc.version}`.trim(),
    tone: hasNoMatch || doc.truncated || doc.deprecated ? "warn" : "ok",
    notes: [...positionNotes(doc, values.offset, readOn), ...deprecation],
    // The text has the signature and the version that added it.
    body: markdown(doc.text),
  };
}
