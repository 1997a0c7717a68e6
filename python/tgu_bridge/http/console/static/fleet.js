// The fleet panel's controls. timeline.js draws it.

import { onPress, onSearch, show } from "./dom.js";
import { Feed, get } from "./feed.js";
import { showPager } from "./pager.js";
import { moveTo, place } from "./place.js";
import { timeline, timelineLegend } from "./timeline.js";
import { HOUR, count } from "./words.js";

const panel = document.querySelector("#fleet");
const rows = panel.querySelector(".rows");
const searchBox = panel.querySelector("[type=search]");
let shownStart;

function ask(signal) {
  const { search, start, hours, superseded, offset, rows: limit } = place;
  return get("fleet", { search, start, hours, superseded, offset, limit }, signal);
}

function draw(data) {
  shownStart = data.start;
  panel.querySelector(".summary").textContent =
    `${count(data.active)} active · ${count(data.openAttempts)} with an open attempt · ${count(data.held)} held`;
  panel.querySelector("[data-shift='0']").ariaPressed = !place.start;
  showPager(panel.querySelector(".pager"), data, place.rows);
  show(rows, timeline(data, place.search, rows.clientWidth));
}

const feed = new Feed(panel, 5, ask, draw);

function go(changes) {
  moveTo(changes);
  feed.refresh();
}

function shift(direction) {
  const start = Date.parse(place.start || shownStart) + direction * place.hours * HOUR / 2;
  go({ start: direction && start ? new Date(start).toISOString() : "" });
}

/** Left and right go along a spacecraft's plans; up and down go to the nearest plan of the next spacecraft. */
function walk(event) {
  const [across, down] =
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (across === undefined || !event.target.dataset.plan) return;
  event.preventDefault();
  const lines = [...rows.children].map((row) => [...row.querySelectorAll("[data-plan]")]).filter((line) => line.length);
  const line = lines[lines.findIndex((plans) => plans.includes(event.target)) + down] ?? [];
  const distance = (plan) => Math.abs(plan.getBoundingClientRect().x - event.target.getBoundingClientRect().x);
  (down ? line.sort((a, b) => distance(a) - distance(b))[0] : line[line.indexOf(event.target) + across])?.focus();
}

export function startFleet() {
  const hours = panel.querySelector("select");
  const superseded = panel.querySelector("[type=checkbox]");
  searchBox.value = place.search;
  hours.value = place.hours;
  superseded.checked = Boolean(place.superseded);
  show(panel.querySelector(".legend"), timelineLegend());

  onSearch(searchBox, (search) => go({ search, offset: 0 }));
  hours.addEventListener("change", () => go({ hours: Number(hours.value) }));
  superseded.addEventListener("change", () => go({ superseded: superseded.checked ? "true" : "" }));
  onPress(panel, "offset", (offset) => go({ offset: Number(offset) }));
  onPress(panel, "shift", (direction) => shift(Number(direction)));
  onPress(document, "spacecraft", (search) => {
    searchBox.value = search;
    searchBox.focus();
    go({ search, offset: 0 });
  });
  rows.addEventListener("keydown", walk);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("[type=search]")) return;
    event.preventDefault();
    searchBox.focus();
  });
  feed.refresh();
}
