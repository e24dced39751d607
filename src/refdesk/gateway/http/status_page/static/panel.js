// One tool's form, its call in progress and its latest result.

import { button, element } from "./dom.js";
import { Form } from "./form.js";
import { TokenNeeded, Unreachable, callMcp } from "./gateway.js";
import { Outcome } from "./outcome.js";
import { describe } from "./readable/index.js";
import { Result } from "./result.js";

export class Panel {
  #open;
  #onRefused;
  #definition;
  #form;
  #running;
  /** The call whose result is shown: its `values`, `report` and `result`. */
  #shown;
  #isWaitingForGateway = false;
  #stop = element("button", { type: "button", hidden: true, onclick: () => this.#onStop() }, "Stop");
  #outcome = new Outcome();
  #resultPlace = element("div");
  #output = element("div", { className: "output" }, this.#outcome.element, this.#resultPlace);
  #formPlace = element("div", { id: "forms" });

  /** `open` switches to a tool and gives its panel. */
  constructor(name, { open, onRefused }) {
    this.name = name;
    this.#open = open;
    this.#onRefused = onRefused;
  }

  /** Makes the form, or makes it again with the same input if the tool has changed. */
  define(tool) {
    const definition = JSON.stringify(tool);
    if (definition === this.#definition) return;
    this.#definition = definition;
    const values = this.#form?.values() ?? {};
    this.#form = new Form(tool, () => this.#run(), this.#stop);
    this.#form.fill(values);
    this.#formPlace.replaceChildren(this.#form.element);
  }

  showIn(place) {
    place.replaceChildren(this.#formPlace, this.#output);
    this.#shown?.result.restoreScroll();
  }

  noteGatewayIsBack() {
    if (this.#isWaitingForGateway) this.#showNoResult("quiet", "Connected again. Press Run to repeat the call.");
    this.#isWaitingForGateway = false;
  }

  /** `onBack` is given when a button in another result made this call. */
  async #run(onBack) {
    // Closing the connection stops the gateway's work.
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const values = this.#form.values();
    const onProgress = ({ progress, total, message = "" }) => {
      this.#outcome.show({ tone: "quiet", verdict: `Running… ${total ? `${progress} of ${total}: ` : ""}${message}` });
    };
    onProgress({});
    this.#isWaitingForGateway = false;
    this.#stop.hidden = false;
    this.#output.classList.add("earlier");
    const started = performance.now();
    try {
      const reply = await callMcp("tools/call", { name: this.name, arguments: values }, { signal, onProgress });
      const follow = (...next) => this.#follow(...next);
      const report = { ...describe(reply, { values, follow }), milliseconds: performance.now() - started };
      this.#show({ values, report, result: new Result(reply, report.body, onBack && button("← Back", onBack)) });
    } catch (error) {
      if (!signal.aborted) this.#showError(error);
    } finally {
      if (!signal.aborted) this.#hideStop();
    }
  }

  /** Makes the call that a button in the shown result stands for, with a way back to that result. */
  #follow(tool, values) {
    const [origin, pressed] = [this.#shown, document.activeElement];
    const onBack = () => {
      this.#open(this.name);
      this.#abort();
      if (this.#shown !== origin) this.#form.fill(origin.values);
      this.#show(origin);
      (pressed.isConnected ? pressed : this.#outcome).focus();
    };
    const panel = this.#open(tool);
    panel.#form.fill(values);
    panel.#run(onBack);
    panel.#outcome.focus();
  }

  #show(call) {
    this.#shown = call;
    this.#outcome.show(call.report);
    this.#output.classList.remove("earlier");
    this.#resultPlace.replaceChildren(call.result.element);
    call.result.restoreScroll();
    this.#scrollIntoView();
  }

  #showError(error) {
    const verdict = error instanceof Unreachable ? "No result: the gateway does not answer" : "No result";
    this.#showNoResult("down", verdict, error.message);
    this.#scrollIntoView();
    this.#isWaitingForGateway = error instanceof Unreachable || error instanceof TokenNeeded;
    if (this.#isWaitingForGateway) this.#onRefused(error);
  }

  #showNoResult(tone, verdict, cause) {
    const texts = [cause, this.#shown && `Below is an earlier call's result (${this.#shown.report.verdict}).`];
    this.#outcome.show({ tone, verdict, notes: texts.filter(Boolean).map((text) => ({ text })) });
  }

  #scrollIntoView() {
    const isAbove = this.#output.getBoundingClientRect().top < 0;
    this.#output.scrollIntoView({ block: isAbove ? "start" : "nearest" });
  }

  #onStop() {
    this.#abort();
    this.#showNoResult("quiet", "Stopped");
  }

  #abort() {
    this.#running?.abort();
    this.#hideStop();
  }

  #hideStop() {
    if (document.activeElement === this.#stop) this.#outcome.focus();
    this.#stop.hidden = true;
  }
}
