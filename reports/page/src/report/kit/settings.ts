// What the reader has chosen. It outlives the elements that show it, which the filter draws anew.

const chosen = new Map<string, object>();

/** The same object for each `name`, to be changed in place. */
export function settingsOf<Settings extends object>(name: string, initial: Settings): Settings {
  if (!chosen.has(name)) chosen.set(name, initial);
  return chosen.get(name) as Settings;
}
