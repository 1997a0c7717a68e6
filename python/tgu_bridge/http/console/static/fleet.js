// The fleet panel's controls, and the dialog that lists a row. timeline.js draws them.

import { chip, html, onPress, onSearch, show } from "./dom.js";
import { Feed, get, linkFault } from "./feed.js";
import { spacecraftRow, stationRow } from "./marks.js";
import { showPager } from "./pager.js";
import { moveTo, open, place, watch } from "./place.js";
import { startSheet, table } from "./sheet.js";
import { Scale, axis, drawRow, timelineLegend } from "./timeline.js";
import { during } from "./words.js";

const FLEET = ["search", "only", "start", "hours", "superseded", "rows", "offset"];
const STATIONS = ["start", "hours", "rows", "stations"];
const LARGE_FLEET = 1000;
const COUNTS = {
  active: "Active", attempt: "Open attempt", blocked: "Blocked", held: "Held",
  gap: "With a gap", risk: "Upload at risk",
};
const panel = document.querySelector("#fleet");
const part = (selector) => panel.querySelector(selector);
const searchBox = part("[type=search]");
const dialog = document.querySelector("#row");
let picture;
let stations;
let openedMark;

const asking = (path, names) => (signal) =>
  get(path, Object.fromEntries(names.map((name) => [name, place[name]])), signal);

const feed = new Feed(panel, 5, asking("fleet", FLEET), (data) => {
  picture = { ...data, rows: data.items.map(spacecraftRow) };
  draw();
  // Their load and the count of gaps take reading every plan.
  stationFeed.seconds = data.counts.active > LARGE_FLEET ? 30 : 5;
  // A page that is gone must not come back by itself.
  moveTo({ offset: String(data.offset || "") });
}, (fault, field) => {
  picture = null;
  show(part(".spacecraft"), linkFault(fault, field ?? "search"));
});

const stationFeed = new Feed(part(".stations"), 5, asking("stations", STATIONS), (data) => {
  stations = { ...data, rows: data.items.map(stationRow) };
  draw();
  moveTo({ stations: String(data.offset || "") });
}, (fault, field) => {
  stations = null;
  show(part(".stations"), !FLEET.includes(field) && linkFault(fault, field));
});

function nothingFound() {
  const matching = place.search && ` that matches “${place.search}”`;
  if (place.only) return `No spacecraft${matching} is in “${COUNTS[place.only]}”.`;
  return place.search ? `No spacecraft matches “${place.search}”.` : "No spacecraft yet.";
}

function drawPage(data, name, pages, otherwise) {
  const scale = new Scale(data, part(".ruler svg").clientWidth);
  showPager(part(`.pager[data-pages=${pages}]`), data, Number(place.rows || 10));
  show(part(`.${name}`),
    data.total ? [axis(scale), data.rows.map((row) => drawRow(row, scale))] : html("p", { class: "empty" }, otherwise));
}

function draw() {
  if (picture) drawPage(picture, "spacecraft", "offset", nothingFound());
  if (stations) drawPage(stations, "stations", "stations", "No station is described or has a contact.");
  if (!picture) return;
  const counts = { gap: stations?.withGaps, ...picture.counts };
  show(part(".chips"), Object.entries(COUNTS).filter(([only]) => only !== "gap" || stations).map(([only, label]) =>
    chip({ "data-only": only, "aria-pressed": only === place.only }, label, counts[only] ?? 0)));
  drawList();
}

/** All that a row holds, as text: the marks themselves may be too thin for a thumb. */
function drawList() {
  if (!place.row || !picture || !stations) return;
  const row = [...picture.rows, ...stations.rows].find(({ key }) => key === place.row);
  const marks = row?.marks.toSorted((a, b) => Date.parse(a.start) - Date.parse(b.start));
  dialog.querySelector("h2").textContent = row?.name ?? place.row;
  show(dialog.querySelector(".body"), row
    ? [
      row.remarks.map((remark) => html("p", {}, remark)),
      table("Timeline", ["When", "What"], marks.map((mark) => [
        html("span", { "aria-current": mark.key === openedMark }, during(mark)),
        mark.planId ? html("button", { class: "link", "data-plan": mark.planId }, mark.what) : mark.what,
      ])),
    ]
    : html("p", { class: "empty" }, "It is not on this page of the fleet."));
}

function shift(direction) {
  if (!picture || !direction) return moveTo({ start: "" });
  const half = (Date.parse(picture.end) - Date.parse(picture.start)) / 2;
  moveTo({ start: new Date((Date.parse(place.start) || Date.parse(picture.start)) + direction * half).toISOString() });
}

/** Left and right go along a lane; up and down go to the nearest mark of the next one. */
function walk(event) {
  const [across, down] =
    { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  if (across === undefined || !event.target.matches(".lane > *")) return;
  event.preventDefault();
  const lanes = [...panel.querySelectorAll(".lane:not(:empty)")];
  const marks = [...lanes[lanes.indexOf(event.target.parentNode) + down]?.children ?? []];
  const distance = (mark) => Math.abs(mark.getBoundingClientRect().x - event.target.getBoundingClientRect().x);
  (down ? marks.sort((a, b) => distance(a) - distance(b))[0] : marks[marks.indexOf(event.target) + across])?.focus();
}

function showControls() {
  const hours = place.hours || "24";
  if (![...part("select").options].some((option) => option.value === hours)) {
    part("select").append(new Option(`${hours} hours`, hours));
  }
  part("select").value = hours;
  if (searchBox.value.trim() !== place.search) searchBox.value = place.search;
  part("[type=checkbox]").checked = place.superseded === "true";
  part("[data-shift='0']").ariaPressed = !place.start;
}

export function startFleet() {
  show(part(".legend"), timelineLegend());
  onSearch(searchBox, (search) => moveTo({ search, offset: "" }));
  part("select").addEventListener("change", ({ target }) => moveTo({ hours: target.value }));
  part("[type=checkbox]").addEventListener("change", ({ target }) =>
    moveTo({ superseded: target.checked ? "true" : "" }));
  onPress(panel, "only", (only) => moveTo({ only: only === place.only ? "" : only, offset: "" }));
  onPress(panel, "offset", (to, button) => moveTo({ [button.closest(".pager").dataset.pages]: to }));
  onPress(panel, "shift", (direction) => shift(Number(direction)));
  onPress(panel, "row", (row, mark) => {
    openedMark = mark.dataset.key;
    open("row", row);
    dialog.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  });
  onPress(document, "spacecraft", (search) => {
    moveTo({ search, only: "", offset: "" });
    panel.focus();
    panel.scrollIntoView();
  });
  panel.addEventListener("keydown", walk);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("[type=search]")) return;
    event.preventDefault();
    searchBox.focus();
  });
  new ResizeObserver(draw).observe(part(".ruler"));

  startSheet(dialog, drawList);
  watch(STATIONS, () => stationFeed.refresh());
  watch(FLEET, () => {
    showControls();
    feed.refresh();
  });
}
