import { button, element } from "../dom.js";
import { quiet } from "./parts.js";

const CAUSES = {
  tool_error: "the arguments were refused",
  unknown_tool: "no such tool",
  not_found: "not found",
  http_error: "the site answered with an error",
  blocked: "blocked by the site",
  timeout: "out of time",
  too_large: "too large",
  unsupported_content: "unreadable content",
  address_refused: "the address is not allowed",
  unreachable: "unreachable",
  unavailable: "a service is unavailable",
  changed: "the page has changed",
};

export function failure({ tool, error }, { values, follow }) {
  const again = (text, changes) =>
    button(text, () => follow(tool, { ...values, offset: undefined, revision: undefined, ...changes }));
  const sections = (tool === "web_fetch" && error.details?.suggestions) || [];
  return {
    verdict: error.code in CAUSES ? `Failed: ${CAUSES[error.code]}` : "Failed",
    tone: "down",
    notes: [{ text: error.message, action: error.code === "changed" && again("Read from the start") }],
    body: [
      quiet(["An agent gets the message above, with the code ", element("code", {}, error.code), "."]),
      sections.length > 0 && [
        element("h3", {}, "The nearest sections"),
        element("p", { className: "buttons" }, sections.map((section) => again(section, { section }))),
      ],
    ],
  };
}
