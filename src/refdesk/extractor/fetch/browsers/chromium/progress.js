// How much text the page shows, and whether it gives any sign that more is coming.
() => {
  const shadowText = (root) =>
    [...root.querySelectorAll("*")]
      .filter((element) => element.shadowRoot)
      .flatMap(({ shadowRoot }) => [
        ...[...shadowRoot.children].map((child) => (child.matches("style") ? "" : child.innerText)),
        ...shadowText(shadowRoot),
      ]);
  const text = [document.body?.innerText, ...shadowText(document)].join("\n").trim();
  // In a long page, such a line is more likely a widget that waits to be scrolled to.
  const placeholder = /^\W*(loading|please wait)\b[\w ]{0,20}(\.\.\.|…)$/im;
  const saysLoading = text.length < 2000 && placeholder.test(text);
  const isEmpty = text.length < 100 && /^\W*(loading\W*)?$/i.test(text);
  const mayRun = document.scripts.length > 0 || document.readyState === "loading";
  const unfilled = mayRun && (saysLoading || isEmpty);
  // Most pages have slow timers that add nothing, so only an unfilled one waits for them.
  const delays = [...(window[Symbol.for("refdesk.timers")]?.values() ?? [])];
  const awaitsTimer = delays.some((delay) => delay <= (unfilled ? 10000 : 3000));
  return { chars: text.length, unfilled, busy: awaitsTimer || document.readyState !== "complete" };
}
