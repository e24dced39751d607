// A form for each tool, made from the schema that agents are given.

import { announce, byId, element, offerChoices } from "./dom.js";
import { callMcp } from "./gateway.js";
import { clearResult, showResult } from "./result.js";

// Shown beside the required arguments. The rest fold away.
const PROMINENT = new Set(["url", "symbol_name"]);
const FILE_TEXTS = new Set(["file_content", "go_mod"]);
let running = new AbortController();

export async function showTools() {
  const { tools } = await callMcp("tools/list");
  const forms = tools.map(formFor);
  offerChoices(byId("tools"), tools.map(({ name }) => name), (index) => {
    stop();
    byId("forms").replaceChildren(forms[index]);
  });
}

function formFor({ name: tool, description, inputSchema: { properties, required = [] } }) {
  const names = Object.keys(properties);
  const main = names.filter((name) => required.includes(name) || PROMINENT.has(name));
  const fields = (some) => element("div", { className: "fields" }, ...some.map((name) => field(name, properties[name])));
  const more = fields(names.filter((name) => !main.includes(name)));
  const form = element(
    "form",
    // The tool judges the arguments, so that its errors can be tried too.
    { noValidate: true },
    element("p", { className: "quiet" }, description),
    fields(main),
    element("details", {}, element("summary", {}, "More arguments"), more),
    element("p", { className: "actions" }, element("button", { className: "primary" }, "Run")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const filled = [...new FormData(form)].filter(([, text]) => text.trim());
    run(tool, Object.fromEntries(filled.map(([name, text]) => [name, typed(text, properties[name])])));
  };
  return form;
}

function field(name, rule) {
  const hint = [rule.description, rule.type === "array" && "One on each line"].filter(Boolean).join(". ");
  const className = FILE_TEXTS.has(name) ? "field wide" : "field";
  return element("label", { className }, element("code", {}, name), control(name, rule), element("small", {}, hint));
}

function control(name, rule) {
  const choices = rule.type === "boolean" ? ["true", "false"] : rule.enum;
  if (choices) {
    const unset = new Option("default" in rule ? `default (${rule.default})` : "any", "");
    return element("select", { name }, unset, ...choices.map((choice) => new Option(choice)));
  }
  const plain = { name, spellcheck: false, autocapitalize: "off" };
  if (FILE_TEXTS.has(name)) return element("textarea", { ...plain, rows: 8 });
  if (rule.type === "array") return element("textarea", { ...plain, rows: 2 });
  const inputMode = rule.type === "integer" ? "numeric" : "text";
  return element("input", { ...plain, inputMode, placeholder: rule.default ?? "" });
}

function typed(text, { type }) {
  if (type === "boolean") return text === "true";
  if (type === "array") return text.split("\n").filter((line) => line.trim());
  // What is not a number goes as it is, for the tool to refuse.
  return type === "integer" && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** Closing the connection stops the gateway's work. */
function stop() {
  running.abort();
  running = new AbortController();
  clearResult();
}

async function run(name, values) {
  stop();
  const { signal } = running;
  const onProgress = ({ progress, total, message = "" }) =>
    announce(byId("outcome"), `Running… ${total ? `${progress} of ${total}: ` : ""}${message}`);
  onProgress({});
  const started = performance.now();
  try {
    const result = await callMcp("tools/call", { name, arguments: values }, { signal, onProgress });
    showResult(result, performance.now() - started);
  } catch (error) {
    if (!signal.aborted) announce(byId("outcome"), `No result. ${error.message}`, "down");
  }
}
