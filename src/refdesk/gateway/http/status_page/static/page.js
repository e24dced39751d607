// Starts the page, keeps the health fresh, and says when the gateway is away or wants a token.

import { showAgents } from "./agents.js";
import { announce, byId } from "./dom.js";
import { TokenNeeded, Unreachable, hasToken, setToken } from "./gateway.js";
import { clearServices, showServices } from "./services.js";
import { noteGatewayIsBack, showTools } from "./tools.js";

const REFRESH_MILLISECONDS = 5000;
let isConnected = false;
let latestRefresh = 0;
let nextRefresh;

async function refresh({ hasNewToken = false } = {}) {
  clearTimeout(nextRefresh);
  const thisRefresh = ++latestRefresh;
  const problem = await load().catch((error) => error);
  // A slow refusal of the old token must not undo the new one.
  if (thisRefresh !== latestRefresh) return;
  if (problem) showProblem(problem, hasNewToken);
  nextRefresh = setTimeout(refresh, REFRESH_MILLISECONDS);
}

async function load() {
  if (!isConnected) {
    // A gateway that was away may have been restarted with other settings or tools.
    await Promise.all([showAgents(), showTools(onCallRefused)]);
    showConnected();
  }
  if (!document.hidden) await showServices();
}

function showConnected() {
  isConnected = true;
  const wasSigningIn = byId("sign-in").contains(document.activeElement);
  const wasOpen = !byId("desk").hidden;
  byId("desk").hidden = false;
  byId("sign-in").hidden = true;
  announce(byId("token-problem"), "");
  announce(byId("outage"), "");
  announce(byId("summary"), "Checking…", "quiet");
  noteGatewayIsBack();
  if (wasSigningIn && wasOpen) byId("panel").querySelector("button.primary").focus();
}

/** The forms and results stay as they are, whatever the problem. */
function showProblem(error, hasNewToken = false) {
  isConnected = false;
  clearServices();
  if (error instanceof TokenNeeded) return askForToken(hasNewToken);
  const summary = error instanceof Unreachable ? "The gateway does not answer" : "The gateway reports an error";
  announce(byId("summary"), summary, "down");
  announce(byId("outage"), `${error.message} This page keeps your input and reconnects by itself.`);
  announce(byId("token-problem"), "");
}

function askForToken(hasNewToken) {
  const isNewQuestion = byId("sign-in").hidden;
  byId("sign-in").hidden = false;
  announce(byId("summary"), "Token needed", "down");
  announce(byId("outage"), "");
  if (hasNewToken) announce(byId("token-problem"), "The gateway refused that token.");
  else if (isNewQuestion && hasToken()) announce(byId("token-problem"), "The earlier token is not accepted now.");
  // Someone who is typing in a form must not go on typing in this field.
  if (byId("desk").hidden && isNewQuestion) byId("token").focus();
}

function onCallRefused(error) {
  showProblem(error);
  if (error instanceof TokenNeeded) byId("token").focus();
}

byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  event.target.reset();
  announce(byId("token-problem"), "");
  refresh({ hasNewToken: true });
};
document.onvisibilitychange = () => document.hidden || refresh();
refresh();
