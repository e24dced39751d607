// The choice of tool. Each has a panel, which keeps its input and result while another is shown.

import { byId, offerChoices } from "./dom.js";
import { callMcp } from "./gateway.js";
import { Panel } from "./panel.js";

const panels = new Map();
let current;

/** `onRefused` is told when a call finds the gateway away, or in want of a token. */
export async function showTools(onRefused) {
  const { tools } = await callMcp("tools/list");
  for (const tool of tools) {
    if (!panels.has(tool.name)) panels.set(tool.name, new Panel(tool.name, { open, onRefused }));
    panels.get(tool.name).define(tool);
  }
  const names = tools.map(({ name }) => name);
  const first = Math.max(names.indexOf(current?.name), 0);
  offerChoices(byId("tools"), names, (index) => show(panels.get(names[index])), first);
}

export function noteGatewayIsBack() {
  for (const panel of panels.values()) panel.noteGatewayIsBack();
}

/** Switches to the tool of that name, and gives its panel. */
function open(name) {
  [...byId("tools").children].find((label) => label.textContent === name).click();
  return panels.get(name);
}

function show(panel) {
  if (panel === current) return;
  current = panel;
  panel.showIn(byId("panel"));
}
