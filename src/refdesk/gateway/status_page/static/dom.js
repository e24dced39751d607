export const byId = (id) => document.getElementById(id);

/** A string among `children` becomes a text node, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills `group` with radio buttons, and calls `choose` with an index now and on each change. */
export function offerChoices(group, labels, choose, first = 0) {
  const buttons = labels.map((label, index) => {
    const radio = { type: "radio", name: group.id, checked: index === first };
    return element("label", {}, element("input", { ...radio, onchange: () => choose(index) }), label);
  });
  group.replaceChildren(...buttons);
  choose(first);
}

/** Leaves unchanged text alone, or a screen reader would announce it again. */
export function announce(place, text, className = "") {
  if (place.textContent !== text) place.textContent = text;
  place.className = className;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
