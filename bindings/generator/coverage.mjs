// Keeps the C API from falling behind: whatever the C++ classes can do, C can do too, or is listed here.
import { memberName } from "./c_names.mjs";

export const cppOnly = new Set([
  // A C game is data, and its callbacks may be NULL.
  "Game::description",
  "Game::hides_entities",
  // C reads settings one at a time, by name.
  "Client::settings",
  "Server::settings",
  // `apply_hit` sees the same.
  "ServerConfig::on_hit",
  // A C room is given one packet at a time, and can gather them for `fairshot_server_receive_batch`.
  "Room::receive_all",
]);

const handles = "Client History Playback Server SessionClient SessionHost Step Sweeper Transport World".split(" ");
const callbacks = ["Game", "JobSystem", "Room", "Transport"];

/** The methods that `headers`, which is the text of the C headers, has no function or callback for. */
export function uncoveredMethods(api, names, headers) {
  const lacking = (types, pattern) =>
    types.flatMap((type) =>
      api
        .get(type)
        .methods.filter(({ name }) => !new RegExp(pattern(type, name)).test(headers))
        .map(({ name }) => `${type}::${name}`),
    );
  return [
    ...lacking(handles, (type, name) => `\\b${names.function(type, name)}\\(`),
    ...lacking(callbacks, (type, name) => `\\(\\*${memberName(type, name)}\\)| ${name};`),
  ].filter((name) => !cppOnly.has(name));
}
