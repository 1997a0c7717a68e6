// One plan, with its attempts and history.

import { html, onPress, show } from "./dom.js";
import { Feed, get, linkFault } from "./feed.js";
import { open, place } from "./place.js";
import { fact, historyTable, note, startSheet, table } from "./sheet.js";
import { SIGNS, length, moment, period, phrase } from "./words.js";

const dialog = document.querySelector("#plan");
const body = dialog.querySelector(".body");
const feed = new Feed(dialog, 5, (signal) => get(`plans/${encodeURIComponent(place.plan)}`, {}, signal), draw,
  (fault) => show(body, linkFault(fault)));

function draw(plan) {
  show(body,
    html("dl", {},
      fact("Status", html("span", { class: `badge ${plan.status}` }, `${SIGNS[plan.status]} ${phrase(plan.status)}`)),
      fact("At risk", plan.risk && html("span", { class: "alarm" }, `▲ ${plan.risk.detail}.`)),
      fact("Spacecraft", plan.name ? `${plan.name} (${plan.spacecraftId})` : plan.spacecraftId),
      fact("Time, UTC", `${period(plan.start, plan.end)} (${length(plan)})`),
      fact("Upload", `${plan.kppId}, ${period(plan.contactStart, plan.contactEnd)}`),
      fact("Plan id", html("code", {}, plan.planId)),
      fact("Replaced by", plan.replacedBy
        && html("button", { class: "link", "data-plan": plan.replacedBy }, plan.replacedBy))),
    table("Attempts", ["Issued, UTC", "Attempt", "Status", "Reason"], plan.attempts.map((attempt) => [
      moment(attempt.createdAt),
      [`No. ${attempt.attemptNo}`, attempt.processInstanceKey && `, process ${attempt.processInstanceKey}`,
        note(html("code", {}, attempt.attemptId))],
      phrase(attempt.status),
      [attempt.reason, note(attempt.startError)],
    ])),
    historyTable(plan, (change) => (change.attemptNo ? `Attempt ${change.attemptNo}` : "Plan")));
}

export function startPlan() {
  onPress(document, "plan", (plan) => open("plan", plan));
  startSheet(dialog, () => {
    show(body);
    feed.restart(place.plan);
  });
}
