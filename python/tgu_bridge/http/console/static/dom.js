// Building and updating elements. Children that are strings become text, never markup.

import { count } from "./words.js";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Gives `parent` these children, keeping the nodes that it has, so that focus, selection and scrolling survive. */
export function show(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  merge(parent, children);
  if (focused) recoverFocus(focused.isConnected ? focused : parent.closest("[tabindex]"));
}

/** If the focus has been dropped, gives it to this element. */
export function recoverFocus(element) {
  if (document.activeElement === document.body) element.focus({ preventScroll: true });
}

function merge(parent, children) {
  const wanted = keyed(present(children));
  const old = keyed([...parent.childNodes]);
  for (const [key, node] of old) if (!wanted.has(key)) node.remove();

  let next = parent.firstChild;
  for (const [key, fresh] of wanted) {
    const kept = old.get(key);
    if (kept) update(kept, fresh);
    if (kept && kept === next) next = next.nextSibling;
    else parent.insertBefore(kept ?? fresh, next);
  }
}

/** Nodes by their tag and data-key, and by their order among those that share both. */
function keyed(nodes) {
  const seen = new Map();
  return new Map(nodes.map((node) => {
    const key = `${node.nodeName} ${node.dataset?.key}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return [`${seen.get(key)} ${key}`, node];
  }));
}

function update(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node instanceof Text) {
    node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  merge(node, [...fresh.childNodes]);
}

/** Calls `act(value, element)` when something in `root` with the attribute data-NAME is pressed. */
export function onPress(root, name, act) {
  const press = (event) => {
    const element = event.target.closest(`[data-${name}]`);
    if (!element || element.ariaDisabled === "true") return;
    event.preventDefault();
    act(element.dataset[name], element);
  };
  root.addEventListener("click", press);
  root.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && press(event));
}

/** Calls `act(text)` when the typing pauses. */
export const onSearch = (input, act) => input.addEventListener("input", debounced(() => act(input.value.trim())));

export function debounced(act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, 200);
  };
}

/** A filter, with how many it finds. */
export const chip = (attributes, label, number) =>
  html("button", { "data-key": label, "data-count": number, ...attributes }, label, " ", html("b", {}, count(number)));

/** A legend's entry: a small drawing and what it means. */
export const legendKey = (label, ...shapes) =>
  html("span", {}, svg("svg", { width: 24, height: 16, "aria-hidden": true }, shapes), label);

export const swatch = (kind) => svg("rect", { class: kind, x: 0.5, y: 0.5, width: 23, height: 15, rx: 2 });
