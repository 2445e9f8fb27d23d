// The shapes that the server sends. Places are metres east and north on its plane, and times are seconds from the start.

/** @typedef {[number, number]} Point */
/** @typedef {"friendly" | "hostile" | "neutral"} Affiliation */

/**
 * @typedef {object} Status
 * @property {string} name
 * @property {boolean} instructor
 * @property {boolean} hosted Whether the exercise takes orders while it lasts.
 * @property {boolean} branches Whether a branch can be started from it.
 * @property {number} picture A force, or zero for ground truth.
 * @property {"setup" | "running" | "paused" | "ended" | "cut_short"} phase
 * @property {string | null} hindrance What keeps the exercise from going on, such as a lost federate.
 * @property {Advice | null} advice Set if a planner is at work for a side that may be commanded from here.
 * @property {number} head The latest time that can be shown.
 * @property {number | null} speed Null for as fast as possible.
 * @property {number | null} start In seconds since 1970.
 * @property {{force: number, name: string, key: string | null}[]} sides
 * @property {{id: number, size: Point | null}} theatre
 * @property {boolean} backdrop
 * @property {string} revision Changes when the board does.
 */

/**
 * @typedef {object} Advice
 * @property {number} force
 * @property {number} number
 * @property {"idle" | "planning" | "proposal" | "nothing"} stage
 * @property {string} reason
 * @property {string} text
 * @property {string[]} changes
 */

/**
 * @typedef {object} Standing
 * @property {string} id
 * @property {Point} at
 * @property {number} left
 * @property {number} all
 * @property {number | null} fuel In percent.
 * @property {number | null} ammunition In percent.
 * @property {string} context
 * @property {boolean} fired_upon
 * @property {number[][]} vehicles Each is x, y, heading, glyph, 1 if damaged, and its number.
 */

/** @typedef {{at: Point, name: string, glyph: number, age: number, destroyed: boolean}} Contact */

/**
 * @typedef {object} Scene
 * @property {number} time
 * @property {Standing[]} units
 * @property {number[][]} wrecks Each is x, y and a force.
 * @property {{force: number, from: Point | null, to: Point, hit: boolean}[]} shots
 * @property {Contact[]} contacts
 * @property {{at: Point, suspected: boolean, age: number | null, text: string}[]} beliefs
 */

/** @typedef {{time: number, from: string, to: string, rule: string, facts: string}} Decision */

/**
 * @typedef {object} Detail
 * @property {string} id
 * @property {string} equipment
 * @property {[string, number][]} rounds
 * @property {Point[][]} routes
 * @property {string[]} plan
 * @property {Decision | null} why
 * @property {Decision[]} decisions
 */

/** @typedef {{status: Status, scene: Scene, detail: Detail | null}} Moment */

/**
 * @typedef {object} Unit
 * @property {string} id
 * @property {string} name
 * @property {number} force
 * @property {string | null} superior
 * @property {string} symbol The function part of its symbol code.
 * @property {number} echelon From 1 for a team to 10 for a corps.
 * @property {boolean} ground
 */

/** @typedef {{kind: string, name: string, points: Point[]}} Graphic */

/**
 * @typedef {object} Task
 * @property {number} number
 * @property {string} id
 * @property {string} label
 * @property {number} force
 * @property {string} unit
 * @property {string} verb
 * @property {number} issued
 * @property {number} not_before
 * @property {[string, "start" | "end" | "line"][]} after
 * @property {Graphic[]} graphics
 * @property {[number, string, string][]} reports Each is a time, a state and a reason.
 */

/** @typedef {[time: number, force: number, kind: string, unit: string, text: string]} Entry */

/**
 * @typedef {object} Board
 * @property {Unit[]} units
 * @property {Task[]} tasks
 * @property {Entry[]} events
 * @property {string[]} drafts The ids of the units and tasks that were drawn here, and can still be changed.
 * @property {[string, string][]} verbs Each with the mission that it means.
 */

/** @typedef {{is_done: boolean, message: string, errors: string[], warnings: string[], link?: string}} Answer */

export {};
