export const byId = (id) => document.getElementById(id);

/**
 * A string among `children` becomes a text node, never markup. An array stands for its items,
 * and what is false, empty or missing is left out.
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

/** `label` tells a screen reader what the button acts on, where several have the same text. */
export const button = (text, onclick, label = null) =>
  element("button", { type: "button", className: "small", onclick, ariaLabel: label }, text);

/** Only a web address becomes a link: any other scheme could run a script or start a program. */
export function link(url, text = url) {
  if (!/^https?:\/\//i.test(url)) return text;
  return element("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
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
export function announce(place, text, className = place.className) {
  if (place.textContent !== text) place.textContent = text;
  place.className = className;
}

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
