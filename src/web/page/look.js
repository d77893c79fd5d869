// The user's choice of theme, colours and grid lines. It sets attributes of the root, which style/colours.css reads.

import { repaint } from "./canvas.js";
import { settings } from "./connection.js";
import { byId } from "./dom.js";

const form = byId("look-form", HTMLFormElement);
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  const choices = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
  const system = systemIsDark.matches ? "dark" : "light";
  const theme = choices.theme === "system" ? system : choices.theme;
  Object.assign(document.documentElement.dataset, choices, { theme });
  repaint();
  return choices;
}

export function start() {
  const stored = new URLSearchParams(settings.read());
  for (const choice of form.querySelectorAll("input")) choice.checked ||= stored.get(choice.name) === choice.value;
  apply();
  systemIsDark.addEventListener("change", apply);
  form.addEventListener("change", () => settings.write(String(new URLSearchParams(apply()))));
}
