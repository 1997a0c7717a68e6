// The operator's place lives in the address, so a reload keeps it and a link shares it. An empty value is the default.

const NAMES = [
  "kind", "search", "only", "start", "hours", "superseded", "rows", "offset", "stations", "row", "plan",
  "find", "view", "request",
];
const read = () => Object.fromEntries(NAMES.map((name) => [name, new URL(document.URL).searchParams.get(name) ?? ""]));
const watchers = [];

export const place = read();

/** Calls `act` now, and whenever one of these parts of the place changes. */
export function watch(names, act) {
  watchers.push({ names, act });
  act();
}

function arrive(changes) {
  const changed = Object.keys(changes).filter((name) => changes[name] !== place[name]);
  Object.assign(place, changes);
  for (const { names, act } of watchers) if (names.some((name) => changed.includes(name))) act();
}

function address(changes) {
  const url = new URL(document.URL);
  url.search = new URLSearchParams(Object.entries({ ...place, ...changes }).filter(([, value]) => value));
  return url;
}

export function moveTo(changes) {
  history.replaceState(history.state, "", address(changes));
  arrive(changes);
}

/** Like moveTo, but Back undoes it. */
export function open(name, value) {
  if (place[name]) return moveTo({ [name]: value });
  history.pushState({ opened: name }, "", address({ [name]: value }));
  arrive({ [name]: value });
}

/** Undoes `open`. What a link opened has no step to go back to. */
export const close = (name) => (history.state?.opened === name ? history.back() : moveTo({ [name]: "" }));

addEventListener("popstate", () => arrive(read()));
