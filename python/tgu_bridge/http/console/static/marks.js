// What each row of the timeline holds, in words. A mark has a start, an end, a kind, `what` it is, the `words` for
// its bar, and the first `lane` that it may take.

import { SIGNS, count, length, phrase } from "./words.js";

/** Passes and contacts, which may overlap. */
export const TOP_LANE = 0;
const CHAIN_LANE = 1;
/** In the order in which they get a lane, so that superseded plans come last and hide nothing. */
const LEFT_CHAIN = ["REJECTED", "EXPIRED", "SUPERSEDED"];
const RISKS = { OUTAGE_HITS_PLAN: "Hit by an outage or downtime", PASS_GONE: "Pass gone" };

const plural = (number, thing) => `${count(number)} ${thing}${number === 1 ? "" : "s"}`;
const keyed = (marks) => marks.map((mark) => ({ ...mark, key: mark.planId ?? `${mark.start} ${mark.what}` }));

function planMark(plan) {
  const status = phrase(plan.status);
  const risk = RISKS[plan.risk?.kind];
  return {
    ...plan,
    kind: risk ? `${plan.status} risk` : plan.status,
    lane: LEFT_CHAIN.includes(plan.status) ? CHAIN_LANE + 1 : CHAIN_LANE,
    sign: risk ? "▲" : SIGNS[plan.status],
    words: [
      risk && "At risk", plan.status !== "PLANNED" && status, plan.kppId,
      plan.attempts > 1 && `attempt ${plan.attempts}`,
    ],
    what: `${status}, uploaded by ${plan.kppId}${risk ? `. ${risk}` : ""}`,
  };
}

const gapMark = (gap) => ({
  ...gap,
  kind: "gap",
  lane: CHAIN_LANE,
  words: ["Gap", gap.cause, gap.end && length(gap)],
  what: gap.cause ? `Gap (${gap.cause})` : "Gap",
});

const passMark = (pass) => ({
  ...pass,
  kind: pass.out ? "pass out" : "pass",
  lane: TOP_LANE,
  what: `Pass over ${pass.kppId}${pass.out ? "; the station is out" : ""}`,
});

export function spacecraftRow(craft) {
  const rank = (plan) => LEFT_CHAIN.indexOf(plan.status);
  const plans = craft.plans.toSorted((a, b) => rank(a) - rank(b)).map(planMark);
  const inChain = plans.filter((plan) => plan.lane === CHAIN_LANE);
  return {
    key: `spacecraft ${craft.spacecraftId}`,
    name: craft.name || craft.spacecraftId,
    note: craft.name && craft.spacecraftId,
    badges: [
      !craft.active && "Inactive", craft.blocked && "Blocked", craft.holdNote !== null && "Held",
      craft.gaps.length > 0 && plural(craft.gaps.length, "gap"),
    ].filter(Boolean),
    remarks: [
      craft.blocked && "Blocked: it gets no further plan until its open attempt is settled.",
      craft.holdNote !== null && `Held: ${craft.holdNote}`,
    ].filter(Boolean),
    marks: keyed([craft.passes.map(passMark), inChain, craft.gaps.map(gapMark), plans.slice(inChain.length)].flat()),
  };
}

const outageMark = (outage) =>
  ({ ...outage, kind: "outage", lane: CHAIN_LANE, words: ["Outage", outage.note], what: `Outage: ${outage.note}` });

/** A busy station's contacts come counted in slots, which lie side by side. */
const contactMark = (contact) => ({
  ...contact,
  kind: "contact",
  lane: TOP_LANE,
  words: [contact.name ?? count(contact.count)],
  what: contact.name ? `Contact with ${contact.name}` : plural(contact.count, "contact"),
});

export function stationRow(station) {
  const { kppId, antennas, peak, percentBusy, booked } = station;
  const busy = `${percentBusy || !booked ? percentBusy : "<1"}% busy`;
  return {
    key: `station ${kppId}`,
    name: kppId,
    note: antennas ? `${busy} · peak ${peak} of ${antennas}` : `No limit · peak ${peak}`,
    badges: antennas && peak > antennas ? ["Overbooked"] : [],
    remarks: [
      `Next 24 hours: ${plural(booked, "contact")}, at most ${peak} at once.`,
      antennas ? `It has ${plural(antennas, "antenna")}, ${busy}.` : "It is not described, so it has no limit.",
    ],
    marks: keyed([...station.contacts.map(contactMark), ...station.outages.map(outageMark)]),
  };
}
