// One plan, with its attempts and history.

import { html, onPress, show } from "./dom.js";
import { Feed, get } from "./feed.js";
import { moveTo, place } from "./place.js";
import { SIGNS, duration, moment, period, phrase } from "./words.js";

const dialog = document.querySelector("#plan");
const body = dialog.querySelector(".body");
const feed = new Feed(dialog, 5, (signal) => get(`plans/${encodeURIComponent(place.plan)}`, {}, signal), draw);

const fact = (name, value) => value && [html("dt", {}, name), html("dd", {}, value)];
const note = (text) => text && html("small", {}, text);

function table(caption, headings, rows) {
  if (!rows.length) return [html("h3", {}, caption), html("p", { class: "quiet" }, "None.")];
  return [
    html("h3", {}, caption),
    html("table", { "aria-label": caption },
      html("thead", {}, html("tr", {}, headings.map((heading) => html("th", {}, heading)))),
      html("tbody", {}, rows.map((cells) => html("tr", {}, cells.map((cell) => html("td", {}, cell)))))),
  ];
}

function draw(plan) {
  show(body,
    html("dl", {},
      fact("Status", [html("span", { class: `badge ${plan.status}` }, `${SIGNS[plan.status]} ${phrase(plan.status)}`)]),
      fact("Spacecraft", plan.name ? `${plan.name} (${plan.spacecraftId})` : plan.spacecraftId),
      fact("Time, UTC", `${period(plan.start, plan.end)} (${duration(Date.parse(plan.end) - Date.parse(plan.start))})`),
      fact("Uploaded by", plan.kppId),
      fact("Plan id", html("code", {}, plan.planId)),
      fact("Replaced by", plan.replacedBy
        && html("button", { class: "link", "data-plan": plan.replacedBy }, plan.replacedBy))),
    table("Attempts", ["Issued, UTC", "Attempt", "Status", "Reason"], plan.attempts.map((attempt) => [
      moment(attempt.createdAt),
      [`No. ${attempt.attemptNo}`, attempt.processInstanceKey && `, process ${attempt.processInstanceKey}`,
        html("small", {}, html("code", {}, attempt.attemptId))],
      phrase(attempt.status),
      [attempt.reason, note(attempt.startError)],
    ])),
    table("History", ["When, UTC", "What", "Became", "Cause, and by whom"], plan.history.map((change) => [
      moment(change.at),
      change.attemptNo ? `Attempt ${change.attemptNo}` : "Plan",
      phrase(change.status),
      [change.cause, note(change.actor)],
    ])));
}

function open(plan) {
  moveTo({ plan });
  show(body);
  feed.picture = null;
  feed.refresh();
  if (!dialog.open) dialog.showModal();
}

export function startPlan() {
  onPress(document, "plan", open);
  dialog.querySelector("header button").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    feed.stop();
    moveTo({ plan: "" });
  });
  if (place.plan) open(place.plan);
}
