// The requests panel. The database sends what is in view, as SVG paths no finer than the screen.

import { debounced, html, onPress, onSearch, show } from "./dom.js";
import { Feed, get, linkFault } from "./feed.js";
import { landPath } from "./land.js";
import { areas, graticule, mapLegend, markers } from "./layers.js";
import { moveTo, place, watch } from "./place.js";
import { bbox, currentView, fit, isView, map, showView, viewText } from "./view.js";
import { area, count, percent, phrase } from "./words.js";

const panel = document.querySelector("#map");
const part = (selector) => panel.querySelector(selector);
const label = L.tooltip({ direction: "top", offset: [0, -8], permanent: true });
let picture = { requests: [], cells: [] };
// A link that names a request and no view shows that request.
let awaitsFit = Boolean(place.request && !place.view);

const selected = () => picture.requests.find((request) => request.id === place.request);

async function ask(signal) {
  // The request's own panel says what is wrong with any other id.
  const id = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(place.request) ? place.request : "";
  const land = await landPath(currentView().width > 120 ? "110m" : "50m", signal);
  return { ...(await get("map", { bbox: bbox(), search: place.find, selected: id }, signal)), land };
}

const feed = new Feed(part(".split"), 30, ask, (data) => {
  if (data.land !== picture.land) part("#land").setAttribute("d", data.land);
  picture = data;
  draw();
}, (fault) => show(part(".requests"), html("li", {}, linkFault(fault, "find"))));
const askSoon = debounced(() => feed.refresh());

/** Keeps the map in step with the selected request's panel, which refreshes more often. */
export function followRequest(request) {
  moveTo({ request: request.id }); // a link may spell it in capitals
  if (awaitsFit) fit(request.bbox);
  awaitsFit = false;
  if (selected() && selected().coveredPercent !== request.coveredPercent) feed.refresh();
}

/** Moves what is already drawn, without waiting for the database. */
function follow() {
  const view = currentView();
  part(".earth").setAttribute("transform", `scale(${view.scale}) translate(${-view.west} ${view.north})`);
  document.querySelector("#map-hatch").setAttribute("patternTransform", `scale(${1 / view.scale}) rotate(45)`);
  show(part(".overlay"), graticule(view), markers(picture.requests, view, selected()));

  if (!selected()) return label.remove();
  const [west, , east, north] = selected().bbox;
  const [x, y] = view.pixel((west + east) / 2, north);
  label.options.direction = y < 38 ? "bottom" : "top";
  label.options.offset = [0, y < 38 ? 18 : -8];
  label.setLatLng(map.containerPointToLatLng([x, y])).setContent(html("span", {}, nameOf(selected()))).addTo(map);
}

const nameOf = (request) => request.name ?? request.id;

function draw() {
  const { total, listed, elsewhere, requests } = picture;
  part(".summary").textContent = `${count(total)} in view${total > listed ? `, top ${listed} drawn` : ""}`;
  part(".chart").toggleAttribute("data-has-selection", Boolean(selected()));
  show(part(".areas"), areas(picture, selected()));
  show(part(".legend"), mapLegend(picture));
  show(part(".requests"), requests.map(entry),
    elsewhere > 0 && html("li", { class: "empty" },
      `${count(elsewhere)} ${elsewhere > 1 ? "matches are" : "match is"} outside this view. `,
      html("button", { "data-world": "" }, "Show the world")),
    !total && !elsewhere && html("li", { class: "empty" },
      place.find ? `No request matches “${place.find}”.` : "No request in view."));
  follow();
}

/** The end of its id tells two orders of one name apart. */
const entry = (request) =>
  html("li", { "data-key": request.id },
    html("button", { "data-request": request.id, "aria-pressed": request === selected() },
      html("strong", {}, nameOf(request)),
      html("span", {}, percent(request.coveredPercent)),
      html("small", {}, [
        phrase(request.status), request.surveyType, `importance ${request.importance}`,
        `${area(request.remainingKm2)} left`, request.customer, request.reference, `…\u2060${request.id.slice(-6)}`,
      ].filter(Boolean).join(" · ")),
      html("progress", { max: 100, value: request.coveredPercent, "aria-hidden": true })));

function walk(event) {
  const buttons = [...part(".requests").querySelectorAll("button")];
  const at = buttons.indexOf(event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  buttons[to]?.focus();
}

export function startMap() {
  const searchBox = part("[type=search]");
  show(part(".notice"), !isView(place.view) && linkFault("view: must be latitude,longitude,width in degrees", "view"));
  showView(place.view);
  map.on("move", follow).on("moveend", () => {
    moveTo({ view: viewText() });
    askSoon();
  });
  // The address keeps the view's width in degrees, whatever becomes of the window.
  new ResizeObserver(() => {
    if (part(".chart").clientWidth < 100) return;
    const view = place.view;
    map.invalidateSize({ pan: false });
    showView(view);
  }).observe(part(".chart"));
  // A click only selects, so that a double click can zoom. Leaflet sends none at the end of a drag.
  map.on("click", ({ originalEvent: { target } }) => {
    const request = target.closest("[data-request]")?.dataset.request;
    if (request) moveTo({ request });
  });
  map.on("keydown", ({ originalEvent: { key } }) => key === "0" && showView(""));

  onSearch(searchBox, (find) => {
    moveTo({ find });
    if (find) showView("");
  });
  part("[type=checkbox]").addEventListener("change", () => panel.classList.toggle("no-grid"));
  onPress(panel, "zoom", (steps) => map.zoomIn(Number(steps)));
  onPress(panel, "world", () => showView(""));
  onPress(part(".notice"), "reset", () => show(part(".notice")));
  onPress(document.querySelector("#attention"), "request", (request) => {
    awaitsFit = true;
    moveTo({ request });
    panel.focus();
    panel.scrollIntoView();
  });
  onPress(part(".requests"), "request", (request) => {
    moveTo({ request });
    fit(selected().bbox);
    part(".split").scrollIntoView();
  });
  part(".requests").addEventListener("keydown", walk);

  watch(["find"], () => {
    if (searchBox.value.trim() !== place.find) searchBox.value = place.find;
  });
  watch(["find", "request"], () => {
    if (picture.now) draw();
    feed.refresh();
  });
  addEventListener("popstate", () => showView(place.view));
}
