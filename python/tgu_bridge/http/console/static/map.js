// The requests panel. The database sends what is in view, as SVG paths no finer than the screen.

import { debounced, html, onPress, onSearch, show } from "./dom.js";
import { Feed, get } from "./feed.js";
import { areas, graticule, mapLegend, markers, percent } from "./layers.js";
import { Viewport } from "./viewport.js";
import { count, period, phrase } from "./words.js";

const panel = document.querySelector("#map");
const part = (selector) => panel.querySelector(selector);
const lands = {};
let picture = { requests: [], cells: [] };
let selected;
let search = "";

const view = new Viewport(part(".chart"), () => {
  follow();
  askSoon();
});

async function ask(signal) {
  const resolution = view.width > 90 ? "crude" : "low";
  lands[resolution] ??= (await get(`land/${resolution}`, {}, signal)).path;
  return { ...(await get("map", { bbox: view.bbox, search }, signal)), land: lands[resolution] };
}

const feed = new Feed(panel, 30, ask, (data) => {
  if (data.land !== picture.land) part("#land").setAttribute("d", data.land);
  picture = data;
  draw();
});
const askSoon = debounced(() => feed.refresh());

/** Moves what is already drawn, without waiting for the database. */
function follow() {
  part(".earth").setAttribute("transform", `scale(${view.scale}) translate(${-view.west} ${view.north})`);
  document.querySelector("#map-hatch").setAttribute("patternTransform", `scale(${1 / view.scale}) rotate(45)`);
  show(part(".overlay"), graticule(view), markers(picture.requests, view, selected));
}

function draw() {
  const { total, requests } = picture;
  part(".summary").textContent =
    `${count(total)} in view${total > requests.length ? `, top ${requests.length} drawn` : ""}`;
  show(part(".areas"), areas(picture, selected));
  show(part(".legend"), mapLegend(picture));
  show(part(".requests"), requests.map(entry), !total && html("li", { class: "empty" }, "No request in view."));
  follow();
}

function entry(request) {
  const chosen = request.id === selected;
  return html("li", { "data-key": request.id },
    html("button", { "data-request": request.id, "aria-pressed": chosen },
      html("strong", {}, request.name ?? request.id),
      html("span", {}, percent(request)),
      html("small", {}, `${phrase(request.status)} · ${request.surveyType} · importance ${request.importance} · `,
        `${count(request.remainingKm2)} km² left`),
      html("progress", { max: 100, value: request.coveredPercent, "aria-hidden": true })),
    chosen && html("p", {},
      `${period(request.start, request.end)} UTC. `,
      `Needs ${request.requiredPercent}% of ${count(request.areaKm2)} km². `,
      `Routes met: ${count(request.matches)}.`, html("br"), html("code", {}, request.id)));
}

export function startMap() {
  onSearch(part("[type=search]"), (text) => {
    search = text;
    view.zoom(Infinity);
  });
  part("[type=checkbox]").addEventListener("change", () => panel.classList.toggle("no-grid"));
  onPress(panel, "zoom", (factor) => view.zoom(Number(factor)));
  onPress(panel, "request", (id) => {
    selected = id;
    view.fit(picture.requests.find((request) => request.id === id).bbox);
    draw();
    part(".requests [aria-pressed=true]").scrollIntoView({ block: "nearest" });
  });
}
