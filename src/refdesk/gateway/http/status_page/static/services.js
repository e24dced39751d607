import { announce, byId, counted, element } from "./dom.js";
import { getJson } from "./gateway.js";
import { linked } from "./inline.js";

const TITLES = {
  searxng: "SearXNG",
  redis: "Redis",
  extractor: "Extractor",
  byparr: "Browser",
  godoc: "Go service",
  pydoc: "Python service",
};
const STATES = { ok: "● Working", down: "✕ Down", unset: "○ Not in use" };
let shown = "";

export async function showServices() {
  const { dependencies } = await getJson("readyz");
  const services = Object.entries(dependencies).map(([name, health]) => ({ title: titleOf(name, health), ...health }));
  const down = services.filter(({ status }) => status === "down").map(({ title }) => title);
  if (down.length) announce(byId("summary"), `Down: ${down.join(", ")}`, "down");
  else announce(byId("summary"), "Ready", "ok");

  // Drawing the same list again would drop a selection that the reader is about to copy.
  const latest = JSON.stringify(services);
  if (latest !== shown) byId("services").replaceChildren(...services.map(row));
  shown = latest;
}

// Without Byparr its entry tells of the installed browser, which may well be in use.
function titleOf(name, { status }) {
  return name === "byparr" && status === "unset" ? "Byparr" : (TITLES[name] ?? name);
}

export function clearServices() {
  byId("services").replaceChildren();
  shown = "";
}

function row({ title, status, detail = "", replicas }) {
  const count = replicas ? `, ${counted(replicas, "replica")}` : "";
  return element(
    "li",
    {},
    element("strong", {}, title),
    element("span", { className: status }, STATES[status] + count),
    detail && element("small", { className: status === "down" ? "notice down" : "" }, linked(detail)),
  );
}
