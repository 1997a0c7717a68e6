// How times, numbers and statuses are written. Times are UTC whatever the browser's zone.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const iso = (time) => new Date(time).toISOString();
export const day = (time) => iso(time).slice(0, 10);
export const minute = (time) => iso(time).slice(11, 16);
export const dayAndMinute = (time) => `${day(time)} ${minute(time)}`;
export const moment = (time) => `${day(time)} ${iso(time).slice(11, 19)}`;
export const period = (start, end) =>
  `${dayAndMinute(start)} to ${day(start) === day(end) ? minute(end) : dayAndMinute(end)}`;

export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / MINUTE);
  if (minutes < 1) return `${Math.floor(milliseconds / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
  return `${Math.floor(minutes / 1440)} days`;
}

export const count = (number) => number.toLocaleString("en", { maximumFractionDigits: 0 });

/** START_AMBIGUOUS as "Start ambiguous". */
export const phrase = (code) => code[0] + code.slice(1).toLowerCase().replaceAll("_", " ");

/** Each plan status has a sign as well as a colour. */
export const SIGNS = {
  PLANNED: "○",
  ISSUING: "↑",
  WAITING_DECISION: "…",
  START_AMBIGUOUS: "?",
  ACCEPTED: "✓",
  EXPIRED: "×",
  REJECTED: "⊘",
  SUPERSEDED: "»",
};
