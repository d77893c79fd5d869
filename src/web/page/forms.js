// The small forms: the rule, and going to a generation or a place.

import { all, byId } from "./dom.js";
import { onSubmit, showError } from "./notices.js";
import { close, onOpen } from "./panels.js";
import { command, frame } from "./viewer.js";

const field = (/** @type {string} */ id) => byId(id, HTMLInputElement);

export function start() {
  onOpen("rule", () => {
    field("rule").value = frame?.status.rule ?? "";
  });
  onSubmit("rule-form", () => command({ do: "setRule", rule: field("rule").value }).then(close));
  for (const button of /** @type {HTMLButtonElement[]} */ (all("#known-rules button"))) {
    button.title = button.value;
    button.addEventListener("click", () => {
      const changed = command({ do: "setRule", rule: button.value, keepsGrid: true });
      changed.then(close, (error) => showError(byId("rule-form"), error));
    });
  }

  onOpen("go", () => {
    [field("go-x").value, field("go-y").value] = [frame?.status.centre.x ?? "", frame?.status.centre.y ?? ""];
  });
  onSubmit("generation-form", () => command({ do: "goTo", generation: field("go-generation").value }).then(close));
  onSubmit("place-form", () => command({ do: "lookAt", x: field("go-x").value, y: field("go-y").value }).then(close));
}
