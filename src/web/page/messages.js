// The types of what the engine sends. src/web/*.rs makes these, and src/viewer/command.rs lists what it takes.

/** @typedef {[number, number]} Pixel A place on the canvas, in CSS pixels. */
/** @typedef {{x: number, y: number, width: number, height: number}} Area */
/** @typedef {{area: Area, columns: string, rows: string}} Marked A rectangle of cells. */

/** @typedef {{do: string, at?: Pixel, by?: Pixel, factor?: number, [field: string]: unknown}} Request */

/**
 * @template T
 * @typedef {{value: T, bytes: Uint8Array<ArrayBuffer>}} Reply
 */

/**
 * @typedef {object} Status
 * @property {number} seen The number of the last request that the engine received before this frame.
 * @property {number} edits Changes with each edit.
 * @property {{area: Area, columns: number, count: number, depth: number}} dots
 * @property {number} scale The side of a cell, in pixels.
 * @property {{x: string, y: string, area: Area}} centre
 * @property {Marked | null} selection
 * @property {Marked | null} preview
 * @property {Marked | null} board
 * @property {"dead" | "wrap" | "infinite" | null} edges
 * @property {{kind: "matters" | "notYet" | "never", generation: string, cells: Area[]} | null} border
 * @property {string} generation
 * @property {string} population
 * @property {string | null} target The generation that a step is on its way to.
 * @property {[number, number][]} curve Generations, counted from the present, and their populations.
 * @property {string | null} name
 * @property {string} rule The rule, with its grid.
 * @property {boolean} isLife Whether the rule is Life, on any grid.
 * @property {string} ruleName Like `rule`, but by its name if it has one.
 * @property {string} speed
 * @property {number} speedPower Each step runs two to the power of this many generations.
 * @property {number | null} bearing If the screen is empty, the direction to the pattern in degrees.
 * @property {boolean} running
 * @property {boolean} following
 * @property {{count: string, first: {placement: string, x: string, y: string}[], areas: Area[]} | null} matches
 * @property {boolean} history Whether the states of LifeHistory are kept.
 * @property {number} pencil The state that the pencil draws.
 * @property {boolean} trails
 * @property {boolean} fates Whether the user has turned fates on.
 * @property {number} fateCount 0 while cells are too small.
 * @property {boolean} arrayPasted
 * @property {boolean} canGoBack
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {number} waiting How many commands wait for a step or a task.
 * @property {string | null} task A description of the task that is holding up the commands.
 * @property {{changes: number, isBehind: boolean, fault: string | null, key: string | null}} storage Of the drawings.
 */

/**
 * A line of a verdict: `Line` in src/analysis/wording.rs.
 * @typedef {{text: string, note: string | null}
 *   | {label: string, value: string, note: string | null}
 *   | {number: string, name: string | null, apgcode: string, course: string | null}
 *   | {more: string}} Line
 */

/**
 * @typedef {object} Frame
 * @property {Status} status
 * @property {Uint8Array} bytes The packed dots, then any fates: see dots.js.
 */

/**
 * The callbacks by which a connection reports to the page.
 * @typedef {object} Listener
 * @property {(send: (message: Uint8Array<ArrayBuffer>) => void) => void} opened
 * @property {(message: Uint8Array<ArrayBuffer>) => void} received
 * @property {() => void} closed
 * @property {(error: Error) => void} failed No request that is open will get a reply.
 */

export {};
