// The board by keyboard.

import { middleOf } from "./board.js";
import { request } from "./host.js";

/** @import { Board, Target } from "./board.js" */
/** @import { Steer } from "./protocol.js" */

/** @type {Record<string, [number, number] | undefined>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, Steer | undefined>} */
const STEERING = {
  ArrowLeft: { By: 5 },
  ArrowRight: { By: -5 },
  ",": { By: 1 },
  ".": { By: -1 },
  ArrowUp: "Stronger",
  ArrowDown: "Weaker",
};

/** The nearest spot that way, where straying to the side counts more. @param {Target[]} targets @param {Target} from @param {[number, number]} way */
function neighbour(targets, from, [right, down]) {
  const cost = (/** @type {Target} */ target) => {
    const [x, y] = [middleOf(target).x - middleOf(from).x, middleOf(target).y - middleOf(from).y];
    const [ahead, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
    return ahead > 1 ? ahead + 3 * aside : Infinity;
  };
  return targets.filter((target) => cost(target) < Infinity).sort((one, other) => cost(one) - cost(other)).at(0);
}

/** @param {Board} board */
export function takeKeys(board) {
  board.element.addEventListener("keydown", (event) => {
    const { targets, prompt } = board;
    const at = targets.findIndex((target) => target.element === event.target);
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, steer, isPick] = [WAYS[event.key], STEERING[event.key], event.key === "Enter" || event.key === " "];
    let next;
    if (prompt?.aimed && steer) request({ Steer: steer });
    else if (prompt?.aimed && isPick) request({ Press: "flick" });
    else if (way) next = neighbour(targets, targets[at], way);
    else if (event.key.toLowerCase() === "n") next = [...targets.slice(at + 1), ...targets].find((target) => target.isLive);
    else if (!isPick) return;
    else if (targets[at].is_open) request({ Point: targets[at].spot });
    event.preventDefault();
    if (next) board.moveCursor(next, true);
  });
}
