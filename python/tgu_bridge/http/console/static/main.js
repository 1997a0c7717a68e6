import { startAttention } from "./attention.js";
import { startFleet } from "./fleet.js";
import { startMap } from "./map.js";
import { startPlan } from "./plan.js";
import { startRequest } from "./request.js";

startAttention();
startFleet();
startMap();
startRequest();
startPlan();
