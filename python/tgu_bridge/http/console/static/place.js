// The operator's place lives in the address, so a reload keeps it and a bookmark or a link shares it.

const rows = innerHeight >= 1000 ? 15 : 10;
const DEFAULTS = { kind: "", search: "", offset: 0, rows, hours: 24, start: "", superseded: "", plan: "" };
const parameters = new URLSearchParams(location.search);

export const place = Object.fromEntries(Object.entries(DEFAULTS).map(([name, value]) => {
  const given = parameters.get(name) ?? value;
  return [name, typeof value === "number" ? Number(given) || value : given];
}));

export function moveTo(changes) {
  Object.assign(place, changes);
  const changed = Object.entries(place).filter(([name, value]) => value !== DEFAULTS[name]);
  const url = new URL(document.URL);
  url.search = new URLSearchParams(changed);
  history.replaceState(null, "", url);
}
