// A tool's form, made from the schema that agents are given.

import { button, element } from "./dom.js";

// Shown beside the required arguments. The rest fold away.
const PROMINENT = new Set(["url", "symbol_name", "query", "site", "file_content", "filename"]);
// The page talks over HTTP, where there is no project, and `files` is too nested for a form.
const LEFT_OUT = new Set(["path", "files"]);
const FILE_TEXTS = new Set(["file_content", "go_mod", "requirements"]);
// A position means nothing once one of the subjects has changed.
const POSITIONS = ["offset", "revision", "section"];
const SUBJECTS = new Set(["url", "urls", "query", "section", "package_path", "symbol_name", "since"]);
const LONGEST_SHOWN_VALUE_CHARS = 40;

export class Form {
  #rules;
  #folded;
  #setArguments = element("p", { className: "set" });
  #positionsFromButtons = new Set();

  /** `besideRun` is put next to the "Run" button. */
  constructor({ description, inputSchema: { properties, required = [] } }, onSubmit, besideRun) {
    const names = Object.keys(properties).filter((name) => !LEFT_OUT.has(name));
    const main = names.filter((name) => required.includes(name) || PROMINENT.has(name));
    const fields = (some) => element("div", { className: "fields" }, some.map((name) => field(name, properties[name])));
    this.#rules = Object.fromEntries(names.map((name) => [name, properties[name]]));
    this.#folded = names.filter((name) => !main.includes(name));
    this.element = element(
      "form",
      // The tool judges the arguments, so that its errors can be tried too.
      { noValidate: true },
      element("p", { className: "quiet" }, description),
      fields(main),
      element("details", {}, element("summary", {}, "More arguments"), fields(this.#folded)),
      this.#setArguments,
      element("p", { className: "actions" }, element("button", { className: "primary" }, "Run"), besideRun),
    );
    this.element.oninput = ({ target }) => this.#onEdit(target.name);
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      onSubmit();
    };
    this.element.onsubmit = (event) => {
      event.preventDefault();
      onSubmit();
    };
  }

  /** The arguments that are set, each of the type that the tool wants. */
  values() {
    const filled = [...new FormData(this.element)].filter(([, text]) => text.trim());
    return Object.fromEntries(filled.map(([name, text]) => [name, typed(text, this.#rules[name])]));
  }

  /** Sets these arguments, and clears the others. */
  fill(values) {
    for (const name of Object.keys(this.#rules)) this.#control(name).value = [values[name] ?? ""].flat().join("\n");
    this.#positionsFromButtons = new Set(POSITIONS.filter((name) => values[name] !== undefined));
    this.#showSetArguments();
  }

  #control(name) {
    return this.element.elements.namedItem(name);
  }

  #onEdit(name) {
    this.#positionsFromButtons.delete(name);
    if (SUBJECTS.has(name)) {
      for (const position of this.#positionsFromButtons) this.#control(position).value = "";
      this.#positionsFromButtons.clear();
    }
    this.#showSetArguments();
  }

  /** A folded argument is still sent, so it stays in sight. */
  #showSetArguments() {
    const names = this.#folded.filter((name) => this.#control(name).value.trim());
    const buttons = names.map((name) => {
      const text = `${name}: ${shortened(this.#control(name).value)}`;
      return button([element("code", {}, text), " ✕"], () => this.#clear(name), `Clear ${text}`);
    });
    const label = names.length ? [element("span", { className: "quiet" }, "Also sent:")] : [];
    this.#setArguments.replaceChildren(...label, ...buttons);
  }

  #clear(name) {
    this.#control(name).value = "";
    this.#onEdit(name);
    this.element.querySelector("summary").focus();
  }
}

function shortened(text) {
  const line = text.trim().replace(/\s*\n\s*/g, ", ");
  return line.length > LONGEST_SHOWN_VALUE_CHARS ? `${line.slice(0, LONGEST_SHOWN_VALUE_CHARS)}…` : line;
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
