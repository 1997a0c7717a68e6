// The selected request: how far it has come, why no further, and what comes next.

import { html, onPress, show } from "./dom.js";
import { Feed, get, linkFault } from "./feed.js";
import { followRequest } from "./map.js";
import { moveTo, place, watch } from "./place.js";
import { fact, historyTable, note, table } from "./sheet.js";
import { area, count, dayAndMinute, percent, period, phrase } from "./words.js";

const panel = document.querySelector("#request");
const body = panel.querySelector(".body");
const title = panel.querySelector("h2");
const feed = new Feed(panel, 5, (signal) => get(`requests/${encodeURIComponent(place.request)}`, {}, signal), draw,
  (fault) => show(body, linkFault(fault)));

/** Each limit's name, which way it bounds a value, and its unit. */
const LIMITS = {
  roll_angle: ["roll", "at most ", "°"],
  resolution: ["resolution", "at most ", " m"],
  sun_angle: ["sun elevation", "at least ", "°"],
  cloud_cover: ["cloud", "at most ", "%"],
};
const TASKING = {
  OPEN: "It can still be tasked",
  TOO_LATE: "Its plan is already issued",
  HELD: "The spacecraft is held, or issuing is off",
  NO_PLAN: "No plan holds it",
  UNAVAILABLE: "The spacecraft is inactive or down",
};
const named = (limit) => LIMITS[limit]?.[0] ?? limit.replaceAll("_", " ");
const valued = (limit, value) =>
  (typeof value === "boolean" ? (value ? "required" : "absent") : `${value}${LIMITS[limit]?.[2] ?? ""}`);
const bound = (limit, value) => `${LIMITS[limit]?.[1] ?? ""}${valued(limit, value)}`;
const lines = (texts) => texts.length > 0 && texts.map((text) => html("div", {}, text));

function reason({ outcome, gainedPercent, refusedFor, failed, awaited }) {
  const failure = (limit) => (failed[limit]
    ? `${named(limit)} ${valued(limit, failed[limit].value)} (limit: ${bound(limit, failed[limit].limit)})`
    : named(limit));
  return {
    CREDITED: `Earned ${percent(gainedPercent)}`,
    NOTHING_NEW: "Added nothing to what was already covered",
    REFUSED: `Refused for ${refusedFor.map(failure).join("; ")}`,
    AWAITING_VALUES: `Awaits a value for ${awaited.map(named).join(", ")}`,
    RETRACTED: "Retracted",
  }[outcome];
}

function tasking(next, now) {
  if (!next.orderBy) return TASKING[next.tasking];
  return Date.parse(next.orderBy) > Date.parse(now)
    ? `${TASKING.OPEN}, until ${dayAndMinute(next.orderBy)}`
    : `Its plan was due at ${dayAndMinute(next.orderBy)} and is not issued yet`;
}

function outlook(request) {
  if (!["ACCEPTED", "ACTIVE"].includes(request.status)) return null;
  if (!request.knownUntil) return "Not forecast.";
  return lines(request.opportunities.map((next) => [
    `${dayAndMinute(next.start)} UTC, ${next.name}`,
    note(`${next.offNadir}° off nadir, reaching ${percent(next.reachablePercent)} of what is left. `
      + `${tasking(next, request.now)}.`),
  ])) || `None before ${dayAndMinute(request.knownUntil)} UTC.`;
}

function draw(request) {
  const routes = request.outcomes.reduce((sum, outcome) => sum + outcome.count, 0);
  const unmeetable = (request.attainablePercent ?? 100) < request.requiredPercent;
  title.textContent = request.name ?? request.id;
  show(body,
    html("dl", {},
      fact("Status", phrase(request.status)),
      fact("Covered", [`${percent(request.coveredPercent)} of ${area(request.areaKm2)}`,
        note(`${request.requiredPercent}% is required; ${area(request.remainingKm2)} left`)]),
      fact("Awaits values", request.awaitingPercent > 0 && `${percent(request.awaitingPercent)} more`),
      fact("Cannot be met", unmeetable && html("span", { class: "alarm" },
        `▲ The opportunities that are left reach ${percent(request.attainablePercent)} at most.`)),
      fact("Next opportunity", outlook(request)),
      fact("Window, UTC", period(request.start, request.end)),
      fact("Limits", lines([request.surveyType,
        ...Object.entries(request.limits).map(([limit, value]) => `${named(limit)} ${bound(limit, value)}`)])),
      fact("Assumed met", request.assumed.map(named).join(", ")),
      fact("Routes", request.outcomes.map((each) => `${count(each.count)} ${phrase(each.outcome).toLowerCase()}`)
        .join(", ")),
      fact("Refused for", Object.entries(request.refusals)
        .map(([limit, number]) => `${named(limit)} (${count(number)})`).join(", ")),
      fact("Customer", request.customer),
      fact("Reference", request.reference),
      fact("Request id", html("code", {}, request.id))),
    html("div", {},
      table(routes > request.routes.length ? `Latest ${request.routes.length} of ${count(routes)} routes` : "Routes",
        ["Imaged, UTC", "Route", "Outcome"], request.routes.map((route) =>
          [dayAndMinute(route.start), [route.routeId, note(route.spacecraftId)], reason(route)])),
      historyTable(request, () => "Request")));
  followRequest(request);
}

export function startRequest() {
  onPress(panel, "clear", () => moveTo({ request: "" }));
  document.addEventListener("keydown", (event) => {
    // In a dialog or a search box, Esc has a job already.
    const taken = document.querySelector("dialog[open]") || event.target.matches("[type=search]") && event.target.value;
    if (event.key === "Escape" && !taken) moveTo({ request: "" });
  });
  watch(["request"], () => {
    if (!place.request && panel.contains(document.activeElement)) document.querySelector(".chart").focus();
    panel.hidden = !place.request;
    title.textContent = "Request";
    show(body);
    feed.restart(place.request);
  });
}
