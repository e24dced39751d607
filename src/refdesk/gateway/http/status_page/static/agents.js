import { byId, offerChoices } from "./dom.js";
import { getJson } from "./gateway.js";

let chosen = 0;

export async function showAgents() {
  const url = new URL("mcp", location.href);
  const { agents, needs_token } = await getJson(`agents?${new URLSearchParams({ url })}`);
  const aboutToken = needs_token ? " Start the agent with REFDESK_TOKEN set." : "";
  const choose = (index) => {
    chosen = index;
    byId("agent-advice").textContent = `Add this to ${agents[index].file}.${aboutToken}`;
    byId("agent-text").textContent = agents[index].text;
    byId("copied").textContent = "";
  };
  offerChoices(byId("agents"), agents.map(({ title }) => title), choose, chosen);
  byId("copy").onclick = copy;
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("agent-text").textContent);
    byId("copied").textContent = "Copied";
  } catch {
    // Browsers withhold the clipboard from plain HTTP on any host but localhost.
    getSelection().selectAllChildren(byId("agent-text"));
    byId("copied").textContent = "Selected: press Ctrl+C or ⌘C";
  }
}
