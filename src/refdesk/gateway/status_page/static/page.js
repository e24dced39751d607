// Starts the page, asks for the token when the gateway wants one, and keeps the health fresh.

import { showAgents } from "./agents.js";
import { announce, byId } from "./dom.js";
import { TokenNeeded, hasToken, setToken } from "./gateway.js";
import { showServices } from "./services.js";
import { showTools } from "./tools.js";

const REFRESH_MILLISECONDS = 5000;
let isFilled = false;
let nextRefresh;

async function refresh() {
  clearTimeout(nextRefresh);
  try {
    if (!isFilled) {
      await Promise.all([showAgents(), showTools()]);
      isFilled = true;
      showDesk(true);
    }
    if (!document.hidden) await showServices();
    showDesk(true);
  } catch (error) {
    if (error instanceof TokenNeeded) return askForToken();
    byId("services").replaceChildren();
    announce(byId("summary"), `The gateway does not answer (${error.message})`, "down");
  }
  clearTimeout(nextRefresh);
  nextRefresh = setTimeout(refresh, REFRESH_MILLISECONDS);
}

function showDesk(isOpen) {
  byId("desk").hidden = !isOpen;
  byId("sign-in").hidden = isOpen;
}

function askForToken() {
  showDesk(false);
  // A gateway with a new token may have been restarted with other changes too.
  isFilled = false;
  announce(byId("summary"), "");
  byId("token-problem").textContent = hasToken() ? "The gateway refused that token." : "";
  byId("token").focus();
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  event.target.reset();
  refresh();
};
document.onvisibilitychange = () => isFilled && refresh();
refresh();
