// The page's HTML as it is shown: with each open shadow root in the place of its host's children.
(maxChars) => {
  const hasShadows = [...document.querySelectorAll("*")].some((element) => element.shadowRoot);
  // In a document without a window, a copied element loads and runs nothing.
  const inert = document.implementation.createHTMLDocument("");
  const shown = (node) => {
    const copy = inert.importNode(node, false);
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      copy.appendChild(shown(child));
    }
    return copy;
  };
  const root = hasShadows ? shown(document.documentElement) : document.documentElement;
  return `<!doctype html>${root.outerHTML}`.slice(0, maxChars);
}
