import { startAttention } from "./attention.js";
import { startFleet } from "./fleet.js";
import { startMap } from "./map.js";
import { startPlan } from "./plan.js";

startAttention();
startFleet();
startMap();
startPlan();
